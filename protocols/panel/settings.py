"""The [panel] table, and the rosters that it can move up through."""

from string import ascii_uppercase
from typing import get_args

from pydantic import Field

from naysay.config.models import Config, SeatSpec, SessionSpec, Tier
from naysay.errors import UsageError
from naysay.limits import MAX_SEATS, MIN_SEATS
from naysay.protocols.kit import Settings, State, settings_of
from naysay.protocols.panel.answer_format import Form
from naysay.text import count_of

TIERS: tuple[Tier, ...] = get_args(Tier)


class TierWeights(Config):
    light: float = Field(default=1, gt=0)
    mid: float = Field(default=2, gt=0)
    frontier: float = Field(default=3, gt=0)


class Rosters(Config):
    light: list[SeatSpec] = Field(default=[])
    mid: list[SeatSpec] = Field(default=[])
    frontier: list[SeatSpec] = Field(default=[])

    def seats(self) -> list[SeatSpec]:
        """Lowest tier first, each seat of the tier that lists it."""
        return [seat.model_copy(update={"tier": tier}) for tier in TIERS for seat in getattr(self, tier)]


class PanelSettings(Settings):
    max_parts: int = Field(default=4, ge=1, le=4)
    max_rounds: int = Field(default=3, ge=1)
    max_corrections: int = Field(default=3, ge=0)
    form: Form = "auto"
    tests: str | None = None
    hold_questions: bool = False
    tier_weights: TierWeights = TierWeights()
    same_lab_weight: float = Field(default=0.5, ge=0, le=1)
    agreement: float = Field(default=0.66, gt=0, le=1)
    frontier_veto: bool = True
    tiers: Rosters = Rosters()
    allow_weaker_hub: bool = False
    catalogue: bool = True


def panel_settings(state: State) -> PanelSettings:
    return settings_of(state, PanelSettings)


def check_session(spec: SessionSpec, settings: PanelSettings) -> None:
    _check_rosters(spec, settings.tiers)
    top = max((seat.tier for seat in (*spec.seats, *settings.tiers.seats())), key=TIERS.index)
    if spec.hub and TIERS.index(spec.hub.tier) < TIERS.index(top) and not settings.allow_weaker_hub:
        raise UsageError(
            f"The hub's tier is {spec.hub.tier}, below the panel's top tier, {top}, and a weaker judge gets "
            f'talked past. Give [hub] a model with tier = "{top}", or set allow_weaker_hub = true in [panel].'
        )
    if settings.tests is not None:
        _check_tests(settings.tests, settings.form)


def _check_rosters(spec: SessionSpec, rosters: Rosters) -> None:
    ranks = [TIERS.index(seat.tier) for seat in spec.seats]
    for rank, tier in enumerate(TIERS):
        roster: list[SeatSpec] = getattr(rosters, tier)
        if not roster:
            continue
        place = f"[[panel.tiers.{tier}]]"
        if not MIN_SEATS <= len(roster) <= MAX_SEATS:
            raise UsageError(
                f"{place} lists {count_of(len(roster), 'seat')}. List {MIN_SEATS} to {MAX_SEATS}."
            )
        if rank <= min(ranks) or rank < max(ranks):
            raise UsageError(
                f"{place} would never sit, since the panel opens with {TIERS[max(ranks)]} seats and only "
                "moves up. Remove that roster, or give the opening [[seats]] a lower tier."
            )
    if len(spec.seats) + len(rosters.seats()) > len(ascii_uppercase):
        raise UsageError("The seats and the tiers' rosters need more than 26 letters. Remove some seats.")


def _check_tests(tests: str, form: Form) -> None:
    from naysay.checks.code import flaw_in_tests

    if form not in ("auto", "code"):
        raise UsageError(
            f"[panel] has tests, which need an answer in code, but form is '{form}'. Remove one."
        )
    if flaw := flaw_in_tests(tests):
        raise UsageError(f"The tests in [panel] {flaw}. Write Python, such as: assert double(2) == 4")
