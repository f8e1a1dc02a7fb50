"""Reading an item's id, such as C1, from the ways in which models spell it."""

import re
import unicodedata
from collections.abc import Collection

ID = re.compile(r"[A-Z]\d+")
_NOUNS = {"claim": "C", "challenge": "X", "objection": "X", "question": "Q", "fork": "F", "turn": "T"}
_NOUNS |= {"part": "P", "position": "P", "decision": "D", "candidate": "T", "check": "K"}
_MENTION = re.compile(r"(?<![^\W_])(?<!['’])([A-Z])[-‐–—_ #.]?0*(\d{1,9})(?![^\W_]|\.\d)", re.IGNORECASE)
_NUMBERED = re.compile(
    rf"\W*(?:({'|'.join(_NOUNS)})[\W_]*(?:no\b|number|id)?[\W_]*)?0*(\d{{1,9}})(?:\W*|(?(1)\W*[:(–—].*|$))",
    re.IGNORECASE | re.DOTALL,
)
_OPENING = re.compile(rf"\W*(?:(?:{'|'.join(_NOUNS)})\W*)?", re.IGNORECASE)
_MOST_CHARS = 400


def read_id(written: str, offered: Collection[str]) -> str | None:
    """Return the one id that `written` names, or None if that is not certain.

    An id with its letter ("c-7", "seat A's claim C7") is returned even if it was not offered. A number
    ("claim 7", "7") must be that of an offered id, since it may be the model's own count.
    """
    if written in offered:
        return written
    text = unicodedata.normalize("NFKC", written[:_MOST_CHARS]).strip()
    letters = {id[:1] for id in offered}
    mentions = [found for found in _MENTION.finditer(text) if not letters or found[1].upper() in letters]
    if not mentions:
        return _by_number(text, list(offered))
    ids = [f"{found[1].upper()}{found[2]}" for found in mentions]
    # "C3: it is weaker than C2" quotes its claim, while "C3 and C2" names two.
    quotes = _OPENING.fullmatch(text[: mentions[0].start()]) and re.match(
        r"[\]*]*(?::| [-–—(\"“])", text[mentions[0].end() :]
    )
    return ids[0] if quotes or len(set(ids)) == 1 else None


def _by_number(text: str, offered: list[str]) -> str | None:
    if not (found := _NUMBERED.fullmatch(text)):
        return None
    noun, number = found[1], int(found[2])
    named = [id for id in offered if id[1:] == found[2] and (not noun or id[0] == _NOUNS[noun.casefold()])]
    # A bare number may also be a place in the list.
    if len(named) != 1 or (not noun and offered[number - 1 : number] not in ([], named)):
        return None
    return named[0]
