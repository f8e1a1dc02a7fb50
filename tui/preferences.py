"""Loading the user's theme and keys. A mistake in them is reported, and never stops a session."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass

from naysay.errors import UsageError, suggest
from naysay.formats.text_file import read_text
from naysay.formats.toml_lines import spelling
from naysay.paths import config_path
from naysay.themes import DEFAULT, Palette, load_palettes


@dataclass(frozen=True)
class Preferences:
    palettes: dict[str, Palette]
    palette: Palette
    keys: dict[str, str]
    problems: list[str]

    @classmethod
    def of_user(cls) -> "Preferences":
        palettes, problems = load_palettes()
        theme, keys = _theme_and_keys()
        name = (theme or DEFAULT).strip().lower()
        if name not in palettes:
            problems.append(f"{config_path()}: there is no theme '{name}'. {suggest(name, palettes)}")
        keys = {id.lower(): bound for id, bound in keys.items()}
        return cls(palettes, palettes.get(name, palettes[DEFAULT]), keys, problems)


def _theme_and_keys() -> tuple[str | None, dict[str, str]]:
    """Read both from the config file, without pydantic if possible, since it is slow to import."""
    if not config_path().exists():
        return None, {}
    with suppress(UsageError, ValueError, RecursionError):
        table = {
            spelling(key): value for key, value in tomllib.loads(read_text(config_path(), 2**20)).items()
        }
        theme, keys = table.get("theme", ""), table.get("keys", {})
        if isinstance(keys, dict) and all(isinstance(text, str) for text in (theme, *keys.values())):
            return theme, keys
    from naysay.config.user_config import own_config_or_defaults

    config = own_config_or_defaults()
    return config.theme, config.keys


def config_problem() -> str | None:
    """Validate the config file and return its error, if any. Slow: call it after the first paint."""
    from naysay.config.user_config import load_user_config

    try:
        load_user_config()
    except UsageError as error:
        return str(error)
    return None
