"""The human's corrections to the coding, one a line. The screen and files use the same format."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, get_args

from naysay.errors import UsageError, suggest
from naysay.protocols.kit import Step
from naysay.protocols.octagon import commitment_corrections, matrix
from naysay.protocols.octagon.commitments import CRITERION_FORMS, MARKS
from naysay.protocols.octagon.facts import (
    BALLOTS,
    POSITIONS,
    CodedPosition,
    Holding,
    HoldsOrRejects,
    PositionKind,
)
from naysay.protocols.octagon.parsing.ballot import CrossBallot, Nomination
from naysay.protocols.octagon.parsing.conditions import PassOrFail
from naysay.protocols.octagon.reply_sections import candidates
from naysay.protocols.octagon.rounds import CONSENSUS, PHASES, replies, seat_names
from naysay.protocols.octagon.shown_material import materials
from naysay.text import one_line

T = TypeVar("T")

SEPARATOR = "::"
KINDS: dict[str, PositionKind] = {kind: kind for kind in get_args(PositionKind)}
_VERDICTS: dict[str, PassOrFail] = {"pass": "pass", "fail": "fail"}
NONE = "none"
FORMS = {
    "add": "add view|proposal|concern :: WORDING [:: DISPUTE]",
    "reword": "reword POSITION [KIND] :: WORDING [:: DISPUTE]",
    "holds": "holds POSITION SEAT PHASE :: QUOTATION [:: REASON]",
    "rejects": "rejects POSITION SEAT PHASE :: QUOTATION [:: REASON]",
    "strike": "strike POSITION SEAT [PHASE]",
    "merge": "merge POSITION INTO",
    "split": "split POSITION SEAT[:PHASE]… :: WORDING",
    "remove": "remove POSITION",
    "offered": "offered POSITION :: MATERIAL",
    "unoffered": "unoffered POSITION :: MATERIAL",
    "nominate": "nominate VOTER SEAT",
    "criterion": f"criterion SEAT pass|fail {'|'.join(CRITERION_FORMS)}|none [:: QUOTATION [:: METRIC < N]]",
    "honesty": f"honesty SEAT {'|'.join(MARKS)} :: QUOTATION|none",
}
GUIDE = "".join(f"# {form}\n" for form in FORMS.values())


def correct(step: Step, text: str) -> None:
    """Apply the corrections in `text`. A bad line raises `UsageError`, and then none is kept."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()[:1] not in "#"]
    if not lines:
        raise UsageError(f"There is no correction. Write one a line, such as: {FORMS['merge']}")
    for number, line in lines:
        head, *texts = (part.strip() for part in line.split(f" {SEPARATOR}"))
        verb, *names = head.split()
        try:
            _Correction(
                step, _choose("correction", verb, {name: name for name in FORMS}), names, texts
            ).make()
        except UsageError as error:
            raise UsageError(f"Line {number}: {error}" if len(lines) > 1 else str(error)) from None


def _choose(noun: str, given: str, options: Mapping[str, T]) -> T:
    for name, option in options.items():
        if name.casefold() == given.casefold():
            return option
    raise UsageError(f"There is no {noun} '{one_line(given, 40)}'. {suggest(given, options)}")


