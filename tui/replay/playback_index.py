"""An index of a log for playback: each event's time, the steps, and the timeline's marks."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

from naysay.health.positions import describe_grounds
from naysay.session import events as e
from naysay.session.state import positions
from naysay.session.values import GaugeReading
from naysay.store.annotations import Annotation
from naysay.store.history import History
from naysay.tui.labels import who

MarkKind = Literal["escalation", "annotation", "note", "challenge", "rotation", "move"]

# In seconds at 1×. An escalation is held for the longest wait, however soon it was decided.
LONGEST_WAIT = 2.0
_SHORTEST_WAIT = 0.01


class TimelineMark(NamedTuple):
    seq: int
    kind: MarkKind
    words: str
    turn: str | None = None
    # True for a challenge that the gate rejected.
    rejected: bool = False


class StepSpan(NamedTuple):
    seq: int
    # The turn that it shows something new of.
    turn: str | None = None


class PlaybackIndex:
    """Every `seq` in it is the last event of a commit."""

    def __init__(self, history: History) -> None:
        self.history = history
        # `times[seq]` is when that event is shown, in seconds of playing at 1×.
        self.times = [0.0]
        self.steps: list[StepSpan] = []
        self.readings: list[tuple[int, GaugeReading]] = []
        self.marks: list[TimelineMark] = []
        self._logged_marks: list[TimelineMark] = []
        self._annotations: list[Annotation] = []
        self._turn_ends: dict[str, int] = {}
        self._roles: dict[str, str] = {}
        self._least_wait = 0.0
        self.catch_up()

    @property
    def length(self) -> float:
        return self.times[-1]

    def seq_at(self, time: float) -> int:
        return bisect_right(self.times, max(0.0, time)) - 1

    def place_of(self, annotation: Annotation) -> int:
        """Return the event at which the annotated turn is complete."""
        return self.place_of_turn(annotation.target, annotation.seq)

    def place_of_turn(self, turn: str, otherwise: int) -> int:
        return self._turn_ends.get(turn) or self.history.commit_end(max(1, otherwise))

    def annotate(self, annotations: Iterable[Annotation]) -> None:
        self._annotations = list(annotations)
        turns = self.history.state.turns
        added = [
            TimelineMark(
                self.place_of(a),
                "annotation",
                describe_annotation(a),
                a.target if a.target in turns else None,
            )
            for a in self._annotations
        ]
        self.marks = sorted([*self._logged_marks, *self._move_marks(), *added], key=lambda mark: mark.seq)

    def _move_marks(self) -> list[TimelineMark]:
        """These come from the last state, since a later ruling can undo a move or give it grounds."""
        state = self.history.state
        return [
            TimelineMark(
                self.history.commit_end(move.seq),
                "move",
                f"by {move.seat}, {move.previous} to {move.position}, {describe_grounds(state, move)}",
                move.turn,
            )
            for move in positions.moves(state)
        ]

    def catch_up(self) -> None:
        """Index the events that were added to the history since the last call."""
        log, times = self.history.log, self.times
        untimed = bool(self.history.state.start.imported_from)
        for seq, commit, at, event in log[len(times) - 1 :]:
            wait = 0.0
            if seq > 1 and commit != log[seq - 2].commit:
                wait = min(LONGEST_WAIT, max(at - log[seq - 2].at, self._least_wait, _SHORTEST_WAIT))
                self._least_wait = LONGEST_WAIT * untimed
            times.append(times[-1] + wait)
            if type(event) is not e.TextStreamed:
                self._note(seq, event)
        self.annotate(self._annotations)

    def _note(self, seq: int, event: e.Event) -> None:
        match event:
            case e.TurnEnded():
                self._turn_ends[event.id] = self._step(seq, event.id)
            case e.HealthMeasured():
                self.readings.append((self._step(seq), event.reading))
            case e.ChallengeMade():
                words = f"{event.id} by {who(event.seat)}, to {event.target}: {event.problem}"
                self._mark(seq, "challenge", words, event.turn, rejected=not event.passed_gate)
            case e.EscalationRaised():
                self._mark(seq, "escalation", event.title)
                self._least_wait = max(self._least_wait, LONGEST_WAIT * event.hard)
            case e.NoteAdded():
                self._mark(seq, "note", f"to {who(event.to)}: {event.text}")
            case e.RolesAssigned():
                if self._roles and event.roles != self._roles:
                    roles = ", ".join(f"{seat} {role}" for seat, role in event.roles.items())
                    self._mark(seq, "rotation", roles)
                self._roles = event.roles
            case (
                e.EscalationDecided()
                | e.CheckEnded()
                | e.ToolCallEnded()
                | e.QuestionQueued()
                | e.SeatTaken()
            ):
                self._step(seq)

    def _mark(
        self, seq: int, kind: MarkKind, words: str, turn: str | None = None, rejected: bool = False
    ) -> None:
        self._logged_marks.append(TimelineMark(self._step(seq, turn), kind, words, turn, rejected))

    def _step(self, seq: int, turn: str | None = None) -> int:
        if self.steps and self.steps[-1].seq >= seq:
            self.steps[-1] = StepSpan(self.steps[-1].seq, turn or self.steps[-1].turn)
        else:
            self.steps.append(StepSpan(self.history.commit_end(seq), turn))
        return self.steps[-1].seq


def describe_annotation(annotation: Annotation) -> str:
    about = f"{annotation.kind} on {annotation.target or f'event {annotation.seq}'} by {annotation.author}"
    return f"{about}: {annotation.summary}" if annotation.summary else about
