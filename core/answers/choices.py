"""The option that an answer to a multiple-choice question picks."""

import re

from naysay.text import words

_OPTION = re.compile(r"(?<![^\s*])[(\[]?([A-Ja-j])[).:\]]\**\s+")
_LEAD = re.compile(r"^(?:the )?(?:correct )?(?:option|choice|answer|letter)(?: is)?:? +", re.IGNORECASE)
_LETTER_FIRST = re.compile(
    r"[(\[]?(?P<letter>[A-Ja-j])"
    r"(?:[)\]]?(?: is (?:correct|right))?$"
    r"|(?P<mark>[)\]][.:]? ?|[.:] |, (?=because|since)| ?[–—] ?| - | (?=\()))"
)
_LETTER_LAST = re.compile(r"(?P<rest>.+) \((?:[Oo]ption |[Cc]hoice )?(?P<letter>[A-J])\)")
# What follows the letter is no option's words if it picks a second option, or takes this one back.
_HEDGE = re.compile(
    r"^\W*(?:(?:or|and)\b|is (?:not|wrong|incorrect|false)\b|[A-Ja-j]\W*$)"
    r"|\bor (?:\w+ )?\(?[A-J]\b(?![-'’])|(?<![^\s/])\(?[A-J][).] |(?i:\boption) [A-J]\b"
)


def options_in(question: str) -> dict[str, str]:
    """Return the words of each option that a question lists, by its capital letter."""
    runs: list[list[re.Match[str]]] = [[]]
    for found in _OPTION.finditer(question):
        place = ord(found[1].upper()) - ord("A")
        if place == len(runs[-1]):
            runs[-1].append(found)
        elif place == 0:
            runs.append([found])
    run = max(reversed(runs), key=len)
    if len(run) < 2:
        return {}
    ends = [*(found.start() for found in run[1:]), len(question)]
    return {
        found[1].upper(): question[found.end() : end].partition("\n")[0].strip(" ,;")
        for found, end in zip(run, ends, strict=True)
    }


def choice_in(answer: str, options: dict[str, str]) -> str | None:
    """Return the capital letter that the answer picks, or None if it picks no single option.

    It may give the letter, the option's words, or both. If both, they must not belong to different options.
    """
    text = _LEAD.sub("", answer.replace("*", "").strip(" ."))
    if first := _LETTER_FIRST.match(text):
        letter, rest = first["letter"].upper(), text[first.end() :]
    elif last := _LETTER_LAST.fullmatch(text):
        letter, rest = last["letter"], last["rest"]
    else:
        named = _options_named(text, options)
        if not named and text[:1] in _options_named(text[1:], options) and text[1] == " ":
            return text[0]
        return named[0] if len(named) == 1 else None
    if not rest:
        return letter
    if named := _options_named(rest, options) or _options_named(text, options):
        return letter if letter in named else named[0] if named == _options_named(text, options) else None
    # "E. coli" and "e - 1" begin like a choice.
    if first and (
        (first["mark"] == ". " and re.fullmatch("[a-z]+", rest))
        or (first["letter"].islower() and first["mark"][0] not in ").")
    ):
        return None
    return None if _HEDGE.search(rest) else letter


def _options_named(text: str, options: dict[str, str]) -> list[str]:
    return [letter for letter, option in options.items() if words(text) and _key(option) == _key(text)]


def _key(text: str) -> str:
    """The text without case, spacing or decoration. Signs and decimal points count."""
    bare = re.sub(r"[\s*$\"“”]", "", text.casefold().replace("−", "-")).rstrip(".")
    return bare[1:-1] if bare.startswith("(") and bare.endswith(")") else bare
