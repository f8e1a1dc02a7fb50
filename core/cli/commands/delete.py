"""naysay delete"""

from pathlib import Path

import click

from naysay.cli.options import agree, complete_session, database_option, tell, yes_option
from naysay.text import one_line

EXAMPLES = """\b
Examples:
  naysay delete k7m2
  naysay delete last --yes
"""


@click.command("delete", epilog=EXAMPLES)
@click.argument("references", metavar="ID...", nargs=-1, required=True, shell_complete=complete_session)
@yes_option
@database_option
def command(references: tuple[str, ...], yes: bool, db: Path) -> None:
    """Delete sessions and their annotations for good. None of their text stays in the database."""
    from naysay.store import library
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        ids = list(dict.fromkeys(map(database.resolve, references)))
        entries = {entry.id: entry for entry in library.sessions(database, study_runs=True)}
        named = "\n".join(f"  {id}  {one_line(entries[id].question, 66)}" for id in ids)
        if not agree(
            f"Deleting cannot be undone:\n{named}\nDelete {'it' if len(ids) == 1 else 'them'}?", yes
        ):
            tell("Nothing was deleted.")
            return
        library.delete(database, *ids)
    tell(f"Deleted {', '.join(ids)}.")
    for entry in entries.values():
        if entry.parent in ids and entry.id not in ids:
            tell(
                f"Session {entry.id} is a fork of {entry.parent}, and keeps its own copy of their beginning."
            )
