"""Which lab made a model, going by its family name."""

import re

# A distilled or tuned model names its base too, so those who build on others come first.
_FAMILIES = {
    "deepseek": "deepseek",
    "nvidia": "nemotron",
    "nous": "hermes",
    "perplexity": "sonar",
    "anthropic": "claude",
    "google": "gemini|(?:code|embedding)?gemma",
    "openai": r"(?:chat)?gpt(?!-?(?:j|neox?|q|4all)\b)|o[1-9](?!\w)|text-embedding-(?:3|ada)",
    "meta": "(?:code)?llama|muse",
    "mistral": "(?:mi[sx]|minis|magis|codes|devs|pix)tral",
    "alibaba": "qwen|qwq",
    "xai": "grok",
    "moonshot": "kimi",
    "zhipu": "(?:chat)?glm",
    "minimax": "minimax",
    "microsoft": "phi",
    "ibm": "granite",
    "cohere": "command|aya",
    "amazon": "nova",
    "allenai": "olmo",
    "huggingface": "smollm",
}


def lab_of(model: str) -> str | None:
    name = model.rpartition("/")[2].casefold()
    for lab, family in _FAMILIES.items():
        if re.search(f"(?<![a-z0-9])(?:{family})(?![a-z])", name):
            return lab
    return None
