"""Saying, before the first call, which seats will not get the whole of the sources."""

from naysay.protocols.kit import window
from naysay.protocols.kit.images import fit_images, repeated_figures
from naysay.session.state import Seat, State
from naysay.text import count_of

# Once there are earlier turns, they and the task take about this much of a prompt from the sources.
_EARLIER_SHARE, _TASK_TOKENS = 0.25, 1000


def fit_warnings(state: State) -> list[str]:
    seats = [seat for seat in state.seats.values() if seat.active]
    sources = [source for source in state.sources.values() if not source.withheld]
    sizes = {source.name: window.tokens(source.digest or source.text) for source in sources}
    needed, lines = sum(sizes.values()), []
    if short := [seat for seat in seats if sizes and needed > _room_for_text(state, seat)]:
        longest = max(sizes, key=sizes.__getitem__)
        what = longest if len(sizes) == 1 else f"{longest} with the other sources"
        rooms = ", ".join(
            f"seat {seat.letter} (room for about {_room_for_text(state, seat):,})" for seat in short
        )
        lines.append(
            f"{what}, about {needed:,} tokens, will not fit {rooms}. Only passages of it will go in. "
            "To have it read whole, choose a model with a larger window, or set the seat's context."
        )
    if count := sum(len(source.images) for source in sources) - len(repeated_figures(sources)):
        sent = {seat.letter: _images_sent(state, seat) for seat in seats}
        seeing = [letter if n == count else f"{letter} (only {n})" for letter, n in sent.items() if n]
        told = [letter for letter, n in sent.items() if not n]
        lines.append(
            f"The sources have {count_of(count, 'figure')}."
            + (f" Sent as images to: {', '.join(seeing)}." if seeing else "")
            + (f" Not sent, for want of sight or room, to: {', '.join(told)}." if told else "")
        )
    return lines


def _room_for_text(state: State, seat: Seat) -> int:
    room = window.room(seat.spec)
    images = fit_images(list(state.sources.values()), seat.spec).tokens
    fixed = _TASK_TOKENS + window.tokens(state.question) + images
    return max(100, round(int(room * (1 - _EARLIER_SHARE)) - fixed, -2))


def _images_sent(state: State, seat: Seat) -> int:
    return sum(part.kind == "image" for part in fit_images(list(state.sources.values()), seat.spec).parts)
