"""Running a session from Python."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, get_args

from naysay.api.recordings import PathArgument, Recording, database_path
from naysay.commands import Command, Decide, End, Extend
from naysay.config.session_spec import SeatLike, SourceLike, build_spec
from naysay.engine import launch, policy
from naysay.engine.cost_estimate import unpriced_warning
from naysay.engine.headless_policy import Decider, PolicyName
from naysay.errors import UsageError, suggest
from naysay.protocols.kit import lost_templates
from naysay.providers.base import Host
from naysay.providers.gateway import Gateway
from naysay.session.actions import CommonAction
from naysay.session.events import Logged
from naysay.session.state import State
from naysay.session.values import Choice
from naysay.store.database import Database
from naysay.store.recording import recording_of

# An action's name, an action with what it needs, any command, or None to park.
Answer = str | Choice | Command | None
Callback = Callable[[State], Answer | Awaitable[Answer]]


class ResumeOptions(TypedDict, total=False):
    # Called where the session needs the human, or else the name of a policy.
    on_escalation: PolicyName | Callback
    # Called with each event, and the state once that event's commit is in it.
    on_event: Callable[[Logged, State], object]
    budget_usd: float
    max_exchanges: int
    # Agrees to a download, to a command that the session names, or to a key going to a new address.
    yes: bool
    # Lets an imported session use the paths and commands that it names.
    trust: bool
    db: PathArgument


class RunOptions(ResumeOptions, total=False):
    protocol: str
    question: str
    seats: Sequence[SeatLike]
    hub: SeatLike
    roster: str
    sources: Sequence[SourceLike]
    subject: Sequence[SourceLike]
    encoding: str
    claims: Sequence[str]
    # Your answer, noted before the seats give theirs. They never see it.
    own_answer: str
    seed: int
    # For every seat, and the hub.
    effort: str
    max_tokens: int
    # Lets seats query OpenAlex, Crossref and arXiv. With "unasked", no search waits for approval.
    literature: bool | Literal["unasked"]
    # The protocol's table in a session file.
    settings: dict[str, Any]


def run(file: PathArgument | None = None, **options: Unpack[RunOptions]) -> Recording:
    """Run a session until it ends or parks. The options override the session file, if there is one."""
    return _wait_for(run_async(file, **options))


def review(draft: SourceLike, *data: SourceLike, **options: Unpack[RunOptions]) -> Recording:
    """Review a draft against its data, as `naysay review` does. `to_dict()["review"]` has what to fix."""
    return _wait_for(review_async(draft, *data, **options))


def resume(reference: str = "last", **options: Unpack[ResumeOptions]) -> Recording:
    """Go on with a parked or interrupted session, or extend a finished one."""
    return _wait_for(resume_async(reference, **options))


async def run_async(file: PathArgument | None = None, **options: Unpack[RunOptions]) -> Recording:
    """`run`, in the caller's event loop. Cancelling it parks the session."""
    _refuse_unknown(options, RunOptions)
    given: dict[str, Any] = {
        key: value for key, value in options.items() if key not in ResumeOptions.__annotations__
    }
    for key in {"seats", "sources", "subject", "claims"} & given.keys():
        given[key] = [given[key]] if isinstance(given[key], str | Path | dict) else list(given[key])
    limit = {"max_exchanges": options["max_exchanges"]} if "max_exchanges" in options else {}
    literature = {"literature": given.pop("literature")} if "literature" in given else {}
    given |= {
        "budget_usd": options.get("budget_usd"),
        "settings": given.get("settings", {}) | limit | literature,
    }
    spec = build_spec(Path(file) if file else None, **given)
    return await _drive(lambda database, models, host: launch.start(database, spec, models, host), options)


async def review_async(draft: SourceLike, *data: SourceLike, **options: Unpack[RunOptions]) -> Recording:
    for name in options.keys() & {"protocol", "subject"}:
        raise UsageError(f"A review takes no '{name}'. Use run() for that.")
    more = options.get("sources", ())
    options["sources"] = [*data, *([more] if isinstance(more, str | Path | dict) else more)]
    options["subject"], options["settings"] = [draft], options.get("settings", {}) | {"review": True}
    return await run_async(**options)


async def resume_async(reference: str = "last", **options: Unpack[ResumeOptions]) -> Recording:
    _refuse_unknown(options, ResumeOptions)
    limits = Extend(options.get("budget_usd"), options.get("max_exchanges"))
    commands = [] if limits == Extend() else [limits]
    return await _drive(
        lambda database, models, host: launch.resume(
            database, database.resolve(reference), models, host, commands
        ),
        options,
    )


def _refuse_unknown(options: ResumeOptions, kind: type) -> None:
    for name in options.keys() - kind.__annotations__.keys():
        raise UsageError(f"There is no option '{name}'. {suggest(name, kind.__annotations__)}")


async def _drive(
    opener: Callable[[Database, Gateway, Host], Awaitable[launch.Launch]], options: ResumeOptions
) -> Recording:
    async def consent(question: str) -> bool:
        if not options.get("yes"):
            raise UsageError(f"{question}\nNothing was done. Pass yes=True to agree.")
        return True

    async def trust(question: str, yes_agrees: bool) -> bool:
        if not (options.get("trust") or (yes_agrees and options.get("yes"))):
            option = "yes" if yes_agrees else "trust"
            raise UsageError(f"{question}\nNothing was done. Pass {option}=True to agree.")
        return True

    decide, models = _decider(options.get("on_escalation", "park")), Gateway()
    with Database(database_path(options.get("db"))) as database:
        try:
            launched = await opener(database, models, Host(consent, trust=trust))
            engine = launched.engine
            _brief(launched)
            if on_event := options.get("on_event"):

                def report(commit: Sequence[Logged]) -> None:
                    for logged in commit:
                        on_event(logged, engine.state)

                engine.subscribe(report)
            await engine.run(decide=decide)
        finally:
            await models.aclose()
        return Recording(recording_of(database, engine.state.id))


def _brief(launched: launch.Launch) -> None:
    """Log the briefing. A budget that cannot be kept and lost templates are warnings, which Python prints."""
    state = launched.engine.state
    urgent = (state.budget_usd and unpriced_warning(state), lost_templates.warning(state))
    for line in launched.briefing:
        logging.getLogger("naysay").log(logging.WARNING if line in urgent else logging.INFO, line)


def _decider(given: PolicyName | Callback) -> Decider:
    if isinstance(given, str):
        if given not in get_args(PolicyName):
            raise UsageError(f"There is no policy '{given}'. {suggest(given, get_args(PolicyName))}")
        return policy(given)

    async def decide(state: State) -> Command | None:
        returned = given(state)
        answer = await returned if inspect.isawaitable(returned) else returned
        if answer in (None, "park"):
            return None
        if answer == CommonAction.END:
            return End(by="policy")
        # A program's word is logged as a policy's. `Decide` says that a person gave it.
        choice = Choice(answer) if isinstance(answer, str) else answer
        return Decide(choice, by="policy") if isinstance(choice, Choice) else choice

    return decide


def _wait_for(work: Coroutine[Any, Any, Recording]) -> Recording:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    # A notebook's loop is busy with this cell, so the session gets a loop and a thread of its own.
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, task).result()
            finally:
                loop.call_soon_threadsafe(task.cancel)
    finally:
        loop.close()
