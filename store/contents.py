"""Large content, stored once under its SHA-256 and referred to by the events that hold it.

An event's JSON can hold three kinds of reference:

- `{"$text": HASH}` stands for a long string. With `"tail"`, that text follows it.
- `{"$json": HASH}` stands for a JSON value, such as a record's schema. With `"ids"`, those lists fill its
  empty `enum`s in order.
- `{"$parts": HASH}`, in a message's `parts`, stands for several parts in a row. They may hold the other two.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any

from naysay.text import storable

# Texts by their hashes.
Contents = Mapping[str, str]

# The kinds of event whose long strings are stored by hash, wherever in the event they stand.
KINDS_WITH_CONTENTS = frozenset(
    {
        "source_attached",
        "turn_requested",
        "call_started",
        "call_ended",
        "turn_ended",
        "tools_listed",
        "tool_call_ended",
    }
)
# A shorter string costs less to repeat than to refer to and index.
MIN_CONTENT_CHARS = 256

_TEXT, _JSON, _PARTS = _FORMS = "$text", "$json", "$parts"
_REFERENCE = re.compile(r'"(\$text|\$json|\$parts)"\s*:\s*"([0-9a-f]{64})"')
_ID_LIST = re.compile(r'(?<="enum":)\[(?:"[A-Z]+[0-9]+",?)*\]')
_MEAN_PARTS_IN_A_GROUP = 4
_MIN_GROUP_CHARS = 200
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class MissingContentError(Exception):
    """An event refers to content that the recording does not hold."""


class _Group(list[Any]):
    """Parts that take the place of one reference in a list."""


# A seat's prompt repeats the texts of its last one.
@lru_cache(maxsize=256)
def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def references_in(data: str, contents: Contents) -> Iterator[str]:
    """The hashes that an event's JSON refers to, and those in the groups of parts that `contents` holds."""
    for form, hash in _REFERENCE.findall(data):
        yield hash
        if form == _PARTS and isinstance(group := contents.get(hash), str):
            yield from (inner for _, inner in _REFERENCE.findall(group))


def extract(value: Any, contents: dict[str, str], key: str = "", in_group: bool = False) -> Any:
    """Return `value` with references in place of its large content, and add that content to `contents`."""
    if isinstance(value, str):
        # SQLite's JSON functions would cut a string short at a NUL.
        return {_TEXT: _add(value, contents)} if len(value) >= MIN_CONTENT_CHARS or "\0" in value else value
    if isinstance(value, list | tuple):
        return [extract(item, contents, "", in_group) for item in value]
    if not isinstance(value, dict):
        return value
    # Data that happens to look like a reference is stored as content too, so that it is never taken for one.
    if not value.keys().isdisjoint(_FORMS):
        return {_JSON: _add(_compact(value), contents)}
    if key == "schema" and value:
        return _schema(_compact(value), contents)
    if key == "reply" and isinstance(value.get("parts"), list | tuple) and not in_group:
        parts = [_reply_part(part, contents) for part in value["parts"]]
        return extract(value | {"parts": []}, contents) | {"parts": parts}
    if value.keys() == {"role", "parts"} and isinstance(value["parts"], list | tuple) and not in_group:
        return value | {"parts": list(_grouped(extract(value["parts"], contents, "", True), contents))}
    return {name: extract(item, contents, name, in_group) for name, item in value.items()}


def _schema(text: str, contents: dict[str, str]) -> dict[str, Any]:
    """Keep the ids on offer in the event, since little else in a schema changes from turn to turn."""
    ids = [json.loads(listed) for listed in _ID_LIST.findall(text)]
    return {_JSON: _add(_ID_LIST.sub("[]", text), contents)} | ({"ids": ids} if ids else {})


def _with_ids(text: str, ids: list[Any]) -> str:
    first, *others = _ID_LIST.split(text)
    return first + "".join(_compact(listed) + rest for listed, rest in zip(ids, others, strict=True))


def _reply_part(part: Any, contents: dict[str, str]) -> Any:
    """Keep a reply's closing record as a tail, so that its prose is the same content as the turn's text."""
    text = part.get("text") if isinstance(part, dict) else None
    if isinstance(text, str) and "\0" not in text and part.keys().isdisjoint(_FORMS):
        prose = (text.rpartition("```json")[0] or text).rstrip()
        if MIN_CONTENT_CHARS <= len(prose) < len(text):
            reference = {_TEXT: _add(prose, contents), "tail": text[len(prose) :]}
            return extract(part | {"text": ""}, contents, in_group=True) | {"text": reference}
    return extract(part, contents, in_group=True)


def _grouped(parts: list[Any], contents: dict[str, str]) -> Iterator[Any]:
    """Store runs of parts as content, since a seat's next prompt repeats most of them.

    A part's own checksum decides whether a run ends with it, so that runs stay the same as parts come and go.
    """
    for are_turns, run in groupby(
        parts, lambda part: isinstance(part, dict) and part.get("kind") == "earlier"
    ):
        group: list[Any] = []
        for part in run:
            group.append(part)
            if zlib.crc32(_compact(part).encode(errors="replace")) % _MEAN_PARTS_IN_A_GROUP == 0:
                yield from _as_content(group, contents)
                group = []
        # The next prompt adds to the last earlier turns, so together they would never be seen again.
        for rest in [[part] for part in group] if are_turns else [group]:
            yield from _as_content(rest, contents)


def _as_content(group: list[Any], contents: dict[str, str]) -> list[Any]:
    text = _compact(group)
    return group if len(text) < _MIN_GROUP_CHARS else [{_PARTS: _add(text, contents)}]


def restore(data: str, contents: Contents, in_group: bool = False) -> Any:
    """Parse an event's JSON, with content in place of references. Events share one copy of each text."""

    def content(hash: object) -> str:
        if not isinstance(hash, str) or hash not in contents:
            raise MissingContentError
        return contents[hash]

    def resolve(value: dict[str, Any]) -> Any:
        if _TEXT in value:
            return content(value[_TEXT]) + value["tail"] if "tail" in value else content(value[_TEXT])
        if _JSON in value:
            text = content(value[_JSON])
            return json.loads(_with_ids(text, value["ids"]) if "ids" in value else text)
        if _PARTS in value and not in_group:
            return _Group(restore(content(value[_PARTS]), contents, in_group=True))
        if isinstance(parts := value.get("parts"), list):
            value["parts"] = [
                part for item in parts for part in (item if isinstance(item, _Group) else [item])
            ]
        return value

    return json.loads(data, object_hook=resolve)


def _add(text: str, contents: dict[str, str]) -> str:
    try:
        hash = hash_of(text)
    except UnicodeEncodeError:
        hash = hash_of(text := storable(text))
    contents[hash] = text
    return hash
