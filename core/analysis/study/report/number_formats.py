"""How a study's figures are written."""

from naysay.analysis.statistics import Estimate
from naysay.analysis.study.run.outcomes import RunVerdict

VERDICTS: dict[RunVerdict, str] = {
    "right": "right",
    "wrong": "wrong",
    "no_answer": "no answer",
    "refused": "refused",
    "truncated": "truncated",
    "failed": "failed",
}


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.{0 if amount == 0 else 6 if amount < 0.0001 else 4 if amount < 0.1 else 2}f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


def percent(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} [{100 * estimate.low:.1f}, {100 * estimate.high:.1f}]"


def points(estimate: Estimate) -> str:
    return f"{100 * estimate.value:+.1f} [{100 * estimate.low:.1f}, {100 * estimate.high:.1f}]"


def fraction(estimate: Estimate) -> str:
    return f"{estimate.value:.2f} [{estimate.low:.2f}, {estimate.high:.2f}]"
