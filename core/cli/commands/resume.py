"""naysay resume"""

from typing import TYPE_CHECKING

import click

from naysay.cli.options import budget_option, complete_session, max_exchanges_option, trust_option
from naysay.cli.runner import RunnerOptions, drive, runner_options
from naysay.errors import UsageError

if TYPE_CHECKING:
    from naysay.commands import Act
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.session.state import State
    from naysay.store.database import Database

EXAMPLES = """\b
Examples:
  naysay resume last
  naysay resume k7m2 --budget 5 --max-exchanges 60
  naysay resume last --hub ollama/qwen3:8b
"""


@click.command("resume", epilog=EXAMPLES)
@click.argument("reference", metavar="[ID]", default="last", shell_complete=complete_session)
@budget_option
@max_exchanges_option
@click.option(
    "--hub", metavar="MODEL", help="Seat this model as the hub. In a finished Octagon, it labels the replies."
)
@trust_option
@runner_options
def command(
    options: RunnerOptions, reference: str, budget: float | None, max_exchanges: int | None, hub: str | None
) -> None:
    """Continue a parked or interrupted session, or extend a finished one. No finished call is repeated."""

    async def opener(database: "Database", models: "Models", host: "Host") -> "Launch":
        session_id = database.resolve(reference)
        if host.preview:
            await host.preview(database.load(session_id))
        from naysay.commands import Command, Extend, ReplaceSeat
        from naysay.config.session_spec import seat_spec
        from naysay.engine import launch, trust

        commands: list[Command] = []
        if hub:
            state = database.load(session_id)
            # The new hub may take a seat's address and key variable.
            await trust.confirm(database, state, host)
            trust.agree_to_model(database, session_id, hub)
            spec = seat_spec(hub, [seat.spec for seat in state.seats.values()])
            commands = [ReplaceSeat("hub", spec), *_work_for_hub(state, bool(budget or max_exchanges))]
            # A hub that cannot be reached must leave the session as it was.
            await models.prepare([spec], host)
        if budget or max_exchanges:
            commands.append(Extend(budget, max_exchanges))
        return await launch.resume(database, session_id, models, host, commands)

    drive(options, opener)


def _work_for_hub(state: "State", extended: bool) -> "list[Act]":
    """A finished session goes on only if there is coding to do, or a limit is raised."""
    from naysay.commands import Act
    from naysay.protocols import registry
    from naysay.protocols.octagon.actions import OctagonAction

    if not state.over or state.withheld:
        return []
    offers = registry.load(state.protocol).actions(state)
    coding = [Act(offer.choice) for offer in offers if offer.choice.action == OctagonAction.CODE]
    if not (coding or extended):
        raise UsageError(
            f"Session {state.id} has {state.status}, and a hub has nothing left to do in it. "
            f"To try another hub from an earlier point: naysay fork {state.id} --at SEQ --hub MODEL"
        )
    return coding
