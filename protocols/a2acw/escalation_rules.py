"""A2ACW's own escalations. Those of the gauge are in `naysay.health.escalation_rules`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from naysay.health import offers, stands
from naysay.health.gauge import window_claims
from naysay.health.positions import describe_split
from naysay.protocols.a2acw import capitulation, records, roles, visible_turns
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.a2acw.requests import concludes
from naysay.protocols.a2acw.roles import ROLES
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import State, Step, Turn
from naysay.session.actions import CommonAction
from naysay.session.events import EscalationRaised
from naysay.session.state import Ambiguity, Challenge, positions
from naysay.session.state.claim_account import UNREAD, evidence
from naysay.session.state.fates import disputes, refuting_checks
from naysay.session.values import Choice, Offer, Position
from naysay.text import count_of


def due(state: State) -> Iterator[EscalationRaised]:
    """Yield the escalations that are due. Apply each before asking for the next."""
    for fork in islice(state.forks.newest_first(), state.settings.window):
        unsettled = fork.settled is None and fork.disputed_at is not None
        overdue = unsettled and state.exchange - (fork.disputed_at or 0) >= settings(state).ambiguity_after
        if overdue and not _escalated(state, fork):
            yield _ambiguity(state, fork)
    for dispute in deadlocks(state):
        if not awaits_proposal(state, dispute):
            yield _deadlock(state, dispute)
    yield from capitulation.due(state)
    # Not only the last step's turns: a request in the last exchange is still due after the closing turn.
    for id in state.exchanges[-len(state.roster) :]:
        if (turn := state.turns[id]).record and turn.record.get("ask_human"):
            yield from _requested(state, turn)
    # The round is over, so the CHALLENGERs have answered and the OBSERVER has ruled.
    if state.phase == "new_round" or (state.ending and state.phase != "challengers"):
        for turn in visible_turns.this_round(state, "primary"):
            if concludes(turn.record) and not state.last_escalation("conclusion", turn.id):
                yield from _unverified(state, turn)
                yield _conclusion(state, turn)


def _escalated(state: State, fork: Ambiguity) -> bool:
    """Return whether an ambiguity with the same readings has been escalated, under any id."""
    raised = (state.forks[x.about] for x in state.escalations.values() if x.trigger == "ambiguity")
    return any(earlier.readings == fork.readings for earlier in raised)


def _ambiguity(state: State, fork: Ambiguity) -> EscalationRaised:
    held = {fork.seat: fork.chosen, **dict(fork.taken)}
    chosen = next((held.get(seat) for seat in roles.holders(state, roles.PRIMARY)), None)
    whose = "the PRIMARY's" if chosen else f"{fork.seat}'s"
    settle = Choice(A2ACWAction.SETTLE, text=str(chosen or fork.chosen or 1))
    return offers.escalation(
        state,
        "ambiguity",
        f"The seats read {fork.id} in different ways",
        "\n".join(f"{number}. {' '.join(text.split())}" for number, text in enumerate(fork.readings, 1)),
        Offer(
            f"Take {whose} reading, {settle.text}",
            settle,
            effect="Every seat is told to use it from here on.",
        ),
        [
            Offer("Take another reading, by its number", settle, ("text",), False),
            *offers.interventions(state, ROLES),
        ],
        stands.with_silent(
            state, [Position(seat, f"takes reading {n}") for seat, n in held.items() if n], "no reading taken"
        ),
        about=fork.id,
        question="Which reading should they all use?",
    )


def deadlocks(state: State) -> list[list[Challenge]]:
    """Return the deadlocked disputes that are not yet escalated, each as its challenges in order."""
    presses: dict[str, list[Challenge]] = {}
    for challenge in visible_turns.recent(state.challenges):
        if challenge.presses and challenge.substantive:
            presses.setdefault(challenge.presses, []).insert(0, challenge)
    found = []
    for first, later in presses.items():
        dispute = [state.challenges[first], *later]
        rebuttals = sum(challenge.status == "rebutted" for challenge in dispute[:-1])
        if rebuttals >= settings(state).deadlock_presses and not state.last_escalation("deadlock", first):
            found.append(dispute)
    return found


def _proposal(state: State, dispute: list[Challenge]) -> Turn | None:
    return next(
        (t for t in visible_turns.recent(state.turns) if (t.phase, t.about) == ("ruling", dispute[0].id)),
        None,
    )


def awaits_proposal(state: State, dispute: list[Challenge]) -> bool:
    return bool(roles.holders(state, roles.COORDINATOR)) and not (state.ending or _proposal(state, dispute))


def _deadlock(state: State, dispute: list[Challenge]) -> EscalationRaised:
    claim, last = state.claims[dispute[0].target], dispute[-1]
    contest = Offer(
        f"Leave {claim.id} contested",
        Choice(A2ACWAction.CONTEST),
        effect=f"The dispute is closed, and the result lists {claim.id} as unresolved.",
    )
    rulings = {
        "claim": Offer(f"Rule that {claim.id} stands", Choice(A2ACWAction.UPHOLD), automatic=False),
        "challenge": Offer(f"Rule that {claim.id} is refuted", Choice(A2ACWAction.REFUTE), automatic=False),
    }
    positions = stands.on_claim(state, claim, first=last)
    recommended = contest
    if (turn := _proposal(state, dispute)) and turn.ok:
        proposed = Step.record(turn, records.Proposal)
        ruling = rulings[proposed.upheld]
        recommended = Offer(
            f"{ruling.label}, as {turn.seat} proposes",
            ruling.choice,
            effect="The ruling is logged, the dispute is closed, and the session goes on.",
        )
        proposal = Position(turn.seat, f"upholds the {proposed.upheld}: {proposed.reason}")
        silent = stands.silence(claim)
        positions = [*(p for p in positions if (p.seat, p.text) != (turn.seat, silent)), proposal]
    return offers.escalation(
        state,
        "deadlock",
        f"{claim.seat} and {last.seat} are deadlocked over {claim.id}",
        f"{dispute[0].id} was rebutted and pressed again {count_of(len(dispute) - 1, 'time')}.",
        recommended,
        [contest, *rulings.values(), *offers.interventions(state, ROLES, claim.id)],
        positions,
        about=dispute[0].id,
        question=f"Does {claim.id} stand? “{claim.current_text}”",
    )


def _requested(state: State, turn: Turn) -> Iterator[EscalationRaised]:
    if not state.last_escalation("requested", turn.id):
        yield offers.escalation(
            state,
            "requested",
            f"Seat {turn.seat} asks for you",
            "",
            replace(
                offers.GO_ON, effect="To answer, add a note first: the seats read it in their next turns."
            ),
            offers.interventions(state, ROLES),
            _stands_on_turn(state, turn),
            question=Step.record(turn, records.Exchange).ask_human,
            about=turn.id,
            hard=not _stopped_lately(state, "requested"),
        )


def _unverified(state: State, turn: Turn) -> Iterator[EscalationRaised]:
    """Escalate each doubtful high-stakes claim of the concluding turn, or else of its seat's recent turns."""
    made = [state.claims[id] for id in turn.claims]
    for claim in made or [claim for claim in window_claims(state) if claim.seat == turn.seat]:
        failed = any(
            state.checks[id].outcome == "failed" and not state.checks[id].ruling for id in claim.checks
        )
        failed = failed or bool(refuting_checks(state, claim))
        doubt = "failed its check" if failed else f"is {UNREAD}" if claim.unread else "is unverified"
        doubtful = claim.stakes == "high" and not claim.withdrawn and (failed or not claim.verified)
        if doubtful and not state.last_escalation("unverified", claim.id):
            yield offers.escalation(
                state,
                "unverified",
                f"The conclusion rests on {claim.id}, which {doubt}",
                f"Its stakes are high. {evidence(state, claim)}".strip(),
                replace(
                    offers.GO_ON, effect=f"{claim.id} stays {'in doubt' if claim.verified else 'unverified'}."
                ),
                offers.interventions(state, ROLES, claim.id),
                stands.on_claim(state, claim),
                question=f"Can the conclusion rest on {claim.id}? “{claim.current_text}”",
                about=claim.id,
            )


