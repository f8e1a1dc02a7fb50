"""Starting and resuming a session. Every mistake that can be found is named before any paid call."""

import asyncio
import secrets
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any, Literal

from naysay.commands import AskFollowUp, Command, Pause
from naysay.config.models import SeatSpec, SessionSpec, Settings
from naysay.engine import defaults, draft_checking, follow_up, interventions, position_rulings, trust
from naysay.engine.arguments import written
from naysay.engine.cost_estimate import briefing
from naysay.engine.engine import Engine
from naysay.engine.session import Session
from naysay.errors import UsageError
from naysay.formats.toml_file import check_table
from naysay.limits import MAX_SEATS
from naysay.protocols import registry
from naysay.protocols.kit import Opening, Protocol, Step, lost_templates
from naysay.protocols.kit.templates import Templates
from naysay.providers.base import Host, Models
from naysay.session import events as e
from naysay.session.state.outline import outline
from naysay.session.values import HUB, Source
from naysay.store.database import Database
from naysay.tools.base import ToolContext
from naysay.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Launch:
    engine: Engine
    # The estimated cost, who receives the sources, and warnings.
    briefing: list[str]


def checked(spec: SessionSpec) -> tuple[SessionSpec, Protocol, Settings]:
    """The spec with its question settled, its protocol and its settings. Raises `UsageError`."""
    protocol = registry.load(spec.protocol)
    settings = check_table(protocol.settings_model, spec.settings, f"[{protocol.name}]")
    question = spec.question.strip() or protocol.default_question(settings)
    if not question and spec.subject:
        question = f"Which claims of {', '.join(Path(path).name for path in spec.subject)} hold?"
    elif not question and spec.claims:
        question = "Do the coordinator's claims hold?"
    elif not question:
        raise UsageError('There is no question. Give one with --question "…", or in the session file.')
    spec = spec.model_copy(update={"question": written(question, "question")})
    if not protocol.min_seats <= len(spec.seats) <= MAX_SEATS:
        raise UsageError(
            f"A session takes {protocol.min_seats} to {MAX_SEATS} seats, and this one has {len(spec.seats)}. "
            "Give each with --seat PROVIDER/MODEL, or as [[seats]] in the session file."
        )
    for claim in spec.claims:
        written(claim, "claim")
    if spec.own_answer:
        written(spec.own_answer, "answer")
    if spec.prompts and not Path(spec.prompts).is_dir():
        raise UsageError(f"prompts: {spec.prompts} is no folder. Check the path.")
    Templates(protocol.name, protocol.prompt_folder, spec.prompts).check()
    protocol.validate(spec, settings)
    return spec, protocol, settings


async def start(
    database: Database,
    spec: SessionSpec,
    models: Models,
    host: Host,
    *,
    study: str | None = None,
    session_id: str | None = None,
    memory: dict[str, Any] | None = None,
    attached: Sequence[Source] = (),
) -> Launch:
    """Check a new session, prepare its seats and log its start.

    `memory` stands in for the protocol's `recall`, and `attached` adds sources that are already read.
    """
    spec, protocol, settings = checked(spec)
    sources = [
        *attached,
        *(await asyncio.to_thread(_read_sources, spec) if spec.sources or spec.subject else ()),
    ]
    memory = protocol.recall(database, settings) if memory is None else memory
    seed = secrets.randbelow(1_000_000) if spec.seed is None else spec.seed

    letters = list(string.ascii_uppercase[: len(spec.seats)])
    if protocol.shuffle_letters:
        Random(f"{seed}:letters").shuffle(letters)
    if host.preview:
        await host.preview(outline(spec, letters))
    seated = dict(zip(letters, spec.seats, strict=True)) | ({HUB: spec.hub} if spec.hub else {})
    reserves = list(protocol.reserves(settings))
    embedders = [settings.embedder] if settings.embedder else []
    prepared = await models.prepare([*seated.values(), *reserves, *embedders], host)
    if embedders:
        settings = settings.model_copy(update={"embedder": prepared.seats[-1]})
    settings = defaults.decided(settings, protocol, prepared.seats[: len(seated)], host.attended)
    found = None
    if protocol.checks_drafts(settings):
        found = await draft_checking.check_drafts(sources, bool(settings.literature), host)

    toolbox = Toolbox(ToolContext(settings, sources, host))
    session = Session(database, session_id or database.new_id(), protocol)
    try:
        await _open_tools(toolbox, prepared.seats)
        with session.step() as step:
            step.emit(
                e.SessionStarted(
                    protocol=protocol.name,
                    question=spec.question,
                    seed=seed,
                    settings=settings.model_dump(mode="json"),
                    budget_usd=spec.budget_usd,
                    tags=tuple(spec.tags),
                    prompts=spec.prompts,
                    parts=protocol.parts,
                    release=version("naysay"),
                    study=study,
                )
            )
            _record_setup(step, dict(zip(seated, prepared.seats, strict=False)), sources, spec.claims)
            step.emit(toolbox.listed())
            if found:
                step.emit(found)
            if spec.own_answer:
                position_rulings.note_own_answer(step, spec.own_answer)
            protocol.begin(step, Opening(memory, prepared.seats[len(seated) :][: len(reserves)]))
    except BaseException:
        session.close()
        await toolbox.aclose()
        raise
    state, turns = session.state, protocol.expected_turns(spec, settings)
    lines = [*briefing(state, turns and turns + protocol.extra_turns(state)), *protocol.briefing(state)]
    return Launch(Engine(session, models, host, toolbox), [*lines, *prepared.warnings, *toolbox.warnings])


