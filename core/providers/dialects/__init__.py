"""The four wire formats. Each module builds requests and reads frames, and does no I/O."""

from naysay.providers.dialects import anthropic, gemini, ollama, openai
from naysay.providers.dialects.base import Dialect
from naysay.providers.directory import DialectName

DIALECTS: dict[DialectName, Dialect] = {
    "anthropic": anthropic,
    "gemini": gemini,
    "ollama": ollama,
    "openai": openai,
}
