"""Making text from outside safe to store and to show."""

import re

_SURROGATES = re.compile("[\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace lone surrogates, which pass validation and then break JSON and SQLite."""
    if not text.isascii() and _SURROGATES.search(text):
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def printable(text: str) -> str:
    """Replace the control characters that a terminal would act on."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))
