"""The gate checks a challenge's form: a target, a problem, evidence, and no copy.

Whether its words dispute anything is for a reader to rule. Until one does, English patterns give a
provisional reading. Where `second_reader` is off, what the patterns refuse stays refused.
"""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from naysay.health import assent_patterns
from naysay.session.state import Challenge, Claim, State
from naysay.session.values import HUMAN, REPEATS
from naysay.text import FUNCTION_WORDS, NEGATORS, words

# Bounds the cost of a step in a long session.
EARLIER_CHALLENGES_COMPARED = 100
# A longer text contains most common words, so it is compared by three-word phrases instead.
_LONG_TEXT_WORDS = 60


class GateResult(NamedTuple):
    passed: bool
    reason: str
    # If it renews a dispute, the id of that dispute's first challenge.
    presses: str | None = None
    # Its form is sound, and `passed` is only the patterns' reading.
    provisional: bool = False


def gate(state: State, seat: str, target: str, problem: str, evidence: str) -> GateResult:
    """Decide whether a seat's challenge to the claim `target` is substantive, and say why."""
    claim = state.claims.get(target)
    if claim is None:
        return GateResult(False, "it targets no claim that exists")
    if seat == HUMAN:
        return GateResult(True, "the human's own challenge")
    if claim.seat == seat:
        return GateResult(False, "it targets its maker's own claim")
    provisional = bool(state.settings.second_reader)
    doubt = form_fault(problem, evidence, claim.current_text, state.question)
    if doubt and (not provisional or _lacks_form(problem, evidence, claim.current_text, state.question)):
        return GateResult(False, doubt)

    recent = list(islice(state.challenges.newest_first(), EARLIER_CHALLENGES_COMPARED))
    if provisional:
        recent = [c for c in recent if not _restates(claim, state.claims.get(c.target))]
    earlier = [c for c in recent if c.passed_gate or (c.provisional and c.substantive)]
    own = [challenge for challenge in earlier if (challenge.seat, challenge.target) == (seat, target)]
    if pressed := _renewed_challenge(own, problem, evidence):
        reason = doubt or f"it presses {pressed.id} with new evidence"
        return GateResult(not doubt, reason, pressed.presses or pressed.id, provisional)
    copies = [c for c in earlier if near_copy(problem, c.problem)]
    if copies := copies or [c for c in recent if c.provisional and words(c.problem) == words(problem)]:
        return GateResult(False, f"{REPEATS} {copies[0].id}")
    return GateResult(not doubt, doubt or "it states a problem and evidence", provisional=provisional)


def _restates(claim: Claim, other: Claim | None) -> bool:
    """Whether the claim is a copy of another, whose objections may therefore be made again."""
    return other is not None and other.id != claim.id and other.text.casefold() == claim.text.casefold()


def _lacks_form(problem: str, evidence: str, claim: str, question: str) -> bool:
    """Whether a part is missing, or is a copy word for word. That takes no judgement of what words mean."""
    if assent_patterns.is_blank(problem) or assent_patterns.is_blank(evidence):
        return True
    stated = words(assent_patterns.without_framing(problem))
    copied = [words(claim), words(question)]
    return words(problem) in copied or stated in copied or words(evidence) in (words(problem), words(claim))


def form_fault(problem: str, evidence: str, claim: str, question: str) -> str | None:
    """Return why, by their form or by the patterns, these make no challenge, or None if they do."""
    if assent_patterns.is_blank(problem):
        return "it states no problem"
    rest = assent_patterns.without_framing(problem)
    stated = rest if len(_content_words(rest)) > 3 else problem
    if near_copy(stated, question) and not _new_figures(problem, question):
        return "it only echoes the question"
    denies = NEGATORS & (_content_words(problem) - _content_words(claim))
    if near_copy(stated, claim) and not (denies or _new_figures(problem, claim)):
        return "it only echoes the claim"
    if assent_patterns.only_agrees(problem):
        return "it only agrees"
    if assent_patterns.only_asks_to_clarify(problem):
        return "it only asks to clarify"
    if assent_patterns.is_about_nothing(problem):
        return "it states no problem"
    if assent_patterns.is_no_evidence(evidence) or _content_words(evidence) in (
        _content_words(problem),
        _content_words(claim),
    ):
        return "it gives no evidence or reasoning"
    return None


def near_copy(text: str, original: str) -> bool:
    """Return whether `text` adds almost nothing to `original`."""
    mine, theirs = _content_words(text), _content_words(original)
    if len(theirs) > _LONG_TEXT_WORDS:
        phrases = _phrases(text)
        return bool(phrases) and len(phrases & _phrases(original)) >= 0.7 * len(phrases)
    added = len(mine - theirs)
    return added <= 0.2 * len(mine) or (added == 1 and len(mine) > 3)


def _renewed_challenge(own: list[Challenge], problem: str, evidence: str) -> Challenge | None:
    """Return the seat's own earlier challenge that this one renews with new evidence, if any."""
    if any(near_copy(evidence, c.evidence) and not _new_figures(evidence, c.evidence) for c in own):
        return None
    repeated = next((c for c in own if near_copy(problem, c.problem)), None)
    return repeated or next((c for c in own[:1] if c.status == "rebutted"), None)


def _new_figures(text: str, original: str) -> bool:
    return any(word.isdigit() for word in _content_words(text) - _content_words(original))


@lru_cache(maxsize=1024)
def _content_words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words(text) if word not in FUNCTION_WORDS)


@lru_cache(maxsize=256)
def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    run = words(text)
    return frozenset(zip(run, run[1:], run[2:], strict=False))
