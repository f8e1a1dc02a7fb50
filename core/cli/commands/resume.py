"""naysay resume"""

from typing import TYPE_CHECKING

import click

from naysay.cli.driving import Manner, drive, manner_options
from naysay.cli.options import budget_option, max_exchanges_option

if TYPE_CHECKING:
    from naysay.providers.base import Host, Models
    from naysay.session.engine.launch import Launch
    from naysay.store.database import Database

EXAMPLES = """\b
Examples:
  naysay resume last
  naysay resume k7m2 --budget 5 --max-exchanges 60
"""


@click.command("resume", epilog=EXAMPLES)
@click.argument("reference", metavar="[ID]", default="last")
@budget_option
@max_exchanges_option
@click.option("--hub", metavar="MODEL", help="Seat this model as the hub.")
@manner_options
def command(
    manner: Manner, reference: str, budget: float | None, max_exchanges: int | None, hub: str | None
) -> None:
    """Go on with a parked or interrupted session, or extend a finished one. No finished call is repeated."""

    async def opener(database: "Database", models: "Models", host: "Host") -> "Launch":
        from naysay.session.commands import Command, Extend, ReplaceSeat
        from naysay.session.engine import launch
        from naysay.session.specs import seat_spec

        session_id = database.resolve(reference)
        commands: list[Command] = []
        if hub:
            seated = [seat.spec for seat in database.load(session_id).seats.values()]
            commands.append(ReplaceSeat("hub", seat_spec(hub, seated)))
        if budget or max_exchanges:
            commands.append(Extend(budget, max_exchanges))
        return await launch.resume(database, session_id, models, host, commands)

    drive(manner, opener)
