"""A figure with the counts behind it, or what is missing for one. Too little data never gives a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from naysay.analysis.statistics import auc

# The fewest cases of each class that an AUC or a rate is given for.
LEAST_A_CLASS = 3


@dataclass(frozen=True)
class Measurement:
    n: int
    counts: Mapping[str, int]
    value: float | None = None
    # Its 95% interval, where cases are independent enough for one.
    interval: tuple[float, float] | None = None
    # It passes above this. A probe has no bar.
    bar: float | None = None
    missing: str = ""

    @property
    def status(self) -> Literal["pass", "fail", "measured", "insufficient_data"]:
        if self.value is None:
            return "insufficient_data"
        if self.bar is None:
            return "measured"
        return "pass" if self.value > self.bar else "fail"

    def as_json(self) -> dict[str, Any]:
        return {"status": self.status} | vars(self) | {"missing": self.missing or None}


def shortfall(*needs: tuple[str, int, int]) -> str:
    """Describe the needs that are not met. Each is (what is counted, how many there are, the minimum)."""
    return "; ".join(f"needs {least} {what}, has {have}" for what, have, least in needs if have < least)


def separation(
    classes: Mapping[str, Sequence[float]], noun: str, bar: float | None = None, independent: bool = True
) -> Measurement:
    """The AUC of the first class against the second."""
    counts = {name: len(scores) for name, scores in classes.items()}
    missing = shortfall(*((f"{name} {noun}", count, LEAST_A_CLASS) for name, count in counts.items()))
    area = None if missing else auc(*classes.values())
    interval = (area.low, area.high) if area and independent else None
    return Measurement(sum(counts.values()), counts, area.value if area else None, interval, bar, missing)
