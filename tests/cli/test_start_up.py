"""What is slow to import loads only after a session's panes are drawn."""

import os
import sys

import pytest

pytest.importorskip("termios")

from support.terminal import Terminal

SLOW = (
    *("chardet", "httpx", "jinja2", "markdown_it", "numpy", "pygments", "sqlite_utils"),
    *("naysay.engine", "naysay.protocols.kit", "naysay.sources", "naysay.tools"),
    *("naysay.tui.views.list_detail", "textual.widgets._text_area"),
)
PROGRAM = f"""
import os, sys
from naysay.cli.main import main
from naysay.tui.launch import _Opening

preview = _Opening.preview

async def then_list(opening, state):
    await preview(opening, state)
    os.write(1, f"Loaded: {{[name for name in {SLOW} if name in sys.modules]}}.".encode())

_Opening.preview = then_list
main()
"""


def test_no_slow_module_comes_before_the_panes(tmp_path):
    seats = '[{ model = "manual/one" }, { model = "manual/two" }]'
    (file := tmp_path / "session.toml").write_text(
        f'question = "Why?"\nopening = false\nseats = {seats}\n[a2acw]\nrotate_every = 2'
    )
    for arguments in (["run", os.fspath(file)], ["resume", "last"], ["demo"]):
        with Terminal([sys.executable, "-c", PROGRAM, *arguments]) as terminal:
            terminal.wait_for("note to all")
            terminal.wait_for("].")
            assert terminal.seen.partition(b"Loaded: ")[2].partition(b"].")[0] == b"[", arguments
            if arguments[0] == "run":
                terminal.wait_for("reply by hand")
