"""The screen's speed: `naysay resume` in a real terminal, with every seat streaming over HTTP."""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rows import Row
from naysay.config.models import SeatSpec
from naysay.engine import launch
from naysay.providers.base import Host
from naysay.session import events as e
from naysay.session.values import Prompt
from naysay.store.database import Database
from support.seats import Seats
from support.servers import streaming_process
from support.sessions import session_spec
from support.terminal import NAYSAY, Terminal

CHUNKS_A_SECOND = 100
# Long enough for the panes to fill and scroll before the first key.
WARM_UP_SECONDS = 5
KEYS = 120
PATIENCE_SECONDS = 40
SENTENCE = "the crashes fell at sites chosen for a bad year so **regression** to `mean` may explain it"
TOOL_CALL = ("run_python", {"code": "import pandas; pandas.Series(range(1000)).describe()"})
MINIMAL = """
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self):
        yield Static("naysay")
Minimal().run()
"""


def prose(words):
    """Seeded Markdown, with emphasis, code and lists among its paragraphs."""
    draw = random.Random(1)
    vocabulary = SENTENCE.split()
    blocks = []
    for number in range(words // 60):
        lines = [" ".join(draw.choices(vocabulary, k=20)) + "." for _ in range(3)]
        blocks.append("\n".join(f"- {line}" for line in lines) if number % 4 == 3 else " ".join(lines))
    return "\n\n".join(blocks)


async def _park_session(path, url, seats, history, waiting):
    """A session in which each seat has that many earlier turns, and one open unless it waits on the human."""
    specs = [SeatSpec(model=f"compat/m{number}", base_url=f"{url}/v1") for number in range(seats)]
    with Database(path) as database:
        spec = session_spec(seats=specs, max_tool_rounds=1000)
        engine = (await launch.start(database, spec, Seats(None), Host())).engine
        engine.park()
        state = await engine.run()
        with launch.Session(database, state.id) as session:
            asked = {
                "role": "CHALLENGER",
                "phase": "challenge",
                "origin": "organic",
                "prompt": Prompt("", "Go."),
                "tools": ("run_python",),
            }
            text, letters = prose(120), state.active
            for number in range(history + (not waiting)):
                events = [e.StepTaken()]
                for index, letter in enumerate(letters):
                    id = f"T{number * seats + index + 1}"
                    events.append(e.TurnRequested(id=id, seat=letter, **asked))
                    if number < history:
                        events += [e.TurnEnded(id=id, outcome="ok", text=f"{id} {text}"), e.ResultsRead()]
                session.record(*events)
            if waiting:
                session.record(
                    e.EscalationRaised(id="E1", trigger="requested", exchange=0, hard=True, title="Idle")
                )


@contextmanager
def resumed(url, seats, history=0, waiting=False):
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "bench.db")
        asyncio.run(_park_session(database, url, seats, history, waiting))
        apart = {"NAYSAY_DB": str(database), "NAYSAY_CONFIG": folder, "NAYSAY_DISCOVER": "0"}
        with Terminal([NAYSAY, "resume", "last"], **apart) as terminal:
            yield terminal


@dataclass
class Typing:
    p95_ms: float
    core: float
    peak_mb: float


def type_into(terminal):
    """Keys go at their own pace, painted or not. Each is a character that nothing else on screen uses."""
    terminal.wait_for("regression")
    terminal.watch(WARM_UP_SECONDS)
    draw, unsent = random.Random(2), [chr(0x100 + number) for number in range(KEYS)]
    sent, waits = {}, []
    started, cpu = time.perf_counter(), terminal.cpu_seconds
    due = started
    while (unsent or sent) and time.perf_counter() < due + PATIENCE_SECONDS:
        if unsent and time.perf_counter() >= due:
            sent[unsent[0].encode()] = time.perf_counter()
            terminal.send(unsent.pop(0))
            due = time.perf_counter() + draw.uniform(0.06, 0.14)
        painted = terminal.seen[-1:] + terminal.read(due - time.perf_counter() if unsent else 0.5)
        waits += [time.perf_counter() - sent.pop(key) for key in list(sent) if key in painted]
    # A key that was never painted counts for as long as it was waited for.
    waits += [time.perf_counter() - at for at in sent.values()]
    core = (terminal.cpu_seconds - cpu) / (time.perf_counter() - started)
    return Typing(statistics.quantiles(waits, n=20)[-1] * 1000, core, terminal.peak_mb)


