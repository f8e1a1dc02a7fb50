"""Validating a delta item by item. Each item is accepted, or rejected with a reason."""

import json
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from naysay.protocols.claims.graph import PEOPLE, Graph, LogEntry, Node, Rejection
from naysay.protocols.claims.graph_changes import GraphChanges, Refused, normalised
from naysay.protocols.claims.records import NewEdge, NewNode, Supersession, delta_of
from naysay.protocols.claims.turn_kinds import MOVES, Assignment
from naysay.protocols.kit import Record, Step, Turn
from naysay.protocols.kit.ids import read_id
from naysay.text import one_line

R = TypeVar("R", bound=Record)

MAX_ITEMS = 50
MAX_TEXT_CHARS = 2000


class ValidatedDelta:
    """A turn's delta, checked against the current graph. Nothing is logged here."""

    def __init__(self, step: Step, graph: Graph, turn: Turn, assignment: Assignment) -> None:
        self.draft = GraphChanges(graph, turn.seat, turn.origin, step.now)
        self.decision: Node | None = None
        # New questions, which go to the hub queue and not to the graph.
        self.questions: list[str] = []
        # Why an edge was drawn, by its id.
        self.reasons: dict[str, str] = {}
        self._seat, self._assignment, self._moves = turn.seat, assignment, MOVES[assignment.kind]
        self._queued = step.state.questions
        # What each ref stands for: a node's id, or why it has none.
        self._refs: dict[str, str | Refused] = {}
        self._accepted = 0
        self._rejections: list[Rejection] = []

        delta = delta_of(turn)
        self._each(delta.new_nodes, self._node)
        self._each(delta.new_edges, self._edge)
        self._each(delta.supersedes, self._supersession)
        self._each(delta.resolve_questions, self._resolution)
        if self.decision:
            self.draft.settle(assignment.question, self.decision.id)
        self.draft.connect_loose_claims(assignment.question)

    @property
    def entry(self) -> LogEntry:
        return LogEntry(
            ts=self.draft.at,
            worker=self._seat,
            accepted=self._accepted,
            rejected=len(self._rejections),
            reasons=tuple(self._rejections[:MAX_ITEMS]),
        )

    def _each(self, items: Sequence[Any], take: Callable[[Any], None]) -> None:
        for index, item in enumerate(items):
            try:
                if index >= MAX_ITEMS:
                    raise Refused(f"it is past the limit of {MAX_ITEMS} items a list")
                take(item)
                self._accepted += 1
            except Refused as refusal:
                written = one_line(json.dumps(item, ensure_ascii=False), 160)
                self._rejections.append(Rejection(item=written, reason=one_line(str(refusal), 200)))

    def _allow(self, allowed: bool, move: str) -> None:
        if not allowed:
            raise Refused(f"{self._assignment.kind} turns may not {move}")

    def _node(self, item: Any) -> None:
        ref = _ref_of(item)
        if ref in self._refs:
            raise Refused(f"a duplicate: the ref '{ref}' is taken")
        if ref:
            self._refs[ref] = Refused(f"a missing end: the node '{ref}' was rejected")
        new = _parsed(item, NewNode)
        self._allow(new.type in self._moves.nodes, f"add a node of type {new.type}")
        self._allow(not (self.decision and new.type == "decision"), "propose two decisions")
        if len(new.text) > MAX_TEXT_CHARS:
            raise Refused(f"its text is past the limit of {MAX_TEXT_CHARS:,} characters")
        if not any(map(str.isalnum, new.text)):
            raise Refused("blank text")
        if (
            new.type != "question"
            and new.text.endswith("?")
            and self.draft.find_duplicate("question", new.text, "")
        ):
            raise Refused("it only repeats a question")
        if new.type != "decision" and (
            duplicate := self.draft.find_duplicate(new.type, new.text, self._assignment.question)
        ):
            self._name(ref, duplicate.id)
            raise Refused(f"a duplicate of {duplicate.id}")
        if new.type == "question":
            self._name(ref, Refused(f"a missing end: the question '{ref}' waits in the queue"))
            self._queue(new.text)
            return
        stated = {} if new.confidence is None else {"confidence": new.confidence}
        node = self.draft.add_node(new.type, new.text, None, domain_tags=tuple(new.domain_tags), **stated)
        self._name(ref, node.id)
        if node.type == "decision":
            self.decision = node

    def _name(self, ref: str, meaning: str | Refused) -> None:
        if ref:
            self._refs[ref] = meaning

    def _queue(self, text: str) -> None:
        if normalised(text) in map(
            normalised, (*self.questions, *(question.text for question in self._queued.values()))
        ):
            raise Refused("a duplicate of a question in the queue")
        self.questions.append(text)

    def _end(self, written: str) -> str:
        """Resolve an edge's end to a node id.

        The delta's own refs win, as a seat cannot know the free ids.
        """
        name = written.strip("[] ")
        nodes = self.draft.graph.nodes
        if name.casefold() not in self._refs and name not in nodes:
            name = read_id(name, [*nodes, *map(str.upper, self._refs)]) or name
        found = self._refs.get(name.casefold())
        if isinstance(found, Refused):
            raise Refused(str(found))
        id = found or next((id for id in (name, name.upper()) if id in nodes), None)
        if id is None:
            raise Refused(f"a missing end: there is no node '{name}'")
        return id

    def _edge(self, item: Any) -> None:
        new = _parsed(item, NewEdge)
        self._allow(new.type in self._moves.edges, f"add an edge of type {new.type}")
        src, dst = self._end(new.src), self._end(new.dst)
        if self._assignment.kind == "audit" and src != dst:
            pairs: Collection[tuple[str, str]] = self._assignment.pairs
            given = (src, dst) in pairs or (dst, src) in pairs or {src, dst} <= set(self._assignment.claims)
            self._allow(given, "link a pair that they were not given")
        if self._assignment.kind == "resolution":
            self._allow(src in self.draft.nodes or dst in self.draft.nodes, "link two earlier nodes")
            elsewhere = new.type == "answers" and dst != self._assignment.question
            self._allow(not elsewhere, "answer another question")
        self.reasons[self.draft.link(new.type, src, dst).id] = new.reason

    def _supersession(self, item: Any) -> None:
        change = _parsed(item, Supersession)
        self._allow(self._moves.supersedes, "supersede")
        old, new = self.draft.node(self._end(change.old)), self._end(change.new)
        if self._assignment.kind != "resolution":
            settled = old.type == "decision" or old.created_by in PEOPLE
            self._allow(not settled or old.type == "question", "supersede a decision or the human's words")
        elif self.decision is None:
            raise Refused("no decision was proposed")
        elif old.id != new:
            own = (edge.other(self.decision.id) for edge in self.draft.touching(self.decision.id))
            self._allow(old.id not in (self.decision.id, *own), "supersede the decision or what it rests on")
        self.draft.supersede(old.id, new)

    def _resolution(self, item: Any) -> None:
        self._allow(self._assignment.kind == "resolution", "resolve a question")
        self._allow(self._end(str(item)) == self._assignment.question, "resolve another question")
        if self.decision is None:
            raise Refused("no decision was proposed")


def _ref_of(item: Any) -> str:
    fields = item.items() if isinstance(item, dict) else ()
    refs = (value for key, value in fields if key.strip().casefold() == "ref" and value is not None)
    return str(next(refs, "")).strip("[] ").casefold()


def _parsed(item: Any, model: type[R]) -> R:
    if not isinstance(item, dict):
        raise Refused("it is not an object")
    try:
        return model.model_validate(item)
    except ValidationError as invalid:
        error = invalid.errors()[0]
    field = error["loc"][0]
    if field == "type":
        raise Refused("it has no type" if error["type"] == "missing" else f"unknown type '{error['input']}'")
    if field == "text" and error["type"] != "string_type":
        raise Refused("blank text")
    if error["type"] == "missing":
        raise Refused(f"a missing end: it has no {field}")
    raise Refused(f"its {field} {error['msg'].removeprefix('Input ')}")
