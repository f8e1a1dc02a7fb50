"""Turn a turn's record into events. Items that name an unknown or forbidden id are ignored."""

import re

from naysay.protocols.a2acw import records, visible_turns
from naysay.protocols.kit import Step, Turn, reading
from naysay.protocols.kit.ids import read_id
from naysay.session import events as e
from naysay.session.values import CheckKind
from naysay.text import words

# Limits the checks that one reply can start.
_CHECKS_A_TURN = 8
# Limits the items that one reply adds to the ledger. The rest stay in the turn's record.
_ITEMS_A_LIST = 50
_RUN_ID = re.compile(r"\bU\d+\b")


def extract_id(id: str) -> str:
    """Extract the id from forms such as "c3", "[C3]", "claim C3" or "C3: its wording"."""
    return read_id(id, ()) or id


def exchange(step: Step, turn: Turn) -> None:
    record = step.record(turn, records.Exchange)
    record = record.model_copy(
        update={name: items[:_ITEMS_A_LIST] for name, items in record if isinstance(items, list)}
    )
    # A narrowing comes first, so that accepting the challenge that led to it refutes nothing.
    _revisions(step, turn, record)
    _replies(step, turn, record)
    for challenge in record.challenges:
        step.challenge(turn, extract_id(challenge.target), challenge.problem, challenge.evidence)
    _claims_and_checks(step, turn, record)
    _forks(step, turn, record)
    for answer in record.answers:
        question = step.state.questions.get(extract_id(answer.question))
        if question and question.id in turn.shown and question.status == "asked" and answer.text:
            step.emit(e.QuestionChanged(id=question.id, by=turn.seat, status="answered", reply=answer.text))
    _questions(step, turn, record.questions, budgeted=False)


def _questions(step: Step, turn: Turn, texts: list[str], budgeted: bool) -> None:
    """Queue the turn's questions, skipping any that are already queued."""
    if visible_turns.is_small(step.state, turn.seat):
        # A small model fills the list with a stray word, such as "open".
        texts = [text for text in texts if len(words(text)) > 1]
    for text in texts[:_ITEMS_A_LIST]:
        waiting = (q for q in visible_turns.recent(step.state.questions) if q.status == "queued")
        if words(text) and all(question.text.casefold() != text.casefold() for question in waiting):
            step.question(turn, text, budgeted=budgeted)


def _revisions(step: Step, turn: Turn, record: records.Exchange) -> None:
    state = step.state
    changes = [(extract_id(n.claim), n.wording) for n in record.narrowed if n.wording]
    for id, wording in (*changes, *((extract_id(id), "") for id in record.withdrawn)):
        if (claim := state.claims.get(id)) and visible_turns.defends(turn.seat, turn.role, claim):
            allowed = not claim.given_up and (not wording or visible_turns.can_be_narrowed(state, claim))
            if allowed and words(wording) != words(claim.current_text):
                step.emit(e.ClaimRevised(id=id, by=turn.seat, wording=wording or None, turn=turn.id))
        elif (own := state.challenges.get(id)) and own.seat == turn.seat and own.status != "withdrawn":
            step.emit(e.ChallengeAnswered(id=id, by=turn.seat, status="withdrawn", turn=turn.id))


def _replies(step: Step, turn: Turn, record: records.Exchange) -> None:
    for reply in record.replies:
        challenge = step.state.challenges.get(extract_id(reply.challenge))
        if challenge and challenge.status == "open" and challenge.id in turn.shown:
            step.emit(
                e.ChallengeAnswered(
                    id=challenge.id,
                    by=turn.seat,
                    status="accepted" if reply.verdict == "accept" else "rebutted",
                    text=reply.reason,
                    turn=turn.id,
                )
            )


