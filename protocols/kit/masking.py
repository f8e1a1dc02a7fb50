"""Hiding which model wrote a text from the seats that read it. The log keeps the text whole."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from naysay.config.models import SeatSpec

MASK = "[masked]"

# Names that mean a model or a lab wherever they stand, and names that are also everyday words.
_DISTINCT = (
    "chatgpt|gpt|openai|open ai|claude|anthropic|deepmind|deepseek|grok|xai|qwen|smollm|mixtral|"
    "hugging ?face|moonshot|zhipu|chatglm|minimax"
)
_EVERYDAY = (
    "gemini|gemma|bard|google|llama|meta|mistral|kimi|alibaba|microsoft|copilot|phi|cohere|amazon|"
    "nvidia|perplexity|sonnet|opus|haiku|glm"
)
_EDITION = "sonnet|opus|haiku|pro|flash|mini|turbo|large|instruct|ai|deepmind"
_VERSION = rf"(?:[- ]?(?:v?\d+(?:[.-]\d+)*[a-z]?|{_EDITION})\b)*"
_SPEAKER = (
    r"\bi(?: am|['’]m)|\bmy name is|\b(?:speaking|answering|writing|known|here) as|(?:^|[.!?,;:] )[*_ ]*as|"
    r"\bi,|\bcall me|\b(?:model|name|identity|identification|signed|author|lab|developer)[*_]*:"
)
_MAKER = (
    r"\b(?:(?:model|assistant|ai|llm|i was|i['’]ve been|i have been),?(?: \w+){0,2}? (?:by|from|at)|"
    r"my (?:makers?|creators?|developers?|training|lab)(?: is| are| at| by| from|,)?|(?:we|us|here) at)"
)


def masker(seats: Iterable[SeatSpec], *topic: str) -> Callable[[str], str]:
    """Return a function that masks self-introductions, and the roster's names unless the topic has them."""
    names = {
        name for seat in seats for name in (seat.model_id, seat.label, seat.lab) if name and len(name) > 2
    }
    return _masker(frozenset(names), topic)


@lru_cache(maxsize=32)
def _masker(names: frozenset[str], topic: tuple[str, ...]) -> Callable[[str], str]:
    own = [re.escape(name) for name in sorted(names, key=lambda name: (-len(name), name))]
    name = rf"(?:{'|'.join([*own, _DISTINCT, _EVERYDAY])}){_VERSION}(?!\w)"
    naming = rf"{name}(?:(?:['’]s|,? \(?(?:by|from|of)|,| \(| /) ?{name})*"
    introduction = re.compile(
        rf"((?:{_SPEAKER}|{_MAKER})[*_ ]+(?:(?:an?|the) )?|"
        rf"\bthis is (?={name} ?[,.])|^(?=[*_]*{name} here\b))"
        rf"[*_]*{naming}|((?:^|[.!?] )[*_ ]*(?:[—–~]|--) ?){naming}(?=[*_. )]*$)",
        re.IGNORECASE | re.MULTILINE,
    )
    families = [
        f"{family}{_VERSION}" for family in _DISTINCT.split("|") if re.search(family, " ".join(names), re.I)
    ]
    # An id with a digit or a hyphen is no everyday word.
    ids = [pattern for pattern in own if re.search(r"[\d/-]", pattern)]
    unasked = [
        pattern
        for pattern in (*ids, *families)
        if not any(re.search(rf"\b{pattern}", text, re.I) for text in topic)
    ]
    anywhere = re.compile(rf"(?<!\w)(?:{'|'.join(unasked) or '(?!)'})(?!\w)", re.IGNORECASE)
    every_name = f"{_DISTINCT.replace(' ?face', '')}|{_EVERYDAY}".split("|") + [n.lower() for n in names]

    def mask_line(line: str) -> str:
        return anywhere.sub(MASK, introduction.sub(lambda found: (found[1] or found[2] or "") + MASK, line))

    @lru_cache(maxsize=256)
    def mask(text: str) -> str:
        # The patterns are slow, so they see only the lines in which a name's letters occur.
        lower = text.lower()
        if not (present := [name for name in every_name if name in lower]):
            return text
        lines = zip(text.split("\n"), lower.split("\n"), strict=True)
        return "\n".join(mask_line(line) if any(n in low for n in present) else line for line, low in lines)

    return mask
