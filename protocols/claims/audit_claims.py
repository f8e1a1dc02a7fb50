"""Choosing the claims that an auditor reads: all of a question's, or as many as fit its window."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from naysay.config.models import SeatSpec
from naysay.protocols.claims import audit_pairs
from naysay.protocols.claims.graph import Graph, Node
from naysay.protocols.claims.settings import settings
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS
from naysay.protocols.kit import State, readers, window
from naysay.text import one_line

# The system prompt, the task and the record's instruction, in tokens.
_INSTRUCTIONS = 700
_LEAST_ROOM = 200
# A claim is cut to this share of the room, so that any two can be read together.
_CLAIM_SHARE = 4
_CONFLICTS_SHOWN = 4


def room_for_claims(state: State, seat: SeatSpec) -> int:
    """The tokens that an auditor's window has for claims."""
    room = window.room(seat)
    if seat.record == "followup":
        room = max(room - 2 * window.reply_tokens(seat), room // 2)
    if readers.unread(state):
        # The turn may also be given checks to read.
        room //= 2
    fixed = "\n".join([state.question, seat.persona or "", *(note.text for note in state.notes.values())])
    return max(_LEAST_ROOM, room - window.tokens(fixed) - _INSTRUCTIONS)


def listing(graph: Graph, ids: Sequence[str], room: int) -> str:
    """Write the claims under their questions. It names no author and no confidence."""
    by_question: dict[str | None, list[str]] = defaultdict(list)
    for id in ids:
        by_question[graph.home.get(id)].append(_line(graph, graph.nodes[id], room))
    lists = ("\n".join([_heading(graph, id), *lines]) for id, lines in by_question.items())
    # A user's template may be written for pairs.
    return "\n\n".join([*lists, "Any two of these claims are a pair."])


def _heading(graph: Graph, question: str | None) -> str:
    return f"Claims on “{one_line(graph.nodes[question].text, 120)}”" if question else "Other claims"


def _line(graph: Graph, claim: Node, room: int) -> str:
    text = " ".join(claim.text.split())
    while window.tokens(text) > room // _CLAIM_SHARE:
        text = one_line(text, len(text) * 3 // 4)
    known = [
        edge.dst for edge in graph.touching(claim.id) if edge.type == "contradicts" and edge.src == claim.id
    ]
    return f"{claim.id}: {text}" + (
        f" (known to contradict {', '.join(known[:_CONFLICTS_SHOWN])})" if known else ""
    )


class AuditCoverage:
    """Knows which pairs of live claims are linked or were read together, and chooses from the rest.

    A set of claims is an integer with a bit for each, which keeps thousands of them quick.
    """

    def __init__(self, state: State, graph: Graph) -> None:
        self._state, self._graph = state, graph
        self._claims = graph.live("claim")
        self._bit = {claim.id: 1 << number for number, claim in enumerate(self._claims)}
        self._covered = dict(self._bit)
        together: list[Sequence[str]] = [(edge.src, edge.dst) for edge in graph.edges.values()]
        together += [
            assignment.claims
            for turn, assignment in ASSIGNMENTS.all(state).items()
            if assignment.claims and state.turns[turn].ok
        ]
        for ids in together:
            live = [id for id in ids if id in self._bit]
            bits = sum(self._bit[id] for id in set(live))
            for id in live:
                self._covered[id] |= bits

    def next_claims(self, seat: SeatSpec) -> tuple[str, ...]:
        """Return the ids for this seat's audit, oldest first, or none if every pair is covered."""
        room = room_for_claims(self._state, seat)
        first, *others = self._questions_due or [[]]
        chosen = self._fitting(first, room, room)
        if len(chosen) < len(first):
            chosen = self._part_of(first, room)
        else:
            # Within a briefing's budget, other questions join whole, and so do likely pairs across questions.
            budget = settings(self._state).briefing_chars
            if self._characters(chosen) < budget:
                for more in (*others, *self._likely_pairs(self._claims)):
                    joined = list({claim.id: claim for claim in (*chosen, *more)}.values())
                    within = not chosen or self._characters(joined) <= budget
                    if within and len(self._fitting(joined, room, room)) == len(joined):
                        chosen = joined
        return tuple(sorted((claim.id for claim in chosen), key=self._bit.__getitem__))

    @cached_property
    def _questions_due(self) -> list[list[Node]]:
        """The live claims of each question that has uncovered pairs, the one with the most first."""
        by_question: dict[str | None, list[Node]] = defaultdict(list)
        for claim in self._claims:
            by_question[self._graph.home.get(claim.id)].append(claim)
        counted = [(sum(self._uncovered(claims, claims).values()), claims) for claims in by_question.values()]
        return [claims for count, claims in sorted(counted, key=lambda each: -each[0]) if count]

    def _uncovered(self, claims: Iterable[Node], partners: Iterable[Node]) -> dict[str, int]:
        """Count each claim's uncovered pairs with `partners`."""
        bits = sum(self._bit[partner.id] for partner in partners)
        return {claim.id: (bits & ~self._covered[claim.id]).bit_count() for claim in claims}

    def _likely_pairs(self, claims: Sequence[Node]) -> list[audit_pairs.Pair]:
        return audit_pairs.candidates(
            self._graph,
            settings(self._state).audit_selector,
            among=claims,
            covered=lambda one, other: bool(self._covered[one] & self._bit[other]),
        )

    def _part_of(self, claims: list[Node], room: int) -> list[Node]:
        """Fill half the room with the selector's pairs and the least covered claims.

        The rest goes to the claims that have been read with fewest of those.
        """
        overall = self._uncovered(claims, claims)
        likely = [claim for pair in self._likely_pairs(claims) for claim in pair]
        ranked = {claim.id: claim for claim in (*likely, *sorted(claims, key=lambda c: -overall[c.id]))}
        half = self._fitting(list(ranked.values()), room // 2, room) or list(ranked.values())[:1]
        rest = list(ranked.values())[len(half) :]
        with_half, picked = self._uncovered(rest, half), {claim.id for claim in likely}
        rest.sort(key=lambda claim: (not with_half[claim.id], claim.id not in picked, -with_half[claim.id]))
        return self._fitting([*half, *rest], room, room)

    def _fitting(self, claims: Sequence[Node], tokens: int, room: int) -> list[Node]:
        """The first of the claims that fit in `tokens`, with their questions' headings."""
        headed = set()
        for count, claim in enumerate(claims):
            if (question := self._graph.home.get(claim.id)) not in headed:
                headed.add(question)
                tokens -= window.tokens(_heading(self._graph, question)) + 2
            tokens -= window.tokens(_line(self._graph, claim, room)) + 1
            if tokens < 0:
                return list(claims[:count])
        return list(claims)

    @staticmethod
    def _characters(claims: Iterable[Node]) -> int:
        return sum(len(claim.id) + len(claim.text) + 3 for claim in claims)
