"""Large content, stored once under its SHA-256 and referred to by the events that hold it.

In an event's JSON, `{"$text": HASH}` stands for a long string and `{"$json": HASH}` for a schema.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from naysay.text import storable

# Texts by their hashes.
Contents = Mapping[str, str]

# The kinds of event whose long strings are stored by hash, wherever in the event they stand.
KINDS_WITH_CONTENTS = frozenset({"source_attached", "turn_requested", "call_started"})
# A shorter string costs less to repeat than to refer to and index.
MIN_CONTENT_CHARS = 256

_TEXT, _JSON = "$text", "$json"
_REFERENCE = re.compile(r'\{\s*"\$(?:text|json)"\s*:\s*"([0-9a-f]{64})"\s*\}')


class MissingContentError(Exception):
    """An event refers to content that the recording does not hold."""


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def references_in(kind: str, data: str) -> list[str]:
    """The hashes that an event's JSON refers to."""
    return _REFERENCE.findall(data) if kind in KINDS_WITH_CONTENTS else []


def extract(value: Any, contents: dict[str, str], key: str = "") -> Any:
    """Return `value` with references in place of its large content, and add that content to `contents`."""
    if isinstance(value, str):
        # SQLite's JSON functions would cut a string short at a NUL.
        by_hash = len(value) >= MIN_CONTENT_CHARS or "\0" in value
        return _reference(_TEXT, value, contents) if by_hash else value
    if isinstance(value, list | tuple):
        return [extract(item, contents) for item in value]
    if not isinstance(value, dict):
        return value
    # Data that happens to look like a reference is stored as content too, so that it is never taken for one.
    if (key == "schema" and value) or _is_reference(value):
        return _reference(_JSON, json.dumps(value, ensure_ascii=False, separators=(",", ":")), contents)
    return {name: extract(item, contents, name) for name, item in value.items()}


def restore(data: str, contents: Contents) -> Any:
    """Parse an event's JSON, with content in place of references. Events share one copy of each text."""

    def resolve(value: dict[str, Any]) -> Any:
        if not _is_reference(value):
            return value
        ((form, hash),) = value.items()
        if not isinstance(hash, str) or hash not in contents:
            raise MissingContentError
        return contents[hash] if form == _TEXT else json.loads(contents[hash])

    return json.loads(data, object_hook=resolve)


def _is_reference(value: dict[str, Any]) -> bool:
    return len(value) == 1 and (_TEXT in value or _JSON in value)


def _reference(form: str, text: str, contents: dict[str, str]) -> dict[str, str]:
    try:
        hash = hash_of(text)
    except UnicodeEncodeError:
        hash = hash_of(text := storable(text))
    contents[hash] = text
    return {form: hash}
