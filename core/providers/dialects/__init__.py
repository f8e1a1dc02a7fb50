"""The wire formats. Each module builds requests and reads frames, and does no I/O."""

from naysay.providers.dialects import anthropic, gemini, ollama, openai, responses
from naysay.providers.dialects.base import ChatFormat, Dialect

DIALECTS: dict[str, Dialect] = {
    "anthropic": anthropic,
    "gemini": gemini,
    "ollama": ollama,
    "openai": openai,
}


def chat_format(name: str) -> ChatFormat:
    """A dialect, or "responses", which shares everything but its chat with OpenAI's."""
    return responses if name == "responses" else DIALECTS[name]
