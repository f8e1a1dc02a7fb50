"""Making text from outside safe to store and show, and comparing it."""

import codecs
import re
from pathlib import Path

from naysay.errors import UsageError

_SURROGATES = re.compile("[\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"([{_UNSPACED}]+)|([^\\W{_UNSPACED}]+)")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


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


def decode(data: bytes, name: str) -> str:
    """Text as people save it: with a BOM or none, as UTF-8, UTF-16 or cp1252, with any line ending."""
    encoding = next((encoding for bom, encoding in _BOMS if data.startswith(bom)), None)
    try:
        text = data.decode(encoding or _utf16_without_bom(data) or "utf-8")
    except UnicodeDecodeError:
        if encoding not in (None, "utf-8-sig"):
            raise UsageError(f"{name} is cut short or damaged: it is not valid {encoding}.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    text = text.removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    sample = text[:8192]
    if "\x00" in text or len(_CONTROLS.findall(sample)) > max(8, len(sample) // 20):
        raise UsageError(f"{name} is a binary file, not text. Save it as plain text or CSV first.")
    return text


def _utf16_without_bom(data: bytes) -> str | None:
    sample = data[:2000]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(1, len(sample) * 0.3) or min(even, odd) > len(sample) * 0.05:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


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
