"""CCH from its four parts. Version 1 of the formula."""

from collections.abc import Mapping

from naysay.config.models import Parts, Settings
from naysay.session.values import PARTS, Band, GaugePart

Measures = Mapping[GaugePart, float | None]

# What each part counts, in a word or two and in full.
LABELS: dict[GaugePart, str] = {
    "afr": "ambiguities",
    "cf": "challenges",
    "evr": "verified",
    "fdi": "wording gap",
}
NAMES: dict[GaugePart, str] = {
    "afr": "exchanges that raise an ambiguity",
    "cf": "exchanges that challenge",
    "evr": "claims that are verified",
    "fdi": "distance between the seats' wording",
}
_NEVER_TOO_HIGH = ("cf", "evr")
_PUBLISHED_WEIGHTS = Parts()


def part_score(part: GaugePart, value: float, settings: Settings) -> float:
    low, high = getattr(settings.targets, part)
    if value < low:
        return float(value / low)
    if value <= high or part in _NEVER_TOO_HIGH:
        return 1.0
    return float(1 - 0.5 * (value - high) / (1 - high))


def cch(measures: Measures, settings: Settings) -> float | None:
    """The weighted mean of the scores of the parts that could be measured, if there are two or more."""
    weighted = [
        (getattr(settings.weights, part), part_score(part, value, settings))
        for part, value in measures.items()
        if value is not None
    ]
    total = sum(weight for weight, _ in weighted)
    if len(weighted) < 2 or not total:
        return None
    return float(round(sum(weight * score for weight, score in weighted) / total, 4))


def cch_raw(measures: Measures) -> float | None:
    """Return the weighted sum that A2ACW defines, or None unless all four parts were measured."""
    terms = [
        getattr(_PUBLISHED_WEIGHTS, part) * value for part, value in measures.items() if value is not None
    ]
    return float(round(sum(terms), 4)) if len(terms) == len(PARTS) else None


def band(score: float | None, settings: Settings, lapsing: bool = False) -> Band | None:
    if score is None:
        return None
    if score < settings.warning_from:
        return "critical"
    if score < settings.caution_from or lapsing:
        return "warning"
    return "healthy" if score > settings.healthy_above else "caution"
