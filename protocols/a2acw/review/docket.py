"""The docket lists the claims under review. A seat proposes them from the draft, and the human picks."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from naysay.errors import UsageError
from naysay.health import offers
from naysay.protocols.a2acw import visible_turns
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.a2acw.review.records import Docket, Picks, Proposed
from naysay.protocols.kit import Shelf, State, Step, Turn
from naysay.session import events as e
from naysay.session.state import Claim
from naysay.session.values import HUMAN, Choice, Offer
from naysay.text import sentences

NOT_IN_DRAFT = "quotation not found in the draft"
_STATEMENT = re.compile(r'\w[^"\\]{20,200}\.')
_PICKED_FROM_CHARS, _SENTENCES_OFFERED = 20_000, 12
SEPARATOR = " | "
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")


class Focus(BaseModel):
    claim: str
    # How many rounds each claim has had.
    rounds: dict[str, int]


_FOCUS = Shelf("focus", Focus)


def locate(state: State, quotation: str, role: Literal["subject", "evidence"] = "subject") -> str | None:
    """Return where a source of that role contains the quotation, or None."""
    from naysay.checks.quotes import find_in_source
    from naysay.sources import place_of

    for source in state.sources.values():
        searched = source.role == role and not source.digest
        if searched and (offset := find_in_source(quotation, source)) is not None:
            return place_of(source, offset)
    return None


def has_subject(state: State) -> bool:
    return any(source.role == "subject" for source in state.sources.values())


def _ask(step: Step, seat: str) -> None:
    state = step.state
    picks = visible_turns.is_small(state, seat) and state.seats[seat].spec.record == "followup"
    drafts = (source.text for source in state.sources.values() if source.role == "subject")
    if picks and (offered := sentences_to_pick(drafts)):
        step.ask(seat, "docket_picks", Picks, phase="docket", prose=False, ids={"claims": offered})
    else:
        step.ask(seat, "docket", Docket, phase="docket")


def sentences_to_pick(texts: Iterable[str]) -> list[str]:
    """Return sentences of the draft for a small model to pick from, those with a figure first."""
    blocks = (block for text in texts for block in text[:_PICKED_FROM_CHARS].split("\n\n"))
    paragraphs = (" ".join(block.split()) for block in blocks)
    found = (sentence for paragraph in paragraphs for sentence in sentences(paragraph))
    plain = [sentence for sentence in dict.fromkeys(found) if _STATEMENT.fullmatch(sentence)]
    return sorted(plain, key=lambda sentence: not re.search(r"\d", sentence))[:_SENTENCES_OFFERED]


def _proposals(turn: Turn) -> list[Proposed]:
    if turn.record_spec and turn.record_spec.name == Picks.__name__:
        return [Proposed(text=text, quotation=text) for text in Step.record(turn, Picks).claims if text]
    return [claim for claim in Step.record(turn, Docket).claims if claim.text]


def prepare(step: Step) -> bool:
    """Ask a seat for a docket, or show one to the human. Return False if no docket is needed."""
    state = step.state
    if state.human_claims or not has_subject(state) or state.last_escalation("docket"):
        return False
    turns = [turn for turn in state.turns.values() if turn.phase == "docket"]
    proposed = list({claim.text: claim for turn in turns if turn.ok for claim in _proposals(turn)}.values())
    unasked = [seat for seat in state.active if all(turn.seat != seat for turn in turns)]
    if unasked and not proposed:
        _ask(step, unasked[0])
        return True

    lines, shown = [], []
    for number, claim in enumerate(proposed, 1):
        text, quotation = " ".join(claim.text.replace("|", "/").split()), " ".join(claim.quotation.split())
        lines.append(f"{text}{SEPARATOR}{quotation}" if quotation else text)
        shown.append(f"{number}. {text} ({locate(state, quotation) or NOT_IN_DRAFT})")
    listing = "\n".join(lines)
    edit = Offer(
        "Pick and edit: one a line, as claim | quotation",
        Choice(A2ACWAction.EDIT_DOCKET, text=listing),
        ("text",),
        False,
    )
    if not proposed:
        detail = "No seat proposed a claim. Write the claims to put on trial, or dismiss to go on without."
        step.escalate(
            "docket", "The docket is empty", detail, recommended=edit, offers=[edit, offers.DISMISS]
        )
        return True
    step.escalate(
        "docket",
        f"Seat {turns[-1].seat} proposes these claims for trial",
        "\n".join(shown),
        recommended=Offer("Put them on trial", Choice(A2ACWAction.ACCEPT_DOCKET, text=listing)),
        offers=[
            edit,
            Offer(
                "Put them on trial, and run the three audits first",
                Choice(A2ACWAction.ACCEPT_AND_AUDIT, text=listing),
            ),
        ],
    )
    return True


def add_claims(step: Step, listing: str) -> None:
    """Add each line of the approved docket as a claim of the human's."""
    rows = [_BULLET.sub("", line).partition(SEPARATOR) for line in listing.splitlines()]
    picks = {text.strip(): quotation.strip() for text, _, quotation in rows if text.strip()}
    if not picks:
        raise UsageError("The docket is empty. Write one claim a line.")
    state = step.state
    for text, quotation in picks.items():
        place = locate(state, quotation or text) or (NOT_IN_DRAFT if quotation else "")
        id = state.claims.next_id("C")
        step.emit(e.ClaimMade(id=id, seat=HUMAN, text=text, origin="human", quotation=quotation, place=place))


def choose_focus(step: Step) -> None:
    """Choose this round's claim: an untested one first, then the one that has had the fewest rounds."""
    state = step.state
    if live := [claim for claim in state.human_claims if claim.live]:
        set_focus(step, min(live, key=lambda claim: (claim.fate != "untested", rounds_of(state, claim.id))))


def set_focus(step: Step, claim: Claim) -> None:
    rounds = last.rounds if (last := _FOCUS.get(step.state)) else {}
    _FOCUS.put(step, Focus(claim=claim.id, rounds=rounds | {claim.id: rounds.get(claim.id, 0) + 1}))


def rounds_of(state: State, claim: str) -> int:
    return last.rounds.get(claim, 0) if (last := _FOCUS.get(state)) else 0


def focus(state: State) -> Claim | None:
    chosen = _FOCUS.get(state)
    return state.claims[chosen.claim] if chosen and state.claims[chosen.claim].live else None
