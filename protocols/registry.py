"""The installed protocols, built in or not, from the `naysay.protocols` entry point."""

from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from naysay.errors import UsageError, suggest

if TYPE_CHECKING:
    from naysay.protocols.kit import Protocol

_GROUP = "naysay.protocols"
_BUILT_IN = ("a2acw", "panel", "octagon", "claims")


def names() -> list[str]:
    installed = entry_points(group=_GROUP).names
    return [name for name in _BUILT_IN if name in installed] + sorted(installed.difference(_BUILT_IN))


def load(name: str) -> "Protocol":
    found = [
        entry for entry in entry_points(group=_GROUP) if entry.name.casefold() == name.strip().casefold()
    ]
    if not found:
        raise UsageError(f"No protocol '{name}' is installed. {suggest(name, names())}")
    try:
        protocol: Protocol = found[0].load()
    except Exception as error:
        raise UsageError(
            f"The protocol '{name}' cannot be loaded: {error}. Reinstall its package."
        ) from error
    return protocol
