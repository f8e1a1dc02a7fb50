"""naysay list"""

from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from naysay.cli.options import database_option, json_option, print_json, tell
from naysay.text import count_of, one_line, printable

if TYPE_CHECKING:
    from naysay.store.library import SessionSummary

EXAMPLES = """\b
Examples:
  naysay list
  naysay list --unfinished       those that can be resumed
  naysay list --json | jq -r '.[].id'
"""


@click.command("list", epilog=EXAMPLES)
@click.option("--unfinished", is_flag=True, help="Only sessions that are running, parked or interrupted.")
@click.option("--all", "study_runs", is_flag=True, help="Also list each run of every study.")
@database_option
@json_option
def command(unfinished: bool, study_runs: bool, db: Path, as_json: bool) -> None:
    """List recorded sessions, the latest first."""
    from naysay.store import library
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        entries = library.sessions(database, study_runs=study_runs)
        studies = {} if study_runs else library.runs_by_study(database)
    entries = [entry for entry in entries if not (unfinished and entry.over)]
    if as_json:
        print_json([_as_json(entry) for entry in entries])
        return
    if entries:
        _print_table(entries)
    elif unfinished:
        tell(f"No session in {db} is unfinished.")
    elif not studies:
        tell(f"{db} holds no session yet. Try: naysay demo")
    for study, runs in studies.items():
        tell(f"Study {study} has {count_of(runs, 'run')}, listed with --all.")


def _as_json(entry: "SessionSummary") -> dict[str, Any]:
    values = asdict(entry)
    del values["cost_label"]
    for name in ("started_at", "written_at"):
        values[name] = datetime.fromtimestamp(values[name], UTC).isoformat(timespec="seconds")
    return values


def _print_table(entries: "list[SessionSummary]") -> None:
    """Print one line a session, so that the output suits grep and cut."""
    from shutil import get_terminal_size

    from rich.cells import cell_len, set_cell_size

    width = get_terminal_size((160, 0)).columns
    rows = [["Id", "Date", "Protocol", "Status", "Exch", "Cost", "Question"]]
    for entry in entries:
        rows.append(
            [
                entry.id,
                datetime.fromtimestamp(entry.written_at).strftime(
                    "%Y-%m-%d %H:%M" if width >= 100 else "%b %d"
                ),
                one_line(printable(entry.protocol), 12),
                entry.status,
                str(entry.exchanges),
                entry.cost_label.removeprefix("cost ").replace(" + unknown", "+?"),
                "".join(f"[{mark}] " for mark in entry.marks) + printable(one_line(entry.question, width)),
            ]
        )
    widths = [max(cell_len(cell) for cell in column) for column in zip(*rows, strict=True)][:-1]
    room = max(20, width - sum(widths) - 2 * len(widths))
    for *cells, question in rows:
        if cell_len(question) > room:
            question = set_cell_size(question, room - 1).rstrip() + "…"
        click.echo("  ".join([*map(set_cell_size, cells, widths), question]))
