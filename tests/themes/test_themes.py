import os
from pathlib import Path

import pytest
from rich.color import Color

from naysay.themes import load_palettes
from naysay.tui.feed import Feed
from support.screen import showing
from support.staged import argued, lapsed


def write(name, text, encoding="utf-8"):
    path = Path(os.environ["NAYSAY_CONFIG"], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))


def luminance(colour):
    linear = [
        v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4
        for v in Color.parse(colour).triplet.normalized
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def styles(ui):
    return {segment.style for strip in ui.screen._compositor.render_strips() for segment in strip} - {None}


@pytest.mark.parametrize("name", ["dark", "light", "high-contrast", "colour-blind"])
def test_every_ink_has_the_contrast_that_wcag_asks_for(name):
    palette = load_palettes()[0][name]
    tones = (
        palette.text,
        palette.muted,
        palette.accent,
        palette.good,
        palette.caution,
        palette.warning,
        palette.bad,
    )
    for colour in (*tones, *palette.seats):
        for base in (palette.background, palette.surface):
            low, high = sorted((luminance(colour), luminance(base)))
            assert (high + 0.05) / (low + 0.05) >= (7 if name == "high-contrast" else 4.5), colour


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_theme_takes_the_rest_from_dark_or_light(encoding):
    write("themes/Paper.toml", 'dark = false\r\nAccent = "#AA0000"\r\n', encoding)
    palettes, problems = load_palettes()
    assert not problems
    assert (palettes["paper"].accent, palettes["paper"].text) == ("#AA0000", palettes["light"].text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('acent = "#aa0000"', "Did you mean 'accent'?"),
        ('accent = "red"', "must be a colour"),
        ("seats = []", "list of colours"),
        ("dark = 1", "true or false"),
        ("accent = ", "not valid TOML"),
        ("\0\1\2", "binary"),
    ],
)
def test_a_broken_theme_is_named_and_left_out(text, said):
    write("themes/mine.toml", text)
    palettes, (problem,) = load_palettes()
    assert "mine" not in palettes and "mine.toml" in problem and said in problem


async def test_the_theme_comes_from_the_config_and_changes_from_the_palette():
    write("config.toml", 'theme = "Light"')
    light, dark = (Color.parse(load_palettes()[0][name].background).triplet for name in ("light", "dark"))
    async with showing(Feed(lapsed(argued()).state, None)) as ui:
        assert light in {style.bgcolor.triplet for style in styles(ui) if style.bgcolor}
        await ui.type(":theme")
        await ui.press("enter")
        await ui.see("high-contrast")
        await ui.type("dark")
        await ui.press("enter")
        await ui.until(lambda: ui.app.theme == "dark")
        grounds = {style.bgcolor.triplet for style in styles(ui) if style.bgcolor}
        assert dark in grounds and light not in grounds


async def test_a_misspelt_theme_is_pointed_out_and_the_screen_still_opens():
    write("config.toml", 'theme = "lihgt"')
    async with showing(Feed(argued().state, None)) as ui:
        await ui.see("'light'?")


async def test_no_color_leaves_no_colour_and_every_meaning(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with showing(Feed(lapsed(argued()).state, None)) as ui:
        assert all(c is None or c.is_default for style in styles(ui) for c in (style.color, style.bgcolor))
        assert "warming up" in ui.text and "PAUSED" in ui.text and "✓ verified" in ui.text
