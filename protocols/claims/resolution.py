"""Decisions. A seat proposes one, and nothing of it enters the graph until the human approves."""

from naysay.errors import UsageError
from naysay.health import stands
from naysay.protocols.claims import persistence
from naysay.protocols.claims.actions import GraphAction
from naysay.protocols.claims.apply_record import merge
from naysay.protocols.claims.graph import PEOPLE, Graph, Item, Node
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS, Assignment
from naysay.protocols.claims.validation import ValidatedDelta
from naysay.protocols.kit import Shelf, State, Step, Turn
from naysay.session.actions import CommonAction
from naysay.session.events import OrderTaken
from naysay.session.state.fates import disputes
from naysay.session.values import HUMAN, Choice, Offer, Position

TRIGGER = "resolution"
CLAIMS_TO_RESOLVE, SEATS_TO_RESOLVE = 3, 2


class ProposedDecision(Item):
    turn: str
    question: str
    text: str
    rests_on: tuple[str, ...]
    supersedes: tuple[str, ...]
    # How many nodes the question had. It is not proposed on again until it has more.
    nodes: int
    # The decision that it became.
    decision: str | None = None


# By the turn's id.
PROPOSALS = Shelf("claims.proposals", ProposedDecision)


def standing_claims(state: State, graph: Graph, question: str) -> list[Node]:
    """Return the question's live claims, without those that the human or a check has refuted."""
    return [claim for claim in graph.claims_under(question) if state.claims[claim.id].live]


def ready_to_resolve(state: State, graph: Graph, question: str) -> bool:
    """Whether a question has enough claims, from enough seats, and has grown since its last proposal."""
    claims = standing_claims(state, graph, question)
    seats = {claim.created_by for claim in claims}.difference(PEOPLE)
    if len(claims) < CLAIMS_TO_RESOLVE or len(seats) < SEATS_TO_RESOLVE:
        return False
    earlier = (proposal for proposal in PROPOSALS.all(state).values() if proposal.question == question)
    return all(len(graph.under(question)) > proposal.nodes for proposal in earlier)


def take_order(step: Step, question: str) -> None:
    """Mark the human's request for a proposal on this question, if there is one, as carried out."""
    for id, order in list(step.state.orders.items()):
        if order == Choice(GraphAction.RESOLVE, claim=question):
            step.emit(OrderTaken(id=id))


def propose(
    step: Step, turn: Turn, assignment: Assignment, validated: ValidatedDelta, decision: Node
) -> None:
    draft = validated.draft
    ends = (draft.graph.nodes.get(edge.other(decision.id)) for edge in draft.touching(decision.id))
    proposal = ProposedDecision(
        turn=turn.id,
        question=assignment.question,
        text=decision.text,
        rests_on=tuple(dict.fromkeys(node.id for node in ends if node and node.type != "question")),
        supersedes=tuple(id for id, node in draft.nodes.items() if not node.live and id in draft.graph.nodes),
        nodes=len(draft.graph.under(assignment.question)),
    )
    PROPOSALS.put(step, proposal, turn.id)


def unasked(state: State) -> ProposedDecision | None:
    """The last step's proposal, if the human has not seen it and its question is still open."""
    for turn in state.last_asked:
        proposal = PROPOSALS.get(state, turn.id)
        if proposal and not state.last_escalation(TRIGGER, turn.id):
            return proposal if persistence.graph_of(state).nodes[proposal.question].status == "open" else None
    return None


def put_to_human(step: Step, proposal: ProposedDecision) -> None:
    nodes, claims = persistence.graph_of(step.state).nodes, step.state.claims
    positions = [
        Position(
            claims[id].seat if id in claims else nodes[id].created_by,
            f"{id}, {bearing}: {nodes[id].text}",
            cites=claims[id].checks if id in claims else (),
        )
        for bearing, ids in (("its ground", proposal.rests_on), ("to be superseded", proposal.supersedes))
        for id in ids
    ]
    against = (c for id in proposal.rests_on if id in claims for c in disputes(step.state, claims[id]))
    positions += map(stands.challenging, against)
    step.escalate(
        TRIGGER,
        f"{step.state.turns[proposal.turn].seat} proposes a decision on {proposal.question}",
        f"Proposed: {proposal.text}{'' if proposal.rests_on else ' (It names no claim that it rests on.)'}",
        recommended=Offer(
            "Adopt the decision",
            Choice(GraphAction.ADOPT),
            effect=f"It enters the graph as the answer to {proposal.question}.",
        ),
        question=nodes[proposal.question].text,
        offers=[
            Offer(
                "Reword and adopt it",
                Choice(GraphAction.AMEND, text=proposal.text),
                ("text",),
                automatic=False,
            ),
            Offer("Leave the question open", Choice(CommonAction.DISMISS)),
        ],
        positions=positions,
        about=proposal.turn,
    )


def adopt(step: Step, turn_id: str, wording: str | None) -> None:
    """Add a proposed decision to the graph. It is validated again, as the graph may have changed."""
    graph, turn = persistence.sync_with_ledger(step), step.state.turns[turn_id]
    proposal, assignment = PROPOSALS.all(step.state)[turn_id], ASSIGNMENTS.all(step.state)[turn_id]
    if graph.nodes[proposal.question].status != "open":
        raise UsageError(
            f"You have decided {proposal.question} since this was proposed. Dismiss the proposal."
        )
    validated = ValidatedDelta(step, graph, turn, assignment)
    assert validated.decision
    if wording and wording != proposal.text:
        validated.draft.change(validated.decision.id, text=wording, created_by=HUMAN, origin="human")
    merge(step, turn, assignment, validated)
    PROPOSALS.put(step, proposal.model_copy(update={"decision": validated.decision.id}), turn_id)
