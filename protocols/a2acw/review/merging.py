"""One call in which a reader says which of the first reads' points are the same. No word pattern does."""

from collections import Counter

from naysay.protocols.a2acw import position_grouping
from naysay.protocols.a2acw.review import items
from naysay.protocols.a2acw.review.first_read import POINTS
from naysay.protocols.a2acw.review.records import Merge
from naysay.protocols.kit import HUB, State, Step, Turn, window
from naysay.text import one_line

PHASE = "merging"
_CHARS = (400, 200, 100)


def ask(step: Step) -> bool:
    """Ask a reader, once, if there is anything to merge. Return whether one was asked."""
    state = step.state
    ids, reader = [*items.findings(state), *POINTS.all(state)], position_grouping.reader(state)
    if turn_of(state) or not (reader and POINTS.count(state) and len(ids) > 1):
        return False
    room = window.room(state.seats[reader].spec) * 0.8
    listings = [_listing(state, chars) for chars in _CHARS]
    step.ask(
        reader,
        "merging",
        Merge,
        prose=False,
        optional=True,
        role="READER",
        phase=PHASE,
        ids={"groups": ids},
        with_sources=False,
        with_notes=False,
        points=next((listing for listing in listings if window.tokens(listing) <= room), listings[-1]),
    )
    return True


def _listing(state: State, chars: int) -> str:
    rows = [(id, "fault", f.sentence, f.problem) for id, f in items.findings(state).items()]
    rows += [(p.id, p.kind, p.claim, p.problem) for p in POINTS.all(state).values()]
    return "\n".join(
        f"{id} ({kind}): "
        + (f"{one_line(problem, chars)} Against: " if problem else "")
        + one_line(claim, chars)
        for id, kind, claim, problem in rows
    )


def turn_of(state: State) -> Turn | None:
    return next((turn for turn in state.turns.values() if turn.phase == PHASE), None)


def groups(state: State) -> list[list[str]]:
    """The reader's groups. A point that it put in two stays apart, and so does a group's second finding."""
    turn, found, points = turn_of(state), items.findings(state), POINTS.all(state)
    given = (
        [list(dict.fromkeys(group)) for group in Step.record(turn, Merge).groups] if turn and turn.ok else []
    )
    counts = Counter(id for group in given for id in group)
    sound = [[id for id in group if counts[id] == 1] for group in given]
    merged = [
        [*[id for id in group if id in found][:1], *(id for id in group if id in points)] for group in sound
    ]
    return [group for group in merged if len(group) > 1]


def account(state: State) -> str:
    """Who merged the points, or why nobody did."""
    turn = turn_of(state)
    if turn and turn.ok and turn.record is not None:
        reader = "The hub" if turn.seat == HUB else f"Seat {turn.seat}"
        return f"{reader} merged the points that mean the same."
    if POINTS.count(state) < 2:
        return ""
    why = "The reader's merge failed" if turn else "No reader merged the points"
    return f"{why}, so one problem may be listed more than once."
