"""What the user is told of a review before its first call."""

from naysay.protocols.a2acw.review import parts
from naysay.protocols.kit import State, readers
from naysay.text import count_of


def _parts_by_seat(state: State) -> dict[str, int]:
    counts = {seat: len(parts.split(state, state.seats[seat])) for seat in state.active}
    return {seat: count for seat, count in counts.items() if count > 1}


def extra_turns(state: State) -> int:
    """The turns that a long draft adds to the first read."""
    return sum(count - 1 for count in _parts_by_seat(state).values())


def lines(state: State) -> list[str]:
    said = []
    if (checks := state.draft_checks) and any(checks.checked.values()):
        checked = " and ".join(count_of(count, kind) for kind, count in checks.checked.items() if count)
        said.append(
            f"Checked {checked} with no model, and found {count_of(len(checks.findings), 'problem')}."
        )
    if counts := _parts_by_seat(state):
        each = ", ".join(f"{count} for seat {seat}" for seat, count in counts.items())
        said.append(f"The first read covers the whole draft, in parts of one turn each: {each}.")
    if not any(readers.can_read(state, seat) for seat in state.seats):
        said.append("Every seat is small, so none can merge the docket or read a check. Seat a larger model.")
    return said
