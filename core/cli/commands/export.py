"""naysay export"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.options import complete_session, database_option, tell
from naysay.errors import UsageError, suggest

if TYPE_CHECKING:
    from naysay.store.redaction import Withholdable

EXAMPLES = """\b
Examples:
  naysay export last -o report.html
  naysay export last --format csv > turns.csv
  naysay export k7m2 --format jsonl --withhold sources,notes -o shared.jsonl
"""


@click.command("export", epilog=EXAMPLES)
@click.argument("reference", metavar="ID|FILE", shell_complete=complete_session)
@click.option(
    "--format",
    "-f",
    metavar="FORMAT",
    help="md, html, jsonl, csv, db, or a protocol's own, such as graph. Default: by the file's name, or md.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    help="The file to write. Default: stdout, or ID.db for a database.",
)
@click.option(
    "--withhold",
    multiple=True,
    metavar="sources|notes",
    help="Leave out your sources, your notes or both, and mark the gaps.",
)
@click.option("--force", "--yes", "-y", is_flag=True, help="Replace the file if it exists.")
@database_option
def command(
    reference: str, format: str | None, output: Path | None, withhold: tuple[str, ...], force: bool, db: Path
) -> None:
    """Write a session as a report or as data.

    Only jsonl and db hold the whole recording, to replay or import.
    """
    from naysay.analysis.reports import exports
    from naysay.cli.open_tui import recording_named
    from naysay.store import redaction
    from naysay.store.database import Database

    withheld = [_withholdable(name.strip()) for names in withhold for name in names.split(",")]
    with Database(db, create=False) as database:
        recording = redaction.withhold(recording_named(reference, database), withheld)
    format = exports.format_named(recording, format or (output and output.suffix) or "md")
    if format == exports.DATABASE and str(output) == "-":
        raise UsageError("A database cannot go to stdout. Name a file with -o.")
    if format == exports.DATABASE:
        output = output or Path(f"{recording.id}.db")
    if output is None or str(output) in ("-", "/dev/stdout"):
        click.echo(exports.as_text(recording, format).encode(errors="replace"), nl=False)
    else:
        exports.refuse_database(output, db)
        _ask_to_replace(output, force)
        exports.save(recording, format, output)
        tell(f"Wrote {output}.")
    tell(exports.contents(recording, format))


def _withholdable(name: str) -> "Withholdable":
    choices: dict[str, Withholdable] = {"sources": "sources", "notes": "notes"}
    if name not in choices:
        raise UsageError(f"--withhold: '{name}' cannot be withheld. {suggest(name, choices)}")
    return choices[name]


def _ask_to_replace(path: Path, force: bool) -> None:
    if os.access(path, os.F_OK) and path.is_file() and not force:
        can_ask = sys.stdin.isatty() and sys.stderr.isatty()
        if not (can_ask and click.confirm(f"{path} exists. Replace it?", err=True)):
            raise UsageError(f"{path} exists, and was left as it is. Choose another name, or add --force.")
