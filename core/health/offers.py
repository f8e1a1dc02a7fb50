"""Build the offers and escalations that every protocol shares."""

from collections.abc import Sequence
from dataclasses import replace

from naysay.health import stands
from naysay.health.gauge import window, window_claims
from naysay.session.actions import CommonAction
from naysay.session.events import EscalationRaised
from naysay.session.parts import Part
from naysay.session.roles import Roles
from naysay.session.state import Check, Claim, State
from naysay.session.values import HUMAN, Choice, Offer, Position
from naysay.text import count_of

END = Offer("End the session", Choice(CommonAction.END))
DISMISS = Offer("Dismiss", Choice(CommonAction.DISMISS))
GO_ON = Offer("Go on", Choice(CommonAction.CONTINUE))
ROTATE = Offer("Rotate the roles", Choice(CommonAction.ROTATE))
RETRY = Offer("Try again", Choice(CommonAction.RETRY), automatic=False)

_STAKES = {"high": 3, "medium": 2, None: 1, "low": 0}
_CONFIDENCE = {"high": 1.0, "medium": 0.6, "low": 0.3, "ungrounded": 0.1}


def escalation(
    state: State,
    trigger: str,
    title: str,
    detail: str = "",
    recommended: Offer | None = None,
    offers: Sequence[Offer] = (),
    positions: Sequence[Position] = (),
    about: str = "",
    hard: bool = True,
    question: str = "",
) -> EscalationRaised:
    others = {offer.choice.action: offer for offer in (*offers, END)}
    if state.ending and recommended and recommended.choice.action == CommonAction.CONTINUE:
        recommended = replace(recommended, effect="The session closes with its result.")
    return EscalationRaised(
        id=state.escalations.next_id("E"),
        trigger=trigger,
        exchange=state.exchange,
        hard=hard,
        title=title,
        detail=detail,
        about=about,
        positions=tuple(positions),
        recommended=recommended,
        offers=tuple(others.values()) if hard else (),
        question=question,
    )


def failure(state: State, title: str, detail: str = "", offers: Sequence[Offer] = ()) -> EscalationRaised:
    causes = {turn.seat: f"{turn.outcome}: {turn.reason}" for turn in state.last_asked if not turn.ok}
    causes |= {seat.letter: seat.benched for seat in state.seats.values() if seat.benched and not seat.left}
    positions = [Position(letter, cause) for letter, cause in sorted(causes.items())]
    others = (RETRY, replace_seat(min(causes, default=None)), *offers)
    question = "Can the cause be mended, so that another try would work?"
    return escalation(state, "failure", title, detail, RETRY, others, positions, question=question)


def replace_seat(seat: str | None = None) -> Offer:
    return Offer(
        "Replace a seat", Choice(CommonAction.REPLACE, seat=seat), ("seat", "model"), automatic=False
    )


def unchallenged(state: State) -> list[Claim]:
    """Return the untested claims of the window and of the human, highest priority first."""
    claims = {
        claim.id: claim for claim in (*state.human_claims, *window_claims(state)) if claim.fate == "untested"
    }
    return sorted(claims.values(), key=_priority, reverse=True)


def _priority(claim: Claim) -> tuple[float, ...]:
    if claim.seat == HUMAN:
        # The human's claims have no stakes or confidence, and were submitted for testing, so they rank high.
        return _STAKES["high"], not claim.verified, _CONFIDENCE["high"], -claim.seq
    confidence = (
        claim.confidence if isinstance(claim.confidence, float) else _CONFIDENCE.get(str(claim.confidence), 0)
    )
    return _STAKES[claim.stakes], not claim.verified, confidence, claim.seq


def attack(state: State, roles: Roles) -> Offer | None:
    """Offer an attack on the top unchallenged claim or, if there is none, on the lead's last turn."""
    turns = window(state)
    if claims := unchallenged(state):
        target, author, name = claims[0].id, claims[0].seat, claims[0].id
    elif turns:
        turn = next((turn for turn in reversed(turns) if turn.role == roles.lead), turns[-1])
        target, author, name = turn.id, turn.seat, f"{turn.seat}'s last turn"
    else:
        return None
    seat = attacker(state, roles, author)
    return (
        Offer(f"Have {seat} attack {name}", Choice(CommonAction.ATTACK, seat=seat, claim=target))
        if seat
        else None
    )


def attacker(state: State, roles: Roles, author: str) -> str | None:
    """Choose a seat to attack `author`, preferring the attacking roles. Successive orders take turns."""
    others = [state.seats[letter] for letter in state.active if letter != author]
    fit = [seat for seat in others if seat.role in roles.attackers] or others
    return fit[state.orders_given % len(fit)].letter if fit else None


def interventions(state: State, roles: Roles, claim: str | None = None) -> list[Offer]:
    """List the ways in which the human can step into the argument now."""
    claim = claim or next((claim.id for claim in unchallenged(state)), None)
    offers = []
    if claim:
        seat = attacker(state, roles, state.claims[claim].seat)
        offers.append(
            Offer("Have a seat attack a claim", Choice(CommonAction.ATTACK, seat, claim), ("seat", "claim"))
        )
    elif order := attack(state, roles):
        offers.append(order)
    if roles.rotate:
        offers.append(ROTATE)
    if state.claims:
        offers += [
            Offer(
                "Challenge a claim myself",
                Choice(CommonAction.CHALLENGE, claim=claim),
                ("claim", "text"),
                False,
            ),
            Offer(
                "Verify a claim with a source",
                Choice(CommonAction.VERIFY, claim=claim),
                ("claim", "text"),
                False,
            ),
        ]
    return [*offers, replace_seat(), DISMISS]


def call_for_attack(
    state: State, roles: Roles, trigger: str, title: str, report: str = ""
) -> EscalationRaised:
    """Build an escalation that recommends an attack on the unchallenged claim with most at stake."""
    claims = unchallenged(state)
    return escalation(
        state,
        trigger,
        title,
        f"{_describe_unchallenged(claims)} {report}".strip(),
        attack(state, roles) or GO_ON,
        interventions(state, roles),
        stands.on_claim(state, claims[0]) if claims else stands.on_answer(state),
        question=f"Should {claims[0].id} be tested? “{claims[0].current_text}”"
        if claims
        else "Is the argument over, or have the seats only stopped objecting?",
    )


def _describe_unchallenged(claims: Sequence[Claim]) -> str:
    if not claims:
        return "No recent claim is left unchallenged."
    unverified = sum(not claim.verified for claim in claims)
    return (
        f"Unchallenged: {count_of(len(claims), 'recent claim')}, {unverified} unverified. "
        f"Most at stake is {claims[0].id}."
    )


def grounds_parts(state: State, claim: Claim) -> list[Part]:
    """Describe a claim's evidence for a prompt: the human's source, and what the latest checks found."""
    found = [
        [Part("text", f"check {c.outcome}{_as_read(c)}: "), Part("check", c.result.detail, c.id)]
        for c in (state.checks[id] for id in claim.checks)
        if c.result and (c.outcome in ("passed", "failed") or c.upheld)
    ]
    if claim.source:
        found.insert(0, [Part("text", f"the human's source: {claim.source}")])
    parts = [part for ground in found[-3:] for part in (Part("text", "; "), *ground)]
    return parts[1:] or [Part("text", "rests on models only")]


def _as_read(check: Check) -> str:
    return f", ruled “{check.ruling.ruling}” by {check.ruling.by}" if check.ruling else ""