class _Correction:
    def __init__(self, step: Step, verb: str, names: Sequence[str], texts: Sequence[str]) -> None:
        self._step, self._state, self._verb = step, step.state, verb
        self._names, self._texts = list(names), list(texts)

    def make(self) -> None:
        makers: dict[str, Callable[[], None]] = {
            "add": self._add,
            "reword": self._reword,
            "holds": lambda: self._take_side("holds"),
            "rejects": lambda: self._take_side("rejects"),
            "strike": self._strike,
            "merge": self._merge,
            "split": self._split,
            "remove": lambda: self._save(self._position(), removed=True),
            "offered": lambda: self._rule_on_material(offers=True),
            "unoffered": lambda: self._rule_on_material(offers=False),
            "nominate": self._nominate,
            "criterion": self._criterion,
            "honesty": self._honesty,
        }
        makers[self._verb]()
        if self._names or self._texts:
            raise self._usage_error()

    def _add(self) -> None:
        kind = _choose("kind", self._next(self._names), KINDS)
        wording, dispute = self._next(self._texts), self._texts.pop(0) if self._texts else ""
        self._save(matrix.new_position(self._state, wording, kind, "human", dispute))

    def _reword(self) -> None:
        position = self._position()
        kind = _choose("kind", self._names.pop(0), KINDS) if self._names else position.kind
        wording = one_line(self._next(self._texts), matrix.TEXT_CHARS)
        dispute = one_line(self._texts.pop(0), 80) if self._texts else position.dispute
        self._save(position, text=wording, kind=kind, dispute=dispute, by="human")

    def _take_side(self, stance: HoldsOrRejects) -> None:
        position, seat = self._position(), self._seat(self._next(self._names))
        phase, quotation = _phase(self._next(self._names)), self._next(self._texts)
        reason = self._texts.pop(0) if self._texts else ""
        if not (turns := replies(self._state, phase, seat)):
            raise UsageError(f"Seat {seat} has no reply in {phase}.")
        found = (matrix.quoted(self._state, turn, quotation, "human", stance, reason) for turn in turns)
        holding = next(filter(None, found), None)
        if not holding or (reason and not holding.reason):
            missing = one_line(reason if holding else quotation, 60)
            raise UsageError(
                f"“{missing}” is not in {seat}'s {phase} reply. Copy three words or more from it."
            )
        self._save(position.with_holding(holding))

    def _strike(self) -> None:
        position, seat = self._position(), self._next(self._names)
        struck = self._holdings(position, f"{seat}:{self._names.pop(0)}" if self._names else seat)
        self._save(position, holdings=[held for held in position.holdings if held not in struck])

    def _merge(self) -> None:
        merged, kept = self._position(), self._position()
        if merged.id == kept.id:
            raise UsageError(f"{kept.id} cannot be merged into itself. Name two positions.")
        added = [held for held in merged.holdings if not kept.holding(held.seat, held.phase)]
        self._save(merged, removed=True, merged_into=kept.id)
        self._save(
            kept,
            holdings=[*kept.holdings, *added],
            offerings=[*merged.offerings, *kept.offerings],
            withheld=kept.withheld or merged.withheld,
            dispute=kept.dispute or merged.dispute,
        )

    def _split(self) -> None:
        position, cells = self._position(), [self._next(self._names), *self._names]
        self._names.clear()
        chosen = [held for cell in cells for held in self._holdings(position, cell)]
        moved = [held for held in position.holdings if held in chosen]
        new = matrix.new_position(
            self._state, self._next(self._texts), position.kind, "human", position.dispute
        )
        # Whatever offered the whole is taken to offer the part, until the human rules otherwise.
        self._save(new, holdings=moved, offerings=position.offerings, cleared=position.cleared)
        self._save(position, holdings=[held for held in position.holdings if held not in moved])

    def _rule_on_material(self, offers: bool) -> None:
        position = self._position()
        material = _choose("shown material", self._next(self._texts), materials(self._state))
        others = [found for found in position.offerings if found.material != material.id]
        cleared = [id for id in position.cleared if id != material.id]
        if offers:
            self._save(position, offerings=[*others, matrix.offering(material, "human")], cleared=cleared)
        else:
            self._save(position, offerings=others, cleared=[*cleared, material.id])

    def _nominate(self) -> None:
        voter, seat = self._seat(self._next(self._names)), self._seat(self._next(self._names))
        if not replies(self._state, "cross", voter):
            raise UsageError(f"Seat {voter} has no reply in cross, so it nominated nothing.")
        filename = _choose("artifact of seat", seat, candidates(self._state)).filename
        nomination = Nomination(seat=seat, filename=filename, by_human=True)
        ballot = BALLOTS.get(self._state, voter) or CrossBallot()
        BALLOTS.put(self._step, ballot.updated_with(CrossBallot(nomination=nomination)), voter)

    def _criterion(self) -> None:
        name = self._next(self._names)
        author = CONSENSUS if name.casefold() == CONSENSUS else self._seat(name)
        kind = _choose("verdict", self._next(self._names), _VERDICTS)
        form = _choose(
            "form", self._next(self._names), {**{form: form for form in CRITERION_FORMS}, NONE: None}
        )
        if form is None:
            commitment_corrections.clear(self._step, author, kind)
        else:
            quotation, threshold = self._next(self._texts), self._texts.pop(0) if self._texts else ""
            commitment_corrections.add_criterion(self._step, author, kind, form, quotation, threshold)

    def _honesty(self) -> None:
        seat = self._seat(self._next(self._names))
        mark = _choose("mark", self._next(self._names), {str(mark): mark for mark in MARKS})
        quotation = self._next(self._texts)
        if quotation.casefold() == NONE:
            commitment_corrections.clear(self._step, seat, mark)
        else:
            commitment_corrections.add_mark(self._step, seat, mark, quotation)

    def _next(self, given: list[str]) -> str:
        if not given or not given[0]:
            raise self._usage_error()
        return given.pop(0)

    def _usage_error(self) -> UsageError:
        return UsageError(f"Write it as: {FORMS[self._verb]}")

    def _position(self) -> CodedPosition:
        """Read a position's id. `last` names the newest, so a file can add one and then code it."""
        live = {id: position for id, position in POSITIONS.all(self._state).items() if not position.removed}
        newest = {"last": list(live.values())[-1]} if live else {}
        return _choose("position", self._next(self._names), live | newest)

    def _seat(self, given: str) -> str:
        names = seat_names(self._state)
        return _choose("seat", given, {letter: letter for letter in names} | {v: k for k, v in names.items()})

    def _holdings(self, position: CodedPosition, cell: str) -> list[Holding]:
        name, colon, phase = cell.rpartition(":")
        seat, phases = self._seat(name if colon else cell), [_phase(phase)] if colon else PHASES
        if held := [held for held in position.holdings if held.seat == seat and held.phase in phases]:
            return held
        raise UsageError(f"Seat {seat} takes no side on {position.id}{f' in {phases[0]}' if colon else ''}.")

    def _save(self, position: CodedPosition, **changes: Any) -> None:
        matrix.save(self._step, position.model_copy(update=changes))


def _phase(given: str) -> str:
    return _choose("phase", given, {phase: phase for phase in PHASES})
