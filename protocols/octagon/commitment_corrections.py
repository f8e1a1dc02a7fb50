"""The human's corrections to a seat's criteria and honesty marks. Their quotations are checked too."""

import re

from naysay.errors import UsageError
from naysay.protocols.kit import Step
from naysay.protocols.octagon import commitment_coding
from naysay.protocols.octagon.commitments import artifact_replies, corrections_of
from naysay.protocols.octagon.facts import CORRECTED_COMMITMENTS, CodedCriterion, CriterionForm, MarkName
from naysay.protocols.octagon.parsing.conditions import PassOrFail
from naysay.text import one_line

_THRESHOLD = re.compile(r"([^<>≤≥]+?)\s*([<>]=?|[≤≥])\s*(\S+(?: %)?)\s*(.*)")


def add_criterion(
    step: Step, author: str, kind: PassOrFail, form: CriterionForm, quotation: str, written: str
) -> None:
    """`written` is empty, or a threshold such as "latency > 200 ms"."""
    if not (found := commitment_coding.checked(step.state, artifact_replies(step.state, author), quotation)):
        raise _not_in(quotation, f"{author}'s artifact")
    parts = _THRESHOLD.fullmatch(written)
    threshold = commitment_coding.threshold(kind, found, *parts.groups()) if parts else None
    if written and not threshold:
        raise UsageError("Write the threshold like recall < 0.7, with a number that is in the quotation.")
    new = CodedCriterion(kind=kind, form=form, quotation=found, threshold=threshold, by="human")
    old = corrections_of(step.state, author)
    kept = [each for each in old.criteria if each.model_copy(update={"form": form}) != new]
    CORRECTED_COMMITMENTS.put(step, old.model_copy(update={"criteria": [*kept, new]}), author)


def add_mark(step: Step, seat: str, name: MarkName, quotation: str) -> None:
    if not (mark := commitment_coding.marked(step.state, seat, name, quotation, "human")):
        raise _not_in(quotation, f"{seat}'s {'artifact' if name == 'artifact_limit' else 'registration'}")
    old = corrections_of(step.state, seat)
    CORRECTED_COMMITMENTS.put(step, old.model_copy(update={"honesty": [*old.honesty, mark]}), seat)


def clear(step: Step, author: str, what: PassOrFail | MarkName) -> None:
    """Strike a mark, or every criterion of one kind, whoever coded it."""
    old = corrections_of(step.state, author)
    changes = {
        "criteria": [criterion for criterion in old.criteria if criterion.kind != what],
        "honesty": [mark for mark in old.honesty if mark.name != what],
        "cleared": list(dict.fromkeys([*old.cleared, what])),
    }
    CORRECTED_COMMITMENTS.put(step, old.model_copy(update=changes), author)


def _not_in(quotation: str, place: str) -> UsageError:
    return UsageError(f"“{one_line(quotation, 60)}” is not in {place}. Copy three words or more from it.")
