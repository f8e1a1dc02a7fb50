"""A plugin can annotate its code with imports from the kit alone, and the reference names them all."""

import inspect
import re
from pathlib import Path
from typing import Literal, TypeVar, get_args, get_origin, get_type_hints

import pytest

from naysay.protocols import kit

EXPORTS = {name: getattr(kit, name) for name in kit.__all__}
OWN = [name for name, value in EXPORTS.items() if getattr(value, "__module__", "").startswith(kit.__name__)]


def annotated(owner):
    """Yield the class or function, and each of its public methods and properties."""
    yield owner
    for name, member in list(vars(owner).items()):
        for wrapper in ("fget", "func", "__func__"):
            member = getattr(member, wrapper, member)
        if inspect.isfunction(member) and (name == "__init__" or not name.startswith("_")):
            yield member


def named_types(hint):
    """Yield the choices and the naysay classes within a type hint."""
    origin = get_origin(hint)
    if origin is Literal:
        yield hint
    elif isinstance(hint, TypeVar):
        yield from named_types(hint.__bound__)
    elif origin or isinstance(hint, list):
        for part in (origin, *get_args(hint)) if origin else hint:
            yield from named_types(part)
    elif inspect.isclass(hint) and hint.__module__.startswith("naysay"):
        yield hint


def types_named_by(owner):
    hints = (hint for each in annotated(owner) for hint in get_type_hints(each, localns=EXPORTS).values())
    return {found for hint in hints for found in named_types(hint)}


@pytest.mark.parametrize("name", OWN)
def test_every_type_in_a_signature_is_exported(name):
    assert [found for found in types_named_by(EXPORTS[name]) if found not in EXPORTS.values()] == []


def test_the_search_reaches_nested_and_quoted_types():
    assert {kit.Step, kit.Escalation, kit.Table, kit.GaugePart} <= types_named_by(kit.Protocol)


def test_the_reference_names_every_export_and_every_hook():
    page = (Path(__file__).parents[3] / "docs" / "reference" / "kit.md").read_text(encoding="utf-8")
    hooks = [name for name in (*vars(kit.Protocol), *vars(kit.Step)) if not name.startswith("_")]
    assert [name for name in (*EXPORTS, *hooks) if not re.search(rf"`(step\.)?{name}\b", page)] == []
