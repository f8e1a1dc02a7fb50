"""Making text from outside safe to store and show, and comparing it."""

import re

_SURROGATES = re.compile("[\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"([{_UNSPACED}]+)|([^\\W{_UNSPACED}]+)")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)


def storable(text: str) -> str:
    """Without lone surrogates, which pass validation and then break JSON and SQLite."""
    if _SURROGATES.search(text):
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def printable(text: str) -> str:
    """Without anything that a terminal would act on."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, width: int = 120) -> str:
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def words(text: str) -> list[str]:
    """Case-folded runs of word characters; scripts without spaces give character pairs."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for unspaced, word in _WORD.findall(text.casefold()):
        if word:
            found.append(word)
        else:
            found.extend(unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1)))
    return found
