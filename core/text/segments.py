"""Splitting text into words and sentences."""

import re

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"([{_UNSPACED}]+)|([^\\W{_UNSPACED}]+)")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
# A full stop before a small letter or a digit mostly ends an abbreviation, as in "approx. 0.7".
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\bvs\.)(?<!e\.g\.)(?<!i\.e\.)\s++(?![a-z\d])|(?<=[。！？])|\n")


def words(text: str) -> list[str]:
    """Return the case-folded words of a text. Scripts without spaces give pairs of characters."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for unspaced, word in _WORD.findall(text.casefold()):
        if word:
            found.append(word)
        else:
            found.extend(unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1)))
    return found


def sentences(text: str) -> list[str]:
    """Return the sentences of a text. A line break also ends one."""
    return [sentence for piece in _SENTENCE_BREAK.split(text) if (sentence := piece.strip())]
