"""Record the golden session of this release's format, with scripted seats and the real engine.

    PYTHONPATH=tests uv run python tests/store/golden/make.py

Once a format is released, its files here stay as they are: they prove that old recordings still open.
"""

import asyncio
import gzip
import json
import tempfile
from pathlib import Path

from naysay.analysis.reports import exports
from naysay.analysis.reports.as_json import session_json
from naysay.commands import AddNote, AskQuestion, Decide
from naysay.config.models import Price, SeatSpec
from naysay.session.values import Choice
from naysay.store.annotations import Annotation, annotate
from naysay.store.database import Database
from naysay.store.migration import FORMAT
from naysay.store.recording import recording_of
from support.scenarios import NAMES, scenario
from support.seats import say
from support.sessions import resume, run, session_spec

CLAIMS = [
    {"text": "Crashes fell by 25%.", "confidence": "high", "arithmetic": "(120 - 90) / 120 * 100"},
    {"text": "The cameras caused the whole fall.", "confidence": "medium", "stakes": "high"},
]
CHALLENGE = {
    "target": "C2",
    "problem": "Sites picked after a bad year improve on their own.",
    "evidence": "The memo says that they were chosen for their record counts.",
}


def respond(asked):
    place = (asked.seat, asked.phase, asked.ordinal)
    if place == ("A", "primary", 0):
        return say("From 120 to 90 is a fall of **a quarter**, and the cameras did it.", claims=CLAIMS)
    if place == ("B", "challengers", 0):
        return say("That is regression to the mean (平均への回帰).", challenges=[CHALLENGE])
    if place == ("A", "primary", 1):
        narrowed = [{"claim": "C2", "wording": "The cameras may explain part of the fall."}]
        return say("Granted.", replies=[{"challenge": "X1", "verdict": "accept"}], narrowed=narrowed)
    return say(f"Seat {asked.seat} agrees.")


async def record(database, folder):
    (folder / "memo.txt").write_text("Made-up memo: the junctions were chosen for their record counts.")
    seats = [SeatSpec(model="script/golden", price=Price(input=1, output=5))] * 2
    spec = session_spec(
        seats=seats,
        sources=[str(folder / "memo.txt")],
        max_exchanges=8,
        window=4,
        nudge_after=2,
        lapse_after=3,
    )
    state = await run(database, spec, respond)
    commands = [
        AddNote("Keep to what the memo supports."),
        AskQuestion("What would a control group show?"),
        Decide(Choice("approve"), note="They gave way too soon."),
    ]
    await resume(database, state.id, respond, *commands, on_escalation="approve")
    seq = state.challenges["X1"].seq
    annotate(
        database,
        state.id,
        Annotation(kind="ruling", target="X1", seq=seq, author="reader", substantive=False),
    )
    return recording_of(database, state.id)


def _shown(recording):
    return json.dumps(session_json(recording.state), indent=1, ensure_ascii=False) + "\n"


async def record_scenario(database, folder, name):
    """A protocol's own facts are stored data too, so each has a recording."""
    play = scenario(name)
    recording = recording_of(database, (await run(database, play.spec(folder), play.respond, "approve")).id)
    for suffix, text in (("jsonl", exports.as_text(recording, "jsonl")), ("json", _shown(recording))):
        path = Path(__file__).with_name(f"format-{FORMAT}-{name}.{suffix}.gz")
        path.write_bytes(gzip.compress(text.encode(), mtime=0))


def main():
    with tempfile.TemporaryDirectory() as name, Database(Path(name) / "golden.db") as database:
        recording = asyncio.run(record(database, Path(name)))
        for protocol in NAMES:
            asyncio.run(record_scenario(database, Path(name), protocol))
    stem = Path(__file__).with_name(f"format-{FORMAT}")
    for format in ("jsonl", "db"):
        exports.save(recording, format, stem.with_suffix(f".{format}"))
    stem.with_suffix(".json").write_text(_shown(recording), "utf-8")


if __name__ == "__main__":
    main()
