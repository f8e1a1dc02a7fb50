"""The user's own defaults: seats, named rosters, the theme and key bindings."""

from pydantic import Field

from naysay.config.models import Config, SeatSpec
from naysay.config.seats import place_seats
from naysay.errors import UsageError, suggest
from naysay.formats.toml_file import TomlFile
from naysay.formats.toml_lines import spelling
from naysay.paths import config_path


class Roster(Config):
    seats: list[SeatSpec]
    hub: SeatSpec | None = None


class UserConfig(Config):
    # For a session that names no seats.
    seats: list[SeatSpec] = Field(default_factory=list)
    hub: SeatSpec | None = None
    # For a session that sets none, and the total of `naysay mcp`.
    budget_usd: float | None = Field(default=None, gt=0)
    rosters: dict[str, Roster] = Field(default_factory=dict)
    theme: str | None = None
    # A desktop notification when a session needs the moderator, or ends, while its terminal is not in front.
    notifications: bool = True
    # From a binding's id to its keys, separated by commas.
    keys: dict[str, str] = Field(default_factory=dict)

    def roster(self, name: str) -> Roster:
        for known, roster in self.rosters.items():
            if spelling(known) == spelling(name):
                return roster
        advice = suggest(name, self.rosters) if self.rosters else f"Add a table [rosters.{name}] there."
        raise UsageError(f"There is no roster '{name}' in {config_path()}. {advice}")


def load_user_config() -> UserConfig:
    """Read the user's config, or return the defaults if there is no file. Raises `UsageError`."""
    if not config_path().exists():
        return UserConfig()
    file = TomlFile(config_path())
    return place_seats(file, file.check(UserConfig))


def own_config_or_defaults() -> UserConfig:
    """Read the user's config, or return the defaults if it is invalid. Screens report that on opening."""
    try:
        return load_user_config()
    except UsageError:
        return UserConfig()
