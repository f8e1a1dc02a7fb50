"""Reading a file's bytes, and turning them into text. Every file from outside comes through here."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from naysay.errors import UsageError
from naysay.text import one_line, storable

UNICODE = ("utf-8", "ascii", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each further code page makes chardet misread more short cp1252 files. The others must be named.
USUAL = ("cp1252", "cp932", "gb18030", *UNICODE)

# What no one types, and a wrong code page leaves: UTF-8 a byte at a time, private-use characters, or
# two words of nothing but accented letters.
_GARBLED = re.compile(r"[ÂÃÎ][\xa0-\xbf]|â€|ï»¿|[\ue000-\uf8ff]|[À-ÿ]{3}[^À-ÿ]{1,200}[À-ÿ]{4}")
# Letters and signs beyond ASCII that people write, and that a code page's bytes seldom spell as UTF-8.
_WRITTEN = re.compile(r"[\xa0-\u017f\u0391-\u045f\u2010-\u22ff\u3001-\ud7a3]")
# Most session files are this, and loading chardet for them would delay the screen by a tenth.
_PRINTABLE_ASCII = re.compile(rb"[\t\n\r -~]+")


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode_as(
    data: bytes,
    name: str,
    encoding: str | None = None,
    *,
    among: Sequence[str] = USUAL,
    advice: str = "Save it as UTF-8.",
) -> Decoded:
    """Decode with `encoding`, or else with the one of `among` that chardet picks. Lines end in \\n.

    What does not come out as text raises `UsageError`, which ends with `advice`. Nothing is tried twice.
    """
    # DOS programs end a file with Ctrl-Z.
    data = data.removesuffix(b"\x1a") if data.endswith(b"\n\x1a") else data
    codec = encoding or ("ascii" if _PRINTABLE_ASCII.fullmatch(data) else _detected(data, among))
    binary = UsageError(f"{name} is a binary file, or is full of terminal control codes. {advice}")
    if codec is None:
        raise binary
    try:
        text = data.decode(codec).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UsageError(
            f"{name} is cut short or damaged at line {line}: it is not {codec.upper()}. {advice}"
        ) from None
    if "\x00" in text:
        raise binary
    if not encoding and codec not in UNICODE and (garbled := _garbled_line(data, text)):
        raise UsageError(
            f"{name}, line {garbled}: the text comes out garbled as {codec}, so the file mixes encodings "
            f"or has another. {advice}"
        )
    return Decoded(storable(text), codec)


def _garbled_line(data: bytes, text: str) -> int | None:
    """The first line that shows `text` to be misread. UTF-8 with stray bytes passes for most code pages."""
    as_utf8 = data.decode(errors="replace")
    if len(_WRITTEN.findall(as_utf8)) >= as_utf8.count("\ufffd") > 0:
        return as_utf8.count("\n", 0, as_utf8.index("\ufffd")) + 1
    garbled = _GARBLED.search(text)
    return text.count("\n", 0, garbled.start()) + 1 if garbled else None


def _detected(data: bytes, among: Sequence[str]) -> str | None:
    import chardet

    return chardet.detect(
        data, include_encodings=among, no_match_encoding=among[0], max_bytes=len(data) + 1, compat_names=False
    )["encoding"]


def decode(data: bytes, name: str) -> str:
    return decode_as(data, name).text


def checked_encoding(name: str) -> str:
    """Python's name for a text encoding. Raises `ValueError` if there is none."""
    try:
        "a".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise ValueError(
            f"'{one_line(name, 30)}' is no known encoding. Name one such as utf-8, cp1252, cp932 or gbk"
        ) from None


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise UsageError(f"{path} does not exist. {_nearest_file(path)}".strip()) from None
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise UsageError(f"{path} is past the limit of {limit / 2**20:g} MB. Use a part of it.")
    return data


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))


def _nearest_file(path: Path) -> str:
    from difflib import get_close_matches

    names = [entry.name for entry in path.parent.glob("*")]
    nearest = get_close_matches(path.name, names, n=1, cutoff=0.7)
    return f"Did you mean '{nearest[0]}'?" if nearest else "Check the path."
