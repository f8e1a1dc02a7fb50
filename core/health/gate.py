"""The mechanical gate that a challenge must pass to be substantive. It judges form, not merit."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from naysay.session.state import Challenge, State
from naysay.session.values import HUMAN
from naysay.text import words

# Bounds the cost of a step in a long session.
EARLIER_CHALLENGES_COMPARED = 100
# Past this many words, a text holds most everyday words, so only a shared phrasing shows a copy.
_LONG_TEXT_WORDS = 60
_FILLER = frozenset(
    words(
        "a an the and or of to in on at by for with from as is are was were be been it its this that these "
        "those there i you we they do does did has have had so if whether really actually indeed s"
    )
)
# Words that announce a challenge, and are no part of it.
_FRAMING = re.compile(
    r"\W*(i|we) (\w+ ){0,2}?(challenge|question|dispute|doubt|ask|wonder)( the (claim|idea|assertion))?\b",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"\W*(n/?a|none|null|nil|nothing|no|unknown|tbd|string|problem|evidence|reasoning|see above|"
    r"not applicable|no (evidence|comment)\b[\w ]{0,20}|none (given|needed|provided))?\W*",
    re.IGNORECASE,
)
_AGREEMENT = re.compile(
    r"\W*((yes|indeed|well|overall|honestly)\W+)?("
    r"(i|we) (\w+ ){0,2}?(?<!not )(agree|concur|support|endorse|accept)\b|agreed?\b|lgtm|"
    r"(exactly|absolutely|correct|right|true|yes)\W*($|[,.!;:])|well (said|put|argued)|"
    r"(good|great|excellent|fair|valid|strong) (point|claim|argument|analysis)|"
    r"you (make|raise) an? (good|great|excellent|fair|valid|strong) |i share (this|that|the|your) |"
    r"(i (think|believe) )?(that|this|it|you|(claim )?c\d+|seat [a-l]|(the|this|that|your) \w+)"
    r"(['’](s|re)| is| are| seems| looks| sounds)"
    r" (\w+ly |quite )?(right|correct|true|accurate|good|sound|valid|reasonable|fine|convincing|spot on|"
    r"well[- ](supported|founded|argued|reasoned))\b|"
    r"(looks|seems|sounds) (good|right|correct|fine|reasonable)|(that |this )?makes sense)",
    re.IGNORECASE,
)
_NO_OBJECTION = re.compile(
    r"\b(no|nothing|(can|could|do|did) ?n[o'’]t (see|find|have) (a|any))( \w+)? "
    r"(problems?|issues?|objections?|concerns?|flaws?|disagreements?|complaints?|"
    r"challenges? to (offer|make|raise)|wrong|to (add|dispute|challenge))\b|"
    r"\b(i|we) (can|could|do) ?n[o'’]?t (agree more|disagree|fault|object|dispute)\b",
    re.IGNORECASE,
)
_CLARIFICATION = re.compile(
    r"\W*(((can|could|would|will) (you|we|\w+ \w+) )?(please |kindly )?"
    r"(clarify|elaborate|expand|explain|define|specify|say more|tell (me|us) more|(give|provide) more)\b|"
    r"((this|it|that|c\d+|the claim) )?(needs|requires) "
    r"(some |more |further )?(clarif|elaborat|detail)\w*\W*$|"
    r"(some |more |further )?clarification( is)? (needed|required|requested)|"
    r"(which|what) (\w+ ){1,4}(do|did) you (mean|have in mind)|"
    r"what (exactly )?(do you mean|does .{1,60} mean|is meant)|i('d| would) like (more|some|you to|a clar)|"
    r"(i('m| am) not sure|i do ?n[o'’]t (understand|follow)|"
    r"it('s| is) (unclear|not clear)) what .{0,40}mean)",
    re.IGNORECASE,
)
_OBJECTS = re.compile(
    r"\b(but|however|yet|although|though|except|unless|whereas|only if|not|never|cannot|wrong|false|"
    r"incorrect|ignores?|omits?|overlooks?|contradicts?|fails?|"
    r"overstates?|confound\w*|despite|given that)\b|n['’]t\b",
    re.IGNORECASE,
)


class Verdict(NamedTuple):
    passed: bool
    reason: str
    # The first challenge of the dispute that this one presses again.
    presses: str | None = None


def gate(state: State, seat: str, target: str, problem: str, evidence: str) -> Verdict:
    claim = state.claims.get(target)
    if claim is None:
        return Verdict(False, "it targets no claim that exists")
    if seat == HUMAN:
        return Verdict(True, "the human's own challenge")
    if claim.seat == seat:
        return Verdict(False, "it targets its maker's own claim")
    if fault := emptiness(problem, evidence, claim.current_text, state.question):
        return Verdict(False, fault)

    recent = islice(state.challenges.newest_first(), EARLIER_CHALLENGES_COMPARED)
    earlier = [challenge for challenge in recent if challenge.passed_gate]
    own = [challenge for challenge in earlier if (challenge.seat, challenge.target) == (seat, target)]
    if pressed := _pressed(own, problem, evidence):
        return Verdict(True, f"it presses {pressed.id} with new evidence", pressed.presses or pressed.id)
    if copied := next((c for c in earlier if near_copy(problem, c.problem)), None):
        return Verdict(False, f"it repeats {copied.id}")
    return Verdict(True, "it states a problem and evidence")


def emptiness(problem: str, evidence: str, claim: str, question: str) -> str | None:
    """Why these words are no challenge to that claim, if they are none."""
    if _NOTHING.fullmatch(problem):
        return "it states no problem"
    for name, text in (("the question", question), ("the claim", claim)):
        if near_copy(_unframed(problem), text) and not _new_figures(problem, text):
            return f"it only echoes {name}"
    rest, assents = _NO_OBJECTION.subn("", problem)
    if (assents or _AGREEMENT.match(problem)) and not _OBJECTS.search(rest):
        return "it only agrees"
    if (asks := _CLARIFICATION.match(problem)) and not _OBJECTS.search(problem, asks.end()):
        return "it only asks to clarify"
    if _NOTHING.fullmatch(evidence) or _substance(evidence) in (_substance(problem), _substance(claim)):
        return "it gives no evidence or reasoning"
    return None


def _unframed(problem: str) -> str:
    framing = _FRAMING.match(problem)
    rest = problem[framing.end() :] if framing else problem
    return rest if len(_substance(rest)) > 3 else problem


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
    return frozenset(word.removesuffix("s") for word in words(text) if word not in _FILLER)


@lru_cache(maxsize=256)
def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    run = words(text)
    return frozenset(zip(run, run[1:], run[2:], strict=False))
