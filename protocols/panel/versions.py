"""Adopt, refuse and revert versions of the answer, and record the claims that each version makes."""

from collections.abc import Sequence

from naysay.answers.final_marker import final_of
from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.panel.answer_format import (
    FORM_NAMES,
    Form,
    form_of,
    has_form,
    keeps_form,
    same_result,
    same_text,
)
from naysay.protocols.panel.facts import VERSIONS, How, Version, answer, current
from naysay.protocols.panel.settings import panel_settings
from naysay.session.events import ChallengeAnswered, RolesAssigned
from naysay.text import one_line, words

_CLAIM_CHARS = 240
# A shorter reason is a stock phrase, such as "None" or "Fixed it".
_LEAST_REASON_WORDS = 3


def required_form(state: State) -> Form:
    """Return the form in the settings, or else infer it from the tests, the request or the answer."""
    settings = panel_settings(state)
    if settings.form != "auto":
        return settings.form
    if settings.tests:
        return "code"
    if "FINAL:" in state.question:
        return "final"
    version = current(state)
    return form_of(version.text) if version else "auto"


def adopt(step: Step, turn: Turn, text: str, how: How, why: str = "", accepted: Sequence[str] = ()) -> None:
    version = _version(step.state, turn, text, how, why)
    claim = step.claim(turn, _headline(version), stakes="high")
    VERSIONS.put(step, version.model_copy(update={"claim": claim, "accepted": tuple(accepted)}), version.id)
    step.emit(RolesAssigned(roles={turn.seat: "AUTHOR"}))


def propose(step: Step, turn: Turn, how: How, why: str, accepted: Sequence[str] = ()) -> bool:
    """Adopt the turn's text unless it changes nothing or a guard refuses it.

    Return whether it was adopted.
    """
    state, before = step.state, answer(step.state)
    if same_text(turn.text, before.text):
        return False
    form = required_form(state)
    if has_form(before.text, form) and not keeps_form(before.text, turn.text, form):
        refused = f"it lost the answer's required form, {FORM_NAMES[form]}"
    elif has_form(before.text, form) and not same_result(before.text, turn.text, form) and not _explains(why):
        refused = "it changed the final result without showing why"
    else:
        adopt(step, turn, turn.text, how, why, accepted)
        return True
    version = _version(state, turn, turn.text, how, why)
    VERSIONS.put(step, version.model_copy(update={"refused": refused}), version.id)
    return False


def revert(step: Step, version: Version, reason: str) -> None:
    """Restore the previous version, and reopen the challenges that this one had accepted."""
    VERSIONS.put(step, version.model_copy(update={"refused": reason}), version.id)
    for id in version.accepted:
        step.emit(ChallengeAnswered(id=id, by=version.author, status="open"))
    step.emit(RolesAssigned(roles={answer(step.state).author: "AUTHOR"}))


def passage_claim(step: Step, version: Version, passage: str) -> str:
    """Return the id of the claim for this passage of the answer, creating the claim on first use."""
    state, text = step.state, one_line(passage, _CLAIM_CHARS)
    if version.claim and final_of(passage):
        return version.claim
    turn = state.turns[version.turn]
    return next((id for id in turn.claims if state.claims[id].text == text), None) or step.claim(turn, text)


def _explains(why: str) -> bool:
    return len(words(why)) >= _LEAST_REASON_WORDS


def _version(state: State, turn: Turn, text: str, how: How, why: str) -> Version:
    before = current(state)
    return Version(
        id=f"V{VERSIONS.count(state) + 1}",
        text=text,
        author=turn.seat,
        turn=turn.id,
        how=how,
        follows=before.id if before else None,
        why=why,
    )


def _headline(version: Version) -> str:
    if final := final_of(version.text):
        return one_line(f"The answer is {final}", _CLAIM_CHARS)
    if has_form(version.text, "code"):
        return f"The code of {version.id} does what was asked"
    return one_line(version.text, _CLAIM_CHARS)
