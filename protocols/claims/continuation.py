"""Importing a graph file as a recording, and continuing a session from an earlier graph."""

import string
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.limits import MAX_SEATS
from naysay.protocols.claims import graph_file, persistence
from naysay.protocols.claims.apply_record import UNRELATED, Unrelated
from naysay.protocols.claims.graph import PEOPLE, Edge, Graph, Item, LogEntry, Node
from naysay.protocols.kit import Foreign, Protocol, State, Step
from naysay.protocols.kit.imported_transcript import ImportedTranscript
from naysay.session.events import ClaimRuled, ClaimVerified
from naysay.session.values import HUMAN

if TYPE_CHECKING:
    from naysay.store.database import Database

GraphItem = TypeVar("GraphItem", Node, Edge)


class EarlierGraph(Item):
    source: str
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    log: Sequence[LogEntry]
    unrelated: Sequence[str] = ()
    # The model of each author that was a seat.
    models: Mapping[str, str] = {}
    # What the ledger knows and the graph does not: the human's source for a claim, and what was refuted.
    sources: Mapping[str, str] = {}
    refuted: Sequence[str] = ()


def session_graph(state: State) -> Graph:
    if state.protocol != "claims":
        raise UsageError(
            f"Session {state.id} ran the {state.protocol} protocol, which builds no graph. "
            "Start one with: naysay run --protocol claims"
        )
    return persistence.graph_of(state)


def recall(database: "Database", reference: str) -> EarlierGraph:
    from naysay.store.import_export import open_recording

    path = Path(reference)
    if file := graph_file.read(path):
        nodes, edges = list(file.graph.nodes.values()), list(file.graph.edges.values())
        return EarlierGraph(source=path.stem, nodes=nodes, edges=edges, log=file.log)
    state = open_recording(reference, database).state
    graph = session_graph(state)
    return EarlierGraph(
        source=state.id,
        nodes=list(graph.nodes.values()),
        edges=list(graph.edges.values()),
        log=list(persistence.LOG.all(state).values()),
        unrelated=list(UNRELATED.all(state)),
        models={letter: seat.spec.model for letter, seat in state.seats.items()},
        sources={id: claim.source for id, claim in state.claims.items() if claim.source},
        refuted=[id for id, claim in state.claims.items() if claim.fate == "refuted"],
    )


def inherit(step: Step, earlier: EarlierGraph) -> Graph:
    """Copy an earlier graph into a new session.

    An author keeps its letter only if the same model has that letter now; otherwise A becomes A@<source>.
    """
    state = step.state

    def author(name: str) -> str:
        seat = state.seats.get(name)
        same = seat is not None and seat.spec.model == earlier.models.get(name)
        return f"{name}@{earlier.source}" if len(name) == 1 and not same else name

    # The human's opening claims are in the ledger already, so an inherited node gives up its id to them.
    taken = {node.id for node in earlier.nodes}
    moved = {id: f"{id}@{earlier.source}" for id in state.claims if id in taken}

    def carried(item: GraphItem, *references: str, **changes: Any) -> GraphItem:
        changes |= {field: moved[id] for field in references if (id := getattr(item, field)) in moved}
        return item.model_copy(update=changes | {"created_by": author(item.created_by)})

    nodes = [carried(node, "id", "superseded_by", queued_as=None) for node in earlier.nodes]
    edges = [carried(edge, "src", "dst") for edge in earlier.edges]
    persistence.shelve(step, nodes, edges)
    for number, entry in enumerate(earlier.log):
        persistence.LOG.put(step, entry.model_copy(update={"worker": author(entry.worker)}), str(number))
    for id, source in earlier.sources.items():
        step.emit(ClaimVerified(id=moved.get(id, id), source=source))
    for id in earlier.refuted:
        reason = f"refuted in session {earlier.source}"
        step.emit(ClaimRuled(id=moved.get(id, id), fate="refuted", reason=reason, by=HUMAN))
    for key in earlier.unrelated:
        if moved.keys().isdisjoint(key.split()):
            UNRELATED.put(step, Unrelated(turn=earlier.source), key)
    return Graph(nodes, edges)


def as_recording(protocol: Protocol, path: Path) -> Foreign | None:
    """Convert a graph file to a recording.

    Each run of additions by one author becomes a turn, and nodes keep their ids, authors and times.
    """
    file = graph_file.read(path)
    if file is None:
        return None
    graph, warnings = file.graph, list(file.warnings)
    asked = graph.seeds or graph.questions
    question = asked[0].text if len(asked) == 1 else f"The claim graph {path.name}, on {len(asked)} questions"
    transcript = ImportedTranscript(protocol, question, path.name, graph.latest or path.stat().st_mtime)
    letters = _letters(graph)
    for name, letter in sorted(letters.items(), key=lambda pair: pair[1]):
        transcript.seat(letter, SeatSpec(model=f"imported/{name}", name=name))

    for (name, origin), run in groupby(_in_order(graph), lambda item: (item.created_by, item.origin)):
        items, step, turn = list(run), transcript.next_step(origin), None
        if name in letters:
            text = "\n".join(f"- {_describe(item)}" for item in items)
            turn = transcript.turn(letters[name], text, origin=origin, content=True)
        # What became of a node is not dated, so it shows at the end.
        undecided = {"superseded_by": None, "status": "open"}
        nodes = [item.model_copy(update=undecided) for item in items if isinstance(item, Node)]
        persistence.shelve(step, nodes, [item for item in items if isinstance(item, Edge)], turn)
    step = transcript.next_step("decide")
    persistence.shelve(
        step, [node for node in graph.nodes.values() if not node.live or node.status != "open"]
    )
    for number, entry in enumerate(file.log):
        persistence.LOG.put(step, entry, str(number))
    return transcript.finish(warnings)


def _letters(graph: Graph) -> dict[str, str]:
    """Give each author a seat letter, keeping any that is one already. Authors past the limit get none."""
    items: list[Node | Edge] = [*graph.nodes.values(), *graph.edges.values()]
    authors = dict.fromkeys(item.created_by for item in items if item.created_by not in PEOPLE)
    names = list(authors)[:MAX_SEATS]
    letters = list(string.ascii_uppercase[:MAX_SEATS])
    free = (letter for letter in letters if letter not in names)
    return {name: name if name in letters else next(free) for name in names}


def _in_order(graph: Graph) -> Iterator[Node | Edge]:
    """Yield nodes and edges by time, keeping the file's order within each, and no edge before its ends."""
    edges, seen = list(reversed(graph.edges.values())), set[str]()
    for node in graph.nodes.values():
        while edges and edges[-1].created_at < node.created_at and {edges[-1].src, edges[-1].dst} <= seen:
            yield edges.pop()
        seen.add(node.id)
        yield node
    yield from reversed(edges)


def _describe(item: Node | Edge) -> str:
    return (
        f"{item.id} ({item.type}): {item.text}"
        if isinstance(item, Node)
        else f"{item.src} {item.type} {item.dst}"
    )
