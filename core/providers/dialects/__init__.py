"""The four wire formats. Each module builds requests and reads frames, and does no I/O."""

from naysay.providers.catalog.presets import DialectName
from naysay.providers.dialects import anthropic, gemini, ollama, openai
from naysay.providers.dialects.base import Dialect

DIALECTS: dict[DialectName, Dialect] = {
    "anthropic": anthropic,
    "gemini": gemini,
    "ollama": ollama,
    "openai": openai,
}
