"""Which seats saw each of the sources' figures."""

from collections import defaultdict
from typing import Any

from naysay.session.state import State
from naysay.session.values import Source


def images_seen(state: State, source: Source) -> list[dict[str, Any]]:
    """Each figure's name, and the seats that answered a call in which their provider took it."""
    seen = defaultdict[tuple[str | None, str | None], set[str]](set)
    for turn in state.turns.values() if source.images else ():
        replies = [reply for call in turn.calls if (reply := state.calls[call].reply)]
        if any(reply.text for reply in replies) and not any("images" in reply.dropped for reply in replies):
            for part in turn.prompt.parts if turn.prompt else ():
                if part.kind == "image":
                    seen[part.ref, part.name].add(turn.seat)
    # A figure that is in two sources may have been sent only as one of them.
    by_data = defaultdict[str, set[str]](set)
    for each in state.sources.values():
        for at, image in enumerate(each.images, 1):
            if image.data:
                by_data[image.data] |= seen[each.name, str(at)]
    return [
        {"name": image.name, "seen_by": sorted(seen[source.name, str(at)] | by_data[image.data])}
        for at, image in enumerate(source.images, 1)
    ]


def who_saw(state: State) -> list[str]:
    """A sentence for the figures of each source that the same seats saw."""
    lines = []
    for source in state.sources.values():
        groups = defaultdict[tuple[str, ...], list[str]](list)
        for image in images_seen(state, source):
            groups[tuple(image["seen_by"])].append(image["name"])
        for seats, names in groups.items():
            what = source.name if source.form == "image" else f"{source.name}, {', '.join(names)}"
            others = [letter for letter in state.seats if letter not in seats]
            seen = f"seen by {_seats(seats)}" if seats else "seen by no seat"
            lines.append(f"{what}: {seen}" + (f", and not by {_seats(others)}." if seats and others else "."))
    return lines


def _seats(letters: "list[str] | tuple[str, ...]") -> str:
    return f"seat{'s' if len(letters) > 1 else ''} {', '.join(letters)}"
