"""Adding questions to the graph: the seeds, and those admitted from the hub queue."""

from collections.abc import Sequence
from itertools import combinations

from naysay.protocols.claims import persistence
from naysay.protocols.claims.graph import USER, Graph, Node
from naysay.protocols.claims.graph_changes import GraphChanges
from naysay.protocols.claims.settings import Seed
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS
from naysay.protocols.kit import State, Step
from naysay.session.events import QuestionChanged
from naysay.session.state import Question
from naysay.session.values import HUB, HUMAN


def add_seeds(step: Step, graph: Graph, seeds: Sequence[Seed]) -> None:
    """Add the seed questions. One that the graph already has is reopened."""
    draft = GraphChanges(graph, USER, "human", step.now)
    draft.reserve(step.state.claims)
    for seed in seeds:
        question = draft.find_duplicate("question", seed.text, "") or draft.add_node("question", seed.text)
        draft.change(question.id, status="open")
        known = {node.text for node in graph.under(question.id)}
        rivals = [draft.add_node("claim", text) for text in dict.fromkeys(seed.claims) if text not in known]
        for claim in rivals:
            draft.add_edge("answers", claim.id, question.id)
        for earlier, later in combinations(rivals, 2):
            draft.add_edge("contradicts", later.id, earlier.id)
    persistence.shelve(step, draft.nodes.values(), draft.edges)


def open_questions(state: State, graph: Graph) -> list[Node]:
    """Return the open questions, without those that the human dropped or resolved in the queue."""
    return [
        question
        for question in graph.questions
        if question.status == "open"
        and not ((queued := _in_queue(state, question)) and queued.status in ("dropped", "resolved"))
    ]


def _in_queue(state: State, question: Node) -> Question | None:
    return state.questions.get(question.queued_as or "")


def admit_due(step: Step, seeds_covered: bool) -> None:
    """Admit queued questions.

    The human's enter at once; a seat's waits until every seed has a claim, and each seed gets at most one.
    """
    graph = persistence.sync_with_ledger(step)
    for queued in step.state.queued:
        returning = any(question.queued_as == queued.id for question in graph.questions)
        if queued.asker == HUMAN or returning or (seeds_covered and _within_cap(step.state, graph, queued)):
            admit(step, queued, by=HUB)
            graph = persistence.graph_of(step.state)


def _within_cap(state: State, graph: Graph, queued: Question) -> bool:
    parent = _parent(state, queued)
    if len(graph.questions) >= 2 * len(graph.seeds):
        return False
    if not any(seed.id == parent and seed.status == "open" for seed in graph.seeds):
        return False
    return not any(graph.nodes[edge.src].type == "question" for edge in graph.incoming(parent, "refines"))


def _parent(state: State, queued: Question) -> str:
    """The question of the turn that raised it."""
    assignment = ASSIGNMENTS.get(state, queued.turn or "")
    return assignment.question if assignment else ""


def admit(step: Step, queued: Question, by: str) -> None:
    graph, turn = persistence.sync_with_ledger(step), step.state.turns.get(queued.turn or "")
    draft = GraphChanges(graph, queued.asker, turn.origin if turn else "human", step.now)
    known = next((question for question in graph.questions if question.queued_as == queued.id), None)
    if known := known or draft.find_duplicate("question", queued.text, ""):
        draft.change(known.id, status="open", text=queued.text, queued_as=queued.id)
    else:
        id = None if queued.id in graph.nodes else queued.id
        question = draft.add_node("question", queued.text, id, queued_as=queued.id)
        if parent := _parent(step.state, queued):
            draft.add_edge("refines", question.id, parent)
    persistence.shelve(step, draft.nodes.values(), draft.edges)
    step.emit(QuestionChanged(id=queued.id, by=by, status="asked"))


def report_back(step: Step, draft: GraphChanges, question: str, by: str) -> None:
    """Record new claims and decisions as replies to their question in the hub queue."""
    queued = _in_queue(step.state, draft.node(question)) if question else None
    if queued is None or queued.status == "dropped":
        return
    for node in draft.nodes.values():
        if node.id not in draft.graph.nodes and node.type in ("claim", "decision"):
            settled = node.type == "decision" or queued.status == "resolved"
            reply = f"{node.id}: {node.text}"
            step.emit(
                QuestionChanged(
                    id=queued.id, by=by, status="resolved" if settled else "answered", reply=reply
                )
            )
