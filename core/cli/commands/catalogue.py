"""naysay catalogue"""

import sys
from pathlib import Path

import click

from naysay.cli.options import complete_session, database_option, json_option, print_json, tell
from naysay.errors import UsageError
from naysay.text import count_of

EXAMPLES = """\b
Examples:
  naysay catalogue --tag math
  naysay catalogue --model qwen --entries
  naysay catalogue --screen
  naysay catalogue mark last wrong --note "The ledger gives 391."
  naysay catalogue export -o ours.json
  naysay catalogue merge theirs.json
"""


@click.group("catalogue", epilog=EXAMPLES, invoke_without_command=True)
@click.option("--model", metavar="TEXT", help="Only models whose name contains this text.")
@click.option("--tag", help="Only tasks with this tag.")
@click.option("--entries", "listed", is_flag=True, help="List each entry, with its session and turn.")
@click.option("--screen", is_flag=True, help="Browse it on screen, and open an entry's turn.")
@database_option
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    model: str | None,
    tag: str | None,
    listed: bool,
    screen: bool,
    db: Path,
    as_json: bool,
) -> None:
    """Show what went wrong for each model in panel sessions."""
    if ctx.invoked_subcommand:
        if model or tag or listed or screen or as_json:
            raise UsageError(f"Only --db can come before '{ctx.invoked_subcommand}'. Remove the other flags.")
        ctx.obj = db
        return
    from naysay.documents.terminal import show
    from naysay.protocols.panel import catalogue, catalogue_report
    from naysay.store.catalogue import tallies
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        entries = catalogue_report.narrowed(catalogue.entries(database), model, tag)
        if as_json:
            print_json(catalogue_report.as_json(tallies(entries), entries))
        elif screen:
            if not (sys.stdin.isatty() and sys.stdout.isatty()):
                raise UsageError("--screen needs a terminal. Leave it out to print the catalogue.")
            from naysay.tui.home.catalogue import catalogue_app

            catalogue_app(database, entries).serve()
        else:
            show(
                [
                    *catalogue_report.overview(tallies(entries)),
                    *catalogue_report.listing(entries if listed else []),
                ]
            )


@command.command(epilog='\b\nExample:\n  naysay catalogue mark last wrong --note "The ledger gives 391."')
@click.argument("reference", metavar="ID", shell_complete=complete_session)
@click.argument("verdict", type=click.Choice(["wrong", "right"], case_sensitive=False))
@click.option("--note", default="", help="What showed it wrong.")
@database_option
def mark(reference: str, verdict: str, note: str, db: Path) -> None:
    """Record that a panel's answer was later shown wrong.

    It counts against the author and each seat that voted it ready. `right` takes the mark back.
    """
    from naysay.protocols.panel import catalogue
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        session_id = database.resolve(reference)
        catalogue.mark(database, session_id, verdict == "wrong", note)
        blamed = [e for e in catalogue.entries(database) if (e.session, e.kind) == (session_id, "wrong")]
    seats = ", ".join(f"{entry.seat} ({entry.model})" for entry in sorted(blamed, key=lambda e: e.seat))
    against = f" It counts against {seats}." if seats else ""
    tell(f"The answer of {session_id} is {'marked' if verdict == 'wrong' else 'not marked'} wrong.{against}")


@command.command(epilog="\b\nExample:\n  naysay catalogue export -o ours.json")
@click.option("--output", "-o", type=click.Path(path_type=Path), help="The file to write. Default: stdout.")
@click.option("--with-text", is_flag=True, help="Keep each entry's words, which may quote your sessions.")
@database_option
def export(output: Path | None, with_text: bool, db: Path) -> None:
    """Write the catalogue as a file to share, without any text from your sessions."""
    from naysay.formats.atomic_write import write_text
    from naysay.protocols.panel import catalogue
    from naysay.store import catalogue_file
    from naysay.store.database import Database

    if output and output.expanduser().resolve() == db.resolve():
        raise UsageError(f"{output} is the database itself. Name another file.")
    with Database(db, create=False) as database:
        entries = catalogue.entries(database)
    text = catalogue_file.dump(entries, with_text)
    if output is None:
        click.echo(text, nl=False)
    else:
        write_text(output.expanduser(), text)
        tell(f"Wrote {_entries(len(entries))} to {output}, {'with' if with_text else 'without'} their text.")


@command.command(epilog="\b\nExample:\n  naysay catalogue merge theirs.json")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@database_option
def merge(paths: tuple[Path, ...], db: Path) -> None:
    """Add exported catalogues to this one. No entry is counted twice."""
    from naysay.protocols.panel import catalogue
    from naysay.store import catalogue as store
    from naysay.store import catalogue_file
    from naysay.store.database import Database

    offered = [entry for path in paths for entry in catalogue_file.load(path.expanduser())]
    with Database(db) as database:
        catalogue.catch_up(database)
        added = store.merge(database, offered)
    tell(f"Added {_entries(added)}; {len(offered) - added:,} were here already.")


def _entries(number: int) -> str:
    return count_of(number, "entry", "entries")
