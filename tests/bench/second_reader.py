"""How often a seat, as second reader, lets a quotation verify a claim, beside the word patterns.

    uv run python -m tests.bench.second_reader PAIRS.jsonl --seat local/large --results large.jsonl

Each line of PAIRS has a sentence `a`, a sentence `b`, and people's `label`: contradiction, neutral or
entailment. `a` becomes a source and its quotation, and `b` the claim. The engine runs the check and asks the
seat as it does at the end of a session. Each result is saved at once, so the same command resumes.
"""

import argparse
import asyncio
import hashlib
import json
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from naysay.analysis.statistics import wilson
from naysay.checks.quotes import check_quote
from naysay.config.session_spec import seat_spec
from naysay.engine import Session
from naysay.engine.engine import Engine
from naysay.protocols.kit import Protocol, reading
from naysay.providers.base import Host
from naysay.providers.gateway import Gateway
from naysay.session import events as e
from naysay.session.values import HUB, HUMAN, Source
from naysay.store.database import Database
from naysay.tools.base import ToolContext
from naysay.tools.toolbox import Toolbox

LABELS = ("contradiction", "neutral", "entailment")
SPLIT_SEED = 16
QUESTION = "Do the claims hold?"


def _read(step):
    if step.state.turns:
        step.finish()
    else:
        reading.ask_alone(step, HUB, list(step.state.checks.values()))


class OneReading(Protocol):
    name = "reading"
    phases = {"read": _read}
    records = (reading.LastReading,)
    min_seats = 0


def halves(pairs):
    """The tuning half and the reporting half, as shuffled line numbers. Each has half of every label."""
    rng, tuning, reporting = Random(SPLIT_SEED), [], []
    for label in LABELS:
        lines = [line for line, pair in enumerate(pairs) if pair["label"] == label]
        rng.shuffle(lines)
        tuning += lines[: len(lines) // 2]
        reporting += lines[len(lines) // 2 :]
    rng.shuffle(tuning)
    rng.shuffle(reporting)
    return {"tuning": tuning, "reporting": reporting}


async def read_pair(database, models, seat, pair):
    """What the patterns and the seat each make of one pair."""
    source = Source("source.txt", pair["a"], hashlib.sha256(pair["a"].encode()).hexdigest())
    session = Session(database, database.new_id(), OneReading())
    with session.step() as step:
        settings = {"second_reader": True, "tools": []}
        step.emit(e.SessionStarted(protocol="reading", question=QUESTION, seed=0, settings=settings))
        step.emit(e.SeatTaken(letter=HUB, spec=seat))
        step.emit(e.SourceAttached(source=source))
        step.emit(e.ClaimMade(id="C1", seat=HUMAN, text=pair["b"], origin="human"))
        step.check("quote", pair["a"], by=HUMAN, claim="C1")
        step.goto("read")
    toolbox = Toolbox(ToolContext(session.state.settings, [source], Host()))
    state = await Engine(session, models, Host(), toolbox).run()
    turn, ruling = state.turns["T1"], state.checks["K1"].ruling
    if turn.outcome in ("failed", "stopped"):
        raise SystemExit(f"The seat did not answer: {turn.reason}")
    return {
        "patterns": check_quote(pair["a"], pair["b"], [source]).decisive,
        "ruling": ruling.ruling if ruling else "unread",
        "reason": ruling.reason if ruling else turn.reason,
        "verified": state.claims["C1"].verified,
    }


def saved(path):
    """The results so far. A line that a kill cut short is left out."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("}")]


async def run(pairs, lines, seat, results, models):
    async def agree(question):
        return (await asyncio.to_thread(input, f"{question} [y/N] ")).strip().casefold() == "y"

    rows = saved(results)
    if others := {row["seat"] for row in rows} - {seat.model}:
        raise SystemExit(f"{results} holds results of {', '.join(others)}. Name another file.")
    todo = [line for line in lines if line not in {row["line"] for row in rows}]
    if not todo:
        return
    results.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    try:
        (seat,) = (await models.prepare([seat], Host(agree))).seats
        with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "naysay.db") as database:
            for line in todo:
                began, pair = time.monotonic(), pairs[line]
                row = {"line": line, "label": pair["label"], "seat": seat.model}
                row |= await read_pair(database, models, seat, pair)
                row["seconds"] = round(time.monotonic() - began, 1)
                with results.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(row) + "\n")
    finally:
        await models.aclose()


def _share(marks):
    if not marks:
        return "–"
    estimate = wilson(sum(marks), len(marks))
    return f"{sum(marks)} of {len(marks)}, {estimate.value:.0%} [{estimate.low:.0%}, {estimate.high:.0%}]"


def table(rows):
    lines = ["| Label | Verified by the patterns | Verified by the reader | Refuted by the reader | Unread |"]
    lines.append("|---|---|---|---|---|")
    for label in LABELS:
        own = [row for row in rows if row["label"] == label]
        marks = [[row[key] for row in own] for key in ("patterns", "verified")]
        marks.append([row["ruling"] == "contradicts" for row in own])
        unread = Counter(row["ruling"] for row in own)["unread"]
        lines.append(f"| {label} | {' | '.join(map(_share, marks))} | {unread} |")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--seat", required=True, help="PROVIDER/MODEL, or a seat's table as JSON")
    parser.add_argument("--results", type=Path, required=True, help="where each result is saved")
    parser.add_argument("--half", choices=("tuning", "reporting"), default="reporting")
    parser.add_argument("--first", type=int, help="only so many pairs of that half")
    parser.add_argument("--saved-only", action="store_true", help="print the table, and make no call")
    given = parser.parse_args()
    pairs = [
        json.loads(line) for line in given.pairs.read_text(encoding="utf-8").splitlines() if line.strip()
    ]
    half = halves(pairs)[given.half]
    lines = half[: given.first]
    seat = seat_spec(json.loads(given.seat) if given.seat.startswith("{") else given.seat)
    if not given.saved_only:
        asyncio.run(run(pairs, lines, seat, given.results, Gateway()))
    rows = [row for row in saved(given.results) if row["line"] in lines]
    print(f"{seat.model}: {len(rows)} of the {len(half)} pairs in the {given.half} half, with 95% intervals")
    print(table(rows))


if __name__ == "__main__":
    main()
