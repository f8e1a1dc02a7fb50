"""How many samples give one model the budget that the panel really spent."""

from collections.abc import Sequence
from statistics import fmean

from naysay.analysis.study.config.plan import Unit
from naysay.analysis.study.run.outcomes import RunCost
from naysay.config.models import Price


def unit_of(asked: Unit | None, *arms: Sequence[RunCost]) -> Unit:
    """Dollars, unless tokens were asked for, a cost is unknown, or either side is free."""
    costs = [[spend.cost_usd for spend in spends] for spends in arms]
    priced = all(None not in own and any(own) for own in costs)
    return "dollars" if priced and asked != "tokens" else "tokens"


def mean_spend(spends: Sequence[RunCost], unit: Unit) -> float:
    return fmean((spend.cost_usd or 0) if unit == "dollars" else spend.tokens for spend in spends)


def samples_for(
    panel: Sequence[RunCost],
    single: Sequence[RunCost],
    unit: Unit,
    price: Price | None,
    code: bool,
    most: int,
) -> int:
    """The k at which samples, pick and critique together come nearest to the panel's mean spend."""
    sample = mean_spend(single, unit)
    if not sample:
        return 1
    # Reading an answer back costs its length, at the price of input.
    per_token = 1 if unit == "tokens" else price.input / 1e6 if price else 0
    reread = per_token * fmean(spend.output_tokens for spend in single)
    critique = sample + reread
    pick = per_token * fmean(spend.input_tokens for spend in single) if code else 0
    each = sample + (reread if code else 0)
    return max(1, min(most, round((mean_spend(panel, unit) - critique - pick) / each)))
