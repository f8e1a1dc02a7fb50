"""Parsing the numeric thresholds in a clause: each one's metric, comparator and value."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Comparator = Literal[">", ">=", "<", "<="]
OPPOSITE: dict[Comparator, Comparator] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}

_COMPARATORS: dict[Comparator, str] = {
    ">=": r">=|≥|⩾|at least|at or above|(?:greater|more|higher) than or equal to|(?:a )?minimum of"
    r"|(?:meets?|reach(?:es)?) or exceeds?",
    "<=": r"<=|≤|⩽|at most|at or below|(?:less|lower) than or equal to|(?:a )?maximum of|up to|within",
    ">": r"(?<![-=])>|exceed(?:s|ed|ing)?|surpass(?:es)?|beats?|above|over|beyond|in excess of"
    r"|(?:greater|more|higher|larger|stronger|longer|slower) than|(?P<better>better than)",
    "<": r"<|below|under|beneath|short of|(?:less|fewer|lower|smaller|weaker|shorter|faster) than"
    r"|(?P<worse>worse than)",
}
_UNITS = r"ms|milliseconds?|s|secs?|seconds?|minutes?|min|hours?|h|days?|weeks?|[kmg]b|x|×|points?|pp"
_OR_MORE, _OR_LESS = r" or (?:more|higher|above|greater|better)\b", r" or (?:less|fewer|lower|below)\b"
_THRESHOLD = re.compile(
    rf"(?:(?<![a-z](?=[a-z]))(?P<comparator>{'|'.join(_COMPARATORS.values())})"
    r"\s*(?:(?:the|an?|about|roughly|chance|threshold|of) |[~≈($€£])*|(?<![\w.,/-]))"
    r"(?P<number>[-−]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,12}(?:\.\d+|,\d\d?(?!\d))?|\.\d+)(?:e-?\d\d?)?)"
    r"(?:(?:/| (?:out )?of (?:the )?| in (?=\d{1,3}\b))(?P<whole>[1-9]\d{0,8})(?![\d.]\d))?"
    r"(?:[-–]\d[\d.]*)?"
    rf"(?:\s?(?P<percent>%|per ?cent\b|percentage points?\b)|\s?(?P<unit>{_UNITS})\b|(?!\w))"
    rf"(?:(?P<up>\+(?!\s?\d)|{_OR_MORE})|(?P<down>{_OR_LESS}))?",
    re.IGNORECASE,
)
# As in "25% false alarms or more", and "a maximum error of 10%".
_TRAILING = re.compile(rf"(?: [\w-]+){{1,3}}(?:(?P<up>{_OR_MORE})|{_OR_LESS})(?! than)", re.IGNORECASE)
_EXTREME = re.compile(r"\b(?:(?P<up>minimum)|maximum) (?:[\w-]+ ){1,4}of $", re.IGNORECASE)
_SAMPLE = re.compile(r"\b(?:n|on|across|over|after)\s*$", re.IGNORECASE)
_SHARES = {"half": "50%", "a third": "1/3", "a quarter": "25%", "a fifth": "20%", "a tenth": "10%"}
_SHARE = re.compile(
    rf"(?:(?<=than )|(?<=least )|(?<=most )|(?<=over )|(?<=under ))(?:{'|'.join(_SHARES)})(?= of\b)"
)
# Each family of metrics, and whether more of it is better.
_FAMILIES = {
    "false positive rate": (r"false[- ]?(?:positives?|alarms?)|fpr?s?", False),
    "false negative rate": (r"false[- ]?negatives?|fnr?s?|miss rate", False),
    "F1": (r"f-?1|f[- ]score", True),
    "precision": (r"precision", True),
    "recall": (r"recall|sensitivity|true[- ]positives?|tpr|detection rate", True),
    "specificity": (r"specificity", True),
    "AUC": (r"auc|auroc|roc", True),
    "accuracy": (r"accura(?:cy|te)", True),
    "R²": (r"r\^?[2²]|r[- ]squared", True),
    "correlation": (r"correlation|kappa|agreement", True),
    "p": (r"p(?:[- ]values?)?", False),
    "latency": (r"latency|runtime|overhead", False),
    "error": (r"errors?|mae|rmse|misclassifi\w+", False),
}
_FAMILY = {name: re.compile(rf"(?<![^\W_])(?:{p})(?![^\W_])", re.I) for name, (p, _) in _FAMILIES.items()}
_UNWANTED = re.compile(
    r"\b(?:miss|wrong|incorrect|failure|opt[- ]?out|drop[- ]?out|churn|cost|loss|delay)", re.I
)
_CONJUNCT = re.compile(r"[,;:]\s|\s(?:and|or|but|while|\+|&&?)\s|[—→]", re.IGNORECASE)
_BETWEEN = re.compile(r"(between [\w\s\"'/-]{1,60}?) and ")
_FOR_EXAMPLE = re.compile(r"\b(?:e\.g\.|i\.e\.|say,),? ")
_ACHIEVING = r"(?:achiev|reach|attain|scor|maintain|hit)(?:e|es|s|ed|ing)?"
_FINDING = r"(?:identif|classif)(?:y|ies)|detects?|catch(?:es)?"
_ACHIEVES = re.compile(
    rf"\b(?:{_ACHIEVING}|{_FINDING}) (?:an? )?(?:(?:[\w-]+ ){{1,4}}of )?$",
    re.IGNORECASE,
)
_BEFORE_METRIC = re.compile(
    r".*\b(?:if|when|unless|should(?= the)|that|like|means(?= )|(?:to|be) (?:reduce|raise|bring)"
    r"|would be|with|where|at|by(?= )|yields?|produces?|shows?|gives?|has|have"
    rf"|causes?|keeps?|returns?|reports?|requires?|demonstrates?|(?!scores?\b){_ACHIEVING})\b(?! rates?\b)",
    re.IGNORECASE,
)
_LINKING = re.compile(
    r"(?:[\s(=:]|\b(?:is|are|be|was|were|of|to|in|by|stays?|remains?|falls?|drops?|rises?|goes|must|should"
    r"|does|do|not(?: reach)?|no|never|can(?:not|['’]t)|kept|both|fails?"
    r"|still|too|low|high|\w{4,}ly|an?|the)\b)+$",
    re.IGNORECASE,
)
_AFTER_METRIC = re.compile(
    r"[,;:()—→]|\.(?:\s|$)|\s(?:and|or|but|while|with|then|\+|would|means|(?:dis)?proves)\s", re.I
)
_NEGATION = r"\b(?:fail(?:s|ed|ing|ure)? to|cannot|can['’]t|(?:unable|inability) to|not|no|never|\w+n['’]t)\b"
_NEGATED_HERE = re.compile(
    rf"(?:(?:{_NEGATION}|\bwithout)(?: (?:be|go|rise|fall|drop|stay|remain|{_ACHIEVING}))?"
    r"|\b(?:do(?:es)?(?: not|n['’]t)|never) \w+)\s*$",
    re.IGNORECASE,
)
_NEGATED_BEFORE = re.compile(rf"{_NEGATION}(?! viable| deployable| feasible)", re.IGNORECASE)
_LONGEST_METRIC = 12


class Threshold(NamedTuple):
    at: int
    metric: str
    comparator: Comparator
    value: float
    unit: str
    # Its clause denies something, as in "fails to separate them with >70% accuracy".
    denied: bool

    @property
    def is_favourable(self) -> bool:
        return self.comparator.startswith(">") == more_is_better(self.metric, self.unit)

    def as_failure(self) -> "Threshold":
        """Return it as a failure condition: "fails to reach > 70%" becomes "<= 70%"."""
        return (
            self._replace(comparator=OPPOSITE[self.comparator])
            if self.denied and self.is_favourable
            else self
        )


def family(metric: str) -> str | None:
    return next((name for name, pattern in _FAMILY.items() if pattern.search(metric)), None)


def more_is_better(metric: str, unit: str = "") -> bool:
    return _FAMILIES[name][1] if (name := family(metric)) else not (unit or _UNWANTED.search(metric))


def thresholds_in(clause: str, last_metric: str = "") -> Iterator[Threshold]:
    """Yield the clause's thresholds. One that names no metric takes the previous one's."""
    clause = _SHARE.sub(lambda share: _SHARES[share[0]].ljust(len(share[0])), clause)
    since, in_denial = 0, False
    for found in _THRESHOLD.finditer(clause):
        lead = _FOR_EXAMPLE.sub("", clause[since : found.start()][-300:])
        *earlier, before = _CONJUNCT.split(_BETWEEN.sub(r"\1 from ", lead))
        if not (comparator := _comparator(found, before)):
            continue
        after = _AFTER_METRIC.split(clause[found.end() : found.end() + 200])[0].strip()
        metric = _metric(before, after) or _metric(earlier[-1] if earlier else "", "")
        if metric.lower() in ("", "it", "anything", "rate"):
            metric = last_metric or metric
        unit = (found["unit"] or "").lower()
        if (found["better"] or found["worse"]) and not more_is_better(metric, unit):
            comparator = "<" if found["better"] else ">"
        if negated := _NEGATED_HERE.search(before):
            comparator = OPPOSITE[comparator]
        denied = not negated and bool(_NEGATED_BEFORE.search(re.split(r"(?i)\bif\b", before)[-1]))
        # In "fails to reach >70% precision and >60% recall", one denial covers both.
        covered = in_denial and not negated and bool(family(metric) or not before.strip())
        yield Threshold(found.start(), metric, comparator, _value(found), unit, denied or covered)
        since, last_metric, in_denial = found.end(), metric, bool(negated) or denied or covered


def _comparator(found: re.Match[str], before: str) -> Comparator | None:
    measured = found["percent"] or found["whole"] or "." in found["number"]
    if said := found["comparator"]:
        # "Over 30 days" and "within 5 sessions" give a span, not a bar.
        timed = found["unit"] in ("ms", "s")
        spans = said.lower() in ("over", "within", "up to") and not (measured or timed)
        matching = (sign for sign, words in _COMPARATORS.items() if re.fullmatch(words, said, re.IGNORECASE))
        sign = next(matching)
        is_sample = sign == ">=" and not measured and _SAMPLE.search(before)
        return None if spans or is_sample else sign
    if found["up"] or found["down"]:
        return ">=" if found["up"] else "<="
    if measured and (bound := _TRAILING.match(found.string, found.end()) or _EXTREME.search(before)):
        return ">=" if bound["up"] else "<="
    if measured and _ACHIEVES.search(before):
        return ">=" if more_is_better(before + found.string[found.end() :][:24]) else "<="
    return None


def _value(found: re.Match[str]) -> float:
    digits = re.sub(r",(?=\d{3})", "", found["number"]).replace(",", ".").replace("−", "-")
    return round(float(digits) / (100 if found["percent"] else int(found["whole"] or 1)), 10)


def _metric(before: str, after: str) -> str:
    """Find the metric's name, before the threshold ("recall is below 0.7") or after it (">70% recall")."""
    subject = _LINKING.sub("", before[-160:]).rpartition("(")[2]
    left = _BEFORE_METRIC.sub("", subject).split()
    while left and left[0].lower() in ("and", "or", "the", "a", "an", "its", "their", "either", "both"):
        del left[0]
    named = " ".join(left[-_LONGEST_METRIC:])
    following = " ".join(after.split()[:_LONGEST_METRIC])
    is_aside = re.match(r"(?:on|in|for|across|at|per|over|with|when|after)\b", following)
    if not is_aside and family(" ".join(following.split()[:3])) and not (named and family(left[-1])):
        return following.removeprefix("of ")
    if following.startswith("of ") and not family(named):
        return f"{named} share {following}".replace('"', "").strip()
    return named or (following if not is_aside else " ".join(subject.split()[-6:]))
