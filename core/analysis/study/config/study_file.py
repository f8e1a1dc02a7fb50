"""Reading a study file into a plan. Every mistake is named before anything is spent."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pydantic import Field

from naysay.analysis.study.config.plan import OPERATIONAL, Arm, ArmName, Condition, Plan, Unit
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
from naysay.text import storable

_TIERS = ("frontier", "mid", "light")


class StudyFile(Config):
    tasks: str
    limit: int | None = Field(default=None, ge=1)
    conditions: list[Condition] = []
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


def load_study_file(path: Path) -> Plan:
    """The plan holds nothing from the catalogue yet."""
    file = TomlFile(path)
    if not file.table:
        raise UsageError(f'{path} is empty. A study file needs at least tasks = "FILE" and a model.')
    study = place_seats(file, file.check(StudyFile))
    with file.at("tasks"):
        tasks = load_tasks(Path(file.beside(study.tasks)))[: study.limit]
    setup, axes = _setup(file, study), axes_of(file, study.sweep)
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
    tables = {name: _table(file, name, getattr(study, name)) for name in ("panel", "a2acw")}
    return SweepPoint(seats, hub, single, study.single is None, tables, sandbox)


def _table(file: TomlFile, protocol: str, table: dict[str, Any]) -> dict[str, Any]:
    if not table:
        return {}
    settings = file.check(registry.load(protocol).settings_model, table, (protocol,))
    return place_seats(file, settings, (protocol,)).model_dump(mode="json", exclude_unset=True)


def _conditions(study: StudyFile, setup: SweepPoint, tasks: list[Task]) -> list[Condition]:
    unlabelled = next((task for task in tasks if task.answer_type != "label"), None)
    usual: list[Condition] = ["single", "matched", "panel", "panel_no_hub"]
    if unlabelled is None:
        usual = ["audit"]
    elif len(setup.seats) < 2:
        usual = ["single"]
    conditions = list(dict.fromkeys(study.conditions or (usual if setup.hub else usual[:3])))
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
    file: TomlFile, condition: Condition, setup: SweepPoint, axes: list[Axis], prompts: str | None
) -> list[Arm]:
    arms = []
    for swept, varied in points_of(condition, setup, axes):
        name = str(ArmName(condition, swept))
        spec = _spec(condition, varied).model_copy(update={"prompts": prompts, "seed": varied.seed})
        try:
            if any(seat and seat.backend.manual for seat in (*spec.seats, spec.hub)):
                raise UsageError("nobody is there to paste a manual seat's replies. Seat a model.")
            if len(spec.seats) < registry.load(spec.protocol).min_seats:
                raise UsageError(f"it needs two or more [[seats]], and the file has {len(spec.seats)}.")
            checked(spec.model_copy(update={"question": "?"}))
        except UsageError as error:
            raise UsageError(f"{file.path}, condition '{name}': {error}") from None
        arms.append(Arm(name=name, condition=condition, spec=spec))
    return arms


def _spec(condition: Condition, setup: SweepPoint) -> SessionSpec:
    protocol = condition.removesuffix("_no_hub")
    if protocol not in setup.tables:
        return SessionSpec(protocol=protocol, seats=[setup.single])
    sandbox = setup.sandbox.model_dump(exclude_defaults=True)
    return SessionSpec(
        protocol=protocol,
        seats=setup.seats,
        hub=setup.hub if condition == "panel" else None,
        settings=({"sandbox": sandbox} if sandbox else {}) | setup.tables[protocol],
    )
