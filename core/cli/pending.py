"""What a parked session waits on, with the commands that answer it."""

import shlex
from pathlib import Path

from naysay.cli.options import address
from naysay.documents.model import Code, Document, Fields, Heading, Paragraph
from naysay.health.escalation_account import account, describe, leading_first, recommendation
from naysay.session.actions import CommonAction
from naysay.session.state import Escalation, State
from naysay.session.values import Need, Offer

_PLACEHOLDERS: dict[Need, str] = {
    "seat": "B",
    "claim": "C1",
    "text": "…",
    "model": "PROVIDER/MODEL",
    "amount": "5",
}


def waiting(state: State, db: Path) -> Document:
    where = address(state.id, db)
    if state.done or state.status == "running":
        return _actions_after_end(state, where) if state.done else []
    document: Document = []
    for escalation in leading_first(state.waiting_on):
        document += _escalation(state, escalation)
    if state.blocking:
        document.append(Fields(_choices(state, where)))
    for call in state.awaiting_paste:
        prompt = call.prompt or state.turns[call.turn].prompt
        document += [
            Heading(f"Waits on seat {call.seat}'s reply"),
            Code(prompt.text if prompt else ""),
            Paragraph(f"Give that prompt to the model, save its reply, and run: {_paste(where, call.seat)}"),
        ]
    verb = "Then go" if document else "Go"
    return [*document, Paragraph(f"{verb} on with: naysay resume {where}")]


def _actions_after_end(state: State, where: str) -> Document:
    """List the protocol's actions that are still available in a session that has ended."""
    from naysay.protocols import registry

    installed = state.protocol in registry.names()
    offers = registry.load(state.protocol).actions(state) if installed else ()
    rows = [_row(where, offer.choice.action, offer.label, offer) for offer in offers]
    return [Heading("Still open to you"), Fields(rows)] if rows else []


def _paste(where: str, seat: str) -> str:
    return f"naysay decide {where} reply --seat {seat} --file PATH"


def _escalation(state: State, escalation: Escalation) -> Document:
    told = account(state, escalation)
    return [
        Heading(f"Waits on you: {escalation.trigger}"),
        Paragraph(f"{told.title} (exchange {escalation.exchange})", strong=True, verbatim=told.verbatim),
        *describe(told),
    ]


def _choices(state: State, where: str) -> list[tuple[str, str]]:
    recommended = [x.recommended for x in state.waiting_on if x.recommended]
    others = {offer.choice.action: offer for x in reversed(state.waiting_on) for offer in x.offers}
    rows = [_row(where, action, offer.label, offer) for action, offer in others.items()]
    if advice := recommendation(state.waiting_on):
        rows.insert(0, _row(where, CommonAction.APPROVE, f"Recommended: {advice.text}", recommended[0]))
    return rows


def _row(where: str, action: str, label: str, offer: Offer) -> tuple[str, str]:
    values = {need: need != "text" and getattr(offer.choice, need) for need in offer.needs}
    values |= {need: f"{value:.10g}" for need, value in values.items() if isinstance(value, float)}
    flags = (f" --{need} {shlex.quote(str(value or _PLACEHOLDERS[need]))}" for need, value in values.items())
    return action, f"{label}\nnaysay decide {where} {action}{''.join(flags)}"


def show_follow_up(state: State, db: Path) -> None:
    """Print the latest follow-up question with its answers."""
    from naysay.analysis.reports.follow_ups import questions
    from naysay.documents.terminal import show

    show([*questions(state)[-1], *([] if state.done else waiting(state, db))])


def show_session(state: State, db: Path) -> None:
    from naysay.analysis.reports.report import summary
    from naysay.documents.terminal import show

    document = [*summary(state), *waiting(state, db)]
    if state.over and state.draft_checks:
        export = f"naysay export {address(state.id, db)} -o review.html"
        document.append(
            Paragraph(f"For the report with its evidence, to read or send: {export}", verbatim=True)
        )
    show(document)
