"""naysay ask"""

from typing import TYPE_CHECKING

import click

from naysay.cli.options import budget_option, complete_session, trust_option
from naysay.cli.runner import RunnerOptions, drive, runner_options

if TYPE_CHECKING:
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.store.database import Database

EXAMPLES = """\b
Examples:
  naysay ask last "What single measurement would settle it?"
  naysay ask k7m2 "Why did you give way?" --seat B --headless
"""


@click.command("ask", epilog=EXAMPLES)
@click.argument("reference", metavar="ID", shell_complete=complete_session)
@click.argument("question")
@click.option("--seat", metavar="LETTER", help="Ask this seat alone. Default: every seat.")
@budget_option
@trust_option
@runner_options
def command(
    options: RunnerOptions, reference: str, question: str, seat: str | None, budget: float | None
) -> None:
    """Ask the seats of a finished session a follow-up question. Its result stays as it is."""

    async def opener(database: "Database", models: "Models", host: "Host") -> "Launch":
        from naysay.commands import AskFollowUp
        from naysay.engine import launch

        asked = AskFollowUp(question, seat, budget)
        return await launch.resume(database, database.resolve(reference), models, host, [asked])

    drive(options, opener)
