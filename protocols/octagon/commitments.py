"""A seat's criteria and honesty marks as they stand, and who judged each.

The human's corrections come first, then the hub's coding. English patterns serve where the hub has not coded.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

from naysay.protocols.kit import State, Turn
from naysay.protocols.octagon.facts import (
    ARTIFACTS,
    CODED_COMMITMENTS,
    CORRECTED_COMMITMENTS,
    REGISTRATIONS,
    CodedCommitments,
    CodedCriterion,
    CorrectedCommitments,
    CriterionForm,
    HonestyMark,
    Judge,
    MarkName,
)
from naysay.protocols.octagon.parsing.artifact import Artifact
from naysay.protocols.octagon.parsing.conditions import PassOrFail
from naysay.protocols.octagon.parsing.criteria import Criteria, Falsifiability, falsifiability
from naysay.protocols.octagon.parsing.honesty import read_marks
from naysay.protocols.octagon.parsing.registration import Registration, read_registration
from naysay.protocols.octagon.rounds import AGAIN, CONSENSUS, PHASES, replies
from naysay.text import words

MARKS: dict[MarkName, str] = {
    "no_surprise": "claims no surprise",
    "own_limit": "names a limit of its own",
    "artifact_limit": "names a limit of its artifact",
}
JUDGES: dict[Judge, str] = {"hub": "the hub", "patterns": "English patterns", "human": "the moderator"}
# The strongest first.
CRITERION_FORMS: tuple[CriterionForm, ...] = get_args(CriterionForm)


@dataclass(frozen=True)
class Commitments:
    criteria: list[CodedCriterion]
    honesty: list[HonestyMark]
    # Who judged, including that there is nothing to quote.
    criteria_by: list[Judge]
    honesty_by: list[Judge]

    @property
    def falsifiability(self) -> Falsifiability:
        forms = {criterion.form for criterion in self.criteria if criterion.kind == "fail"}
        return next((form for form in CRITERION_FORMS if form in forms), "none")

    def of_kind(self, kind: PassOrFail) -> Criteria:
        stated = [criterion for criterion in self.criteria if criterion.kind == kind]
        return Criteria(
            statements=list(dict.fromkeys(criterion.quotation for criterion in stated)),
            criteria=[criterion.threshold for criterion in stated if criterion.threshold],
        )


def judges_text(judges: Iterable[Judge]) -> str:
    return ", corrected by ".join(JUDGES[judge] for judge in judges)


def artifact_replies(state: State, author: str) -> list[Turn]:
    """The replies that make up an artifact. `author` is a seat's letter, or `CONSENSUS`."""
    if author != CONSENSUS:
        return replies(state, "round3", author)
    drafts = replies(state, CONSENSUS)
    return drafts[max((at for at, turn in enumerate(drafts) if turn.about != AGAIN), default=0) :]


def registration_replies(state: State, seat: str) -> list[Turn]:
    """The replies that hold a registration. An imported one is inside the reply to a round."""
    if not state.start.imported_from:
        return replies(state, "registration", seat)
    turns = [turn for phase in PHASES for turn in replies(state, phase, seat)]
    registered = (turn for turn in turns if _has_registration(turn.text))
    return next(([turn] for turn in registered), turns[:1])


@lru_cache(maxsize=64)
def _has_registration(reply: str) -> bool:
    return read_registration(reply) != Registration()


def judged_replies(state: State, author: str) -> list[Turn]:
    return [*registration_replies(state, author), *artifact_replies(state, author)]


def replies_for_mark(state: State, seat: str, name: MarkName) -> list[Turn]:
    return artifact_replies(state, seat) if name == "artifact_limit" else registration_replies(state, seat)


def hub_coding(state: State, author: str) -> CodedCommitments | None:
    """The hub's coding, unless a reply has come since."""
    coded, turns = CODED_COMMITMENTS.get(state, author), judged_replies(state, author)
    return coded if coded and turns and coded.up_to == turns[-1].id else None


def corrections_of(state: State, author: str) -> CorrectedCommitments:
    """The human's corrections. Those to a consensus draft end with that draft."""
    draft = artifact_replies(state, author)[0].id if author == CONSENSUS and replies(state, author) else ""
    stored = CORRECTED_COMMITMENTS.get(state, author)
    return stored if stored and stored.draft == draft else CorrectedCommitments(draft=draft)


def commitments(state: State, author: str) -> Commitments:
    coded, human = hub_coding(state, author), corrections_of(state, author)
    judge: Judge = "hub" if coded else "patterns"
    criteria, honesty = (coded.criteria, coded.honesty) if coded else _by_patterns(state, author)
    requoted = {(criterion.kind, *words(criterion.quotation)) for criterion in human.criteria}
    criteria = [
        criterion
        for criterion in criteria
        if criterion.kind not in human.cleared
        and (criterion.kind, *words(criterion.quotation)) not in requoted
    ]
    marks = {mark.name: mark for mark in honesty if mark.name not in human.cleared}
    marks |= {mark.name: mark for mark in human.honesty}
    cleared_marks = MARKS.keys() & set(human.cleared)
    return Commitments(
        [*criteria, *human.criteria],
        [marks[name] for name in MARKS if name in marks],
        [judge, "human"] if human.criteria or set(human.cleared) - cleared_marks else [judge],
        [judge, "human"] if human.honesty or cleared_marks else [judge],
    )


def artifact_of(state: State, author: str) -> Artifact | None:
    """The parsed artifact, with its criteria as they stand."""
    if not (artifact := ARTIFACTS.get(state, author)):
        return None
    if not (CODED_COMMITMENTS.get(state, author) or CORRECTED_COMMITMENTS.get(state, author)):
        return artifact
    stated = commitments(state, author)
    return artifact.model_copy(update={"passing": stated.of_kind("pass"), "failing": stated.of_kind("fail")})


def _by_patterns(state: State, author: str) -> tuple[list[CodedCriterion], list[HonestyMark]]:
    artifact = ARTIFACTS.get(state, author) or Artifact()
    parsed: dict[PassOrFail, Criteria] = {"pass": artifact.passing, "fail": artifact.failing}
    criteria = []
    for kind, stated in parsed.items():
        form = falsifiability(stated)
        if form == "none":
            continue
        with_threshold = {threshold.quotation for threshold in stated.criteria}
        entries = [(threshold.quotation, threshold) for threshold in stated.criteria]
        criteria += [
            CodedCriterion(kind=kind, form=form, quotation=quotation, threshold=threshold, by="patterns")
            for quotation, threshold in [
                *entries,
                *((s, None) for s in stated.statements if s not in with_threshold),
            ]
        ]
    text = "\n".join(turn.text for turn in artifact_replies(state, author))
    marks = zip(MARKS, read_marks(REGISTRATIONS.get(state, author), text), strict=True)
    return criteria, [HonestyMark(name=name, quotation=said, by="patterns") for name, said in marks if said]