def ours(url, seats, history=0):
    with resumed(url, seats, history) as terminal:
        terminal.wait_for("note to all")
        terminal.send("i")
        return type_into(terminal)


def stock(url, seats):
    with Terminal(
        [sys.executable, str(Path(__file__).with_name("stock_markdown.py")), url, str(seats)]
    ) as terminal:
        return type_into(terminal)


def first_paints(url, runs=5):
    """The least seconds, of several, to naysay's first frame, to its panes, and to a minimal app's frame."""
    pairs = []
    for _ in range(runs):
        with resumed(url, 3) as terminal:
            first, panes = terminal.wait_for("naysay"), terminal.wait_for("note to all")
        with Terminal([sys.executable, "-c", MINIMAL]) as terminal:
            pairs.append((first, panes, terminal.wait_for("naysay")))
    return [min(column) for column in zip(*pairs, strict=True)]


def start_screen_paints(runs=5):
    """The same for bare `naysay`."""
    commands = ([NAYSAY], [sys.executable, "-c", MINIMAL])
    seconds = {0: [], 1: []}
    with tempfile.TemporaryDirectory() as home:
        apart = {"NAYSAY_DB": f"{home}/naysay.db", "NAYSAY_CONFIG": home, "NAYSAY_DISCOVER": "0"}
        for run in range(2 * runs):
            with Terminal(commands[run % 2], **apart) as terminal:
                seconds[run % 2].append(terminal.wait_for("naysay"))
    return min(seconds[0]), min(seconds[1])


def idle_share(url, seconds=5):
    with resumed(url, 8, history=3, waiting=True) as terminal:
        terminal.wait_for("note to all")
        terminal.watch(2)
        before = terminal.cpu_seconds
        terminal.watch(seconds)
        return (terminal.cpu_seconds - before) / seconds


def measure():
    with streaming_process(prose(90 * CHUNKS_A_SECOND), CHUNKS_A_SECOND) as url:
        eight, long, twelve = ours(url, 8), ours(url, 8, history=1000), ours(url, 12)
        yardstick, (first, panes, minimal), idle = stock(url, 8), first_paints(url), idle_share(url)

    with streaming_process(prose(2 * CHUNKS_A_SECOND), CHUNKS_A_SECOND, [TOOL_CALL]) as url:
        with_tools = ours(url, 8)
    start, bare = start_screen_paints()

    def times(one, other):
        return f"{one.p95_ms:,.0f} ms against {other.p95_ms:,.0f} ms"

    keys = "Key to paint, p95: 8 seats × 100 chunks a second"
    return [
        Row(
            keys,
            "Textual's Markdown stream",
            times(eight, yardstick),
            yardstick.p95_ms / eight.p95_ms,
            30,
            True,
        ),
        Row("The same, in milliseconds", "", f"at {eight.core:.0%} of a core", eight.p95_ms, 75, unit=" ms"),
        Row(
            "The same with 1,000 earlier turns a pane",
            "None",
            times(long, eight),
            long.p95_ms / eight.p95_ms,
            1.5,
        ),
        Row("The same with 12 seats", "8 seats", times(twelve, eight), twelve.p95_ms / eight.p95_ms, 2),
        Row(
            "The same while 8 seats run pandas code",
            "No tools",
            times(with_tools, eight),
            with_tools.p95_ms / eight.p95_ms,
            1.5,
        ),
        Row("Peak memory with 8 seats", "", f"{eight.peak_mb:.0f} MB", eight.peak_mb, 150, unit=" MB"),
        Row(
            "Time to first paint",
            "A minimal Textual app",
            f"{first * 1000:.0f} ms against {minimal * 1000:.0f} ms; the panes at {panes * 1000:.0f} ms",
            first / minimal,
            1.75,
        ),
        Row(
            "The same for the start screen",
            "A minimal Textual app",
            f"{start * 1000:.0f} ms against {bare * 1000:.0f} ms",
            start / bare,
            1.75,
        ),
        Row("CPU while the screen waits on you", "", f"{idle:.1%} of a core", idle * 100, 1, unit="%"),
    ]
