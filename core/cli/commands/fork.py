"""naysay fork"""

from pathlib import Path

import click

from naysay.cli.options import (
    address,
    complete_session,
    database_option,
    json_option,
    print_json,
    tell,
    trust_option,
    yes_option,
)

EXAMPLES = """\b
Examples:
  naysay fork last --at 212                      then decide otherwise, or resume
  naysay fork k7m2 --at 80 --seat B=local/small --note "Take the 2019 figures as given."
  naysay fork k7m2 --at 80 --set lapse_after=8 --set weights.evr=0.5
"""


@click.command("fork", epilog=EXAMPLES)
@click.argument("reference", metavar="ID|FILE", shell_complete=complete_session)
@click.option(
    "--at",
    "seq",
    type=int,
    required=True,
    metavar="SEQ",
    help="The event to branch from. Replay and `show --full` give the events' numbers.",
)
@click.option(
    "--seat",
    "seats",
    multiple=True,
    metavar="[LETTER=]MODEL",
    help="Another model for a seat. With no letter, the first replaces A, the next B, and so on.",
)
@click.option("--hub", metavar="MODEL", help="Another model for the hub.")
@click.option("--note", "notes", multiple=True, help="A note to every seat.")
@click.option(
    "--budget",
    type=float,
    metavar="DOLLARS",
    help="The new budget, including what was spent before the branch.",
)
@click.option(
    "--max-exchanges", type=int, metavar="N", help="End after this many exchanges (turns of argument)."
)
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change a setting of the protocol. Can be repeated.",
)
@trust_option
@yes_option
@database_option
@json_option
def command(
    reference: str,
    seq: int,
    seats: tuple[str, ...],
    hub: str | None,
    notes: tuple[str, ...],
    budget: float | None,
    max_exchanges: int | None,
    settings: tuple[str, ...],
    trust: bool,
    yes: bool,
    db: Path,
    as_json: bool,
) -> None:
    """Start a new session from a point in a recorded one. It calls no model until you resume it."""
    from naysay.analysis.reports.as_json import session_json
    from naysay.cli.open_tui import recording_named
    from naysay.engine.fork_changes import ForkChanges
    from naysay.engine.trust import agree, agree_to_changes, listing, unconfirmed
    from naysay.store.database import Database
    from naysay.store.forking import fork

    amendments = ForkChanges(seats, hub, notes, budget, max_exchanges, settings)
    with Database(db, create=False) as database:
        parent = recording_named(reference, database)
    with Database(db) as database:
        state = database.load(fork(database, parent, seq, amendments.events))
        agree_to_changes(database, state)
        named = unconfirmed(database, state)
        agree(database, state.id, (each for each in named if trust or (yes and each.yes_agrees)))
        left = unconfirmed(database, state)
    assert state.forked
    moved = f", the last point up to {seq} from which it can go on" if state.forked.seq < seq else ""
    tell(f"Forked {parent.id} as {state.id}, after event {state.forked.seq}{moved}.")
    for letter, seat in state.seats.items():
        tell(f"  {letter}  {seat.spec.model}")
    if named:
        tell(listing(state, named))
        tell("None of it has been done, and resuming asks first." if left else "You have agreed to that.")
    if state.blocking:
        tell(f"It waits on a decision. See the choices with: naysay show {address(state.id, db)}")
    else:
        tell(f"Go on with: naysay resume {address(state.id, db)}")
    if as_json:
        print_json(session_json(state))
    else:
        click.echo(state.id)