async def _open_tools(toolbox: Toolbox, seats: Sequence[SeatSpec]) -> None:
    await toolbox.open()
    lists = [toolbox.context.settings.tools, *(seat.tools for seat in seats)]
    toolbox.check_names(name for names in lists for name in names or ())
    unable = dict.fromkeys(seat.model for seat in seats if seat.tools and not seat.backend.tools)
    toolbox.warnings += [f"{model} cannot call tools, so its `tools` list has no effect." for model in unable]


def _record_setup(
    step: Step, seats: dict[str, SeatSpec], sources: Sequence[Source], claims: Sequence[str]
) -> None:
    for letter in sorted(seats):
        step.emit(e.SeatTaken(letter=letter, spec=seats[letter]))
    for source in sources:
        step.emit(e.SourceAttached(source=source))
    for claim in claims:
        interventions.add_claim(step, claim)
    step.goto(next(iter(step.protocol.phases)))


def _read_sources(spec: SessionSpec) -> list[Source]:
    from naysay.sources import read_sources

    def read_all(paths: Sequence[str], role: Literal["subject", "evidence"]) -> list[Source]:
        return [
            s for path in dict.fromkeys(paths) for s in read_sources(Path(path), role, spec.options_for(path))
        ]

    read = [*read_all(spec.subject, "subject"), *read_all(spec.sources, "evidence")]
    for index, source in enumerate(read):
        for earlier in read[:index]:
            if earlier.sha256 == source.sha256 and earlier.role != source.role:
                raise UsageError(f"{source.name} is the subject, so it cannot be evidence too. Remove one.")
            if earlier.name == source.name:
                raise UsageError(f"Two sources are named {source.name}. Rename one.")
    return read


async def resume(
    database: Database, session_id: str, models: Models, host: Host, commands: Sequence[Command] = ()
) -> Launch:
    """Go on with a recorded session. `commands`, such as a raised limit, are carried out first."""
    session = Session(database, session_id)
    state = session.state
    toolbox = Toolbox(ToolContext(state.settings, list(state.sources.values()), host))
    try:
        if state.withheld and (commands or not state.done):
            raise UsageError(
                f"Session {state.id} was exported without its {' and '.join(state.withheld)}, so its seats "
                "would not see what they saw. Resume a whole copy."
            )
        host = await trust.confirm(database, state, host)
        toolbox.context = replace(toolbox.context, host=host)
        for command in commands:
            if isinstance(command, AskFollowUp):
                # A seat that cannot be reached must leave the session as it was.
                await models.prepare([seat.spec for seat in follow_up.seats_to_ask(state, command.to)], host)
            session.submit(command)
        warnings: list[str] = []
        if not state.done:
            session.submit(Pause(False))
            seats = [seat for seat in state.seats.values() if seat.active]
            embedders = [state.settings.embedder] if state.settings.embedder else []
            prepared = await models.prepare([*(seat.spec for seat in seats), *embedders], host)
            await _open_tools(toolbox, prepared.seats)
            with session.step() as step:
                warnings = [*lost_templates.record(step), *prepared.warnings]
            # A seat that was replaced while parked learns its window and price here.
            for seat, spec in zip(seats, prepared.seats, strict=False):
                if spec != seat.spec:
                    session.record(e.SeatTaken(letter=seat.letter, spec=spec))
    except BaseException:
        session.close()
        await toolbox.aclose()
        raise
    lines = [] if state.done else [*briefing(state, None), *warnings, *toolbox.warnings]
    return Launch(Engine(session, models, host, toolbox), lines)
