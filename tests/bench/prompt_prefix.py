"""How much of what a seat is sent repeats the start of an earlier prompt to it."""

import asyncio
import os
import tempfile
from collections import defaultdict
from pathlib import Path
from random import Random

from bench.rows import Row
from bench.sessions import DEFAULTS
from naysay.store.database import Database
from support.arguments import argue
from support.sessions import run, session_spec

EXCHANGES, SEATS, REPLY_BYTES = 40, 3, 3000
WORDS = ("the", "of", "crashes", "cameras", "fell", "year", "sites", "evidence", "mean", "before", "trend")


def long_replies(size):
    def respond(asked):
        random = Random(f"{asked.seat}{asked.phase}{asked.ordinal}")
        return f"{' '.join(random.choices(WORDS, k=size))[:size]}. {argue(asked)}"

    return respond


def repeated_and_sent(state):
    """Characters that repeat the longest prefix already sent to the same seat, and all characters sent."""
    before, repeated, sent = defaultdict(list), 0, 0
    for call in state.calls.values():
        text = (call.prompt or state.turns[call.turn].prompt).text
        shared = (os.path.commonprefix([text, old]) for old in before[call.seat])  # noqa: RUF071
        repeated += max(map(len, shared), default=0)
        sent += len(text)
        before[call.seat].append(text)
    return repeated, sent


def measure():
    spec = session_spec(seats=SEATS, max_exchanges=EXCHANGES, **DEFAULTS)
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "naysay.db") as database:
        state = asyncio.run(run(database, spec, long_replies(REPLY_BYTES), "approve"))
    assert state.exchange >= EXCHANGES and state.settings.second_reader and state.toolbox.tools
    repeated, sent = repeated_and_sent(state)
    measured = f"Prompt text that repeats a prefix already sent to that seat, over {EXCHANGES} exchanges"
    figures = f"{repeated / 1000:,.0f} KB of {sent / 1000:,.0f} KB"
    return [Row(measured, "All prompt text", figures, 100 * repeated / sent, 60, at_least=True, unit="%")]
