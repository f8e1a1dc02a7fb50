"""A review's closing turn, which words a fix for each claim that did not hold."""

from naysay.protocols.a2acw import requests, visible_turns
from naysay.protocols.a2acw.apply_record import extract_id
from naysay.protocols.a2acw.review import items
from naysay.protocols.a2acw.review.records import Fix, Fixes
from naysay.protocols.a2acw.roles import PRIMARY
from naysay.protocols.kit import State, Step
from naysay.session.state.fates import strongest_objection
from naysay.text import one_line

FAULTY = ("wrong", "reword", "disputed")


def ask(step: Step, seat: str) -> None:
    state = step.state
    small = visible_turns.is_small(state, seat)
    faulty = [claim for claim in state.human_claims if claim.verdict in FAULTY]
    lines = []
    for claim in faulty:
        objection = strongest_objection(state, claim)
        lines += [
            f"{claim.id} ({claim.verdict}): {one_line(claim.text, 600)}",
            *([f"  The draft's words: {one_line(claim.quotation, 600)}"] if claim.quotation else []),
            *([f"  Objection: {one_line(objection.problem, 600)}"] if objection else []),
        ]
    found = {item.id: item for item in items.on_docket(state) if item.finding and item.entry.ticked}
    for id, item in found.items():
        lines += [f"{id} (wrong): {one_line(item.text, 600)}", f"  Found by a program: {item.problem}"]
    step.ask(
        seat,
        "fixes",
        Fixes,
        role=PRIMARY,
        phase="closing",
        optional=True,
        ids={"fixes.claim": [] if small else [*(claim.id for claim in faulty), *found]},
        earlier=visible_turns.earlier(state),
        ledger=requests.ledger(state, state.human_claims),
        faulty="" if small else "\n".join(lines),
    )


def written(state: State) -> dict[str, Fix]:
    """The latest closing turn's fixes, by the id of the claim, or of the item that holds a finding."""
    turn = next((t for t in state.turns.newest_first() if t.phase == "closing" and t.ok), None)
    return {extract_id(fix.claim): fix for fix in Step.record(turn, Fixes).fixes} if turn else {}
