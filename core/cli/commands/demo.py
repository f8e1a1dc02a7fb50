"""naysay demo"""

from typing import TYPE_CHECKING

import click

from naysay.cli.runner import RunnerOptions, drive, previewed_spec, runner_options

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
@runner_options
def command(options: RunnerOptions) -> None:
    """Try a two-minute scripted session, which needs no model or download."""

    async def opener(database: "Database", models: "Models", host: "Host") -> "Launch":
        from naysay.demo.shipped import DEMO

        spec = await previewed_spec(host, DEMO)
        if not options.on_screen:
            # The pace is for people who watch.
            hasty = [seat.model_copy(update={"extra": {"delay": 0}}) for seat in spec.seats]
            spec = spec.model_copy(update={"seats": hasty})
        from naysay.engine import launch

        return await launch.start(database, spec, models, host)

    drive(options, opener)
