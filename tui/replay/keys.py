"""The replay's keys. They reuse those of the actions that only a live session has."""

from naysay.tui.framework.actions import Action
from naysay.tui.replay.playback_index import MarkKind

PLAY = Action("replay.play", "space", "pause", "Pause, or play")
MOVE = (
    PLAY,
    Action("replay.step", "right n", "step", "Go to the next step: a turn's end, a reading, a decision"),
    Action("replay.step_back", "left N", "back", "Go to the step before"),
    Action("replay.next_mark", "]", "next mark", "Jump to the next mark on the timeline"),
    Action("replay.previous_mark", "[", "", "Jump to the mark before"),
    Action("replay.faster", "+ =", "faster", "Play faster, up to 16×"),
    Action("replay.slower", "-", "", "Play slower, down to 0.5×"),
    Action("replay.frame", ".", "", "Go forward by the smallest recorded change"),
    Action("replay.frame_back", ",", "", "Go back by the smallest recorded change"),
    Action("replay.skip", "> shift+right", "", "Skip a twentieth of the recording"),
    Action("replay.skip_back", "< shift+left", "", "Skip back a twentieth"),
    Action("replay.first", "home", "", "Go to the start"),
    Action("replay.last", "end", "", "Go to the end"),
    Action("replay.go", "G", "", "Go to an event by its number"),
    Action("replay.marks", "m", "", "Find a mark in a list of them all"),
)
_LETTERS: dict[MarkKind, str] = {
    "challenge": "x",
    "escalation": "e",
    "rotation": "r",
    "note": "i",
    "move": "v",
}
# Each with the kind of mark that it looks for, and its direction.
JUMPS = {
    Action(f"replay.{word}_{kind}", key, "", f"Jump to the {word} {kind}"): (kind, direction)
    for kind, letter in _LETTERS.items()
    for word, key, direction in (("next", letter, 1), ("previous", letter.upper(), -1))
}
ANNOTATE = (
    Action("replay.comment", "c", "comment", "Comment on the turn in view"),
    Action("replay.bookmark", "b", "", "Bookmark the turn in view, or take the bookmark off"),
    Action("replay.tag", "#", "", "Tag the turn in view"),
    Action("replay.rule", "u", "", "Give your own ruling on a challenge"),
    Action("replay.annotations", "a", "", "Open the annotations"),
    Action("replay.what_if", "w", "what if", "See the gauge under those rulings, or other thresholds"),
)
FORK = Action("replay.fork", "F", "fork", "Fork from here, with another decision, note or seat")
COMPARE = Action("replay.compare", "C", "", "Compare with another session, side by side")
EXPORT = Action("replay.export", "s", "", "Save a report, or export the recording")
BRANCH = (FORK, COMPARE, EXPORT)

LEGEND = (
    (
        "! ⇄ ▲ ↻ ✎ ★",
        "on the timeline: an escalation, a move, a challenge, a rotation, a note and an annotation",
    ),
    ("event", "its number is the SEQ that `naysay replay --at` and `naysay fork --at` take"),
)
