"""Themes are TOML files: the four beside this one, and the user's own in the config folder's `themes/`."""

from naysay.themes.palette import DEFAULT, Palette, load_palettes

__all__ = ["DEFAULT", "Palette", "load_palettes"]
