"""The main screens as text, wide and small. To renew them, run pytest with --snapshot-update."""

import gzip
from pathlib import Path

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from naysay.protocols import registry
from naysay.tui.feed import Feed
from naysay.tui.home.start import StartScreen
from support.browsing import browsing, replaying
from support.screen import SMALL, showing
from support.staged import answered, argued, lapsed

GOLDEN = Path(__file__).parents[1] / "store" / "golden"
pytestmark = pytest.mark.parametrize("size", [(160, 44), SMALL], ids=["wide", "small"])


class TextFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def picture(snapshot):
    return snapshot.use_extension(TextFile)


def drawn(ui):
    return "".join(f"{line.rstrip()}\n" for line in ui.lines)


def feed(log):
    return Feed(log.state, registry.load("a2acw"))


async def test_start(database, size, picture):
    async with browsing(database.path, StartScreen, size) as ui:
        await ui.see("Paste an API key")
        await ui.see("C local/small")
        assert drawn(ui) == picture


async def test_panes(size, picture):
    async with showing(feed(answered(argued())), size) as ui:
        assert drawn(ui) == picture


async def test_escalation(size, picture):
    async with showing(feed(lapsed(argued())), size) as ui:
        await ui.see("No substantive challenge")
        assert drawn(ui) == picture


@pytest.mark.parametrize(
    ("key", "title"), [("l", "Claims"), ("g", "Health"), ("W", "Since")], ids=["claims", "gauge", "news"]
)
async def test_view(size, picture, key, title):
    async with showing(feed(answered(argued())), size) as ui:
        await ui.press(key)
        await ui.until(lambda: ui.screen.overlays and title in ui.text)
        assert drawn(ui) == picture


@pytest.mark.parametrize("name", ["a2acw", "review", "panel", "octagon", "claims"])
async def test_replay(database, size, picture, name):
    recording = Path("recording.jsonl")
    recording.write_bytes(gzip.decompress((GOLDEN / f"format-1-{name}.jsonl.gz").read_bytes()))
    async with replaying(database, recording, size, at=100) as ui:
        await ui.see("paused · 1×")
        assert drawn(ui) == picture
