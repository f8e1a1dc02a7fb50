"""Settings whose default depends on who is seated, and so is decided when a session starts."""

from collections.abc import Sequence

from naysay.config.models import SeatSpec, Settings
from naysay.protocols.kit import Protocol

# Each is None in a protocol's settings until it is decided.
_DECIDED_AT_START = ("second_reader", "opening")


def on_by_default(protocol: Protocol, seats: Sequence[SeatSpec], on_screen: bool) -> bool:
    """Whether a new session gets the turns and rulings that the first release did not have.

    Plugins, scripts, and programs that answer for a `manual` seat expect only the first release's turns.
    """
    fixed_replies = any(s.backend.scripted or (s.backend.manual and not on_screen) for s in seats)
    return _is_built_in(protocol) and not fixed_replies


def decided(settings: Settings, protocol: Protocol, seats: Sequence[SeatSpec], on_screen: bool) -> Settings:
    """The settings with those defaults filled in. `seats` includes the hub."""
    unset = [name for name in decided_at_start(protocol) if getattr(settings, name) is None]
    return settings.model_copy(update=dict.fromkeys(unset, on_by_default(protocol, seats, on_screen)))


def decided_at_start(protocol: Protocol) -> list[str]:
    """The names of those settings in this protocol. A plugin's own are left alone."""
    model = protocol.settings_model if _is_built_in(protocol) else Settings
    return [name for name in _DECIDED_AT_START if name in model.model_fields]


def _is_built_in(protocol: Protocol) -> bool:
    return type(protocol).__module__.startswith("naysay.protocols.")
