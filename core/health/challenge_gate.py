"""The mechanical gate that a challenge must pass to be substantive. It judges form, not merit."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from naysay.health import assent_patterns
from naysay.session.state import Challenge, State
from naysay.session.values import HUMAN
from naysay.text import FUNCTION_WORDS, NEGATORS, words

# Bounds the cost of a step in a long session.
EARLIER_CHALLENGES_COMPARED = 100
# Past this many words, a text holds most everyday words, so only a shared phrasing shows a copy.
_LONG_TEXT_WORDS = 60


class GateResult(NamedTuple):
    passed: bool
    reason: str
    # The first challenge of the dispute that this one presses again.
    presses: str | None = None


def gate(state: State, seat: str, target: str, problem: str, evidence: str) -> GateResult:
    claim = state.claims.get(target)
    if claim is None:
        return GateResult(False, "it targets no claim that exists")
    if seat == HUMAN:
        return GateResult(True, "the human's own challenge")
    if claim.seat == seat:
        return GateResult(False, "it targets its maker's own claim")
    if fault := emptiness(problem, evidence, claim.current_text, state.question):
        return GateResult(False, fault)

    recent = islice(state.challenges.newest_first(), EARLIER_CHALLENGES_COMPARED)
    earlier = [challenge for challenge in recent if challenge.passed_gate]
    own = [challenge for challenge in earlier if (challenge.seat, challenge.target) == (seat, target)]
    if pressed := _pressed(own, problem, evidence):
        return GateResult(True, f"it presses {pressed.id} with new evidence", pressed.presses or pressed.id)
    if copied := next((c for c in earlier if near_copy(problem, c.problem)), None):
        return GateResult(False, f"it repeats {copied.id}")
    return GateResult(True, "it states a problem and evidence")


def emptiness(problem: str, evidence: str, claim: str, question: str) -> str | None:
    """Why these words are no challenge to that claim, if they are none."""
    if assent_patterns.is_blank(problem):
        return "it states no problem"
    rest = assent_patterns.unframed(problem)
    stated = rest if len(_substance(rest)) > 3 else problem
    if near_copy(stated, question) and not _new_figures(problem, question):
        return "it only echoes the question"
    denies = NEGATORS & (_substance(problem) - _substance(claim))
    if near_copy(stated, claim) and not (denies or _new_figures(problem, claim)):
        return "it only echoes the claim"
    if assent_patterns.only_agrees(problem):
        return "it only agrees"
    if assent_patterns.only_asks_to_clarify(problem):
        return "it only asks to clarify"
    if assent_patterns.is_about_nothing(problem):
        return "it states no problem"
    if assent_patterns.is_no_evidence(evidence) or _substance(evidence) in (
        _substance(problem),
        _substance(claim),
    ):
        return "it gives no evidence or reasoning"
    return None


def near_copy(text: str, original: str) -> bool:
    """It adds next to nothing to the original."""
    mine, theirs = _substance(text), _substance(original)
    if len(theirs) > _LONG_TEXT_WORDS:
        phrases = _phrases(text)
        return bool(phrases) and len(phrases & _phrases(original)) >= 0.7 * len(phrases)
    added = len(mine - theirs)
    return added <= 0.2 * len(mine) or (added == 1 and len(mine) > 3)


def _pressed(own: list[Challenge], problem: str, evidence: str) -> Challenge | None:
    if any(near_copy(evidence, c.evidence) and not _new_figures(evidence, c.evidence) for c in own):
        return None
    repeated = next((c for c in own if near_copy(problem, c.problem)), None)
    return repeated or next((c for c in own[:1] if c.status == "rebutted"), None)


def _new_figures(text: str, original: str) -> bool:
    return any(word.isdigit() for word in _substance(text) - _substance(original))


@lru_cache(maxsize=1024)
def _substance(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words(text) if word not in FUNCTION_WORDS)


@lru_cache(maxsize=256)
def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    run = words(text)
    return frozenset(zip(run, run[1:], run[2:], strict=False))
