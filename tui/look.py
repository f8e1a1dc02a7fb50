"""The user's theme and keys. A mistake in them is shown, and never keeps a session from starting."""

from dataclasses import dataclass

from naysay.errors import UsageError, suggest
from naysay.paths import config_folder
from naysay.themes import DEFAULT, Palette, load_palettes


@dataclass(frozen=True)
class Look:
    palettes: dict[str, Palette]
    palette: Palette
    keys: dict[str, str]
    problems: list[str]

    @classmethod
    def of_user(cls) -> "Look":
        palettes, problems = load_palettes()
        # Reading a config loads pydantic, which takes a third of the time to the first frame.
        if not any(config_folder().glob("*.toml")):
            return cls(palettes, palettes[DEFAULT], {}, problems)
        from naysay.userconfig import UserConfig, config_path, load_user_config

        try:
            config = load_user_config()
        except UsageError as error:
            config = UserConfig()
            problems.append(str(error))
        name = (config.theme or DEFAULT).strip().lower()
        if name not in palettes:
            problems.append(f"{config_path()}: there is no theme '{name}'. {suggest(name, palettes)}")
        keys = {id.lower(): keys for id, keys in config.keys.items()}
        return cls(palettes, palettes.get(name, palettes[DEFAULT]), keys, problems)