def _conclusion(state: State, turn: Turn) -> EscalationRaised:
    settled = {fork.readings for fork in state.forks.values() if fork.settled}
    disputed = {fork.readings for fork in state.forks.values() if fork.disputed_at is not None}
    counts = {
        "silent CHALLENGER": sum(not t.ok for t in visible_turns.this_round(state, "challengers")),
        "challenge": sum(challenge.status == "open" for challenge in visible_turns.standing(state)),
        "question": sum(q.status in ("queued", "asked", "open") for q in state.questions.values()),
        "disputed fork": len(disputed - settled),
        "untested claim": sum(claim.fate == "untested" for claim in state.human_claims),
    }
    still_open = ", ".join(count_of(count, noun) for noun, count in counts.items() if count)
    tested = any(claim.fate != "untested" for claim in state.claims.values())
    detail = f"Still open: {still_open}." if still_open else "No challenge or question is open."
    if len(camps := positions.camps(state)) > 1:
        detail += f" The seats are still {describe_split(camps)}."
    # One decision answers all that wait, and the end would cancel a turn that another of them orders.
    orders = (CommonAction.ATTACK, A2ACWAction.DEFEND)
    ordered = any(x.recommended and x.recommended.choice.action in orders for x in state.waiting_on)
    go_on = replace(offers.GO_ON, effect="The seats argue for another round.")
    return offers.escalation(
        state,
        "conclusion",
        f"The PRIMARY, {turn.seat}, has concluded",
        detail if tested else f"{detail} No claim has been tested.",
        offers.END if tested and not (still_open or ordered) else go_on,
        [offers.GO_ON, *offers.interventions(state, ROLES)],
        _stands_on_turn(state, turn, [c for c in visible_turns.standing(state) if c.status == "open"]),
        about=turn.id,
        hard=not _stopped_lately(state, "conclusion"),
        question="Is the question settled, so that the session can end?",
    )


def _stands_on_turn(state: State, turn: Turn, also: Sequence[Challenge] = ()) -> list[Position]:
    """What a turn claimed and challenged, what stands against its claims, and each seat's position."""
    claims = [state.claims[id] for id in turn.claims]
    own = (state.challenges[id] for id in turn.challenges)
    against = (challenge for claim in claims for challenge in disputes(state, claim))
    challenges = {c.id: c for c in (*own, *against, *also) if c.substantive}.values()
    objections = [stands.challenging(challenge) for challenge in challenges]
    matters = dict.fromkeys([*turn.claims, *(c.target for c in challenges if c.target in state.claims)])
    claimed = [stands.claiming(state.claims[id]) for id in matters]
    uncounted = [stand for id in matters for stand in stands.uncounted(state, state.claims[id])]
    found = [*stands.on_answer(state, [*objections, *uncounted]), *claimed]
    found.sort(key=lambda stand: stand.seat != turn.seat)
    checks = [*turn.checks, *(id for claim in matters for id in state.claims[claim].checks)]
    found = stands.with_checks(found, [state.checks[id] for id in checks])
    return stands.with_silent(state, found, "no position, claim or challenge on this")


def _stopped_lately(state: State, trigger: str) -> bool:
    stops = (x for x in visible_turns.recent(state.escalations) if x.trigger == trigger and x.hard)
    return any(state.exchange - stop.exchange < state.settings.quiet_for for stop in stops)
