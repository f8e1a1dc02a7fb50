"""naysay decide"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from naysay.cli.options import (
    Dollars,
    agree_to_trust,
    complete_session,
    database_option,
    json_option,
    print_json,
    read_input,
    tell,
    trust_option,
)
from naysay.cli.runner import parting
from naysay.errors import UsageError
from naysay.limits import MAX_REPLY_BYTES
from naysay.session.actions import CommonAction

if TYPE_CHECKING:
    from naysay.commands import Command
    from naysay.engine import Session
    from naysay.session.values import Choice

EXAMPLES = """\b
Examples:
  naysay decide last approve
  naysay decide last attack --seat B --claim C3
  naysay decide last dismiss --note "They agree because it is true."
  naysay decide last reply --seat B --file reply.txt
  naysay decide last rule --on K2 --text contradicts --note "The source says the reverse."
  naysay decide last note --text "Stay with the 2019 figures."
"""


@click.command("decide", epilog=EXAMPLES)
@click.argument("reference", metavar="ID", shell_complete=complete_session)
@click.argument("action")
@click.option("--note", default="", help="Your reason. The seats read it too, unless you dismiss or end.")
@click.option("--seat", metavar="LETTER", help="The seat that the action concerns.")
@click.option(
    "--claim",
    "--on",
    metavar="ID",
    help="The claim that the action concerns. For `rule`, a claim, check or challenge.",
)
@click.option("--text", help="Your own words, for an action that needs them.")
@click.option(
    "--file", type=click.Path(allow_dash=True), help="Read those words from a file, or from stdin with -."
)
@click.option("--model", metavar="MODEL", help="The new model, when you replace a seat's.")
@click.option(
    "--amount",
    "--budget",
    type=Dollars(),
    help="The new budget in dollars, or how many more rounds or questions to grant a panel.",
)
@trust_option
@database_option
@json_option
def command(
    reference: str,
    action: str,
    note: str,
    text: str | None,
    file: str | None,
    trust: bool,
    db: Path,
    as_json: bool,
    **given: Any,
) -> None:
    """Give the decision that a parked session is waiting for, or overrule a ruling.

    `naysay show ID` lists the actions that you can take. No model is called until you resume the session.
    """
    from naysay.engine import Session
    from naysay.session.values import Choice
    from naysay.store.database import Database

    if text and file:
        raise UsageError("--text and --file both give the words. Give one or the other.")
    choice = Choice(
        action.strip().casefold(), text=read_input(file, MAX_REPLY_BYTES) if file else text, **given
    )
    with Database(db, create=False) as database, Session(database, database.resolve(reference)) as session:
        state = session.state
        _check_before_deciding(session, trust, choice.model)
        for order in _commands(session, choice, note):
            session.submit(order)
        # It finishes here unless its closing needs a model, or its last replies order a check.
        for move in (session.settle, session.advance):
            if state.ending and not (state.over or state.busy or state.blocking):
                move()
        if not state.blocking:
            session.park("decided")
    if as_json:
        from naysay.analysis.reports.as_json import session_json

        print_json(session_json(state))
    tell(f"Recorded: {choice.action}. {parting(state, db)}")


def _check_before_deciding(session: "Session", trusted: bool, model: str | None) -> None:
    """A decision calls no model, but it can write prompts from templates, and approve code."""
    from naysay.engine import trust
    from naysay.protocols.kit import lost_templates

    database, state = session.database, session.state
    if resources := [each for each in trust.unconfirmed(database, state) if each.offline or trusted]:
        if not agree_to_trust(trust.question(state, resources), False, False, trusted):
            raise trust.refusal(state)
        trust.agree(database, state.id, resources)
    if model:
        trust.agree_to_model(database, state.id, model)
    with session.step() as step:
        for warning in lost_templates.record(step):
            tell(warning)


def _commands(session: "Session", choice: "Choice", note: str) -> "list[Command]":
    from dataclasses import replace

    from naysay import commands as c
    from naysay.engine.escalations import offered

    state, remark = session.state, [c.AddNote(note)] if note else []
    if choice.action == "reply":
        seats = [call.seat for call in state.awaiting_paste]
        if not seats:
            raise UsageError(f"Session {state.id} waits on no reply.")
        if choice.text is None or not (choice.seat or len(seats) == 1):
            raise UsageError(f"Say whose reply it is and where: reply --seat {seats[0]} --file PATH")
        return [c.PasteReply(choice.seat or seats[0], choice.text), *remark]
    if choice.action == "note":
        return [c.AddNote(choice.text or note, choice.seat)]
    if choice.action == "rule":
        if not (choice.claim and choice.text):
            raise UsageError("Say what you rule on, and how: rule --on K1 --text supports")
        return [c.Rule(choice.claim, choice.text, note)]
    if choice.action == "stop" and choice.seat:
        return [c.StopSeat(choice.seat), *remark]
    if offers := [offer for _, offer in offered(state, choice.action)]:
        if (
            choice.text is None
            and note
            and any("text" in offer.needs and not offer.choice.text for offer in offers)
        ):
            return [c.Decide(replace(choice, text=note))]
        return [c.Decide(choice, note)]
    if choice.action == CommonAction.END:
        return [c.End()]
    if choice.action == CommonAction.RETRY and choice.seat:
        return [c.RetrySeat(choice.seat), *remark]
    own = {offer.choice.action for offer in session.protocol.actions(state)}
    if choice.action in (CommonAction.APPROVE, CommonAction.DISMISS) or (
        state.blocking and choice.action not in own
    ):
        return [c.Decide(choice, note)]
    return [c.Act(choice), *remark]
