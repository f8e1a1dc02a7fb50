"""A study as it runs in a terminal: the estimate, the question, the progress, and why it stopped."""

import asyncio
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, AsyncExitStack, contextmanager, suppress
from types import FrameType

from naysay.analysis.study.config.plan import Plan
from naysay.analysis.study.report.number_formats import VERDICTS, dollars, duration
from naysay.analysis.study.run.outcomes import Outcome
from naysay.analysis.study.run.runner import StudyProgress, StudyRun
from naysay.cli.options import agree, tell
from naysay.providers.base import Host
from naysay.providers.catalog.seat_validation import destination
from naysay.providers.gateway import Gateway
from naysay.store.database import Database
from naysay.text import count_of, one_line

_LINES_AT_MOST = 200


async def sit(database: Database, plan: Plan, scheduler: str | None, unsafe_code: bool, yes: bool) -> bool:
    """Run what is left of the study. False if some of it still is."""

    async def consent(question: str) -> bool:
        # The event loop's own handler would leave the question waiting.
        with _on_interrupt(signal.default_int_handler):
            return agree(question, yes)

    async with AsyncExitStack() as stack:
        models = Gateway()
        stack.push_async_callback(models.aclose)
        study_run = StudyRun(database, plan, models, Host(consent, _announcer()), unsafe_code)
        if not study_run.left:
            return True
        cluster = None
        if scheduler:
            from naysay.analysis.study.run.cluster import Cluster

            cluster = await stack.enter_async_context(Cluster(scheduler, database, study_run))
        warnings = await study_run.prepare()
        for line in (*_briefing(study_run), *warnings):
            tell(line)
        if not await consent(f"Start {count_of(len(study_run.left), 'run')}?"):
            tell("Nothing was run.")
            return False
        with (
            _pausing_on_interrupt(study_run),
            _progress(study_run) as finished,
            suppress(asyncio.CancelledError),
        ):
            await study_run.run(finished, cluster)
    if study_run.left:
        tell(_why_paused(study_run))
    return not study_run.left


def _announcer() -> Callable[[str, int, int | None], None]:
    said = set()

    def announce(label: str, done: int, total: int | None) -> None:
        if label not in said:
            said.add(label)
            tell(f"{label}…")

    return announce


def _briefing(study_run: StudyRun) -> list[str]:
    plan, estimates, done = study_run.plan, study_run.estimates, len(study_run.outcomes)
    so_far = f"; {count_of(done, 'run')} done, {dollars(study_run.budget.spent)} spent" if done else ""
    lines = [f"Study {plan.id}: {count_of(len(plan.tasks), 'task')}{so_far}."]
    width = max(map(len, estimates))
    for arm in plan.arms:
        estimate = estimates[arm.name]
        runs = count_of(estimate.runs, "run")
        lines.append(
            f"  {arm.name:{width}}  {runs:>10}  {dollars(estimate.usd):>8}  {one_line(arm.models, 70)}"
        )
    total = sum(estimate.usd or 0 for estimate in estimates.values())
    at_length = sum(estimate.usd_at_length or 0 for estimate in estimates.values())
    cost = f"about {dollars(total)}" if total else "$0"
    if at_length > 1.1 * total:
        cost += f", or {dollars(at_length)} if the models reason at length"
    if any(estimate.runs and estimate.usd is None for estimate in estimates.values()):
        cost = f"{cost}, and an unknown amount besides" if total else "unknown"
    budget = f"The budget is ${plan.budget_usd:g}" if plan.budget_usd else "There is no budget"
    short = plan.budget_usd and study_run.budget.spent + total > plan.budget_usd
    lines.append(
        f"Estimated cost: {cost}. {budget}{', so the study may pause before its end' if short else ''}."
    )
    if receivers := dict.fromkeys(destination(s) for s in study_run.ready.values() if not s.backend.scripted):
        lines.append(f"The tasks go to: {', '.join(receivers)}.")
    if plan.scripted:
        lines.append("Scripted seats: their replies come from a file, not from a model.")
    return lines


@contextmanager
def _on_interrupt(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _pausing_on_interrupt(study_run: StudyRun) -> AbstractContextManager[None]:
    loop, whole = asyncio.get_running_loop(), asyncio.current_task()

    def pause() -> None:
        if study_run.budget.paused and whole:
            whole.cancel()
        else:
            # Through sys.stderr, which the bar watches so as to keep its own line.
            print("Pausing once the replies under way are in. Ctrl-C again gives them up.", file=sys.stderr)
            study_run.budget.pause("Interrupted.")

    return _on_interrupt(lambda number, frame: loop.call_soon_threadsafe(pause))


@contextmanager
def _progress(study_run: StudyRun) -> Iterator[Callable[[Outcome], None]]:
    """A bar on a terminal, and otherwise lines for a log."""
    if not sys.stderr.isatty():

        def log(outcome: Outcome) -> None:
            now = study_run.progress
            if now.done % -(-now.total // _LINES_AT_MOST) == 0 or now.done == now.total:
                run = f"{outcome.arm}, task {one_line(outcome.task, 30)}: {VERDICTS[outcome.verdict]}"
                tell(f"{now.done}/{now.total}  {run}  {_standing(now)}")

        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = (
        SpinnerColumn(),
        BarColumn(24),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    with Bar(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        now = study_run.progress
        task = bar.add_task(_standing(now), total=now.total, completed=now.done)
        yield lambda _: bar.update(
            task, completed=study_run.progress.done, description=_standing(study_run.progress)
        )


def _standing(now: StudyProgress) -> str:
    spent = f"{dollars(now.spent_usd)}{' + unknown' if now.unpriced else ''} spent"
    return f"{spent}, about {duration(now.seconds_left)} left" if now.seconds_left else spent


def _why_paused(study_run: StudyRun) -> str:
    budget, plan = study_run.budget, study_run.plan
    cause, flag = budget.paused, ""
    if cause is None:
        cause = f"The next call could pass the budget of ${budget.limit:g}; {dollars(budget.spent)} is spent."
        flag = " --budget DOLLARS"
    return (
        f"{cause}\nStudy {plan.id} is paused with {count_of(len(study_run.left), 'run')} left, "
        f"and no task is lost.\nTo go on: naysay study run {plan.id}{flag}"
    )
