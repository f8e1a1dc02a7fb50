"""Flags and output that commands share."""

import json
import math
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from naysay.errors import NaysayError, UsageError
from naysay.formats.text_file import decode, read_text
from naysay.text import one_line, printable

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def _database_path(ctx: click.Context, param: click.Parameter, given: Path | None) -> Path:
    from naysay.paths import default_database

    return given.expanduser() if given else ctx.find_object(Path) or default_database()


database_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_database_path,
    help="The file that holds your sessions. Default: NAYSAY_DB, or naysay.db in your user data folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the output as JSON.")
yes_option = click.option(
    "--yes", "-y", is_flag=True, help="Answer yes to confirmations, such as before a download."
)
trust_option = click.option(
    "--trust", is_flag=True, help="Let an imported session use the paths and commands that it names."
)


def complete_session(ctx: click.Context, param: click.Parameter, typed: str) -> "list[CompletionItem]":
    """The sessions whose ids begin so, or else files."""
    from click.shell_completion import CompletionItem

    from naysay.paths import default_database
    from naysay.store import library
    from naysay.store.database import Database

    about = {"last": "the latest session"}
    with (
        suppress(NaysayError),
        Database(ctx.params.get("db") or default_database(), create=False) as database,
    ):
        about |= {entry.id: one_line(entry.question, 60) for entry in library.sessions(database)}
    found = [CompletionItem(id, help=printable(words)) for id, words in about.items() if id.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]


def address(session_id: str, db: Path) -> str:
    """How a command that is printed for the user to run names a session."""
    from naysay.paths import default_database

    return session_id if db == default_database() else f"{session_id} --db {shlex.quote(str(db))}"


def print_json(document: Any) -> None:
    # ASCII only, so that no model text can act on a terminal.
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def tell(message: str) -> None:
    """Progress and remarks go to stderr, which leaves stdout to the result."""
    click.echo(printable(message), err=True)


def agree(question: str, yes: bool, flag: str = "--yes") -> bool:
    """Ask the user. With nobody to ask, say what would be done and stop."""
    if yes:
        return True
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise UsageError(f"{question}\nNothing was done. Add {flag} to agree.")
    return click.confirm(printable(question), err=True)


def agree_to_trust(question: str, yes_agrees: bool, yes: bool, trust: bool) -> bool:
    """Ask about what an imported log names. `--trust` agrees to anything, and `--yes` if `yes_agrees`."""
    if trust or (yes and yes_agrees):
        tell(f"{question} Yes, by {'--trust' if trust else '--yes'}.")
        return True
    return agree(question, False, "--yes" if yes_agrees else "--trust")


class Dollars(click.ParamType[float]):
    name = "dollars"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        with suppress(ValueError):
            if 0 < (amount := float(str(value).removeprefix("$"))) < math.inf:
                return amount
        raise click.BadParameter(f"{value!r} is no amount of dollars above 0, such as 2.50.", ctx, param)


seat_option = click.option(
    "--seat", "seats", multiple=True, metavar="MODEL", help="A seat, as provider/model. Can be repeated."
)
hub_option = click.option(
    "--hub", metavar="MODEL", help="An extra model that asks questions and takes no side."
)
roster_option = click.option(
    "--roster", metavar="NAME", help="Use a set of seats that is saved in your config."
)
seed_option = click.option("--seed", type=int, help="Makes naysay's random choices repeatable.")
budget_option = click.option("--budget", type=Dollars(), help="The most to spend, in dollars.")
max_exchanges_option = click.option(
    "--max-exchanges",
    type=click.IntRange(min=1),
    metavar="N",
    help="End after this many exchanges (turns of argument).",
)
effort_option = click.option(
    "--effort",
    type=click.Choice(["none", "minimal", "low", "medium", "high", "xhigh", "max"], case_sensitive=False),
    metavar="LEVEL",
    help="How hard every seat reasons: none, minimal, low, medium, high, xhigh or max.",
)
max_tokens_option = click.option(
    "--max-tokens",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most tokens in any one reply, reasoning included.",
)


def literature_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags that give a command its `literature` argument, which is None if neither is used."""

    @click.option(
        "--literature/--no-literature",
        default=None,
        help="Let seats search OpenAlex, Crossref and arXiv. With a file attached, you approve each search.",
    )
    @click.option(
        "--literature-unasked", is_flag=True, help="Like --literature, but no search waits for your approval."
    )
    @wraps(command)
    def with_literature(*given: Any, literature: bool | None, literature_unasked: bool, **flags: Any) -> None:
        unasked = literature_unasked and literature is not False
        command(*given, literature="unasked" if unasked else literature, **flags)

    return with_literature


def read_input(path: str, limit: int) -> str:
    """A file's text, or stdin's for `-`, in whatever encoding it was saved."""
    return decode(read_stdin(limit), "stdin") if path == "-" else read_text(Path(path), limit)


def read_stdin(limit: int) -> bytes:
    if sys.stdin is None:
        raise UsageError("- stands for stdin, which is closed. Pipe the text in.")
    data = sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise UsageError(f"The text on stdin is past the limit of {limit:,} bytes.")
    return data
