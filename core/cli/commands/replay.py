"""naysay replay"""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.open_tui import browse, has_terminal, recording_named
from naysay.cli.options import complete_session, database_option, json_option, print_json
from naysay.errors import UsageError

if TYPE_CHECKING:
    from naysay.session.state import State
    from naysay.store.database import Database
    from naysay.store.history import History

EXAMPLES = """\b
Examples:
  naysay replay sample           real local models, recorded; it needs no set-up
  naysay replay last --speed 4
  naysay replay shared.jsonl --at 212
  naysay replay k7m2 --follow    while another terminal runs it
  naysay replay last | less      the transcript
"""
_POLL_SECONDS = 0.25


def _speed(ctx: click.Context, param: click.Parameter, given: str) -> float:
    with suppress(ValueError):
        if 0.5 <= (speed := float(given.rstrip("xX×"))) <= 16:
            return speed
    raise click.BadParameter(f"{given!r} is no speed from 0.5 to 16.")


@click.command("replay", epilog=EXAMPLES)
@click.argument("reference", metavar="[ID|FILE]", default="last", shell_complete=complete_session)
@click.option("--at", type=int, metavar="SEQ", help="Open paused at this event. A transcript ends there.")
@click.option("--speed", default="1", callback=_speed, metavar="N", help="From 0.5 to 16. Default: 1.")
@click.option("--follow", "-f", is_flag=True, help="Watch a session that another process is running.")
@database_option
@json_option
def command(reference: str, at: int | None, speed: float, follow: bool, db: Path, as_json: bool) -> None:
    """Play a recording as it happened, with no model. Annotate it, or fork it from any step.

    Where there is no terminal, it prints the transcript.
    """
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        recording = recording_named(reference, database)
        history = recording.history
        if at is not None and not 1 <= at <= history.last_seq:
            raise UsageError(
                f"--at: session {recording.id} has no event {at}. It has 1 to {history.last_seq}."
            )
        if follow and recording.path:
            raise UsageError("--follow: a file does not go on. Name a session, with --db if it is elsewhere.")
        if as_json or not has_terminal():
            if follow and at:
                raise UsageError(
                    "--at ends a transcript and --follow goes on with it. Give one or the other."
                )
            last = history.state_at(history.commit_end(at)) if at else history.state
            _print(_follow(database, history) if follow else iter(()), last, as_json)
            return

    from naysay.tui.replay.player import Player
    from naysay.tui.replay.screen import ReplayScreen

    browse(db, lambda archive: ReplayScreen(archive, recording, Player(history, at, speed, follow)))


def _follow(database: "Database", history: "History") -> Iterator["State"]:
    """Yield the session's state as its log grows, until no process is running it."""
    while database.driven(history.session_id):
        yield history.state
        time.sleep(_POLL_SECONDS)
        history.extend(database.read(history.session_id, history.last_seq))
    history.extend(database.read(history.session_id, history.last_seq))


def _print(meanwhile: Iterator["State"], last: "State", as_json: bool) -> None:
    from naysay.analysis.reports import transcript
    from naysay.analysis.reports.as_json import session_json
    from naysay.documents.model import Heading, Paragraph
    from naysay.documents.terminal import show

    if as_json:
        for _ in meanwhile:
            pass
        print_json(session_json(last))
        return
    scripted = [Paragraph("Scripted seats: no model wrote their replies.")] if last.scripted else []
    show([Heading(f"Session {last.id} ({last.protocol})", 3), Paragraph(last.question), *scripted])
    printed = 0

    def print_up_to(state: "State", end: int) -> None:
        nonlocal printed
        for seq, blocks in transcript.entries(state, after=printed):
            if seq < end:
                click.echo()
                show(blocks)
                printed = seq
        sys.stdout.flush()

    for state in meanwhile:
        unsettled = [state.turns[id].seq for id in (*state.streams, *state.unread) if id in state.turns]
        print_up_to(state, min([*unsettled, *(raised.seq for raised in state.waiting_on), state.seq + 1]))
    print_up_to(last, last.seq + 1)
