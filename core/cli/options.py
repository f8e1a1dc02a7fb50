"""Flags and output that commands share."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from naysay.errors import UsageError
from naysay.text import printable


def _database_path(ctx: click.Context, param: click.Parameter, given: Path | None) -> Path:
    from naysay.paths import default_database

    return given.expanduser() if given else ctx.find_object(Path) or default_database()


database_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_database_path,
    help="The database. Default: NAYSAY_DB, or your user data folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Agree beforehand to what would be asked.")


def print_json(document: Any) -> None:
    # ASCII only, so that no model text can act on a terminal.
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def tell(message: str) -> None:
    """Progress and remarks go to stderr, which leaves stdout to the result."""
    click.echo(printable(message), err=True)


def agree(question: str, yes: bool) -> bool:
    """Ask the user. With nobody to ask, say what would be done and stop."""
    if yes:
        return True
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise UsageError(f"{question}\nNothing was done. Add --yes to agree.")
    return click.confirm(printable(question), err=True)
