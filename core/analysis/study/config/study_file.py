"""Reading a study file into a plan. Every mistake is named before anything is spent."""

import hashlib
import json
from pathlib import Path
from types import GenericAlias
from typing import Any, Literal

from pydantic import Field, create_model

from naysay.analysis.study.config.plan import (
    ONE_SEAT,
    OPERATIONAL,
    STANDARD_CONDITIONS,
    Arm,
    ArmName,
    Plan,
    Unit,
)
from naysay.analysis.study.config.sweep import Axis, SweepPoint, axes_of, points_of
from naysay.analysis.study.tasks.task import Task
from naysay.analysis.study.tasks.task_file import load_tasks
from naysay.config.models import Config, Sandbox, SeatSpec, SessionSpec
from naysay.config.seats import place_seats
from naysay.config.user_config import load_user_config
from naysay.engine.launch import checked
from naysay.errors import UsageError
from naysay.formats.toml_file import TomlFile
from naysay.protocols import registry
from naysay.sources.notes import OnNote
from naysay.text import storable

_TIERS = ("frontier", "mid", "light")


class StudyFile(Config):
    tasks: str
    limit: int | None = Field(default=None, ge=1)
    conditions: list[str] = []
    seed: int = 0
    budget_usd: float | None = Field(default=None, gt=0)
    parallel: int | None = Field(default=None, ge=1, le=256)
    match: Unit | None = None
    max_samples: int = Field(default=64, ge=1, le=1000)
    prompts: str | None = None
    sandbox: Sandbox = Sandbox()
    roster: str | None = None
    seats: list[SeatSpec] = []
    hub: SeatSpec | None = None
    single: SeatSpec | None = None
    panel: dict[str, Any] = {}
    a2acw: dict[str, Any] = {}
    sweep: dict[str, Any] = {}


def _file_model() -> type[StudyFile]:
    """Extend `StudyFile` with the installed protocols: each is a condition, and may have a table."""
    installed = registry.names()
    names = tuple(dict.fromkeys((*STANDARD_CONDITIONS, *installed)))
    taken = (*ONE_SEAT, *StudyFile.model_fields)
    fields: dict[str, Any] = {name: (dict[str, Any], {}) for name in installed if name not in taken}
    fields["conditions"] = (GenericAlias(list, Literal[names]), [])
    return create_model("StudyFile", __base__=StudyFile, **fields)


def load_study_file(path: Path, on_note: OnNote | None = None) -> Plan:
    """The plan holds nothing from the catalogue yet."""
    file = TomlFile(path)
    if not file.table:
        raise UsageError(f'{path} is empty. A study file needs at least tasks = "FILE" and a model.')
    study = place_seats(file, file.check(_file_model()))
    with file.at("tasks"):
        tasks = load_tasks(Path(file.beside(study.tasks)), on_note)[: study.limit]
    setup = _setup(file, study)
    axes = axes_of(file, study.sweep, list(setup.tables))
    with file.at("conditions"):
        conditions = _conditions(study, setup, tasks)
    for axis in axes:
        if not any(axis.bears_on(condition, setup) for condition in conditions):
            raise UsageError(f"{file.place(('sweep',))}: no condition uses '{axis.label}'. Remove it.")
    prompts = study.prompts and file.beside(study.prompts)
    plan = Plan(
        file=storable(str(path.absolute())),
        tasks=tuple(tasks),
        arms=tuple(arm for each in conditions for arm in _arms(file, each, setup, axes, prompts)),
        seed=study.seed,
        match=study.match,
        max_samples=study.max_samples,
        sandbox=setup.sandbox,
        budget_usd=study.budget_usd,
        parallel=study.parallel,
    )
    return plan.model_copy(update={"id": _digest(plan)})


def _digest(plan: Plan) -> str:
    """The same for two readings of a file that ask for the same runs."""
    seat = dict.fromkeys(OPERATIONAL, True)
    apart: dict[str, Any] = dict.fromkeys(("id", "file", "budget_usd", "parallel"), True)
    apart["arms"] = {"__all__": {"memory": True, "spec": {"seats": {"__all__": seat}, "hub": seat}}}
    asked = plan.model_dump(mode="json", exclude=apart, exclude_defaults=True)
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:8]


