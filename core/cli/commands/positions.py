"""naysay positions"""

from pathlib import Path

import click

from naysay.cli.options import complete_session, database_option, json_option, print_json
from naysay.errors import UsageError

EXAMPLES = """\b
Examples:
  naysay positions last                        who holds what, and who moved
  naysay positions last --merge P1 P3          P3 is P1 in other words
  naysay positions last --split P1             undo the merges into P1
  naysay positions last --split P1 --seat C    C's answer is not P1
  naysay positions last --own-answer "No"
"""


@click.command("positions", epilog=EXAMPLES)
@click.argument("reference", metavar="ID", shell_complete=complete_session)
@click.option("--merge", nargs=2, metavar="KEEP OTHER", help="Make two positions one.")
@click.option(
    "--split",
    metavar="POSITION",
    help="Undo the merges into this position. With --seat, set that seat's answer apart.",
)
@click.option("--seat", metavar="LETTER", help="The seat whose answer --split sets apart.")
@click.option("--own-answer", metavar="TEXT", help="Note your own answer. The seats never see it.")
@database_option
@json_option
def command(
    reference: str,
    merge: tuple[str, str] | None,
    split: str | None,
    seat: str | None,
    own_answer: str | None,
    db: Path,
    as_json: bool,
) -> None:
    """Show each seat's answer and who changed theirs, or correct the grouping. No model is called."""
    from naysay import commands as c
    from naysay.analysis.reports.as_json import session_json
    from naysay.documents.model import Paragraph
    from naysay.documents.terminal import show
    from naysay.engine import Session
    from naysay.health import positions_report
    from naysay.store.database import Database

    if seat and not split:
        raise UsageError("--seat goes with --split, as in: --split P1 --seat C")
    orders: list[c.Command] = []
    if merge:
        orders.append(c.MergePositions(merge[1], into=merge[0]))
    if split:
        orders.append(c.SplitPosition(split, seat))
    if own_answer is not None:
        orders.append(c.NoteOwnAnswer(own_answer))
    if len(orders) > 1:
        raise UsageError("Give one of --merge, --split and --own-answer at a time.")
    with Database(db, create=False) as database:
        id = database.resolve(reference)
        for order in orders:
            with Session(database, id) as session:
                session.submit(order)
        state = database.load(id)
    if as_json:
        whole = session_json(state)
        print_json(
            {key: whole[key] for key in ("positions", "moves", "own_answer")} | {"split": state.health.split}
        )
    else:
        page = [*positions_report.headline(state), *positions_report.section(state)]
        show(page or [Paragraph("No seat has taken a position.")])
