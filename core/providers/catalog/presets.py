"""The providers, as data. Their models are never listed here: each provider lists its own."""

from dataclasses import dataclass
from typing import Literal

DialectName = Literal["openai", "anthropic", "gemini", "ollama"]
# How a record's form is imposed, strongest first: the schema as it is, the schema without the keywords
# that hosted providers reject, any JSON object, and by the prompt alone.
Constraint = Literal["schema", "portable", "object", "none"]


@dataclass(frozen=True)
class Preset:
    name: str
    dialect: DialectName = "openai"
    address: str | None = None
    # Where its key is looked for, in order.
    keys: tuple[str, ...] = ()
    # A paid service that needs a key, as against a server that the user runs.
    hosted: bool = True
    # Its name in genai-prices.
    priced_as: str | None = None
    cap_field: str = "max_tokens"
    constraint: Constraint = "portable"
    # Replies carry usage only if the request asks for it.
    ask_usage: bool = True
    # Its usual models are too small to write a record after their prose.
    followup: bool = False
    address_variable: str | None = None
    # Where older builds of the server listen.
    older_address: str | None = None
    # The default reply cap. Thinking shares it.
    max_tokens: int = 16_000

    @property
    def variable(self) -> str:
        """The environment variable that overrides its address."""
        return self.address_variable or f"{self.name.upper()}_BASE_URL"


_COMPLETION_CAP = "max_completion_tokens"

PRESETS = {
    preset.name: preset
    for preset in (
        Preset(
            "openai",
            address="https://api.openai.com/v1",
            keys=("OPENAI_API_KEY",),
            priced_as="openai",
            cap_field=_COMPLETION_CAP,
        ),
        Preset(
            "anthropic",
            "anthropic",
            "https://api.anthropic.com/v1",
            ("ANTHROPIC_API_KEY",),
            priced_as="anthropic",
        ),
        Preset(
            "gemini",
            "gemini",
            "https://generativelanguage.googleapis.com",
            ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
            priced_as="google",
        ),
        Preset(
            "openrouter",
            address="https://openrouter.ai/api/v1",
            keys=("OPENROUTER_API_KEY",),
            priced_as="openrouter",
            cap_field=_COMPLETION_CAP,
            ask_usage=False,
        ),
        Preset(
            "ollama",
            "ollama",
            "http://127.0.0.1:11434",
            ("OLLAMA_API_KEY",),
            hosted=False,
            constraint="schema",
            followup=True,
            address_variable="OLLAMA_HOST",
        ),
        Preset("compat", keys=("COMPAT_API_KEY",), hosted=False, constraint="schema"),
        Preset(
            "lmstudio",
            address="http://127.0.0.1:1234/v1",
            keys=("LM_API_TOKEN",),
            hosted=False,
            constraint="schema",
            followup=True,
        ),
        Preset(
            "llamacpp",
            address="http://127.0.0.1:9931/v1",
            older_address="http://127.0.0.1:8080/v1",
            keys=("LLAMA_API_KEY",),
            hosted=False,
            constraint="schema",
            followup=True,
        ),
        Preset(
            "vllm",
            address="http://127.0.0.1:8000/v1",
            keys=("VLLM_API_KEY",),
            hosted=False,
            constraint="schema",
        ),
        Preset(
            "deepseek",
            address="https://api.deepseek.com",
            keys=("DEEPSEEK_API_KEY",),
            priced_as="deepseek",
            constraint="object",
        ),
        Preset("xai", address="https://api.x.ai/v1", keys=("XAI_API_KEY",), priced_as="x-ai"),
        Preset(
            "groq",
            address="https://api.groq.com/openai/v1",
            keys=("GROQ_API_KEY",),
            priced_as="groq",
            # Its free plan counts the cap against an allowance of about 8,000 tokens a minute.
            max_tokens=4096,
            cap_field=_COMPLETION_CAP,
            ask_usage=False,
        ),
        Preset(
            "mistral",
            address="https://api.mistral.ai/v1",
            keys=("MISTRAL_API_KEY",),
            priced_as="mistral",
            ask_usage=False,
        ),
        Preset(
            "azure",
            keys=("AZURE_OPENAI_API_KEY",),
            priced_as="azure",
            cap_field=_COMPLETION_CAP,
            address_variable="AZURE_OPENAI_ENDPOINT",
        ),
    )
}
