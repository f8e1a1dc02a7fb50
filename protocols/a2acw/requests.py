"""The turns that A2ACW asks for, with what each is shown and may record."""

from typing import Any

from naysay.health.offers import grounds_parts
from naysay.protocols.a2acw import blind_opening, position_updates, records, visible_turns
from naysay.protocols.a2acw.review import docket
from naysay.protocols.a2acw.roles import CHALLENGER, OBSERVER, PRIMARY
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import State, Step, readers, reading
from naysay.protocols.kit.quoting import Traced
from naysay.protocols.kit.runs import tools_for
from naysay.session import events as e
from naysay.session.parts import Part
from naysay.session.state import Challenge, Claim
from naysay.session.state.claim_account import UNREAD
from naysay.session.values import HUB, HUMAN
from naysay.text import one_line

_CLAIMS_SHOWN, _CLAIMS_SHOWN_TO_SMALL = 24, 4
_DISPUTES_SHOWN, _DISPUTES_SHOWN_TO_SMALL = 12, 2
# A small model fills every field that it is offered, with or without cause.
_BEYOND_SMALL = (
    "moved_by",
    "ask_human",
    "withdrawn",
    "readings",
    "checks",
    "questions",
    "claims.code",
    "claims.stakes",
)
_FIRST_ROUND_FOR_SMALL_TO_CONCLUDE = 4


def exchange(step: Step, seat: str, role: str, phase: str, about: str = "", order: str = "") -> None:
    """Ask a seat for an exchange. `order` is the coordinator's instruction for this one turn."""
    state = step.state
    small = visible_turns.is_small(state, seat)
    most = _DISPUTES_SHOWN_TO_SMALL if small else _DISPUTES_SHOWN
    to_answer = visible_turns.to_answer(state, seat, role)[-most:]
    if settings(state).review:
        # A claim that was reworded is not tried again on its old words.
        to_answer = [c for c in to_answer if c.seq > state.claims[c.target].revised_seq]
    rebutted = [c for c in visible_turns.standing(state) if c.seat == seat and c.status == "rebutted"][-most:]
    targets = [state.claims[challenge.target] for challenge in (*to_answer, *rebutted)]
    targets += [state.claims[o.claim] for o in state.orders.values() if o.claim and o.claim in state.claims]
    claims = _with(visible_turns.claims(state, _CLAIMS_SHOWN_TO_SMALL if small else _CLAIMS_SHOWN), targets)
    own = [claim.id for claim in claims if visible_turns.defends(seat, role, claim)]
    questions, forks = (
        visible_turns.questions_for(state, seat, role),
        [] if small else visible_turns.open_forks(state),
    )
    evidence = [source for source in state.sources.values() if source.role == "evidence"]
    tables = [source.name for source in evidence if source.form == "table"]

    can_cite = any(tool.name == "run_python" for tool in tools_for(state, state.seats[seat], True))

    omit = {"checks.run", *(_BEYOND_SMALL if small else ())}
    with_positions = blind_opening.has_positions(state)
    omit |= set() if with_positions else set(position_updates.FIELDS)
    omit |= set() if evidence else {"claims.quote"}
    omit |= set() if tables else {"claims.code"}
    omit |= set() if can_cite else {"claims.run"}
    if phase != "primary" or (small and state.round < _FIRST_ROUND_FOR_SMALL_TO_CONCLUDE):
        omit.add("conclude")
    on_trial = ""
    if settings(state).review:
        # A review ends with its docket.
        omit.add("conclude")
        if focus := docket.focus(state):
            on_trial = step.render("on_trial", focus=focus, role=role, small=small)
    narrowable = [challenge.target for challenge in to_answer] if small else own
    if small and role == CHALLENGER and len(own) < len(claims):
        # Offered both, it records the claim that it attacked as its own, and no challenge.
        omit.add("claims")
    ids = {
        "challenges.target": [claim.id for claim in claims if claim.id not in own],
        "replies.challenge": [challenge.id for challenge in to_answer],
        "narrowed.claim": [id for id in narrowable if visible_turns.can_be_narrowed(state, state.claims[id])],
        "withdrawn": [*own, *(challenge.id for challenge in rebutted)],
        "answers.question": [question.id for question in questions],
        "readings.fork": [fork.id for fork in forks],
        "checks.claim": [claim.id for claim in claims],
    }
    step.ask(
        seat,
        "exchange",
        records.Exchange,
        content=True,
        role=role,
        phase=phase,
        about=about,
        origin="adversarial" if order else "organic",
        also=[
            position_updates.prompt_section(step, seat, can_cite) if with_positions else "",
            order or on_trial,
        ],
        ids={path: list(dict.fromkeys(found)) for path, found in ids.items()},
        omit=omit,
        earlier=visible_turns.earlier(state),
        shown=[item.id for items in (claims, to_answer, questions) for item in items],
        ledger=ledger(state, claims),
        to_answer=disputes(to_answer),
        rebutted=disputes(rebutted),
        questions=questions,
        forks=forks,
        settled=visible_turns.settled_forks(state),
        small=small,
        focus=docket.focus(state),
        tables=tables,
        can_cite=can_cite,
        has_subject=len(evidence) < len(state.sources),
        unopposed=role == PRIMARY and state.health.since_challenge >= len(state.active),
        concluded=role == CHALLENGER
        and any(concludes(turn.record) for turn in visible_turns.this_round(state, "primary")),
    )
    for question in questions:
        step.emit(e.QuestionChanged(id=question.id, by=seat, status="asked", to=seat))


