"""Describes the installed release's public surface, so that a later release can be compared with it.

`python -m support.surface > surface.json` freezes it.
"""

import asyncio
import inspect
import json
import re
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import entry_points
from pathlib import Path
from typing import get_args, get_type_hints
from unittest.mock import patch

import click
import jinja2
from pydantic import BaseModel

import naysay
import naysay.document
from naysay.cli.main import cli
from naysay.protocols import kit
from naysay.store.database import Database
from support.template_tour import SESSIONS

# Users are handed these, and do not build them.
NOT_BUILT_BY_USERS = {"Recording", "State", "Step", "Turn", "Settings", "Record"}
COLLECTIONS = ("turns", "calls", "claims", "challenges", "checks", "questions", "escalations")


def public_objects():
    """Each public function, class and method, by its dotted name."""
    found = {f"naysay.{name}": getattr(naysay, name) for name in naysay.__all__}
    found |= {f"kit.{name}": getattr(kit, name) for name in kit.__all__}
    found |= {f"commands.{kind.__name__}": getattr(naysay.commands, kind.__name__) for kind in _commands()}
    blocks = (kind.__name__ for kind in get_args(naysay.document.Block))
    found |= {f"document.{name}": getattr(naysay.document, name) for name in (*blocks, "Block", "Document")}
    for owner in ("naysay.Recording", "kit.Protocol", "kit.Step", "kit.Shelf"):
        found |= {f"{owner}.{name}": getattr(found[owner], name) for name in _attributes(found[owner])}
    return found


def _commands():
    return get_args(naysay.commands.Command)


def _attributes(value):
    return [name for name in dir(value) if not name.startswith("_")]


def signatures():
    """The parameters of each public callable, as [name, kind, whether it is required]."""
    return {
        name: [
            [p.name, p.kind.name, p.default is p.empty] for p in inspect.signature(value).parameters.values()
        ]
        for name, value in public_objects().items()
        if (inspect.isfunction(value) or (inspect.isclass(value) and not issubclass(value, Exception)))
        and name.split(".")[-1] not in NOT_BUILT_BY_USERS
    }


def api_options():
    for function in (naysay.run, naysay.run_async, naysay.resume, naysay.resume_async):
        (options,) = get_args(get_type_hints(function)["options"])
        yield from (f"{function.__name__} {name}" for name in options.__annotations__)


def command_line(command=cli, path="naysay"):
    """Each command, flag, argument and choice of value."""
    yield path
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for parameter in command.params:
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        else:
            value = "" if parameter.is_flag else " VALUE"
            spellings = [flag + value for flag in (*parameter.opts, *parameter.secondary_opts)]
        for spelling in spellings:
            yield f"{path} {spelling}"
            if not parameter.required:
                yield f"{path} {spelling}: optional"
            if parameter.multiple or parameter.nargs == -1:
                yield f"{path} {spelling}: repeats"
            yield from (f"{path} {spelling}: {each}" for each in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_line(command.get_command(context, name), f"{path} {name}")


def settings():
    """Each key of a session file, and of each built-in protocol's table."""
    yield from _keys(inspect.signature(kit.Protocol.validate, eval_str=True).parameters["spec"].annotation)
    for entry in entry_points(group="naysay.protocols"):
        yield from _keys(entry.load().settings_model, f"{entry.name}.")


def _keys(annotation, prefix=""):
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield prefix + name
            yield from _keys(field.annotation, f"{prefix}{name}.")
    for inner in get_args(annotation):
        yield from _keys(inner, prefix)


def view_columns(path):
    with closing(sqlite3.connect(path)) as connection:
        for (view,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'view'").fetchall():
            yield from (
                f"{view}.{column[0]}" for column in connection.execute(f"SELECT * FROM {view}").description
            )


def json_keys(value, path):
    """The path of each key, with `*` for a list's items and for keys that are data, such as ids."""
    if isinstance(value, dict):
        for key, inner in value.items():
            inner_path = f"{path}.{key if re.fullmatch('[a-z_]+', key) else '*'}"
            yield inner_path
            yield from json_keys(inner, inner_path)
    elif isinstance(value, list):
        for inner in value:
            yield from json_keys(inner, f"{path}.*")


def state_attributes(recording):
    """The attributes of what the manual says that a `State` holds."""
    state = recording.state
    held = {"health": state.health, "ledger": state.ledger, "events": recording.events[0]}
    held |= {name: item for name in COLLECTIONS for item in getattr(state, name).values()}
    held |= {"turns.prompt": state.turns["T1"].prompt, "calls.reply": next(iter(state.calls.values())).reply}
    yield from (
        name for name in (*held, "status", "exchange", "waiting_on", "result") if hasattr(state, name)
    )
    for name, item in held.items():
        yield from (f"{name}.{attribute}" for attribute in _attributes(item))


def session_surface(recording):
    """What a finished session shows: the keys of `show --json`, and the attributes of its state."""
    protocol = recording.state.protocol
    return set(json_keys(recording.to_dict(), protocol)), set(state_attributes(recording))


async def _describe(folder):
    keys, attributes, variables = set(), set(), {}
    render = jinja2.Template.render

    def spy(template, values, **others):
        always_given = variables.setdefault(f"{protocol}/{template.name}", set(values))
        always_given.intersection_update(values)
        return render(template, values, **others)

    with Database(folder / "naysay.db") as database, patch.object(jinja2.Template, "render", spy):
        for name, play in SESSIONS.items():
            protocol = name.split()[0]
            state = await play(database, folder)
            found = session_surface(naysay.open_recording(state.id, db=folder / "naysay.db"))
            keys |= found[0]
            attributes |= found[1]
    lists = {
        "names": public_objects(),
        "api_options": api_options(),
        "command_line": command_line(),
        "settings": settings(),
        "view_columns": view_columns(folder / "naysay.db"),
        "json_keys": keys,
        "state_attributes": attributes,
    }
    return {name: sorted(set(found)) for name, found in lists.items()} | {
        "signatures": signatures(),
        "template_variables": {name: sorted(given) for name, given in variables.items()},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        parts = asyncio.run(_describe(Path(scratch)))
    print("{\n" + ",\n".join(f'"{name}": {json.dumps(part)}' for name, part in parts.items()) + "\n}")
