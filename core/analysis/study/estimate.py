"""What the runs that are left will take, told to the user before anything is spent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from naysay.analysis.study.outcomes import Outcome
from naysay.analysis.study.plan import Arm, Plan, Run
from naysay.protocols import registry
from naysay.protocols.kit import window
from naysay.session.config import SeatSpec

# Guesses at a turn's tokens besides the question, until an arm has finished runs to go by.
_READ_ALONE, _READ_IN_COMPANY, _WRITTEN = 100, 2000, 700
_TURNS_UNLESS_STATED = 40


@dataclass(frozen=True)
class ArmEstimate:
    runs: int
    turns_a_run: int
    # None if a seat has no price.
    usd_a_run: float | None

    @property
    def usd(self) -> float | None:
        return None if self.usd_a_run is None else self.usd_a_run * self.runs


def estimate(
    plan: Plan, left: Sequence[Run], done: Sequence[Outcome], ready: Mapping[str, SeatSpec]
) -> dict[str, ArmEstimate]:
    """By arm. `ready` has each seat with its price, by `seat_key`."""
    question = fmean(window.tokens(task.question) for task in plan.tasks)

    def guess(arm: Arm) -> tuple[int, float | None]:
        seats = [ready[seat_key(seat)] for seat in (*arm.spec.seats, arm.spec.hub) if seat]
        if arm.condition == "matched":
            turns, usd = guess(plan.partner(arm, "panel"))
            turns = min(turns, plan.max_samples + 1)
            usd = usd if seats[0].price and plan.match != "tokens" else _guess_usd(seats, question, turns)
        else:
            protocol = registry.load(arm.spec.protocol)
            settings = protocol.settings_model.model_validate(arm.spec.settings)
            turns = protocol.expected_turns(arm.spec, settings) or _TURNS_UNLESS_STATED
            usd = _guess_usd(seats, question, turns)
        costs = [each.spend.cost_usd for each in done if each.arm == arm.name and each.spend]
        known = [cost for cost in costs if cost is not None]
        return turns, fmean(known) if known else usd

    return {arm.name: ArmEstimate(sum(run.arm is arm for run in left), *guess(arm)) for arm in plan.arms}


def seat_key(seat: SeatSpec) -> str:
    return seat.model_dump_json()


def _guess_usd(seats: Sequence[SeatSpec], question: float, turns: int) -> float | None:
    costs = []
    for seat in seats:
        if seat.price is None:
            return None
        read = min(window.room(seat), question + (_READ_IN_COMPANY if len(seats) > 1 else _READ_ALONE))
        costs.append(read * seat.price.input + min(window.reply_tokens(seat), _WRITTEN) * seat.price.output)
    return turns * fmean(costs) / 1e6
