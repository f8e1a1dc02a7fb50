"""The checks behind `naysay doctor`. They change nothing and make no paid call."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from naysay.checks import sandbox
from naysay.config.user_config import Roster, load_user_config, own_config_or_defaults
from naysay.errors import NaysayError
from naysay.paths import config_path
from naysay.providers.agents.installed import find_agents, look_for
from naysay.providers.auth.keys import find_key
from naysay.providers.catalog.discovery import Found, discover
from naysay.providers.local.cache import Cache
from naysay.providers.local.pinned_models import SIZES
from naysay.providers.local.threads import thread_count
from naysay.store import library
from naysay.store.connection import writable
from naysay.store.database import Database
from naysay.store.disk_reserve import RESERVE_BYTES
from naysay.text import count_of

Area = Literal["keys", "servers", "agents", "local", "machine"]


@dataclass(frozen=True)
class Diagnosis:
    area: Area
    name: str
    # `absent` is something that was never set up, and `problem` something that was and does not work.
    status: Literal["ok", "absent", "problem"]
    detail: str
    advice: str | None = None
    models: tuple[str, ...] = ()


def diagnose(database: Path) -> list[Diagnosis]:
    providers = sorted(asyncio.run(discover()), key=lambda found: not found.hosted)
    return [*map(_provider, providers), *_agents(), *_built_in(), _sandbox(), _database(database), _config()]


def _provider(found: Found) -> Diagnosis:
    area: Area = "keys" if found.hosted else "servers"
    models = tuple(f"{found.provider}/{model}" for model in found.models)
    if found.problem:
        return Diagnosis(area, found.provider, "problem", found.problem, found.advice)
    if found.hosted and found.has_key:
        tried = f"works, with {count_of(len(models), 'model')}" if found.reachable else "is set; not tried"
        return Diagnosis(area, found.provider, "ok", f"{found.key_variable} {tried}.", found.advice, models)
    if found.hosted:
        return Diagnosis(area, found.provider, "absent", "No key.", found.advice)
    if found.reachable:
        detail = f"{count_of(len(models), 'model')} at {found.address}."
        return Diagnosis(area, found.provider, "ok" if models else "absent", detail, found.advice, models)
    if found.address is None:
        return Diagnosis(area, found.provider, "absent", "No address.", found.advice)
    detail = f"Not tried at {found.address}." if found.reachable is None else "Not running."
    return Diagnosis(area, found.provider, "absent", detail, found.advice)


def _agents() -> Iterator[Diagnosis]:
    config = own_config_or_defaults()
    rosters = [Roster(seats=config.seats, hub=config.hub), *config.rosters.values()]
    seats = [
        seat for roster in rosters for seat in (*roster.seats, roster.hub) if seat and seat.backend.agent
    ]
    own = {seat.model: look_for(seat) for seat in seats}
    for model, found in ({agent.model: agent for agent in find_agents()} | own).items():
        if found.status == "ready":
            yield Diagnosis("agents", model, "ok", f"{found.detail} Its login is not checked.")
        else:
            yield Diagnosis(
                "agents", model, "problem" if model in own else "absent", found.detail, found.advice
            )


def _built_in() -> Iterator[Diagnosis]:
    cache = Cache()
    for size in SIZES.values():
        name = f"local/{size.name}"
        if cache.has_runtime() and cache.has(size):
            yield Diagnosis("local", name, "ok", f"{size.model}, for {size.good_for}.")
        else:
            yield Diagnosis(
                "local", name, "absent", f"{size.model}.", f"First use downloads {size.download}."
            )
    try:
        detail = f"Runs on {count_of(thread_count(), 'thread')}, from {cache.root}."
    except NaysayError as error:
        yield Diagnosis("local", "runtime", "problem", str(error))
    else:
        yield Diagnosis("local", "runtime", "ok" if cache.has_runtime() else "absent", detail)


def _sandbox() -> Diagnosis:
    if sandbox.available():
        return Diagnosis("machine", "sandbox", "ok", f"Code checks run in {sandbox.description()}.")
    return Diagnosis("machine", "sandbox", "absent", "Code runs only once you approve it.", sandbox.advice())


def _database(path: Path) -> Diagnosis:
    try:
        with Database(path, create=False) as database:
            sessions = library.sessions(database, study_runs=True)
            soundness = database.query("PRAGMA quick_check(1)")[0][0]
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    except (NaysayError, OSError) as error:
        return Diagnosis("machine", "database", "problem", str(error))
    if soundness != "ok":
        advice = "Restore a copy, or try sqlite3's .recover."
        return Diagnosis("machine", "database", "problem", f"{path} is damaged.", advice)
    if nearest != path and not nearest.is_dir():
        return Diagnosis("machine", "database", "problem", f"{nearest} is no folder.", "Choose another --db.")
    if not (writable(path) if nearest == path else os.access(nearest, os.W_OK)):
        advice = "Make it and its folder writable, or choose another with --db."
        return Diagnosis("machine", "database", "problem", f"{path} cannot be written.", advice)
    if shutil.disk_usage(nearest).free < 2 * RESERVE_BYTES:
        advice = "Free some space, or choose another with --db."
        return Diagnosis("machine", "database", "problem", f"The disk of {path} is nearly full.", advice)
    holds = f"holds {count_of(len(sessions), 'session')}" if nearest == path else "will be made on first use"
    return Diagnosis("machine", "database", "ok", f"{path} {holds}.")


def _config() -> Diagnosis:
    if not config_path().exists():
        return Diagnosis("machine", "config", "absent", f"Default seats and rosters go in {config_path()}.")
    try:
        config = load_user_config()
        for seat in (*config.seats, config.hub):
            if seat and seat.backend.networked:
                find_key(seat)
    except NaysayError as error:
        return Diagnosis("machine", "config", "problem", str(error))
    seats, rosters = count_of(len(config.seats), "default seat"), count_of(len(config.rosters), "roster")
    return Diagnosis("machine", "config", "ok", f"{config_path()} has {seats} and {rosters}.")
