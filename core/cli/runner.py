"""Driving a session from the command line, on screen or headless, and saying how it ended."""

import gc
import sys
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from naysay.cli.options import address, database_option, json_option, print_json, tell, yes_option
from naysay.errors import StoreError, UsageError

if TYPE_CHECKING:
    from naysay.config.models import SessionSpec
    from naysay.engine.headless_policy import PolicyName
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.session.state import State
    from naysay.store.database import Database

Opener = Callable[["Database", "Models", "Host"], Awaitable["Launch"]]

_EXIT_STATUS = {"finished": 0, "failed": 1}
_PARKED = 3


@dataclass(frozen=True)
class RunnerOptions:
    """How a session is driven: the flags that `run`, `resume` and `demo` share."""

    db: Path
    headless: bool
    on_escalation: "PolicyName"
    as_json: bool
    yes: bool
    unsafe_code: bool
    # Only `resume` has this flag.
    trust: bool = False

    @property
    def on_screen(self) -> bool:
        return not self.headless and sys.stdout.isatty() and sys.stdin.isatty()


def runner_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option(
        "--headless", is_flag=True, help="Run without the screen, as happens anyway with no terminal."
    )
    @click.option(
        "--on-escalation",
        type=click.Choice(["park", "approve", "end"], case_sensitive=False),
        default="park",
        help="When a headless run needs you: park (the default), approve the recommendation, or end.",
    )
    @click.option(
        "--unsafe-code",
        is_flag=True,
        help="If there is no sandbox, run models' code anyway, without asking you.",
    )
    @yes_option
    @database_option
    @json_option
    @wraps(command)
    def with_options(**flags: Any) -> None:
        command(
            RunnerOptions(
                **{name: flags.pop(name) for name in RunnerOptions.__dataclass_fields__ if name in flags}
            ),
            **flags,
        )

    return with_options


async def previewed_spec(host: "Host", file: Path | None, **given: Any) -> "SessionSpec":
    """Call `build_spec`, after drawing the session's panes. Import the engine later still, as it is slow."""
    from naysay.config.session_spec import build_spec
    from naysay.session.state.outline import outline

    # A pipe can be read only once.
    if host.preview and (file is None or file.is_file()):
        await host.preview(outline(build_spec(file, outline_only=True, **given)))
    return build_spec(file, **given)


def drive(options: RunnerOptions, opener: Opener) -> NoReturn:
    driven = _Driven(options, opener)
    try:
        if options.on_screen:
            driven.on_screen()
        else:
            driven.headless()
        driven.close()
    except StoreError as error:
        if driven.state is None:
            # No session has failed: it is the database that was named that cannot be used.
            raise UsageError(str(error)) from error
        where = address(driven.state.id, options.db)
        tell(f"Paused: {error}\nWhat was written is safe. Then go on with: naysay resume {where}")
        sys.exit(_PARKED)
    if driven.state is None:
        sys.exit(_PARKED)
    conclude(driven.state, options, brief=options.on_screen)


class _Driven:
    """The database and the engine load only once the screen has been painted."""

    def __init__(self, options: RunnerOptions, opener: Opener) -> None:
        self._options, self._opener = options, opener
        self._database: Database | None = None
        self.state: State | None = None

    @cached_property
    def _models(self) -> "Models":
        from naysay.providers.gateway import Gateway

        return Gateway()

    def close(self) -> None:
        if self._database:
            self._database.close()

    async def _open(self, host: "Host") -> "Launch":
        from naysay.store.database import Database

        self._database = Database(self._options.db)
        launch = await self._opener(self._database, self._models, host)
        if self._options.unsafe_code:
            launch.engine.allow_unsafe_code()
        self.state = launch.engine.state
        return launch

    def on_screen(self) -> None:
        # Starting up leaves little garbage. The collector runs again once the panes are drawn.
        gc.disable()
        from naysay.cli.open_tui import CliReports
        from naysay.tui.archive import Archive
        from naysay.tui.launch import run_session

        with closing(Archive(self._options.db, CliReports(self._options.db))) as archive:
            run_session(lambda host: self._open(self._with_flags(host)), lambda: self._models, archive)

    def _with_flags(self, host: "Host") -> "Host":
        """The screen's host, which does not ask what `--yes` or `--trust` has answered."""
        from dataclasses import replace

        flags = self._options

        async def consent(question: str) -> bool:
            return flags.yes or await host.consent(question)

        async def trust(question: str, yes_agrees: bool) -> bool:
            return flags.trust or (flags.yes and yes_agrees) or await host.trust(question, yes_agrees)

        return replace(host, consent=consent, trust=trust)

    def headless(self) -> None:
        import asyncio

        asyncio.run(self._headless())

    async def _headless(self) -> None:
        import asyncio
        import signal
        from contextlib import suppress

        from naysay.cli.progress import ProgressBars, narrate
        from naysay.engine.headless_policy import policy

        bars = ProgressBars()
        try:
            launch = await self._open(bars.host(self._options.yes, self._options.trust))
            bars.stop()
            engine = launch.engine
            tell("\n".join([f"Session {engine.state.id} ({engine.state.protocol})", *launch.briefing]))
            engine.subscribe(lambda commit: narrate(engine.state, commit))
            for name in ("SIGINT", "SIGTERM", "SIGHUP"):
                # Windows has neither this call nor SIGHUP.
                with suppress(NotImplementedError, AttributeError, RuntimeError):
                    if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                        asyncio.get_running_loop().add_signal_handler(getattr(signal, name), engine.park)
            await engine.run(decide=policy(self._options.on_escalation))
        finally:
            bars.stop()
            await self._models.aclose()


def conclude(state: "State", options: RunnerOptions, brief: bool) -> NoReturn:
    latest = next(state.turns.newest_first(), None)
    asked = latest.about if latest and latest.follow_up and state.over else None
    if options.as_json:
        from naysay.analysis.reports.as_json import session_json

        print_json(session_json(state))
    elif not brief:
        from naysay.cli.pending import show_follow_up, show_session

        (show_follow_up if asked else show_session)(state, options.db)
    if brief or options.as_json or state.done:
        tell(parting(state, options.db))
    if asked:
        answered = any(turn.ok for turn in state.turns.values() if turn.follow_up and turn.about == asked)
        sys.exit(_PARKED if not state.done else 0 if answered else 1)
    sys.exit(_EXIT_STATUS.get(state.status, _PARKED))


def parting(state: "State", db: Path) -> str:
    """Where the session stands, and the command that takes it further."""
    where = address(state.id, db)
    if state.over and not state.done:
        return f"Session {state.id} has yet to answer your question. Go on with: naysay resume {where}"
    if state.over and state.draft_checks:
        return (
            f"Review {state.id} {state.status}. See it with: naysay show {where}\n"
            f"To send it: naysay export {where} -o review.html"
        )
    if state.over:
        return (
            f"Session {state.id} {state.status}. See it with: naysay show {where}\n"
            f"Watch it again with: naysay replay {where}\n"
            f"Save its report with: naysay export {where} -o {state.id}.html"
        )
    return f"Session {state.id} is parked ({state.status_reason}). Go on with: naysay resume {where}"