def _setup(file: TomlFile, study: StudyFile) -> SweepPoint:
    seats, hub = study.seats, study.hub
    if study.roster:
        with file.at("roster"):
            if seats:
                raise UsageError("'roster' and 'seats' both name the seats. Remove one.")
            roster = load_user_config().roster(study.roster)
        seats, hub = roster.seats, hub or roster.hub
    single = study.single or min(seats, key=lambda seat: _TIERS.index(seat.tier), default=None)
    if single is None:
        raise UsageError(f"{file.path} names no model. Add [[seats]], or [single] for one model alone.")
    sandbox = study.sandbox
    if sandbox.python and Path(file.beside(sandbox.python)).exists():
        sandbox = sandbox.model_copy(update={"python": file.beside(sandbox.python)})
    given = {name: table for name, table in study if isinstance(table, dict) and name != "sweep"}
    # Plugins that the file does not use stay unloaded, so that a broken one stops no other study.
    used = [name for name in study.conditions if name not in STANDARD_CONDITIONS]
    protocols = ["panel", "a2acw", *used, *(name for name, table in given.items() if table)]
    tables = {name: _table(file, name, given.get(name, {})) for name in dict.fromkeys(protocols)}
    return SweepPoint(seats, hub, single, study.single is None, tables, sandbox)


def _table(file: TomlFile, protocol: str, table: dict[str, Any]) -> dict[str, Any]:
    if not table:
        return {}
    settings = file.check(registry.load(protocol).settings_model, table, (protocol,))
    return place_seats(file, settings, (protocol,)).model_dump(mode="json", exclude_unset=True)


def _conditions(study: StudyFile, setup: SweepPoint, tasks: list[Task]) -> list[str]:
    unlabelled = next((task for task in tasks if task.answer_type != "label"), None)
    usual: list[str] = ["single", "matched", "panel", "panel_no_hub"]
    if unlabelled is None:
        usual = ["audit"]
    elif tasks[0].review:
        usual = ["review"]
    elif len(setup.seats) < 2:
        usual = ["single"]
    conditions = list(dict.fromkeys(study.conditions or (usual if setup.hub else usual[:3])))
    for name in conditions:
        if name not in STANDARD_CONDITIONS and registry.load(name).answer_key is None:
            raise UsageError(
                f"the {name} protocol reaches no single answer, so it cannot be graded. Remove it."
            )
    for task in tasks:
        if task.review and conditions != ["review"]:
            raise UsageError(f"task '{task.id}' is a draft, which takes the condition 'review' and no other.")
        if "review" in conditions and not task.review:
            raise UsageError(
                f"'review' needs a 'draft' and its 'faults' in every task, and '{task.id}' has none."
            )
    if "audit" in conditions and unlabelled:
        raise UsageError(
            f"'audit' needs every task labelled discovery or reparametrisation, and '{unlabelled.id}' is not."
        )
    if "matched" in conditions and "panel" not in conditions:
        raise UsageError("'matched' takes its budget from what 'panel' spends. Add 'panel'.")
    if {"panel", "panel_no_hub"} <= set(conditions) and setup.hub is None:
        raise UsageError("Without a [hub], 'panel' and 'panel_no_hub' are the same. Add one.")
    if "matched" in conditions and "single" not in conditions:
        # It prices a sample.
        conditions.insert(0, "single")
    return conditions


def _arms(
    file: TomlFile, condition: str, setup: SweepPoint, axes: list[Axis], prompts: str | None
) -> list[Arm]:
    arms = []
    for swept, varied in points_of(condition, setup, axes):
        name = str(ArmName(condition, swept))
        spec = _spec(condition, varied).model_copy(update={"prompts": prompts, "seed": varied.seed})
        try:
            if any(seat and seat.backend.manual for seat in (*spec.seats, spec.hub)):
                raise UsageError("nobody is there to paste a manual seat's replies. Seat a model.")
            if len(spec.seats) < (least := registry.load(spec.protocol).min_seats):
                needed = "two" if least == 2 else least
                raise UsageError(f"it needs {needed} or more [[seats]], and the file has {len(spec.seats)}.")
            checked(
                spec.model_copy(update={"question": "?", "subject": ["?"] if condition == "review" else []})
            )
        except UsageError as error:
            raise UsageError(f"{file.path}, condition '{name}': {error}") from None
        arms.append(Arm(name=name, condition=condition, spec=spec))
    return arms


def _spec(condition: str, setup: SweepPoint) -> SessionSpec:
    protocol = {"panel_no_hub": "panel", "review": "a2acw"}.get(condition, condition)
    if condition in ONE_SEAT:
        return SessionSpec(protocol=protocol, seats=[setup.single])
    sandbox = setup.sandbox.model_dump(exclude_defaults=True)
    review = {"review": True} if condition == "review" else {}
    return SessionSpec(
        protocol=protocol,
        seats=setup.seats or ([setup.single] if registry.load(protocol).min_seats == 1 else []),
        hub=setup.hub_for(condition),
        settings=({"sandbox": sandbox} if sandbox else {}) | review | setup.tables[protocol],
    )
