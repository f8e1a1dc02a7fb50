"""Splitting a reply into its prose and its record."""

import json
import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple, NoReturn

from pydantic import ValidationError

from naysay.limits import MAX_JSON_DEPTH
from naysay.protocols.kit.escapes import decode_string
from naysay.protocols.kit.ids import ID, read_id
from naysay.protocols.kit.records import Record, Schema, unknown_keys
from naysay.text import one_line, storable

_STRING = r'"(?:[^"\\]|\\.)*+"'
_OPENING = re.compile(
    r'(?P<fence>(?:`{3,9}|~{3,9}) ?(?:json[c5]?)?\s{0,99})\{|\{(?=\s{0,99}["}])', re.IGNORECASE
)
_CLOSING_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_BRACKET = re.compile(rf"{_STRING}|([\[{{])|([\]}}])", re.DOTALL)
_SLACK = re.compile(rf"({_STRING})|//[^\n]*|,(?=\s*+(?://[^\n]*\s*+)*[\]}}])", re.DOTALL)
# Bounds the work on a reply that is full of braces.
_MAX_BROKEN_BLOCKS = 24
_MAX_IGNORED = 12
_CODE_KEYS = ("code", "tests", "python", "script")
_NO_ID = re.compile(r"\W*(?:none|null|n/?a|nothing)?\W*", re.IGNORECASE)


class SplitReply(NamedTuple):
    prose: str
    record: dict[str, Any] | None = None
    # Why there is no record.
    fault: str = ""
    # Why the record, though valid, may not be what the seat meant. It is worth the follow-up call.
    doubt: str = ""
    # The keys that the record does not have, and the ids that name nothing for certain.
    ignored: tuple[str, ...] = ()


class _Block(NamedTuple):
    start: int
    end: int
    fenced: bool
    value: dict[str, Any] | None
    fault: str = ""
    unclear_escapes: tuple[str, ...] = ()


def split_reply(text: str, model: type[Record], schema: Schema | None = None) -> SplitReply:
    """Split a reply into its prose and its validated record.

    The record is the last JSON object that has one of its keys, or else a block that ends the reply.
    `schema` is the one that the seat was given, and lists the ids on offer.
    """
    keys = model.model_fields.keys()
    blocks = [_unwrapped(block, keys) for block in _blocks(text)]

    def is_record(block: _Block) -> bool:
        if block.value is None:
            return any(f'"{key}"' in text[block.start : block.end] for key in keys)
        return _has_any(block.value, keys)

    def ends_reply(block: _Block) -> bool:
        return (block.fenced or not text[: block.start].strip()) and not text[block.end :].strip()

    named = [block for block in blocks if is_record(block)]
    chosen = [block for block in named if block.fenced] or named or [b for b in blocks[-1:] if ends_reply(b)]
    if not chosen:
        return SplitReply(text.strip(), fault="it has no JSON block")
    block = chosen[-1]
    prose = f"{text[: block.start].strip()}\n\n{text[block.end :].strip()}".strip()
    if block.value is None:
        return SplitReply(prose, fault=block.fault)
    try:
        record = model.model_validate(block.value).model_dump(mode="json", exclude_unset=True)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg'].lower()}" for e in error.errors()[:3])
        return SplitReply(prose, fault="; ".join(faults))
    unread: list[str] = []
    record = _with_ids(record, schema or {}, "", unread)
    doubts = [f"{place} is not one of the ids listed" for place in unread[:3]]
    doubts += [
        f"{escape} can be read in two ways, so double each backslash that is meant as one"
        for escape in block.unclear_escapes[:1]
    ]
    ignored = dict.fromkeys(one_line(each, 80) for each in (*unknown_keys(block.value, model), *unread))
    return SplitReply(prose, record, doubt="; ".join(doubts), ignored=tuple(ignored)[:_MAX_IGNORED])


def _with_ids(value: Any, schema: Schema, path: str, unread: list[str]) -> Any:
    """Respell each id as the schema lists it. One that cannot be read stays, and is added to `unread`."""
    if isinstance(value, list):
        return [_with_ids(item, schema.get("items", {}), path, unread) for item in value]
    if isinstance(value, dict):
        parts = schema.get("properties", {})
        return {
            key: _with_ids(item, parts.get(key, {}), f"{path}.{key}".lstrip("."), unread)
            for key, item in value.items()
        }
    offered = schema.get("enum")
    if not (isinstance(value, str) and offered and all(ID.fullmatch(str(id)) for id in offered)):
        return value
    id = read_id(value, offered)
    if not (id or ID.fullmatch(value.upper()) or _NO_ID.fullmatch(value[:40])):
        unread.append(f"{path} “{one_line(value, 40)}”")
    return id or value


def _has_any(value: dict[str, Any], keys: Container[str]) -> bool:
    return any(key.strip().casefold() in keys for key in value)


def _unwrapped(block: _Block, keys: Container[str]) -> _Block:
    """Take the record out of a wrapper such as {"record": {…}}."""
    if block.value and len(block.value) == 1 and not _has_any(block.value, keys):
        (inner,) = block.value.values()
        if isinstance(inner, dict) and _has_any(inner, keys):
            return block._replace(value=inner)
    return block


def _blocks(text: str) -> Iterator[_Block]:
    position = broken = 0
    while broken < _MAX_BROKEN_BLOCKS and (opening := _OPENING.search(text, position)):
        brace, fenced = opening.end() - 1, bool(opening["fence"])
        unclear: list[str] = []
        try:
            end = _object_end(text, brace)
            value, fault = _decoded(_parse(text[brace:end]), unclear), ""
        except ValueError as error:
            closing = text.find("\n```", brace) if fenced else -1
            end, value, fault = closing if closing > 0 else len(text), None, f"its JSON is not valid: {error}"
            broken += 1
        if fenced and (closing_fence := _CLOSING_FENCE.match(text, end)):
            end = closing_fence.end()
        if value is not None or fenced or not text[:brace].strip():
            yield _Block(opening.start(), end, fenced, value, fault, tuple(unclear))
            position = end
        else:
            position = opening.end()


def _object_end(text: str, start: int) -> int:
    depth = 0
    for token in _BRACKET.finditer(text, start):
        depth += bool(token[1]) - bool(token[2])
        if depth > MAX_JSON_DEPTH:
            raise ValueError(f"it is nested past the limit of {MAX_JSON_DEPTH}")
        if depth == 0:
            return token.end()
    raise ValueError("it is not closed")


def _parse(source: str) -> Any:
    """Parse JSON that may have comments and trailing commas. Its strings keep their escapes as written."""
    strict = _SLACK.sub(lambda match: json.dumps(match[1][1:-1]) if match[1] else "", source)
    return json.loads(strict, parse_constant=_no_constant)


def _decoded(value: Any, unclear: list[str], code: bool = False) -> Any:
    """Decode the escapes in every string, and add those that can be read in two ways to `unclear`."""
    if isinstance(value, list):
        return [_decoded(item, unclear, code) for item in value]
    if isinstance(value, dict):
        named = {key.strip().casefold(): item for key, item in value.items()}
        code_keys = (*_CODE_KEYS, "body") if "code" in str(named.get("kind")).casefold() else _CODE_KEYS
        return {
            _decoded(key, []): _decoded(item, unclear, key.strip().casefold() in code_keys)
            for key, item in value.items()
        }
    if not isinstance(value, str):
        return value
    decoded = decode_string(value, code)
    if decoded.unclear:
        unclear.append(decoded.unclear)
    # An escape can hold half of a surrogate pair.
    return storable(decoded.text)


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is no number")
