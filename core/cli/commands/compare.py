"""naysay compare"""

from pathlib import Path

import click

from naysay.cli.options import complete_session, database_option, json_option, print_json
from naysay.errors import UsageError

EXAMPLES = """\b
Examples:
  naysay compare last            a fork, next to its parent
  naysay compare k7m2 theirs.jsonl
  naysay compare k7m2 p4xw --json | jq .claims_that_differ
"""


@click.command("compare", epilog=EXAMPLES)
@click.argument("first", metavar="ID|FILE", shell_complete=complete_session)
@click.argument("second", metavar="[ID|FILE]", required=False, shell_complete=complete_session)
@database_option
@json_option
def command(first: str, second: str | None, db: Path, as_json: bool) -> None:
    """Compare two sessions, or a fork with its parent: their set-ups, turns and results."""
    from naysay.analysis.reports.comparison import comparison, comparison_json
    from naysay.cli.open_tui import recording_named
    from naysay.documents.terminal import print_drawn, side_by_side
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        left = recording_named(first, database)
        if second:
            right = recording_named(second, database)
        elif left.state.forked:
            left, right = recording_named(left.state.forked.parent, database), left
        else:
            raise UsageError(f"Session {left.id} is no fork, so name another: naysay compare {left.id} ID")
    if (left.id, left.path) == (right.id, right.path):
        raise UsageError(f"Both name session {left.id}. To see the others: naysay list")
    if as_json:
        print_json(comparison_json(left, right))
        return
    for number, cells in enumerate(comparison(left, right)):
        click.echo(nl=number > 0)
        print_drawn(side_by_side(*cells))
