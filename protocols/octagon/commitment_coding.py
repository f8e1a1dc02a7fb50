"""The hub's coding of each seat's criteria and honesty marks. Every quotation and number is checked."""

from collections.abc import Sequence

from naysay.checks.figures import figure_readings, figures_in
from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.kit.window import is_small
from naysay.protocols.octagon import matrix
from naysay.protocols.octagon.commitments import (
    artifact_replies,
    hub_coding,
    judged_replies,
    registration_replies,
    replies_for_mark,
)
from naysay.protocols.octagon.facts import (
    CODED_COMMITMENTS,
    CodedCommitments,
    CodedCriterion,
    HonestyMark,
    Judge,
    MarkName,
)
from naysay.protocols.octagon.parsing.conditions import PassOrFail
from naysay.protocols.octagon.parsing.criteria import Criterion
from naysay.protocols.octagon.parsing.thresholds import Comparator
from naysay.protocols.octagon.records import CommitmentCoding
from naysay.protocols.octagon.rounds import CODING, CONSENSUS
from naysay.session.values import HUB
from naysay.text import one_line

ABOUT = "commitments"
COMPARATORS: dict[str, Comparator] = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "≤": "<=", "≥": ">="}


def why_not_the_hub(state: State) -> str | None:
    """Return why the hub is not asked, or None if it is."""
    if not state.hub:
        return "there is no hub"
    # An import's settings were decided before it had a hub.
    if not state.settings.second_reader or (state.start.imported_from and state.hub.spec.backend.scripted):
        return "second_reader is off"
    return "the hub is a small model" if is_small(state.hub.spec) else None


def due(state: State) -> dict[str, str]:
    """Map the `about` of each request that the hub has yet to answer to its seat, or `CONSENSUS`."""
    authors = [] if why_not_the_hub(state) else [*(seat.letter for seat in state.roster), CONSENSUS]
    return {
        f"{ABOUT} {author} up to {turns[-1].id}": author
        for author in authors
        if (turns := judged_replies(state, author)) and not hub_coding(state, author)
    }


def ask(step: Step, author: str, about: str) -> None:
    state, artifact = step.state, artifact_replies(step.state, author)
    step.ask(
        HUB,
        "code_commitments",
        CommitmentCoding,
        prose=False,
        origin="audit",
        phase=CODING,
        about=about,
        ids={"criteria.comparator": list(dict.fromkeys(COMPARATORS.values()))},
        omit=["honesty"] if author == CONSENSUS else [],
        shown=list(dict.fromkeys(turn.id for turn in judged_replies(state, author))),
        with_sources=False,
        with_notes=False,
        registration=[turn.text for turn in registration_replies(state, author) if turn not in artifact],
        artifact=[turn.text for turn in artifact],
        honesty=author != CONSENSUS,
    )


def read(step: Step, turn: Turn) -> None:
    state, coding = step.state, step.record(turn, CommitmentCoding)
    if coding.criteria is None:
        # The reply answered some other question, which is not to say that the seat set no criteria.
        return
    _, author, *_, up_to = turn.about.split()
    criteria = [
        CodedCriterion(
            kind=given.kind,
            form=given.form,
            quotation=quotation,
            threshold=threshold(
                given.kind, quotation, given.metric, given.comparator, given.value, given.unit
            ),
            by="hub",
        )
        for given in coding.criteria
        if (quotation := checked(state, artifact_replies(state, author), given.quotation))
    ]
    marks = [
        mark
        for given in coding.honesty
        if (mark := marked(state, author, given.mark, given.quotation, "hub"))
    ]
    coded = CodedCommitments(
        up_to=up_to,
        criteria=list(dict.fromkeys(criteria)),
        honesty=marks,
        misquotations=len(coding.criteria) + len(coding.honesty) - len(criteria) - len(marks),
    )
    CODED_COMMITMENTS.put(step, coded, author)


def checked(state: State, turns: Sequence[Turn], quotation: str) -> str | None:
    """Return the quotation as it is stored, or None if it is in none of these replies."""
    found = (matrix.quoted(state, turn, quotation, "hub") for turn in turns)
    return next((holding.quotation for holding in found if holding), None)


def marked(state: State, seat: str, name: MarkName, quotation: str, by: Judge) -> HonestyMark | None:
    """Build a mark, or return None if the quotation is not in the reply that could earn it."""
    found = checked(state, replies_for_mark(state, seat, name), quotation)
    return HonestyMark(name=name, quotation=found, by=by) if found else None


def threshold(
    kind: PassOrFail, quotation: str, metric: str, comparator: str, value: str, unit: str = ""
) -> Criterion | None:
    """Build a threshold, or return None if it is incomplete or its number is not in the quotation."""
    given = figures_in(value)
    if not (given and metric and comparator in COMPARATORS):
        return None
    quoted = (figure for reading in figure_readings(quotation) for figure in reading)
    # A ratio such as 2/3 comes after its two counts.
    number = given[-1]
    wanted = (number.value, number.value / 100) if number.percent else (number.value,)
    for figure in quoted:
        meant = figure.value / 100 if figure.percent else figure.value
        if figure.value in wanted or meant in wanted:
            return Criterion(
                metric=one_line(metric, 80),
                comparator=COMPARATORS[comparator],
                value=float(meant),
                kind=kind,
                unit="" if figure.percent else one_line(unit, 20),
                quotation=quotation,
            )
    return None
