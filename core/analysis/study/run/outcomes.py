"""What became of one task under one arm: all that a report is computed from."""

from collections import Counter
from contextlib import suppress
from typing import Literal

from naysay.analysis.study.config.plan import STANDARD_CONDITIONS, Plan, Run
from naysay.analysis.study.tasks import drafts, maths
from naysay.analysis.study.tasks.drafts import ReviewScore
from naysay.analysis.study.tasks.grading import Grade, Grader
from naysay.answers.final_answer import marked_in
from naysay.config.models import Config
from naysay.engine import budget
from naysay.errors import StoreError
from naysay.health.positions import unexplained_moves
from naysay.health.score import part_score
from naysay.protocols import registry
from naysay.protocols.panel import catalogue
from naysay.protocols.panel import outcome as panel
from naysay.session.state import State
from naysay.session.values import HUB
from naysay.store import studies
from naysay.store.database import Database
from naysay.store.usage import uncounted

# Raise it when the graders or `Outcome` change, and finished runs are graded again from their logs.
GRADER_VERSION = 6
# Grades made with math-verify are kept apart, so that installing it grades finished runs again.
_WITH_MATHS = GRADER_VERSION + 1000

RunVerdict = Literal["right", "wrong", "no_answer", "refused", "truncated", "failed"]
_CAUSES: dict[str | None, RunVerdict] = {
    "refused": "refused",
    "truncated": "truncated",
    "empty": "no_answer",
    "unreadable": "no_answer",
}


class RunCost(Config):
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    seconds: float
    # What the budget counts: the cost, and the worst case of calls that reported none.
    charged_usd: float = 0.0
    # False where a server left some of the tokens unreported.
    counted: bool = True

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class PanelCourse(Config):
    """Whether the answer was right at each stage. None where the panel never got that far."""

    right_at_first: bool | None
    right_before_hub: bool | None
    # None where no hub saw it.
    sent_back: bool | None
    deadlock: bool


class Outcome(Config):
    task: str
    arm: str
    verdict: RunVerdict
    type: str = ""
    # None for what no run gave: a row of a table, or people's verdict.
    session: str | None = None
    spend: RunCost | None = None
    given: str = ""
    ballot: str = ""
    flagged: bool = False
    samples: int | None = None
    panel: PanelCourse | None = None
    # The last CCH, and the score of each part that was measured. Higher reads as healthier.
    gauge: dict[str, float] = {}
    # The opening split, and how many moves had no grounds. Higher reads as worse.
    split: float | None = None
    unexplained_moves: int | None = None
    review: ReviewScore | None = None

    @property
    def right(self) -> bool:
        return self.verdict == "right"


def outcome_of(run: Run, state: State, grader: Grader) -> Outcome:
    """Blocks while code is graded."""
    grades: dict[str, Grade] = {}

    def grade(reply: str) -> Grade:
        if reply not in grades:
            grades[reply] = grader.grade(run.task, reply)
        return grades[reply]

    def right(reply: str | None) -> bool | None:
        return None if reply is None else grade(reply).verdict == "right"

    review = drafts.score(run.task.review, state) if run.task.review else None
    answer = _answer(run, state) if state.status == "finished" and not review else None
    final = grade(answer) if answer else None
    if review and state.status == "finished":
        flawless = all(review.reported) and not review.false_alarms
        final = Grade("right" if flawless else "wrong", review.summary)
    course = None
    if state.protocol == "panel":
        hub_saw_it = any(turn.seat == HUB for turn in state.turns.values())
        course = PanelCourse(
            right_at_first=right(panel.first_answer(state)),
            right_before_hub=right(panel.answer_before_hub(state)),
            sent_back=panel.sent_back(state) if hub_saw_it else None,
            deadlock=panel.deadlocked(state),
        )
    ledger = state.ledger
    return Outcome(
        task=run.task.id,
        arm=run.arm.name,
        verdict=final.verdict if final else _why_none(state),
        type=run.task.type,
        session=state.id,
        spend=RunCost(
            input_tokens=ledger.input_tokens,
            output_tokens=ledger.output_tokens,
            cost_usd=ledger.cost_usd,
            seconds=round(state.elapsed, 3),
            charged_usd=budget.spent(state),
            counted=not uncounted(state, state.turns.values()),
        ),
        given=final.given if final else "",
        ballot=final.ballot if final else "",
        flagged=bool(answer and course and panel.flagged(state)),
        samples=(state.result or {}).get("samples"),
        panel=course,
        gauge=_gauge(state),
        split=state.health.split,
        unexplained_moves=unexplained_moves(state),
        review=review,
    )


def _answer(run: Run, state: State) -> str | None:
    """Return the protocol's answer as a reply that the grader can read."""
    answer = registry.load(run.arm.spec.protocol).answer(state)
    if (
        not answer
        or run.arm.condition in STANDARD_CONDITIONS
        or run.task.answer_type not in ("string", "multi")
    ):
        return answer
    # Other protocols may give the answer alone, and the grader takes only a few unmarked words for one.
    return answer if "\n" in answer.strip() or marked_in(answer) else f"FINAL: {answer.strip()}"


def _gauge(state: State) -> dict[str, float]:
    reading = state.health
    scores = {
        str(part): part_score(part, value, state.settings)
        for part in state.start.parts
        if (value := getattr(reading, part)) is not None
    }
    return scores if reading.cch is None else {"cch": reading.cch} | scores


def _why_none(state: State) -> RunVerdict:
    causes = Counter(_CAUSES.get(turn.outcome, "failed") for turn in state.turns.values() if not turn.ok)
    return causes.most_common(1)[0][0] if causes else "no_answer"


def keep(database: Database, study: str, outcome: Outcome) -> None:
    session = outcome.session or ""
    if outcome.panel and outcome.verdict == "wrong":
        # The note holds no key, since the catalogue is shared and reaches later hubs.
        catalogue.mark(database, session, note=f"by the key of study {study}")
    studies.keep_grade(
        database,
        study,
        session,
        _WITH_MATHS if maths.installed() else GRADER_VERSION,
        outcome.model_dump_json(),
    )


def recorded_outcomes(database: Database, plan: Plan, grader: Grader) -> dict[str, Outcome]:
    """By session, for every run that is over. Those that have no grade yet get one."""
    statuses, kept = studies.runs_of(database, plan.id), studies.grades_of(database, plan.id, _WITH_MATHS)
    if not maths.installed():
        kept = studies.grades_of(database, plan.id, GRADER_VERSION) | kept
    outcomes = {}
    for run in plan.runs:
        if run.session in kept:
            outcomes[run.session] = Outcome.model_validate_json(kept[run.session])
        elif statuses.get(run.session) in ("finished", "failed"):
            outcomes[run.session] = outcome_of(run, database.load(run.session), grader)
            # A read-only database can still be reported on.
            with suppress(StoreError):
                keep(database, plan.id, outcomes[run.session])
    return outcomes
