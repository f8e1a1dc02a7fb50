"""What the human can do to the graph at any time. A node is named by `Choice.claim`, or as "S2: …"."""

import re
from collections.abc import Callable, Mapping
from typing import get_args

from naysay.errors import UsageError, suggest
from naysay.protocols.claims import persistence, questions
from naysay.protocols.claims.actions import GraphAction
from naysay.protocols.claims.graph import EdgeType, Graph, Node
from naysay.protocols.claims.graph_changes import GraphChanges, Refused
from naysay.protocols.claims.validation import MAX_TEXT_CHARS
from naysay.protocols.kit import State, Step
from naysay.session.values import HUMAN, Choice, Offer

_ADDRESSED = re.compile(r"\s*(\S+?)\s*:\s*(.*)", re.DOTALL)
_EDGE = re.compile(r"\s*(\S+)\s+(\S.*?)\s+(\S+)\s*")
_SUPERSEDES = "supersedes"
RELATIONS = (*get_args(EdgeType), _SUPERSEDES)


def offers(state: State) -> list[Offer]:
    if state.start.imported_from:
        return []
    labels = {
        GraphAction.CLAIM: "Add a claim (S1: the claim)",
        GraphAction.LINK: "Add an edge (C3 contradicts C1)",
        GraphAction.DECIDE: "Decide a question (S1: the decision)",
    }
    if not state.over:
        labels[GraphAction.RESOLVE] = "Have a seat propose a decision (S1)"
    if state.queued:
        labels[GraphAction.ADMIT] = "Admit a question from the queue (Q1)"
    return [Offer(label, Choice(action), ("text",), automatic=False) for action, label in labels.items()]


def wording(text: str | None) -> str:
    text = (text or "").strip()
    if not text:
        raise UsageError("The text is empty. Write what should go in the graph.")
    if len(text) > MAX_TEXT_CHARS:
        raise UsageError(
            f"The text is past the limit of {MAX_TEXT_CHARS:,} characters for a node. Shorten it."
        )
    return text


def _find(nodes: Mapping[str, Node], noun: str, written: str) -> Node:
    name = written.strip()
    if found := nodes.get(name) or nodes.get(name.upper()):
        return found
    raise UsageError(f"The graph has no {noun} '{name}'. {suggest(name, nodes)}")


def _question(graph: Graph, written: str) -> Node:
    return _find({question.id: question for question in graph.questions}, "question", written)


def _addressed(graph: Graph, choice: Choice) -> tuple[Node, str]:
    """Return the question that a choice is for, and its text without the "S2:" prefix."""
    if choice.claim:
        return _question(graph, choice.claim), wording(choice.text)
    found = _ADDRESSED.fullmatch(choice.text or "")
    if found and (found[1] in graph.nodes or re.fullmatch(r"[A-Za-z]\d+", found[1])):
        return _question(graph, found[1]), wording(found[2])
    if len(graph.questions) == 1:
        return graph.questions[0], wording(choice.text)
    ids = [question.id for question in graph.questions]
    raise UsageError(f"Start with the question's id and a colon, as in '{ids[0]}: …'. {suggest('', ids)}")


def _claim(step: Step, draft: GraphChanges, choice: Choice) -> None:
    question, text = _addressed(draft.graph, choice)
    if duplicate := draft.find_duplicate("claim", text, question.id):
        raise Refused(f"{duplicate.id} says that already")
    draft.add_edge("answers", draft.add_node("claim", text).id, question.id)
    questions.report_back(step, draft, question.id, HUMAN)


def _link(step: Step, draft: GraphChanges, choice: Choice) -> None:
    found = _EDGE.fullmatch(choice.text or "")
    if found is None:
        raise UsageError("Write an edge as two ids with their relation between them: C3 contradicts C1.")
    src, dst = (_find(draft.graph.nodes, "node", found[end]).id for end in (1, 3))
    written = "_".join(found[2].casefold().split())
    if written == _SUPERSEDES:
        draft.supersede(dst, src)
    elif type := next((type for type in get_args(EdgeType) if type == written), None):
        draft.link(type, src, dst)
    else:
        raise UsageError(f"There is no relation '{found[2]}'. {suggest(written, RELATIONS)}")


def _decide(step: Step, draft: GraphChanges, choice: Choice) -> None:
    """Add the human's decision, which depends on the claims and evidence that it names by id."""
    question, text = _addressed(draft.graph, choice)
    decision = draft.add_node("decision", text)
    for id in dict.fromkeys(re.findall(r"[\w-]+", text)):
        if (node := draft.graph.nodes.get(id)) and node.live and node.type in ("claim", "evidence"):
            draft.add_edge("depends_on", decision.id, id)
    draft.settle(question.id, decision.id)
    questions.report_back(step, draft, question.id, HUMAN)


def _resolve(step: Step, draft: GraphChanges, choice: Choice) -> None:
    question = _question(draft.graph, choice.text or "")
    if question not in questions.open_questions(step.state, draft.graph):
        raise UsageError(f"{question.id} is closed. To change its decision, decide it yourself.")
    if not draft.graph.claims_under(question.id):
        raise UsageError(f"{question.id} has no claim to decide on yet. Add one, or wait for the seats.")
    if (order := Choice(GraphAction.RESOLVE, claim=question.id)) not in step.state.orders.values():
        step.order(order)


def _admit(step: Step, draft: GraphChanges, choice: Choice) -> None:
    waiting, id = (
        {question.id: question for question in step.state.queued},
        (choice.text or "").strip().upper(),
    )
    if id not in waiting:
        raise UsageError(f"No question '{id}' waits in the queue. {suggest(id, waiting)}")
    questions.admit(step, waiting[id], by=HUMAN)


_ACTIONS: Mapping[str, Callable[[Step, GraphChanges, Choice], None]] = {
    GraphAction.CLAIM: _claim,
    GraphAction.LINK: _link,
    GraphAction.DECIDE: _decide,
    GraphAction.RESOLVE: _resolve,
    GraphAction.ADMIT: _admit,
}


def carry_out(step: Step, choice: Choice) -> None:
    draft = GraphChanges(persistence.sync_with_ledger(step), HUMAN, "human", step.now)
    try:
        _ACTIONS[choice.action](step, draft, choice)
    except Refused as refusal:
        raise UsageError(f"The graph is unchanged: {refusal}.") from None
    persistence.shelve(step, draft.nodes.values(), draft.edges)
