"""Reading a key as people paste it, and telling its provider. No message here repeats the key."""

import re
from dataclasses import dataclass, field

from naysay.errors import UsageError
from naysay.providers.catalog.presets import PRESETS

# The providers that need a key and nothing else.
PROVIDER_TITLES = {
    "openai": "OpenAI",
    "anthropic": "Anthropic",
    "gemini": "Google Gemini",
    "openrouter": "OpenRouter",
    "deepseek": "DeepSeek",
    "xai": "xAI",
    "groq": "Groq",
    "mistral": "Mistral",
}
# Only starts that one provider uses, since a wrong guess would send the key to another company.
_STARTS = {
    "sk-ant-": "anthropic",
    "sk-or-": "openrouter",
    "sk-proj-": "openai",
    "sk-svcacct-": "openai",
    "AIza": "gemini",
    "xai-": "xai",
    "gsk_": "groq",
}
_ASSIGNMENT = re.compile(r"""(?:(?:export|setx?)\s+|\$env:)?["']?(\w+)["']?\s*[=:]\s*(?=[^=\s])""", re.I)
_AROUND = " \t\r\n\u00a0\u200b\ufeff\"'`“”‘’<>,;"
_KEY = re.compile(r"[\w.~+/=-]{8,512}", re.ASCII)


@dataclass(frozen=True)
class PastedKey:
    value: str = field(repr=False)
    # None if neither its form nor a variable's name says whose it is.
    provider: str | None


def read_key(pasted: str) -> PastedKey:
    """Take the key out of any spaces, quotes, `NAME=` or `Bearer`. Raises `UsageError` if there is none."""
    text, variable = pasted.strip(_AROUND), ""
    if assignment := _ASSIGNMENT.match(text):
        text, variable = text[assignment.end() :], assignment[1].upper()
    value = text.strip(_AROUND).removeprefix("Bearer ").strip()
    if "..." in value or "…" in value or "*" in value:
        raise UsageError("That is a shortened key, as a provider lists them. Paste the whole key.")
    provider = next((name for start, name in _STARTS.items() if value.startswith(start)), None)
    if provider and all(len(piece) >= 16 for piece in value.split()[:-1]) and "=" not in value:
        # A long key that was copied from a narrow window comes in pieces.
        value = "".join(value.split())
    if not _KEY.fullmatch(value):
        raise UsageError("That is not a key: a key is one long word of letters and digits. Copy it again.")
    named = next((name for name in PROVIDER_TITLES if variable in PRESETS[name].keys), None)
    return PastedKey(value, provider or named)


def is_key(text: str) -> bool:
    """Return whether the text is a known provider's key and nothing else."""
    try:
        key = read_key(text)
    except UsageError:
        return False
    return key.provider is not None and len(key.value) >= 20
