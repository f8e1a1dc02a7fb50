"""naysay show"""

from pathlib import Path

import click

from naysay.cli.options import complete_session, database_option, json_option, print_json

EXAMPLES = """\b
Examples:
  naysay show last
  naysay show k7m2 --full | less
  naysay show last --json | jq '.claims[] | select(.verified)'
"""


@click.command("show", epilog=EXAMPLES)
@click.argument("reference", metavar="[ID|FILE]", default="last", shell_complete=complete_session)
@click.option("--full", is_flag=True, help="The whole report, with the transcript.")
@database_option
@json_option
def command(reference: str, full: bool, db: Path, as_json: bool) -> None:
    """Show where a session stands, and any decision that it is waiting for."""
    from naysay.cli.open_tui import recording_named
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        recording = recording_named(reference, database)
    if as_json:
        from naysay.analysis.reports.as_json import session_json

        print_json(session_json(recording.state))
        return

    from naysay.analysis.reports.report import report
    from naysay.cli.pending import show_session, waiting
    from naysay.documents.terminal import show

    if full:
        show([*report(recording), *waiting(recording.state, db)])
    else:
        show_session(recording.state, db)
