"""Reading a theme's file, and turning its colours into styles."""

import re
import tomllib
from dataclasses import dataclass, fields
from itertools import cycle
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from rich.theme import Theme as RichTheme
from textual.theme import Theme

from naysay.errors import UsageError, suggest
from naysay.formats.text_file import read_text
from naysay.paths import config_folder

DEFAULT = "dark"
_MAX_BYTES = 64 * 1024
_COLOUR = re.compile(r"#[0-9a-f]{6}", re.IGNORECASE)
_TONES = ("accent", "good", "caution", "warning", "bad", "muted")


@dataclass(frozen=True)
class Palette:
    """One theme's colours."""

    name: str
    dark: bool
    background: str
    surface: str
    selection: str
    border: str
    text: str
    muted: str
    accent: str
    good: str
    caution: str
    warning: str
    bad: str
    seats: list[str]

    def for_widgets(self) -> Theme:
        """Return the theme for Textual's widgets and CSS."""
        return Theme(
            name=self.name,
            dark=self.dark,
            primary=self.accent,
            accent=self.accent,
            success=self.good,
            warning=self.warning,
            error=self.bad,
            foreground=self.text,
            background=self.background,
            surface=self.surface,
            panel=self.surface,
            variables={
                "border": self.accent,
                "border-blurred": self.border,
                "text-muted": self.muted,
                "block-cursor-background": self.selection,
                "block-cursor-foreground": self.text,
                "block-cursor-blurred-background": self.selection,
                "block-cursor-blurred-foreground": self.text,
                "input-selection-background": self.selection,
                "scrollbar": self.border,
                "scrollbar-background": self.background,
            },
        )

    def for_text(self) -> RichTheme:
        """Return the named styles for Rich text, such as `muted`, `badge.bad` and `seat.A`."""
        styles = {
            "page": f"{self.text} on {self.background}",
            "bar": f"{self.text} on {self.surface}",
            "selected": f"on {self.selection}",
            "border": self.border,
            "key": f"bold {self.accent}",
            "aside": f"italic {self.muted}",
            "seat.hub": self.accent,
            "seat.human": self.text,
            "table.header": f"bold {self.muted}",
            "markdown.code": self.caution,
            "markdown.code_block": self.caution,
            "markdown.block_quote": self.muted,
            "markdown.list": self.accent,
            "markdown.item.bullet": self.accent,
            "markdown.item.number": self.accent,
            "markdown.hr": self.border,
            "markdown.link": "underline",
            "markdown.link_url": self.muted,
            "markdown.table.border": self.border,
            "markdown.table.header": "bold",
        }
        styles |= {f"markdown.h{level}": f"bold {self.accent}" for level in range(1, 7)}
        styles |= {f"seat.{letter}": colour for letter, colour in zip(ascii_uppercase, cycle(self.seats))}
        for tone in _TONES:
            styles[tone] = getattr(self, tone)
            # Reversed, so that it stands out with no colour too.
            styles[f"badge.{tone}"] = f"bold reverse {styles[tone]} on {self.background}"
        return RichTheme(styles)


def load_palettes() -> tuple[dict[str, Palette], list[str]]:
    """Return every theme by name, and an error message for each of the user's that is invalid."""
    # Our own files are UTF-8, and detecting that would hold up the first frame.
    own = sorted(Path(__file__).parent.glob("*.toml"))
    built_in = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in own}
    palettes = {name: Palette(name=name, **table) for name, table in built_in.items()}
    problems = []
    for path in sorted((config_folder() / "themes").glob("*.[tT][oO][mM][lL]")):
        try:
            table = _checked(path, _table(path))
        except UsageError as error:
            problems.append(str(error))
        else:
            base = built_in[DEFAULT if table.get("dark", True) else "light"]
            palettes[path.stem.lower()] = Palette(name=path.stem.lower(), **base | table)
    return palettes, problems


def _table(path: Path) -> dict[str, Any]:
    try:
        return {key.lower(): value for key, value in tomllib.loads(read_text(path, _MAX_BYTES)).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Mend it or remove it.") from None


def _checked(path: Path, table: dict[str, Any]) -> dict[str, Any]:
    known = [field.name for field in fields(Palette) if field.name != "name"]
    for key, value in table.items():
        if key not in known:
            raise UsageError(f"{path}: a theme has no '{key}'. {suggest(key, known)}")
        if key == "dark":
            valid, wanted = isinstance(value, bool), "true or false"
        elif key == "seats":
            valid = isinstance(value, list) and bool(value) and all(map(_is_colour, value))
            wanted = 'a list of colours such as ["#6fc7ea", "#d5a0f5"]'
        else:
            valid, wanted = _is_colour(value), 'a colour such as "#82aaff"'
        if not valid:
            raise UsageError(f"{path}: '{key}' must be {wanted}.")
    return table


def _is_colour(value: object) -> bool:
    return isinstance(value, str) and _COLOUR.fullmatch(value) is not None
