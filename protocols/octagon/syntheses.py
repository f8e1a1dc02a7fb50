"""The synthesis between rounds: the hub drafts it, and no seat sees it until the human approves."""

import re

from naysay.errors import UsageError
from naysay.limits import MAX_QUESTION_CHARS
from naysay.protocols.kit import State, Step, Turn, settings_of
from naysay.protocols.octagon.actions import OctagonAction
from naysay.protocols.octagon.facts import SYNTHESES, Synthesis, positions
from naysay.protocols.octagon.rounds import ROUNDS, answered, asked, replies
from naysay.protocols.octagon.settings import OctagonSettings
from naysay.protocols.octagon.word_matching import passage_with
from naysay.session.state import Escalation
from naysay.session.values import HUB, Choice, Offer, Position
from naysay.text import one_line

TRIGGER = "synthesis"
_REDRAFT = Offer("Draft again", Choice(OctagonAction.REDRAFT), automatic=False)
_ATTRIBUTION = re.compile(r"\b[Ss]eats? [A-L]\b")


def is_approved(step: Step, phase: str) -> bool:
    state = step.state
    if SYNTHESES.get(state, phase):
        return True
    again = step.take_order(OctagonAction.REDRAFT)
    if state.hub and state.hub.active and replies(state, phase) and (again or not _draft(state, phase)):
        texts = [turn.text for turn in replies(state, phase)]
        step.random(TRIGGER).shuffle(texts)
        questions = settings_of(state, OctagonSettings).questions(phase)
        step.ask(HUB, "synthesis", about=phase, with_sources=False, replies=texts, questions=questions)
    else:
        _escalate(step, phase)
    return False


def decide(step: Step, choice: Choice, escalation: Escalation) -> None:
    if choice.action == OctagonAction.REDRAFT:
        step.order(choice)
        return
    text, draft = (choice.text or "").strip(), _draft(step.state, escalation.about)
    if not text:
        raise UsageError("The synthesis is empty. Write what the replies share, and the tensions left open.")
    # The limit is on typing, so the hub's draft may be approved at any length.
    if len(text) > MAX_QUESTION_CHARS + (len(draft.text) if draft else 0):
        raise UsageError(f"The synthesis is past the limit of {MAX_QUESTION_CHARS:,} characters. Shorten it.")
    synthesis = Synthesis(
        text=text,
        escalation=escalation.id,
        origin="human" if not (draft and draft.ok) else "hub" if text == draft.text.strip() else "edited",
    )
    SYNTHESES.put(step, synthesis, escalation.about)


def _draft(state: State, phase: str) -> Turn | None:
    return next((turn for turn in reversed(asked(state, TRIGGER)) if turn.about == phase), None)


def _escalate(step: Step, phase: str) -> None:
    state, title, draft = step.state, ROUNDS[phase].title, _draft(step.state, phase)
    count = f"{len(answered(state, phase))} of {len(state.roster)} answered."
    if draft and draft.ok:
        cautions = _cautions(state, draft.text)
        offer = Offer(
            "Edit and approve",
            Choice(OctagonAction.EDIT, text=draft.text),
            ("text",),
            automatic=not cautions,
            effect="The seats read it in the next round.",
        )
        title = f"Approve the synthesis of {title}"
        detail = " ".join([count, *cautions, "No seat sees the hub's draft until you approve it."])
    else:
        # What the hub wrote before it broke off is somewhere to start.
        offer = Offer(
            "Write it",
            Choice(OctagonAction.WRITE, text=draft.text if draft else None),
            ("text",),
            False,
            "The seats read it in the next round.",
        )
        title = f"Write the synthesis of {title}"
        cause = f"The hub's draft is {draft.outcome}: {draft.reason}." if draft else "No hub has drafted it."
        detail = f"{count} {cause} Say where the replies agree and list the open tensions, naming no seat."
    step.escalate(
        TRIGGER,
        title,
        detail,
        recommended=offer,
        offers=[offer, _REDRAFT] if draft and state.hub and state.hub.active else [offer],
        positions=_stands(state, phase),
        question="Is the draft fair to every reply?"
        if draft and draft.ok
        else "What should the seats be told?",
        about=phase,
    )


def _stands(state: State, phase: str) -> list[Position]:
    """The positions that were coded in the round's replies, if any have been, and who gave no reply."""
    coded = [
        Position(held.seat, f"{held.stance} {position.id}: {position.text}", held.quotation)
        for position in positions(state)
        for held in position.holdings
        if held.phase == phase
    ]
    absent = [seat.letter for seat in state.roster if seat.letter not in answered(state, phase)]
    return [*coded, *(Position(seat, "gave no reply in this round") for seat in absent)]


def _cautions(state: State, draft: str) -> list[str]:
    """List the draft's problems. With any, a policy may not approve it in the human's place."""
    issues = settings_of(state, OctagonSettings).withheld
    cautions = [
        f"The draft touches the withheld issue “{one_line(issue, 80)}”: cut that, or the seats read it."
        for issue in issues
        if passage_with(issue, draft, state.question)
    ]
    if len(draft) > MAX_QUESTION_CHARS:
        cautions.append(f"The draft has {len(draft):,} characters, and every seat will be sent it.")
    if named := _ATTRIBUTION.search(draft):
        cautions.append(f"The draft names {named[0]}, and should name no seat.")
    return cautions
