"""What the runs that are left will take, told to the user before anything is spent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from naysay.analysis.study.config.plan import Arm, Plan, Run
from naysay.analysis.study.run.outcomes import Outcome
from naysay.config.models import SeatSpec
from naysay.protocols import registry
from naysay.protocols.kit import window

# Guesses at a turn's tokens besides the question, until an arm has finished runs to go by. In the pilot's
# records a panel of four read 57,000 to 90,000 tokens and wrote 15,000 to 80,000, in our 32 turns.
_READ_ALONE, _READ_IN_COMPANY = 100, 2000
_WRITTEN, _WRITTEN_AT_LENGTH = 700, 2500
_TURNS_UNLESS_STATED = 40


@dataclass(frozen=True)
class ArmEstimate:
    runs: int
    turns_a_run: int
    # For all of the runs, and the same if the models reason at length. None if a seat has no price.
    usd: float | None
    usd_at_length: float | None


class _Guess(NamedTuple):
    turns: int
    tokens: float
    usd: float | None

    def times(self, count: int) -> "_Guess":
        return _Guess(self.turns * count, self.tokens * count, self.usd and self.usd * count)


def estimate(
    plan: Plan, left: Sequence[Run], done: Sequence[Outcome], ready: Mapping[str, SeatSpec]
) -> dict[str, ArmEstimate]:
    """By arm. `ready` has each seat with its price, by `seat_key`."""
    question = fmean(
        window.tokens(task.question) + (task.review.characters // 3 if task.review else 0)
        for task in plan.tasks
    )

    def guess(arm: Arm, written: int) -> _Guess:
        if arm.condition == "matched":
            panel, sample = (guess(plan.partner(arm, each), written) for each in ("panel", "single"))
            if panel.usd and sample.usd and plan.match != "tokens":
                samples = panel.usd / sample.usd
            else:
                samples = panel.tokens / (sample.tokens or 1)
            run = sample.times(max(2, min(round(samples), plan.max_samples + 1)))
        else:
            protocol = registry.load(arm.spec.protocol)
            settings = protocol.settings_model.model_validate(arm.spec.settings)
            seats = [ready[seat_key(seat)] for seat in (*arm.spec.seats, arm.spec.hub) if seat]
            turns = protocol.expected_turns(arm.spec, settings) or _TURNS_UNLESS_STATED
            run = _turn(seats, question, written).times(turns)
        spends = [each.spend for each in done if each.arm == arm.name and each.spend]
        costs = [spend.cost_usd for spend in spends if spend.cost_usd is not None]
        tokens = fmean(spend.tokens for spend in spends) if spends else run.tokens
        return _Guess(run.turns, tokens, fmean(costs) if costs else run.usd)

    def whole(arm: Arm) -> ArmEstimate:
        runs, usual = sum(run.arm is arm for run in left), guess(arm, _WRITTEN)
        at_length = guess(arm, _WRITTEN_AT_LENGTH)
        return ArmEstimate(runs, usual.turns, usual.times(runs).usd, at_length.times(runs).usd)

    return {arm.name: whole(arm) for arm in plan.arms}


def seat_key(seat: SeatSpec) -> str:
    return seat.model_dump_json()


def _turn(seats: Sequence[SeatSpec], question: float, written: int) -> _Guess:
    """The mean over the seats."""
    tokens, costs = [], []
    for seat in seats:
        read = min(window.room(seat), question + (_READ_IN_COMPANY if len(seats) > 1 else _READ_ALONE))
        wrote = min(window.reply_tokens(seat), written)
        tokens.append(read + wrote)
        if seat.price:
            costs.append((read * seat.price.input + wrote * seat.price.output) / 1e6)
    return _Guess(1, fmean(tokens), fmean(costs) if len(costs) == len(seats) else None)
