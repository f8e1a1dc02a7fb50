"""Splitting a reply into its prose and its record."""

import json
import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple, NoReturn

from pydantic import ValidationError

from naysay.limits import MAX_JSON_DEPTH
from naysay.protocols.kit.records import Record
from naysay.text import storable

_STRING = r'"(?:[^"\\]|\\.)*+"'
_OPENING = re.compile(
    r'(?P<fence>(?:`{3,9}|~{3,9}) ?(?:json[c5]?)?\s{0,99})\{|\{(?=\s{0,99}["}])', re.IGNORECASE
)
_CLOSING_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_BRACKET = re.compile(rf"{_STRING}|([\[{{])|([\]}}])", re.DOTALL)
_SLACK = re.compile(rf"({_STRING})|//[^\n]*|,(?=\s*+(?://[^\n]*\s*+)*[\]}}])", re.DOTALL)
# Bounds the work on a reply that is full of braces.
_MAX_BROKEN_BLOCKS = 24


class SplitReply(NamedTuple):
    prose: str
    record: dict[str, Any] | None = None
    # Why there is no record.
    fault: str = ""


class _Block(NamedTuple):
    start: int
    end: int
    fenced: bool
    value: dict[str, Any] | None
    fault: str = ""


def split_reply(text: str, model: type[Record]) -> SplitReply:
    """The record is the last JSON object that has one of its keys, or else a block that ends the reply."""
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
        return SplitReply(
            prose, model.model_validate(block.value).model_dump(mode="json", exclude_unset=True)
        )
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg'].lower()}" for e in error.errors()[:3])
        return SplitReply(prose, fault="; ".join(faults))


def _has_any(value: dict[str, Any], keys: Container[str]) -> bool:
    return any(key.strip().casefold() in keys for key in value)


def _unwrapped(block: _Block, keys: Container[str]) -> _Block:
    """{"record": {…}} would otherwise read as a record with nothing in it."""
    if block.value and len(block.value) == 1 and not _has_any(block.value, keys):
        (inner,) = block.value.values()
        if isinstance(inner, dict) and _has_any(inner, keys):
            return block._replace(value=inner)
    return block


def _blocks(text: str) -> Iterator[_Block]:
    position = broken = 0
    while broken < _MAX_BROKEN_BLOCKS and (opening := _OPENING.search(text, position)):
        brace, fenced = opening.end() - 1, bool(opening["fence"])
        try:
            end = _object_end(text, brace)
            value, fault = _parse(text[brace:end]), ""
        except ValueError as error:
            closing = text.find("\n```", brace) if fenced else -1
            end, value, fault = closing if closing > 0 else len(text), None, f"its JSON is not valid: {error}"
            broken += 1
        if fenced and (closing_fence := _CLOSING_FENCE.match(text, end)):
            end = closing_fence.end()
        if value is not None or fenced or not text[:brace].strip():
            yield _Block(opening.start(), end, fenced, value, fault)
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


def _parse(source: str) -> dict[str, Any]:
    strict = _SLACK.sub(lambda match: match[1] or "", source)
    value = json.loads(strict, strict=False, parse_constant=_no_constant)
    # An escape can hold half of a surrogate pair.
    cleaned: dict[str, Any] = json.loads(storable(json.dumps(value, ensure_ascii=False)))
    return cleaned


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is no number")