def _claims_and_checks(step: Step, turn: Turn, record: records.Exchange) -> None:
    wanted: list[tuple[str, CheckKind, str]] = [(extract_id(c.claim), c.kind, c.body) for c in record.checks]
    for claim in record.claims:
        if words(claim.text):
            id = step.claim(turn, claim.text, claim.confidence, claim.stakes)
            # A small model fills this field with a stray word, which is no check at all.
            arithmetic = claim.arithmetic if any(map(str.isdigit, claim.arithmetic)) else ""
            wanted += [
                (id, "arithmetic", arithmetic),
                (id, "quote", claim.quote),
                *((id, "code", body) for body in _RUN_ID.findall(claim.run.upper()) or [claim.code]),
            ]
    checks = [
        (id, kind, body) for id, kind, body in dict.fromkeys(wanted) if body and id in step.state.claims
    ]
    for id, kind, body in checks[:_CHECKS_A_TURN]:
        step.check(kind, body, by=turn.seat, claim=id, turn=turn.id)


def _forks(step: Step, turn: Turn, record: records.Exchange) -> None:
    state = step.state
    for taken in record.readings:
        _take_reading(step, turn, extract_id(taken.fork), taken.chosen)
    for fork in record.forks:
        readings = tuple({tuple(words(text)): text for text in fork.readings if words(text)}.values())
        if len(readings) < 2:
            continue
        # `fork.chosen` indexes the readings before blank and repeated ones were removed.
        taken_words = words(dict(enumerate(fork.readings, 1)).get(fork.chosen or 0, ""))
        chosen = next((n for n, text in enumerate(readings, 1) if words(text) == taken_words), None)
        # Raising another seat's fork again, with another choice, disputes it.
        others = (
            f for f in visible_turns.open_forks(state) if f.readings == readings and f.seat != turn.seat
        )
        if same := next(others, None):
            _take_reading(step, turn, same.id, chosen or 0)
        id = state.forks.next_id("F")
        step.emit(e.ForkRaised(id=id, seat=turn.seat, turn=turn.id, readings=readings, chosen=chosen))


def _take_reading(step: Step, turn: Turn, id: str, chosen: int) -> None:
    fork = step.state.forks.get(id)
    if fork and fork.settled is None and 1 <= chosen <= len(fork.readings):
        held = {fork.seat: fork.chosen or chosen, **dict(fork.taken), turn.seat: chosen}
        settles = len(held) > 1 and len(set(held.values())) == 1
        step.emit(e.ForkAnswered(id=id, by=turn.seat, chosen=chosen, settles=settles))


def observation(step: Step, turn: Turn) -> None:
    state, record = step.state, step.record(turn, records.Observation)
    reading.rule_on_challenges(step, turn, record.rulings)
    for (mode, about), flag in {(flag.mode, extract_id(flag.turn)): flag for flag in record.flags}.items():
        if about in state.turns:
            id = state.flags.next_id("G")
            step.emit(
                e.FlagRaised(id=id, seat=turn.seat, mode=mode, about=about, turn=turn.id, reason=flag.reason)
            )
    if not (state.hub and state.hub.active):
        _hub_questions(step, turn)


def hub(step: Step, turn: Turn) -> None:
    reading.rule_on_challenges(step, turn, step.record(turn, records.HubTurn).rulings)
    _hub_questions(step, turn)


def _hub_questions(step: Step, turn: Turn) -> None:
    record = step.record(turn, records.HubTurn)
    for assessment in record.assessed:
        question = step.state.questions.get(extract_id(assessment.question))
        if question and question.status == "answered":
            step.emit(e.QuestionChanged(id=question.id, by=turn.seat, status=assessment.status))
    _questions(step, turn, record.questions, budgeted=True)


def leave_unanswered_open(step: Step) -> None:
    state = step.state
    for turn in state.last_asked:
        for id in turn.shown:
            if (question := state.questions.get(id)) and question.status == "asked":
                # A turn that failed never took the question up, so it waits for the next one.
                step.emit(e.QuestionChanged(id=id, by=turn.seat, status="open" if turn.ok else "queued"))
