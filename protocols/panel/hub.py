"""The hub's examination: it questions and orders checks, and the author replies and may correct."""

import re
from collections import defaultdict
from dataclasses import replace

from naysay.answers.code_blocks import code_of
from naysay.health.offers import GO_ON
from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.panel import answer_checks, versions
from naysay.protocols.panel.assignments import first_ok, seen_in, shuffled_seats, turns_in, untried
from naysay.protocols.panel.facts import DIGESTS, VERSIONS, answer, last_ballot, round_limits
from naysay.protocols.panel.records import QUESTIONS_AT_A_TIME, Examination, Stance
from naysay.protocols.panel.settings import panel_settings
from naysay.session.events import QuestionChanged
from naysay.session.state import Check, Question
from naysay.session.values import HUB, HUMAN, Position, QuestionStatus
from naysay.text import count_of, words

_QUESTION_HEADING = re.compile(r"^[\s*_#>-]{0,8}(Q\d+)\b[*_ ]*[:.)—–-]?[*_ ]*", re.MULTILINE)


def hub(step: Step) -> None:
    state = step.state
    if answer_checks.run_outstanding(step):
        return
    # The hub sees the answer once before any question or failed check goes to the author.
    hub_goes_first = _hub_is_due(state) and not turns_in(state, "hub")
    if (state.queued or _unanswered_failures(state)) and not hub_goes_first:
        _hold_questions(step)
        step.goto("reply")
    elif _hub_is_due(state):
        _examine(step)
    else:
        step.goto("release")


def has_work(state: State) -> bool:
    return bool(
        answer_checks.outstanding(state) or state.queued or _unanswered_failures(state) or _hub_is_due(state)
    )


def examinations(state: State) -> list[Turn]:
    """Return the hub's turns on the current answer."""
    return turns_in(state, "hub", answer(state).id)


def _hub_is_due(state: State) -> bool:
    """Return whether the hub has something new to see: a version, a reply, or its own malformed check."""
    if not state.hub or not state.hub.active:
        return False
    turns = [turn for turn in examinations(state) if turn.seq > round_limits(state).since]
    if untried(state, turns[-1:], [HUB]):
        return True
    replied = any(turn.seq > turns[-1].seq for turn in turns_in(state, "reply")) and _questions_in(
        state, "answered"
    )
    unseen = {check.id for check in answer_checks.restatable(state)} - seen_in(state, "hub")
    return bool(replied or (unseen and turns[-1].ok))


def _examine(step: Step) -> None:
    state, version = step.state, answer(step.state)
    pending, checks, ballot = (
        _questions_in(state, "answered", "open"),
        answer_checks.standing(state),
        last_ballot(state),
    )
    allowance = min(QUESTIONS_AT_A_TIME, state.hub_limit - state.hub_used)
    possible = {
        "arithmetic": re.search(r"\d", version.text),
        "quote": state.sources,
        "code": code_of(version.text),
    }
    kinds = [kind for kind, can in possible.items() if can]
    digests = DIGESTS.all(state)
    step.ask(
        HUB,
        "hub",
        Examination,
        prose=False,
        with_tools=True,
        about=version.id,
        ids={"marks.question": [question.id for question in pending], "checks.kind": kinds},
        omit=[] if allowance > 0 else ["questions"],
        shown=[version.turn, *(question.id for question in pending), *(check.id for check in checks)],
        answer=version,
        disputes=[challenge for challenge in state.challenges.values() if challenge.substantive],
        refused=[other for other in VERSIONS.all(state).values() if other.refused],
        ballot=ballot,
        digest={s.letter: digests[s.spec.model].text for s in state.roster if s.spec.model in digests},
        resolved=_questions_in(state, "resolved"),
        pending=pending,
        checks=checks,
        malformed=answer_checks.restatable(state),
        allowance=allowance,
        kinds=kinds,
    )


def read_examination(step: Step, turn: Turn) -> None:
    """Record the hub's marks, questions and checks. A question stays open unless marked resolved."""
    state, record = step.state, step.record(turn, Examination)
    marks = defaultdict(set)
    for mark in record.marks:
        marks[mark.question.upper()].add(mark.status)
    for question in _questions_in(state, "answered", "open"):
        status: QuestionStatus = (
            "resolved" if marks[question.id] == {"resolved"} and question.replies else "open"
        )
        if question.id in turn.shown and status != question.status:
            step.emit(QuestionChanged(id=question.id, by=HUB, status=status))
    for text in list(dict.fromkeys(filter(words, record.questions)))[:QUESTIONS_AT_A_TIME]:
        step.question(turn, text, budgeted=True)
    answer_checks.order(step, turn, record.checks)


