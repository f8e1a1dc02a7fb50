"""Declaring keys. Key handling, the hint line, the palette and the help all read these declarations."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from inspect import isfunction
from typing import Any, ClassVar, TypeVar

_SHOWN = {
    "escape": "esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "pageup": "pgup",
    "pagedown": "pgdn",
}


@dataclass(frozen=True)
class Action:
    # The name that `handles` and the user's `[keys]` refer to it by. Users store it, so never rename one.
    id: str
    # Keys apart by spaces: a character, or a name such as `enter` or `ctrl+s`. It may have none.
    keys: str
    # A word or two for the hint line. With none, it is only in the palette and the help.
    hint: str
    help: str
    # It changes what is shown, so a read-only screen leaves it out.
    live: bool = False
    # What it does, for an action that is built at run time and so has no `handles` method.
    run: Callable[[], object] | None = None

    @property
    def key(self) -> str:
        """The first key, as it is shown on screen."""
        key = self.keys.partition(" ")[0]
        return _SHOWN.get(key, key.replace("ctrl+", "^"))


Method = TypeVar("Method", bound=Callable[..., object])
_HANDLED_IDS: dict[Callable[..., object], str] = {}


def handles(action: Action | str) -> Callable[[Method], Method]:
    """Declare that a method of an `ActionOwner` runs this action, or the action with this id."""

    def declare(method: Method) -> Method:
        _HANDLED_IDS[method] = action if isinstance(action, str) else action.id
        return method

    return declare


class ActionOwner:
    """Lists its keys in `ACTIONS`, and marks the method that runs each with `handles`.

    A method may be async. An override needs its own `handles`.
    """

    ACTIONS: ClassVar[tuple[Action, ...]] = ()
    _methods: ClassVar[dict[str, Callable[..., object]]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = {_HANDLED_IDS[m]: m for m in vars(cls).values() if isfunction(m) and m in _HANDLED_IDS}
        cls._methods = cls._methods | own
        for action in cls.ACTIONS:
            if action.run is None and action.id not in cls._methods:
                raise TypeError(f"{cls.__name__} has no method marked @handles({action.id!r}).")

    def handler_for(self, action_id: str) -> Callable[[], object] | None:
        """Return the method that runs the action, if this object has one."""
        method = self._methods.get(action_id)
        return partial(method, self) if method else None


def rebound(actions: Iterable[Action], keys: Mapping[str, str]) -> list[Action]:
    """Apply the user's key bindings. A key that they gave to one action is removed from the others."""
    actions = list(actions)
    chosen = {a.id: _split(keys[a.id]) for a in actions if a.id in keys}
    if not chosen:
        return actions
    taken = {key for given in chosen.values() for key in given}
    return [
        replace(a, keys=" ".join(chosen.get(a.id, [key for key in a.keys.split() if key not in taken])))
        for a in actions
    ]


def _split(keys: str) -> list[str]:
    """Split a binding such as `"Ctrl+N, x"` into keys.

    A lone character keeps its case, and may be a comma.
    """
    found = [keys.strip()] if len(keys.strip()) == 1 else keys.replace(",", " ").split()
    return [
        key if len(key) == 1 else key.lower().replace("esc", "escape", key.lower() == "esc") for key in found
    ]


BACK = Action("back", "escape", "back", "Close this, or stop typing")
HELP = Action("help", "? f1", "help", "Show every key")
PALETTE = Action("palette", "ctrl+p :", "", "Find any action by name")
THEME = Action("theme", "", "", "Change the theme, and save it")
COPY = Action("copy", "y", "", "Copy the selection, or else what is shown")
QUIT = Action("quit", "ctrl+q ctrl+c", "quit", "Quit; nothing is lost")
LIST_UP = Action("list.up", "up", "", "Select the row above")
LIST_DOWN = Action("list.down", "down", "", "Select the row below")
