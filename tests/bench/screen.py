"""Key to paint: `naysay resume` in a real terminal, with every seat streaming over HTTP."""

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
from bench.sessions import apart
from naysay.config.models import SeatSpec
from naysay.engine import Session
from naysay.session import events as e
from naysay.session.values import Prompt
from naysay.store.database import Database
from support.seats import say
from support.servers import streaming_process
from support.sessions import start
from support.terminal import NAYSAY, Terminal
from support.tools import SEARCH, spec_with_table

CHUNKS_A_SECOND = 100
# Long enough for the panes to fill and scroll before the first key.
WARM_UP_SECONDS = 4
KEYS = 120
PATIENCE_SECONDS = 40
SENTENCE = (
    "the crashes fell at sites chosen for a bad year so **regression** to `mean` may explain it if "
    r"$\bar{x}_1\le\mu^2$"
)
FORMULA = r"$$\hat{\theta} = \frac{1}{n} \sum_{i=1}^{n} (x_i - \mu)^2$$"
PANDAS = ("run_python", {"code": "import pandas; pandas.Series(range(1000)).describe()"})


def prose(words):
    """Seeded Markdown, with emphasis, code, maths and lists among its paragraphs."""
    draw = random.Random(1)
    vocabulary = SENTENCE.split()
    blocks = []
    for number in range(words // 60):
        lines = [" ".join(draw.choices(vocabulary, k=20)) + "." for _ in range(3)]
        blocks.append("\n".join(f"- {line}" for line in lines) if number % 4 == 3 else " ".join(lines))
        blocks += [FORMULA] * (number % 2)
    return "\n\n".join(blocks)


async def _after_the_opening(database, url, seats):
    """A parked session whose seats have each taken a position."""

    def answer(asked):
        return say(prose(120), position=("No", "Yes")[ord(asked.seat) % 2])

    specs = [SeatSpec(model=f"compat/m{number}", base_url=f"{url}/v1") for number in range(seats)]
    spec = spec_with_table(database.path.parent, seats=specs, opening=True, max_tool_rounds=1000)
    engine = await start(database, spec, answer)
    engine.subscribe(lambda commit: engine.state.holdings and engine.park())
    state = await engine.run()
    assert len(state.holdings) == seats and not state.streams
    return state


def park_session(folder, url, seats, history=0, waiting=False):
    """Give each seat that many more turns, and then an open one, unless the session waits on the human."""
    asked = {
        "role": "CHALLENGER",
        "phase": "challenge",
        "origin": "organic",
        "prompt": Prompt("", "Go."),
        "tools": (PANDAS[0], SEARCH[0]),
    }
    with Database(Path(apart(folder)["NAYSAY_DB"])) as database:
        state, text = asyncio.run(_after_the_opening(database, url, seats)), prose(120)
        with Session(database, state.id) as session:
            for number in range(history + (not waiting)):
                events = [e.StepTaken()]
                for index, letter in enumerate(state.active):
                    id = f"T{(number + 1) * seats + index + 1}"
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
        park_session(folder, url, seats, history, waiting)
        with Terminal([NAYSAY, "resume", "last"], **apart(folder)) as terminal:
            terminal.wait_for("note to all")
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


def ours(url, seats, history=0, waiting=False):
    with resumed(url, seats, history, waiting) as terminal:
        terminal.wait_for("Positions")
        terminal.send("i")
        return type_into(terminal)


def stock(url, seats):
    with Terminal(
        [sys.executable, str(Path(__file__).with_name("stock_markdown.py")), url, str(seats)]
    ) as terminal:
        return type_into(terminal)


def idle_share(url, seconds=5):
    with resumed(url, 8, history=3, waiting=True) as terminal:
        terminal.watch(3)
        before = terminal.cpu_seconds
        terminal.watch(seconds)
        return (terminal.cpu_seconds - before) / seconds


def measure():
    # Each seat searches the source after every three seconds of text, and goes on in the same turn.
    with (
        streaming_process(prose(3 * CHUNKS_A_SECOND), CHUNKS_A_SECOND, [SEARCH]) as url,
        streaming_process(prose(90 * CHUNKS_A_SECOND), CHUNKS_A_SECOND) as one_long_reply,
    ):
        pairs = [(ours(url, 8), stock(one_long_reply, 8)) for _ in range(3)]
        idle, long, twelve = ours(url, 8, 3, waiting=True), ours(url, 8, history=1000), ours(url, 12)
        resting = idle_share(url)
    with streaming_process(prose(2 * CHUNKS_A_SECOND), CHUNKS_A_SECOND, [PANDAS]) as url:
        with_code = ours(url, 8)
    eight = sorted((own for own, _ in pairs), key=lambda own: own.p95_ms)[1]
    peak = max(own.peak_mb for own, _ in pairs)

    def against(one, other):
        return f"{one.p95_ms:,.0f} ms against {other.p95_ms:,.0f} ms", one.p95_ms / other.p95_ms

    return [
        Row(
            "Key to paint, p95: 8 seats × 100 chunks a second; the worst of three runs",
            "Textual's Markdown stream",
            "; ".join(against(*pair)[0] for pair in pairs),
            min(theirs.p95_ms / own.p95_ms for own, theirs in pairs),
            40,
            at_least=True,
        ),
        Row("The same, the median run", "Our own screen, idle", *against(eight, idle), 2),
        Row("The same, in milliseconds", "", f"at {eight.core:.0%} of a core", eight.p95_ms, 75, unit=" ms"),
        Row("The same with 1,000 earlier turns a pane", "One", *against(long, eight), 1.5),
        Row("The same with 12 seats", "8 seats", *against(twelve, eight), 2),
        Row("The same while 8 seats run pandas code", "No code", *against(with_code, eight), 1.5),
        Row("Peak memory in those three runs", "", f"{peak:.0f} MB", peak, 100, unit=" MB"),
        Row("CPU while the screen waits on you", "", f"{resting:.1%} of a core", resting * 100, 1, unit="%"),
    ]