def _hold_questions(step: Step) -> None:
    state = step.state
    last = state.last_escalation("questions")
    fresh = [q for q in state.queued if q.asker == HUB and (not last or q.seq > last.seq)]
    if fresh and panel_settings(state).hold_questions:
        step.escalate(
            "questions",
            f"The hub has {count_of(len(fresh), 'question')} for the author",
            "Edit, drop or add to them in the queue, then go on.",
            recommended=replace(GO_ON, effect="The questions left in the queue go to the author."),
            question="Should the author be asked these?",
            offers=[GO_ON],
            positions=[Position(HUB, f"{question.id}: {question.text}") for question in fresh],
        )


def reply(step: Step) -> None:
    """Send questions and failed checks to the author, or to the seat that the human addressed."""
    state, version = step.state, answer(step.state)
    # Only the latest unbroken run of reply turns counts.
    since = next(turn.seq for turn in state.turns.newest_first() if turn.phase != "reply")
    recent_replies = [turn for turn in turns_in(state, "reply") if turn.seq > since]
    work: dict[str, list[Question | Check]] = defaultdict(list)
    items: list[Question | Check] = [
        *_questions_in(state, "asked"),
        *state.queued,
        *_unanswered_failures(state),
    ]
    for item in items:
        addressee = item.to if isinstance(item, Question) and item.to in state.active else version.author
        failed = [turn for turn in recent_replies if item.id in turn.shown and not turn.ok]
        if seats := untried(state, failed, [addressee, *shuffled_seats(step, "reply")]):
            work[seats[0]].append(item)
        elif isinstance(item, Question):
            step.emit(QuestionChanged(id=item.id, by=item.asker, status="open"))
    for letter, items in work.items():
        _ask_for_reply(step, letter, items)
    if not work:
        step.goto("correct" if _conceded(state) else "hub")


def _ask_for_reply(step: Step, seat: str, items: list[Question | Check]) -> None:
    version = answer(step.state)
    questions = [item for item in items if isinstance(item, Question)]
    for question in questions:
        step.emit(QuestionChanged(id=question.id, by=question.asker, status="asked"))
    step.ask(
        seat,
        "reply",
        Stance,
        content=True,
        optional=True,
        role="AUTHOR" if seat == version.author else "RESPONDENT",
        about=version.id,
        shown=[version.turn, *(item.id for item in items)],
        answer=version,
        questions=[(q, "the human" if q.asker == HUMAN else "the hub") for q in questions],
        failures=[item for item in items if isinstance(item, Check)],
    )


def read_reply(step: Step, turn: Turn) -> None:
    """Answer each question with the passage under its id, or else with the whole reply."""
    _, *pieces = _QUESTION_HEADING.split(turn.text)
    passages = dict(zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True))
    for question in _questions_in(step.state, "asked"):
        if question.id in turn.shown:
            text = passages.get(question.id) or turn.text
            step.emit(QuestionChanged(id=question.id, by=turn.seat, status="answered", reply=text))


def correct(step: Step) -> None:
    """Have the seat that admitted a fault rewrite the answer, which is then checked and voted on again."""
    state = step.state
    concession = _conceded(state)
    if concession is None:
        step.goto("hub" if _voted_on(state) else "vote")
        return
    seats = untried(
        state, turns_in(state, "correct", concession.id), [concession.seat, *shuffled_seats(step, "correct")]
    )
    step.ask(
        seats[0],
        "correct",
        content=True,
        role="AUTHOR",
        about=concession.id,
        shown=[answer(state).turn, concession.id],
        answer=answer(state),
        concession=concession,
        failures=answer_checks.failures(state),
        form=versions.required_form(state),
    )


def read_correction(step: Step, turn: Turn) -> None:
    versions.propose(step, turn, "corrected", why=step.state.turns[turn.about].text)


def _conceded(state: State) -> Turn | None:
    """Return the last reply that admitted a fault in this version, if a correction is still possible."""
    replies = [turn for turn in turns_in(state, "reply", answer(state).id) if turn.ok and turn.record]
    owned = [turn for turn in replies if Step.record(turn, Stance).needs_correction]
    made = [turn for turn in turns_in(state, "correct") if turn.ok and turn.seq > round_limits(state).since]
    if not owned or len(made) >= panel_settings(state).max_corrections:
        return None
    tries = turns_in(state, "correct", owned[-1].id)
    return owned[-1] if not first_ok(tries) and untried(state, tries, state.active) else None


def _voted_on(state: State) -> bool:
    ballot = last_ballot(state)
    return ballot is not None and ballot.version == answer(state).id


def _unanswered_failures(state: State) -> list[Check]:
    """Return the failed checks that no reply has addressed, while some seat can still be asked."""
    replies = turns_in(state, "reply")
    return [
        check
        for check in answer_checks.failures(state)
        if not first_ok(asked := [turn for turn in replies if check.id in turn.shown])
        and untried(state, asked, state.active)
    ]


def _questions_in(state: State, *statuses: str) -> list[Question]:
    return [question for id in state.queue if (question := state.questions[id]).status in statuses]
