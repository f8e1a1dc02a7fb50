"""naysay demo"""

from typing import TYPE_CHECKING

import click

from naysay.cli.runner import RunnerOptions, drive, manner_options, previewed_spec

if TYPE_CHECKING:
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.store.database import Database

EXAMPLES = """\b
Examples:
  naysay demo
  naysay demo --headless --on-escalation approve
"""


@click.command("demo", epilog=EXAMPLES)
@manner_options
def command(manner: RunnerOptions) -> None:
    """Try a two-minute scripted session, which needs no model or download."""

    async def opener(database: "Database", models: "Models", host: "Host") -> "Launch":
        from naysay.demo.shipped import DEMO

        spec = await previewed_spec(host, DEMO)
        if not manner.on_screen:
            # The pace is for people who watch.
            hasty = [seat.model_copy(update={"extra": {"delay": 0}}) for seat in spec.seats]
            spec = spec.model_copy(update={"seats": hasty})
        from naysay.engine import launch

        return await launch.start(database, spec, models, host)

    drive(manner, opener)
