"""The graph's file form, which is Perdura's: `{"nodes": [], "edges": [], "log": []}`."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, Field, ValidationError, field_validator

from naysay.errors import UsageError, suggest
from naysay.formats.fences import without_fence
from naysay.formats.json_file import parse_json
from naysay.formats.text_file import decode, read_bytes
from naysay.limits import MAX_SOURCE_BYTES
from naysay.protocols.claims.graph import USER, Edge, EdgeType, Graph, LogEntry, Node, NodeType
from naysay.protocols.kit import Record
from naysay.text import one_line

M = TypeVar("M", bound=BaseModel)

_LOOKS_LIKE_ONE = re.compile(r'"(?:nodes|edges)"\s*:', re.IGNORECASE)
# The year 9999, so that milliseconds are not taken for seconds.
Time = Annotated[float, Field(ge=0, le=253_402_300_799)]


class GraphFile(NamedTuple):
    graph: Graph
    log: Sequence[LogEntry] = ()
    warnings: Sequence[str] = ()


class _Stamped(Record):
    id: str = Field(min_length=1)
    created_by: str = USER
    created_at: Time = 0.0
    boarding_mode: Literal["organic", "adversarial", "audit", "human"] = "organic"

    @property
    def fields(self) -> dict[str, Any]:
        """The item's fields, in the form that `Node` and `Edge` take."""
        origin = "organic" if self.boarding_mode == "human" else self.boarding_mode
        return self.model_dump(exclude={"boarding_mode"}, exclude_unset=True) | {"origin": origin}


class _Node(_Stamped):
    type: NodeType
    text: str = Field(min_length=1)
    domain_tags: list[str] = []
    confidence: float = Field(default=0, ge=0, le=1)
    status: Literal["open", "resolved"] = "open"
    superseded_by: str | None = None

    @field_validator("confidence", mode="before")
    @classmethod
    def _no_truth_value(cls, given: Any) -> Any:
        return str(given) if isinstance(given, bool) else given


class _Edge(_Stamped):
    type: EdgeType
    src: str
    dst: str


class _Entry(Record):
    ts: Time
    worker: str
    accepted: int = Field(default=0, ge=0)
    rejected: int = Field(default=0, ge=0)


_SECTIONS: dict[str, type[Record]] = {"nodes": _Node, "edges": _Edge, "log": _Entry}


def write(graph: Graph, log: Sequence[LogEntry]) -> str:
    def written(item: Node | Edge) -> dict[str, Any]:
        mode = "organic" if item.origin == "human" else item.origin
        return item.model_dump(mode="json", exclude={"origin", "queued_as"}) | {"boarding_mode": mode}

    document = {
        "nodes": [written(node) for node in graph.nodes.values()],
        "edges": [written(edge) for edge in graph.edges.values()],
        "log": [entry.model_dump(exclude={"reasons"}) for entry in log],
    }
    return json.dumps(document, indent=2) + "\n"


def read(path: Path) -> GraphFile | None:
    """Read a graph file, or return None if the file is something else.

    A faulty graph raises a `UsageError` that names the item.
    """
    document = _document(path)
    if document is None:
        return None
    nodes = [Node(**node.fields) for node in _items(path, document, "nodes", _Node)]
    edges = [Edge(**edge.fields) for edge in _items(path, document, "edges", _Edge)]
    log = [LogEntry(**entry.model_dump()) for entry in _items(path, document, "log", _Entry)]
    if not nodes:
        raise UsageError(f"{path} is a graph with no nodes. There is nothing to read.")
    for fault in _faults(nodes, edges):
        raise UsageError(f"{path}: {fault}")
    return GraphFile(Graph(nodes, edges), log, list(_unread(document)))


def _document(path: Path) -> dict[str, Any] | None:
    if not path.is_file():
        return None
    data = read_bytes(path, MAX_SOURCE_BYTES)
    try:
        text = without_fence(decode(data, str(path)))
    except UsageError:
        return None
    if not _LOOKS_LIKE_ONE.search(text):
        return None
    document = parse_json(text, path)
    lowered = (
        {key.strip().casefold(): part for key, part in document.items()} if isinstance(document, dict) else {}
    )
    return lowered if lowered.keys() & {"nodes", "edges"} else None


def _items(path: Path, document: dict[str, Any], section: str, model: type[M]) -> Iterator[M]:
    items = document.get(section) or []
    if not isinstance(items, list):
        raise UsageError(f"{path}: '{section}' must be a list, between [ and ].")
    for number, item in enumerate(items, 1):
        place = f"{path}: {'log entry' if section == 'log' else section[:-1]} {number}"
        if not isinstance(item, dict):
            raise UsageError(f"{place} must be an object, between {{ and }}.")
        try:
            yield model.model_validate(item)
        except ValidationError as invalid:
            name = f" ('{one_line(str(item['id']), 40)}')" if item.get("id") else ""
            raise UsageError(f"{place}{name} {_explained(invalid, model)}") from None


def _explained(invalid: ValidationError, model: type[BaseModel]) -> str:
    error = invalid.errors()[0]
    field, given = str(error["loc"][0]), one_line(str(error["input"]), 40)
    if error["type"] in ("missing", "string_too_short"):
        return f"has no {field}. Add one."
    if error["type"] == "literal_error":
        known = get_args(model.model_fields[field].annotation)
        return f"has the unknown {field} '{given}'. {suggest(given, known)}"
    due = {
        "confidence": "a number from 0 to 1",
        "created_at": "Unix time in seconds",
        "ts": "Unix time in seconds",
        "accepted": "a count",
        "rejected": "a count",
        "domain_tags": "a list of texts",
    }
    return f"has the {field} {given}. It must be {due.get(field, 'text')}."


def _faults(nodes: Sequence[Node], edges: Sequence[Edge]) -> Iterator[str]:
    for noun, ids in (("node", [node.id for node in nodes]), ("edge", [edge.id for edge in edges])):
        first: dict[str, int] = {}
        for number, id in enumerate(ids, 1):
            if first.setdefault(id, number) != number:
                yield f"{noun}s {first[id]} and {number} have the duplicate id '{id}'. Give each its own."
    known = {node.id for node in nodes}
    for number, edge in enumerate(edges, 1):
        place = f"edge {number} ('{edge.id}')"
        for end, id in (("src", edge.src), ("dst", edge.dst)):
            if id not in known:
                yield f"{place} has the {end} '{id}', which is no node. {suggest(id, known)}"
        if edge.src == edge.dst:
            yield f"{place} is a loop from '{edge.src}' to itself. Remove it."
    for number, node in enumerate(nodes, 1):
        if node.superseded_by and (node.superseded_by not in known or node.superseded_by == node.id):
            place = f"node {number} ('{node.id}')"
            yield f"{place} is superseded by '{node.superseded_by}', which is no other node. Mend the id."


def _unread(document: dict[str, Any]) -> Iterator[str]:
    if extra := [key for key in document if key not in _SECTIONS]:
        yield f"The file's {one_line(', '.join(extra))} is no part of a claim graph, and was left out."
    for section, model in _SECTIONS.items():
        keys = {key.strip().casefold() for item in document.get(section) or () for key in item}
        if unknown := sorted(keys.difference(model.model_fields)):
            yield f"Unknown keys of '{section}' were left out: {one_line(', '.join(unknown))}."
