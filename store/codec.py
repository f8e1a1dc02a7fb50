"""Events as they are stored: a kind, a version and JSON."""

import json
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from naysay.errors import UsageError
from naysay.session.events import EVENT_TYPES, Event, Logged, TextStreamed, UnknownEvent
from naysay.session.events.upgrades import UPGRADES
from naysay.text import storable

NEWER_RELEASE = "was written by a newer release of naysay. Upgrade naysay to open it"


class Stored(NamedTuple):
    """A row of `events`. Copies are made from these, so that they keep what this release cannot read."""

    seq: int
    commit: int
    at: float
    kind: str
    version: int
    data: str


class UnreadableEventError(UsageError):
    """Its message goes after the name of the session or file that holds the event."""


@cache
def _adapter(kind: str) -> TypeAdapter[Event]:
    return TypeAdapter(EVENT_TYPES[kind])


def to_json(value: Any) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def encode(logged: Logged) -> Stored:
    seq, commit, at, event = logged
    if isinstance(event, UnknownEvent):
        return Stored(seq, commit, at, event.kind, event.version, event.data)
    adapter = _adapter(event.KIND)
    try:
        data = adapter.dump_json(event, exclude_defaults=isinstance(event, TextStreamed)).decode()
    except ValueError:
        # A lone surrogate must not cost the session its log.
        data = to_json(adapter.dump_python(event))
    return Stored(seq, commit, at, event.KIND, event.VERSION, data)


def decode(stored: Stored) -> Logged:
    seq, commit, at, kind, version, data = stored
    known = EVENT_TYPES.get(kind)
    if known is None:
        return Logged(seq, commit, at, UnknownEvent(kind=kind, version=version, data=data))
    if version > known.VERSION:
        raise UnreadableEventError(f"{NEWER_RELEASE} (event {seq} is version {version} of {kind}).")
    try:
        while version < known.VERSION:
            data, version = to_json(UPGRADES[kind, version](json.loads(data))), version + 1
        return Logged(seq, commit, at, _adapter(kind).validator.validate_json(data))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'])) or 'data'}: {first['msg']}"
    except (AttributeError, KeyError, TypeError, ValueError):
        cause = f"it is not a valid version {version}"
    raise UnreadableEventError(f"is damaged at event {seq} ({kind}): {cause}.")
