"""A recording as JSON Lines: a header, then a line for each event, large content and annotation."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from naysay.errors import UsageError
from naysay.formats.text_file import UNICODE, decode_as
from naysay.limits import MAX_JSON_DEPTH
from naysay.store.annotations import Annotation
from naysay.store.codec import NEWER_RELEASE, Stored, contents_of, to_json
from naysay.store.migration import FORMAT
from naysay.store.recording import StoredRecording, checked
from naysay.store.redaction import holdings

# Valid inside a JSON string, but a terminal acts on them, or a reader takes them for a line's end.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_OUR_LINE = re.compile(r'\{"seq":\d+,"commit":\d+,"at":[\d.]+,"kind":"\w+","v":\d+,"data":(\{.*\})\}')


def to_jsonl(recording: StoredRecording) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", "\n".join(_lines(recording)) + "\n")


def _lines(recording: StoredRecording) -> Iterator[str]:
    yield to_json(
        {
            "naysay": "recording",
            "format": FORMAT,
            "id": recording.id,
            "events": len(recording.stored),
            "annotations": len(recording.annotations),
            "holds": holdings(recording.state),
        }
    )
    written: set[str] = set()
    for event in recording.stored:
        # Content comes just before the first event that refers to it.
        for hash, text in contents_of([event]).items():
            if hash not in written:
                written.add(hash)
                yield to_json({"content": {"hash": hash, "text": text}})
        seq, commit, at, kind, version, data, _ = event
        place = to_json({"seq": seq, "commit": commit, "at": at, "kind": kind, "v": version})
        # In JSON a raw line break can only be white space.
        yield f'{place[:-1]},"data":{data}}}'.replace("\n", " ").replace("\r", " ")
    for annotation in recording.annotations:
        yield to_json({"annotation": asdict(annotation)})


def looks_like_jsonl(head: bytes) -> bool:
    """Whether a file's first bytes are a recording's, whole or not."""
    start = head.replace(b"\x00", b"")
    return bool(re.search(rb'"naysay"\s*:\s*"recording"|^\W*"seq"\s*:\s*\d+\s*,\s*"commit"', start))


def from_jsonl(data: bytes, path: Path) -> StoredRecording:
    text = _text(data, path)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    session_id, event_count, annotation_count = _header(lines[0][1] if lines else "", path)
    stored: list[Stored] = []
    annotations: list[Annotation] = []
    contents: dict[str, str] = {}
    adapter = TypeAdapter(Annotation)
    for number, line in lines[1:]:
        try:
            value = json.loads(line)
            if "annotation" in value:
                annotations.append(adapter.validate_json(to_json(value["annotation"])))
            elif "content" in value:
                contents[value["content"]["hash"]] = value["content"]["text"]
            else:
                stored.append(_event(value, line, contents))
        except RecursionError:
            raise UsageError(
                f"{path} is nested past the limit of {MAX_JSON_DEPTH} at line {number}."
            ) from None
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            unfinished = isinstance(error, json.JSONDecodeError) and number > text.count("\n")
            if unfinished and len(lines) - 1 - len(contents) <= event_count + annotation_count:
                break
            raise UsageError(
                f"{path} is damaged at line {number}: it is neither an event nor an annotation. "
                "Export or copy it again."
            ) from None
    for what, found, promised in (
        ("events", len(stored), event_count),
        ("annotations", len(annotations), annotation_count),
    ):
        if found != promised:
            raise UsageError(
                f"{path} is {'cut short' if found < promised else 'damaged'}: it holds {found:,} {what}, "
                f"and its first line says {promised:,}. Export or copy it again."
            )
    return checked(session_id, stored, annotations, path)


def _text(data: bytes, path: Path) -> str:
    # Guessing at a code page would change the record.
    return decode_as(data, str(path), among=UNICODE, advice="Export or copy it again.").text


def _header(line: str, path: Path) -> tuple[str, int, int]:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        raise UsageError(
            f"{path} is cut short or reformatted: its first line is not one whole JSON object. "
            "Export or copy it again."
        ) from None
    match header:
        case {"naysay": "recording", "format": int(version)} if version > FORMAT:
            raise UsageError(f"{path} {NEWER_RELEASE} (format {version}; this release reads up to {FORMAT}).")
        case {
            "naysay": "recording",
            "format": int(version),
            "id": str(id),
            "events": int(count),
            "annotations": int(more),
        } if version > 0:
            return id, count, more
    raise UsageError(
        f"{path} is damaged: its first line is not a recording's header. Export or copy it again."
    )


def _event(value: Any, line: str, contents: dict[str, str]) -> Stored:
    match value:
        case {
            "seq": int(seq),
            "commit": int(commit),
            "at": int(at) | float(at),
            "kind": str(kind),
            "v": int(version),
            "data": dict(data),
        } if kind.isprintable():
            # If the line is as we wrote it, its data is kept byte for byte.
            ours = len(value) == 6 and _OUR_LINE.fullmatch(line)
            exact = ours[1] if ours and json.loads(ours[1]) == data else to_json(data)
            return Stored(seq, commit, float(at), kind, version, exact, contents)
    raise ValueError("not an event")
