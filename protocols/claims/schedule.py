"""Which turns come next, on which questions, and which seats take them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from naysay.protocols.claims import audit_pairs
from naysay.protocols.claims.actions import GraphAction
from naysay.protocols.claims.apply_record import UNRELATED
from naysay.protocols.claims.audit_claims import AuditCoverage
from naysay.protocols.claims.graph import PEOPLE, Graph, Node
from naysay.protocols.claims.measures import by_contention
from naysay.protocols.claims.questions import open_questions
from naysay.protocols.claims.resolution import PROPOSALS, ready_to_resolve, standing_claims
from naysay.protocols.claims.settings import settings
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS, Assignment, TurnKind
from naysay.protocols.kit import State, window
from naysay.session.actions import CommonAction

# Of the organic turns, one in this many goes to the least answered question.
_LEAST_ANSWERED_EVERY = 3
# A question is worked beside the most contended only if it has this share of its contention.
_WORTH_A_SEAT = 0.5
# A seed that draws no claim is given up on after this many visits for each seat.
_TRIES_A_SEAT = 2
_SMALL_AUDIT = 2


def turns_left(state: State) -> int:
    """Return how many turns remain, counting failed ones. A raised `max_exchanges` replaces `turns`."""
    left, limit = settings(state).turns - len(state.turns), state.settings.max_exchanges
    if limit is None:
        return left
    raised = limit != state.start.settings.get("max_exchanges")
    return limit - state.exchange if raised else min(left, limit - state.exchange)


class Schedule:
    """Plans one step: turns that can run together, on different questions and by different seats."""

    def __init__(self, state: State, graph: Graph) -> None:
        self._state, self._graph, self._settings = state, graph, settings(state)
        self._open = [question.id for question in open_questions(state, graph)]
        self._history = list(ASSIGNMENTS.all(state).values())
        self._visits = Counter(each.question for each in self._history if each.kind == "organic")
        self._batch: list[Assignment] = []

    @cached_property
    def uncovered(self) -> list[str]:
        """The seeds on which no seat has made a claim, the least visited first."""
        patience = _TRIES_A_SEAT * len(self._state.active)
        seeds = [
            seed.id
            for seed in self._graph.seeds
            if seed.id in self._open
            and self._visits[seed.id] < patience
            and not any(n.type == "claim" and n.created_by not in PEOPLE for n in self._graph.under(seed.id))
        ]
        return sorted(seeds, key=self._visits.__getitem__)

    def plan(self) -> list[Assignment]:
        left = turns_left(self._state)
        if left < 1 or not self._open:
            return []
        if left == 1 and not self.uncovered and (last := self._last_resolution()):
            return [last]
        # The last turn has a step of its own, so that it sees every other.
        while len(self._batch) < min(len(self._state.active), max(1, left - 1)):
            wanted = next(self._wanted(), None)
            if wanted is None or self._clashes(wanted):
                break
            self._batch.append(wanted)
            self._history.append(wanted)
        return self._seated()

    def _wanted(self) -> Iterator[Assignment]:
        """Yield assignments by priority: the human's orders, seeds, special turns that are due, the rest."""
        yield from (order for order in self._ordered() if order not in self._batch)
        if self.uncovered:
            yield from (
                Assignment(kind="organic", question=id) for id in self.uncovered if not self._busy(id)
            )
            return
        special = {"adversarial": self._attack, "audit": self._audit, "resolution": self._resolution}
        yield from filter(None, (special[kind](self._next_seat(kind)) for kind in self._due()))
        if question := self._organic():
            yield Assignment(kind="organic", question=question)

    def _busy(self, question: str) -> bool:
        return any(each.question == question for each in self._batch)

    def _clashes(self, wanted: Assignment) -> bool:
        return any(
            (wanted.seat and each.seat == wanted.seat)
            or each.question == wanted.question
            or each.kind == wanted.kind == "resolution"
            for each in self._batch
        )

    # Special turns

    def _due(self) -> list[TurnKind]:
        """Return the kinds of special turn that are due, the longest overdue first."""
        every: dict[TurnKind, int] = {
            "adversarial": self._settings.adversarial_every,
            "audit": self._settings.audit_every,
            "resolution": self._settings.resolve_every,
        }
        last = {each.kind: number for number, each in enumerate(self._history, 1)}
        due_at = {kind: (last.get(kind, 0) // n + 1) * n for kind, n in every.items() if n}
        return sorted(
            (kind for kind in due_at if due_at[kind] <= len(self._history) + 1), key=due_at.__getitem__
        )

    def _next_seat(self, kind: TurnKind) -> str:
        """Return the next seat for this kind of turn. Each kind rotates separately, from its own start."""
        seats = self._state.active
        last = next((each.seat for each in reversed(self._history) if each.kind == kind), None)
        if last is None:
            return seats[("adversarial", "audit", "resolution").index(kind) % len(seats)]
        return next((seat for seat in seats if seat > last), seats[0])

    def _ordered(self) -> Iterator[Assignment]:
        for order in self._state.orders.values():
            target = order.claim or ""
            if order.action == GraphAction.RESOLVE and target in self._open:
                if not any(each.kind == "resolution" for each in self._batch):
                    yield Assignment(kind="resolution", seat=self._next_seat("resolution"), question=target)
            elif (
                order.action == CommonAction.ATTACK
                and order.seat in self._state.active
                and target in self._graph.home
            ):
                yield Assignment(
                    kind="adversarial", seat=order.seat, question=self._graph.home[target], target=target
                )

    def _attack(self, seat: str) -> Assignment | None:
        """Assign an attack on the strongest of the least attacked claims by another author.

        If there is none for this seat, the next seat is tried.
        """
        attacks = Counter(each.target for each in self._history)
        claims = [claim for id in self._open for claim in standing_claims(self._state, self._graph, id)]
        for critic in sorted(self._state.active, key=lambda letter: letter < seat):
            if others := [claim for claim in claims if claim.created_by != critic]:
                target = max(others, key=lambda claim: (-attacks[claim.id], self._strength(claim))).id
                question = self._graph.home[target]
                return Assignment(kind="adversarial", seat=critic, question=question, target=target)
        return None

    def _strength(self, claim: Node) -> float:
        """Score a claim: its confidence, unless masked, plus 0.1 a support and minus 0.1 a contradiction."""
        return self._backing[claim.id] / 10 + (0 if self._settings.mask_confidence else claim.confidence)

    @cached_property
    def _backing(self) -> Counter[str]:
        edges = self._graph.edges.values()
        backing = Counter(edge.dst for edge in edges if edge.type == "supports")
        backing.subtract(edge.dst for edge in edges if edge.type == "contradicts")
        return backing

    def _audit(self, seat: str) -> Assignment | None:
        if self._state.settings.second_reader:
            claims = self._coverage.next_claims(self._state.seats[seat].spec)
            return Assignment(kind="audit", seat=seat, claims=claims) if claims else None
        small = window.is_small(self._state.seats[seat].spec)
        return (
            Assignment(kind="audit", seat=seat, pairs=self._pairs[: _SMALL_AUDIT if small else None])
            if self._pairs
            else None
        )

    @cached_property
    def _coverage(self) -> AuditCoverage:
        return AuditCoverage(self._state, self._graph)

    @cached_property
    def _pairs(self) -> tuple[tuple[str, str], ...]:
        pairs = audit_pairs.candidates(self._graph, self._settings.audit_selector, UNRELATED.all(self._state))
        return tuple((one.id, other.id) for one, other in pairs)

    def _resolution(self, seat: str) -> Assignment | None:
        """Assign a resolution, unless only one question is open: resolving it would end the session."""
        ready = self._ready_questions() if len(self._open) > 1 else []
        return self._resolve(ready, seat)

    def _last_resolution(self) -> Assignment | None:
        ready = self._ready_questions()
        if not ready and not PROPOSALS.count(self._state):
            ready = [id for id in self._open if standing_claims(self._state, self._graph, id)]
        return self._resolve(ready, self._next_seat("resolution"))

    def _ready_questions(self) -> list[str]:
        return [id for id in self._open if ready_to_resolve(self._state, self._graph, id)]

    def _resolve(self, ready: list[str], seat: str) -> Assignment | None:
        """Assign the resolution of one ready question: seeds first, then the one with most claims."""
        seeds = {seed.id for seed in self._graph.seeds}
        best = max(ready, key=lambda id: (id in seeds, len(self._graph.claims_under(id))), default=None)
        return Assignment(kind="resolution", seat=seat, question=best) if best else None

    # Organic turns

    @cached_property
    def _contention(self) -> dict[str, float]:
        ranked = by_contention(self._graph, self._settings.memoric_weight)
        return {question.id: heat for question, heat in ranked if question.id in self._open}

    def _organic(self) -> str | None:
        free = [id for id in self._open if not self._busy(id)]
        if (
            sum(each.kind == "organic" for each in self._history) % _LEAST_ANSWERED_EVERY
            == _LEAST_ANSWERED_EVERY - 1
        ):
            return min(
                free, key=lambda id: (len(self._graph.claims_under(id)), self._visits[id]), default=None
            )
        floor = _WORTH_A_SEAT * max(self._contention.values())
        worthy = [id for id in free if self._contention[id] >= floor]
        return max(worthy, key=lambda id: (self._contention[id], -self._visits[id]), default=None)

    def _seated(self) -> list[Assignment]:
        """Give each organic turn to the free seat with the fewest turns on its question, then overall."""
        worked = Counter((each.seat, each.question) for each in self._history if each.kind == "organic")
        spoken = Counter(each.seat for each in self._history)
        free = [seat for seat in self._state.active if all(each.seat != seat for each in self._batch)]
        seated = []
        for each in self._batch:
            if not each.seat:
                _, _, seat = min((worked[seat, each.question], spoken[seat], seat) for seat in free)
                free.remove(seat)
                each = each.model_copy(update={"seat": seat})
            seated.append(each)
        return seated