def concludes(record: dict[str, object] | None) -> bool:
    return bool(record and record.get("conclude"))


def observation(step: Step, seat: str) -> None:
    state = step.state
    challenges, asks = readers.challenges_for(state, seat), not (state.hub and state.hub.active)
    answered, turns = visible_turns.answered(state) if asks else [], visible_turns.earlier(state)
    left = state.hub_limit - state.hub_used if asks else 0
    values: dict[str, Any] = {
        "ledger": ledger(state, _with([], [state.claims[challenge.target] for challenge in challenges])),
        "small": visible_turns.is_small(state, seat),
        "challenges": disputes(challenges),
        "answered": answered,
        "questions_left": left,
    }
    step.ask(
        seat,
        "observer",
        records.Observation,
        phase="observer",
        ids={
            "rulings.challenge": [challenge.id for challenge in challenges],
            "flags.turn": [turn.id for turn in turns if state.turns[turn.id].exchange][-len(state.active) :],
            "assessed.question": [question.id for question in answered],
        },
        omit=() if left > 0 else ("questions",),
        earlier=turns,
        also=reading.challenge_sections(step, _left_out_by_template(step, seat, challenges, values)),
        **values,
    )


def _left_out_by_template(
    step: Step, seat: str, challenges: list[Challenge], values: dict[str, Any]
) -> list[Challenge]:
    """The challenges that the user's own `observer` prompt does not show, each with its claim."""
    if not (challenges and step.state.settings.second_reader):
        return []
    shown = step.render("observer", letter=seat, role=OBSERVER, **values)
    return [c for c in challenges if f"{c.id} (by " not in shown or f"{c.target} (by " not in shown]


def hub_questions(step: Step) -> None:
    state = step.state
    answered, left = visible_turns.answered(state), state.hub_limit - state.hub_used
    challenges = readers.challenges_for(state, HUB)
    if left <= 0 and not (answered or challenges):
        return
    small = visible_turns.is_small(state, HUB)
    step.ask(
        HUB,
        "hub",
        records.HubTurn,
        phase="hub",
        ids={
            "assessed.question": [question.id for question in answered],
            "rulings.challenge": [challenge.id for challenge in challenges],
        },
        also=reading.challenge_sections(step, challenges),
        omit=() if left > 0 else ("questions",),
        earlier=visible_turns.earlier(state),
        ledger=ledger(state, visible_turns.claims(state, _CLAIMS_SHOWN_TO_SMALL if small else _CLAIMS_SHOWN)),
        answered=answered,
        questions_left=left,
    )


def proposal(step: Step, seat: str, dispute: list[Challenge]) -> None:
    claim = step.state.claims[dispute[0].target]
    step.ask(
        seat,
        "ruling",
        records.Proposal,
        phase="ruling",
        about=dispute[0].id,
        ledger=ledger(step.state, [claim]),
        dispute=disputes(dispute),
        small=visible_turns.is_small(step.state, seat),
    )


def closing(step: Step, seat: str) -> None:
    state = step.state
    most = _CLAIMS_SHOWN_TO_SMALL if visible_turns.is_small(state, seat) else _CLAIMS_SHOWN
    claims = _with(state.human_claims, list(visible_turns.recent(state.claims))[:most])
    step.ask(
        seat,
        "closing",
        records.Closing,
        role=PRIMARY,
        phase="closing",
        optional=True,
        ids={"to_settle.claim": [claim.id for claim in state.human_claims]},
        earlier=visible_turns.earlier(state),
        ledger=ledger(state, claims),
        small=visible_turns.is_small(state, seat),
        settled=visible_turns.settled_forks(state),
        on_trial=bool(state.human_claims),
    )


def ledger(state: State, claims: list[Claim]) -> Traced:
    """A line for each claim, with its author, its fate and what it rests on."""
    pieces: list[str | Part] = []
    for claim in claims:
        author = "the human" if claim.seat == HUMAN else claim.seat
        fate = f"ruled {claim.fate} by the {claim.ruled_by}" if claim.ruled else claim.fate
        pieces += ["\n", f"{claim.id} (by {author}, {fate}", ", verified" if claim.verified else ""]
        pieces.append(f", {UNREAD}" if claim.unread and not claim.verified else "")
        if claim.checks or claim.source:
            pieces += [", ", *grounds_parts(state, claim)]
        pieces.append(f"): {one_line(claim.current_text, 1000)}")
    return Traced(pieces[1:])


def disputes(challenges: list[Challenge]) -> str:
    lines = []
    for c in challenges:
        evidence = f" Evidence: {one_line(c.evidence, 1000)}" if c.evidence else ""
        rebuttal = f" Rebuttal: {one_line(c.answer, 1000)}" if c.answer else ""
        lines.append(
            f"{c.id} (by {c.seat}, against {c.target}): {one_line(c.problem, 1000)}{evidence}{rebuttal}"
        )
    return "\n".join(lines)


def _with(claims: list[Claim], more: list[Claim]) -> list[Claim]:
    return sorted({claim.id: claim for claim in (*claims, *more)}.values(), key=lambda claim: claim.seq)
