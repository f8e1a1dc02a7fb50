"""A plugin's own view, found through its entry point."""

import re
import sys
from pathlib import Path

import pytest

from support.arguments import prose
from support.screen import SMALL, live
from support.seats import say
from support.sessions import session_spec

ROOT = Path(__file__).parents[3]
PLUGIN = """
from pathlib import Path

import straw_poll

class Poll(straw_poll.StrawPoll):
    name = "viewed"
    view = "poll_view:VotesView"
    prompt_folder = Path(straw_poll.__file__).parent / "prompts"

PROTOCOL = Poll()
"""


@pytest.fixture
def view_file(tmp_path, monkeypatch):
    """Install the example plugin under another name, and return the path of its view's module."""
    site = tmp_path / "site"
    (metadata := site / "viewed-1.0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: viewed\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[naysay.protocols]\nviewed = viewed_poll:PROTOCOL\n")
    (site / "viewed_poll.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(ROOT / "examples" / "plugin")
    monkeypatch.syspath_prepend(site)
    yield site / "poll_view.py"
    for name in ("viewed_poll", "poll_view"):
        sys.modules.pop(name, None)


def vote(asked):
    return say(prose(asked), vote="no", reason=f"{asked.seat} finds 7 × 13.")


async def test_the_manuals_example_view_shows_the_session_and_has_its_own_key(database, view_file):
    manual = (ROOT / "docs" / "reference" / "screen.md").read_text()
    view_file.write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    async with live(database, session_spec("viewed"), vote, SMALL) as ui:
        await ui.see("The count is")
        assert "poll_view" not in sys.modules
        await ui.press("o")
        await ui.see("B votes no")
        await ui.press("c")
        await ui.see("2 votes so far.")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "no_such_module"),
        ("VotesView = str", "naysay.tui.kit.View"),
        (
            "from naysay.tui.kit import PageView\n"
            "class VotesView(PageView):\n"
            "    def page(self, state): return [state.nonsense]",
            "nonsense",
        ),
    ],
)
async def test_a_broken_view_is_reported_and_the_session_goes_on(database, view_file, source, cause):
    view_file.write_text(source)
    async with live(database, session_spec("viewed"), vote) as ui:
        await ui.see("The count is")
        await ui.press("o")
        await ui.see(cause)
        await ui.until(lambda: not ui.screen.overlays)
        await ui.press("a", "enter")
        await ui.until(lambda: ui.state.over)
