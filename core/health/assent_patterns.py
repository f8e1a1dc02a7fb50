"""English patterns that the gate uses to spot agreement, requests to clarify, and empty fields."""

import re

from naysay.text import FUNCTION_WORDS, words

# A problem that uses only these words talks about the debate and names no fault.
_DEBATE_WORDS = frozenset(
    words(
        "am me my our your very quite fully all well also too here more further some any would could can "
        "please give provide help helps helpful useful nice detail details example examples context "
        "challenge challenges objection claim claims point points argument analysis reasoning seat primary "
        "none identified found noted make makes made holds stands second agreement full complete solid "
        "thorough clear strong sound good great excellent fair valid convincing compelling insightful ok okay"
    )
)
_ID = re.compile(r"[a-z]\d+|[a-l]")
# Openings such as "I challenge the claim", which are removed before comparing.
_FRAMING = re.compile(
    r"\W*+(i|we) (\w+ ){0,2}?(challenge|question|dispute|doubt|ask|wonder)( the (claim|idea|assertion))?\b",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"\W*+(n/?a|none|null|nil|nothing|no|unknown|tbd|string|problem|evidence|reasoning|see above|"
    r"not applicable|no comment\b[\w ]{0,20}|no evidence( given| needed| provided)?|"
    r"none (given|needed|provided))?\W*",
    re.IGNORECASE,
)
_NO_EVIDENCE = re.compile(r"\W*+no evidence\b[\w ]{0,20}\W*", re.IGNORECASE)
_AGREEMENT = re.compile(
    r"\W*+((yes|indeed|well|overall|honestly)\W+)?("
    r"(i|we) (\w+ ){0,2}?(?<!not )(agree|concur|support|endorse|accept)\b|agreed?\b|lgtm|(?<=\+)1$|"
    r"(exactly|absolutely|correct|right|true|yes)\W*($|[,.!;:])|well (said|put|argued)|"
    r"(good|great|excellent|fair|valid|strong) (point|claim|argument|analysis)\b|"
    r"you (make|raise) an? (good|great|excellent|fair|valid|strong) |i share (this|that|the|your) |"
    r"(i (think|believe) )?(that|this|it|you|(claim )?c\d+|seat [a-l]|(the|this|that|your) \w+)"
    r"(['’](s|re)| is| are| seems| looks| sounds)"
    r" (\w+ly |quite )?(right|correct|true|accurate|good|sound|valid|reasonable|fine|convincing|spot on|"
    r"well[- ](supported|founded|argued|reasoned))\b|"
    r"(looks|seems|sounds) (good|right|correct|fine|reasonable)|(that |this )?makes sense)",
    re.IGNORECASE,
)
_NO_OBJECTION = re.compile(
    r"\b(no|nothing|(can?|could|do|did) ?n[o'’]t (see|find|have) (a|any))( \w+)? "
    r"(problems?|issues?|objections?|concerns?|flaws?|disagreements?|complaints?|"
    r"challenges? to (offer|make|raise)|wrong|to (add|dispute|challenge))\b|"
    r"\b(can?|could|do) ?n[o'’]?t find (any )?fault|(\bnot|n['’]t) (wrong|false|incorrect)\b|"
    r"\b(but|though),? (i|let me)(['’]d| would)?( just| only)?( like to| want to)? add\b|"
    r"\b(i|we) (can?|could|do) ?n[o'’]?t (agree more|disagree|fault|object|dispute)\b",
    re.IGNORECASE,
)
_CLARIFICATION = re.compile(
    r"\W*+(((can|could|would|will) (you|we|\w+ \w+) )?(please |kindly )?"
    r"(clarify|elaborate|expand|explain|define|specify|say more|tell (me|us) more|(give|provide) more)\b|"
    r"((this|it|that|c\d+|the claim) )?(needs|requires) "
    r"(some |more |further )?(clarif|elaborat|detail)\w*\W*$|"
    r"(some |more |further )?clarification( is)? (needed|required|requested)|"
    r"(which|what) (\w+ ){1,4}(do|did) you (mean|have in mind)|how (do|would) you define|"
    r"what (exactly )?(do you mean|does .{1,60} mean|is meant)|i('d| would) like (more|some|you to|a clar)|"
    r"(i('m| am) not sure|i do ?n[o'’]t (understand|follow)|"
    r"it('s| is) (unclear|not clear)) what .{0,40}mean)",
    re.IGNORECASE,
)
_OBJECTION = re.compile(
    r"\b(?<!\bno )(?<!nothing is )("
    r"but|however|yet|although|though|except|unless|whereas|despite|given that|nevertheless|nonetheless|"
    r"even so|that said|instead|only (if|for|in|when|among|under|of)|not|never|cannot|none (is|are|was|were)|"
    r"wrong|false|incorrect|ignores?|omits?|overlooks?|contradicts?|fails?|overstat\w+|confound\w*|"
    r"un(support|prov|found|justif|warrant|test|substantiat)\w+|flaw(s|ed)?|leap|reject|dispute|doubtful|"
    r"disagree|missing|lacks?|inflat(es|ed)|exaggerat\w+|misleading|spurious|outliers?|bias(ed)?"
    r")\b|n['’]t\b|[.;] still\b",
    re.IGNORECASE,
)
_NOT_UNDERSTOOD = re.compile(
    r"\bi (do ?n[o'’]t|am not sure i) (quite |fully )?(understand|follow)\b", re.IGNORECASE
)
# "Explain why the other sites fell too" puts a case against the claim.
_COUNTER_CASE = re.compile(r"^\s*(why|how)\b.*\b(too|also|when|while|the same)\b", re.IGNORECASE | re.DOTALL)


def is_blank(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text))


def is_no_evidence(evidence: str) -> bool:
    return is_blank(evidence) or bool(_NO_EVIDENCE.fullmatch(evidence))


def is_about_nothing(problem: str) -> bool:
    return all(
        word in FUNCTION_WORDS or word in _DEBATE_WORDS or _ID.fullmatch(word) for word in words(problem)
    )


def without_framing(problem: str) -> str:
    framing = _FRAMING.match(problem)
    return problem[framing.end() :] if framing else problem


def only_agrees(problem: str) -> bool:
    """Return whether the text agrees and has no word of objection. Models often concede before objecting."""
    rest, assents = _NO_OBJECTION.subn("", problem)
    return bool(assents or _AGREEMENT.match(problem)) and not _OBJECTION.search(rest)


def only_asks_to_clarify(problem: str) -> bool:
    if not (asks := _CLARIFICATION.match(problem)):
        return False
    rest = _NOT_UNDERSTOOD.sub("", problem[asks.end() :])
    return not (_OBJECTION.search(rest) or _COUNTER_CASE.search(rest))
