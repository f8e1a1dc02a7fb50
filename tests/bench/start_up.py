"""How long the screen takes to appear in a real terminal, against a minimal Textual app."""

import sys
import tempfile

from bench.rows import Row
from bench.screen import CHUNKS_A_SECOND, park_session, prose
from bench.sessions import apart, session_file
from support.servers import streaming_process
from support.terminal import NAYSAY, Terminal

RUNS = 5
MINIMAL = """
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self):
        yield Static("naysay")
Minimal().run()
"""


def seconds_until(command, *marks, **environment):
    with Terminal(command, **environment) as terminal:
        return [terminal.wait_for(words) for words in marks]


def starts(url):
    """One start of each kind, with the seconds to its first frame, its panes, and a seat's first text."""
    with tempfile.TemporaryDirectory() as folder:

        def session(last_pane, *arguments):
            return seconds_until([NAYSAY, *arguments], "naysay", last_pane, "streaming", **apart(folder))

        home = seconds_until([NAYSAY], "naysay", **apart(folder))
        park_session(folder, url, 3)
        return {
            "minimal": seconds_until([sys.executable, "-c", MINIMAL], "naysay"),
            "home": home,
            "resume": session(" m2", "resume", "last"),
            "run": session(" m2", "run", session_file(folder, url, 3)),
            "demo": session(" scripted", "demo"),
        }


def measure():
    with streaming_process(prose(9 * CHUNKS_A_SECOND), CHUNKS_A_SECOND) as url:
        runs = [starts(url) for _ in range(RUNS)]
    least = {name: list(map(min, zip(*(run[name] for run in runs), strict=True))) for name in runs[0]}

    def row(measured, seconds, target, note=""):
        figures = f"{seconds * 1000:.0f} ms against {least['minimal'][0] * 1000:.0f} ms{note}"
        return Row(measured, "A minimal Textual app", figures, seconds / least["minimal"][0], target)

    def panes(name):
        _, drawn, text = least[name]
        return row(
            f"Until the panes are drawn: `{name}`", drawn, 2.5, f"; first text at {text * 1000:.0f} ms"
        )

    return [
        *map(panes, ("run", "resume", "demo")),
        row("Time to first paint", least["resume"][0], 1.75),
        row("The same for the start screen", least["home"][0], 1.75),
    ]
