"""What a key does. The keys, the hint line, the palette and the help are all drawn from these."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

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
    # The name to rebind it by. Its owner's method `action_<last part of the id>` runs it.
    id: str
    # Keys apart by spaces: a character, or a name such as `enter` or `ctrl+s`. It may have none.
    keys: str
    # A word or two for the hint line. With none, it is only in the palette and the help.
    hint: str
    help: str
    # It changes the session, so a recording does not offer it.
    live: bool = False
    # In place of the method, for an action that is made on the spot.
    run: Callable[[], object] | None = None

    @property
    def key(self) -> str:
        """Its first key, as the human reads it."""
        key = self.keys.partition(" ")[0]
        return _SHOWN.get(key, key.replace("ctrl+", "^"))

    @property
    def method(self) -> str:
        return "action_" + self.id.rpartition(".")[2]


def rebound(actions: Iterable[Action], keys: Mapping[str, str]) -> list[Action]:
    """With the user's keys. A key that the user gave to one action is taken from the others."""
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
    """`"Ctrl+N, x"` has two keys. A lone character keeps its case, and may be a comma."""
    found = [keys.strip()] if len(keys.strip()) == 1 else keys.replace(",", " ").split()
    return [
        key if len(key) == 1 else key.lower().replace("esc", "escape", key.lower() == "esc") for key in found
    ]


BACK = Action("back", "escape", "back", "Close this, or leave the composer")
HELP = Action("help", "? f1", "help", "Show every key")
PALETTE = Action("palette", "ctrl+p :", "", "Find any action by name")
THEME = Action("theme", "", "", "Change the theme")
NOTE = Action("note", "i", "note", "Write a note to the seats", live=True)
COPY = Action("copy", "y", "", "Copy the selection, or else what is shown")
QUIT = Action("quit", "ctrl+q ctrl+c", "quit", "Quit; a session is parked, and nothing is lost")
