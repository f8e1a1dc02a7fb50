"""Events as they are stored: a kind, a version and JSON."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from naysay.errors import UsageError
from naysay.session.events import EVENT_TYPES, Event, Logged, UnknownEvent
from naysay.session.events.upgrades import UPGRADES
from naysay.store.contents import (
    KINDS_WITH_CONTENTS,
    Contents,
    MissingContentError,
    extract,
    references_in,
    restore,
)
from naysay.text import storable

NEWER_RELEASE = "was written by a newer release of naysay. Upgrade naysay to open it"
# These are frequent, or hold many parts. Changing one of their defaults needs a new version of the event.
_STORED_WITHOUT_DEFAULTS = frozenset({"text_streamed", "turn_requested", "call_started"})


class Stored(NamedTuple):
    """A row of `events`. Exports and forks copy these, and so keep events of unknown kinds."""

    seq: int
    commit: int
    at: float
    kind: str
    version: int
    data: str
    # Holds at least the contents that `data` refers to. The events of a session may share one mapping.
    contents: Contents = {}


class UnreadableEventError(UsageError):
    """A damaged or too new event. The message continues a sentence that names the session or file."""


@cache
def _adapter(kind: str) -> TypeAdapter[Event]:
    return TypeAdapter(EVENT_TYPES[kind])


def to_json(value: Any) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def encode(logged: Logged) -> Stored:
    seq, commit, at, event = logged
    if isinstance(event, UnknownEvent):
        return Stored(seq, commit, at, event.kind, event.version, event.data)
    adapter, sparse = _adapter(event.KIND), event.KIND in _STORED_WITHOUT_DEFAULTS
    if event.KIND in KINDS_WITH_CONTENTS:
        dumped = adapter.dump_python(event, exclude_defaults=sparse)
        return with_data(Stored(seq, commit, at, event.KIND, event.VERSION, ""), dumped)
    try:
        data = adapter.dump_json(event, exclude_defaults=sparse).decode()
    except ValueError:
        # A lone surrogate must not cost the session its log.
        data = to_json(adapter.dump_python(event))
    return Stored(seq, commit, at, event.KIND, event.VERSION, data)


def decode(stored: Stored) -> Logged:
    seq, commit, at, kind, version, data, _ = stored
    known = EVENT_TYPES.get(kind)
    if known is None:
        return Logged(seq, commit, at, UnknownEvent(kind=kind, version=version, data=data))
    if version > known.VERSION:
        raise UnreadableEventError(f"{NEWER_RELEASE} (event {seq} is version {version} of {kind}).")
    validator = _adapter(kind).validator
    try:
        if version == known.VERSION and kind not in KINDS_WITH_CONTENTS:
            return Logged(seq, commit, at, validator.validate_json(data))
        return Logged(seq, commit, at, validator.validate_python(_current_data(stored)))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'])) or 'data'}: {first['msg']}"
    except MissingContentError:
        cause = "it refers to content that is missing"
    except (KeyError, ValueError, TypeError, AttributeError):
        cause = f"it is not a valid version {version}"
    raise UnreadableEventError(f"is damaged at event {seq} ({kind}): {cause}.")


def data_of(stored: Stored) -> Any:
    """An event's parsed data, with its contents in place."""
    if stored.kind in KINDS_WITH_CONTENTS:
        return restore(stored.data, stored.contents)
    return json.loads(stored.data)


def with_data(stored: Stored, data: Any) -> Stored:
    """The same event with other data. The reverse of `data_of`."""
    contents: dict[str, str] = {}
    if stored.kind in KINDS_WITH_CONTENTS:
        data = extract(data, contents)
    return stored._replace(data=to_json(data), contents=contents)


def _current_data(stored: Stored) -> Any:
    data = data_of(stored)
    for version in range(stored.version, EVENT_TYPES[stored.kind].VERSION):
        data = UPGRADES[stored.kind, version](data)
    return data


def upgraded(stored: Stored) -> Stored:
    """A readable event as this release would store it. One that needs no change is returned itself."""
    known = EVENT_TYPES.get(stored.kind)
    if known is None or stored.version > known.VERSION:
        return stored
    has_inline_content = stored.kind in KINDS_WITH_CONTENTS and not any(references_in(stored.data, {}))
    if stored.version == known.VERSION and not has_inline_content:
        return stored
    new = with_data(stored._replace(version=known.VERSION), _current_data(stored))
    return stored if new[:6] == stored[:6] else new


def contents_of(events: Iterable[Stored]) -> dict[str, str]:
    """The contents that these events refer to, and no others, in order of first use."""
    return {
        hash: event.contents[hash]
        for event in events
        if event.kind in KINDS_WITH_CONTENTS
        for hash in references_in(event.data, event.contents)
    }
