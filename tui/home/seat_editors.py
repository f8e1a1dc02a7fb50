"""The dialogs that change the start screen's seats: a seat's model, effort and reply cap, and rosters."""

from dataclasses import replace
from typing import get_args

from naysay.config.models import Effort, SeatSpec
from naysay.config.session_spec import seat_spec
from naysay.config.user_config import Roster, load_user_config, own_config_or_defaults
from naysay.config.user_config_edits import save_roster
from naysay.errors import UsageError
from naysay.formats.toml_lines import spelling
from naysay.limits import MIN_SEATS
from naysay.paths import config_path
from naysay.providers.catalog.seat_validation import complete
from naysay.tui.dialogs.model_picker import choose_model
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.home.setup import Setup, menu

_DEFAULT = "default"
_ABOUT_EFFORT = "How long the model thinks before it answers. More effort costs more, and takes longer."
_ABOUT_CAP = "The most tokens in one reply, thinking included. Leave it empty for the default."


class SeatEditors:
    def __init__(self, screen: ActionScreen, setup: Setup) -> None:
        self._screen, self._setup = screen, setup

    async def edit(self, title: str, seat: SeatSpec) -> SeatSpec:
        """Ask what to change about the seat, and return it with that change."""
        options = {"model": ("Model", seat.model)}
        if not (seat.backend.manual or seat.backend.scripted):
            options["effort"] = ("Reasoning effort", seat.effort or "the model's default")
        if seat.backend.networked or seat.backend.built_in:
            options["cap"] = ("Reply cap", f"{seat.max_tokens:,} tokens" if seat.max_tokens else _DEFAULT)
        match await self._screen.ask.choice(title, menu(options)) if len(options) > 1 else "model":
            case "model":
                return await self.model(f"In place of {seat.model}") or seat
            case "effort":
                return await self._effort(seat)
            case "cap":
                return await self._cap(seat)
        return seat

    async def model(self, title: str) -> SeatSpec | None:
        setup, chosen = self._setup, list[SeatSpec]()

        def check(model: str) -> None:
            seat = seat_spec(model, [*setup.seats, setup.hub] if setup.hub else setup.seats)
            complete(seat)
            chosen.append(seat)

        await choose_model(self._screen, title, check, setup.available)
        return next(iter(chosen), None)

    async def _effort(self, seat: SeatSpec) -> SeatSpec:
        levels = [(level, level) for level in (_DEFAULT, *get_args(Effort))]
        level = await self._screen.ask.choice(
            "Reasoning effort", levels, default=seat.effort, about=_ABOUT_EFFORT
        )
        return seat.model_copy(update={"effort": None if level == _DEFAULT else level}) if level else seat

    async def _cap(self, seat: SeatSpec) -> SeatSpec:
        capped = [seat]

        def accept(typed: str) -> None:
            capped.append(seat.model_copy(update={"max_tokens": _tokens(typed) if typed else None}))

        await self._screen.ask.value(
            "Reply cap", str(seat.max_tokens or ""), _ABOUT_CAP, accept, optional=True
        )
        return capped[-1]

    async def take_roster(self) -> None:
        setup = self._setup
        rosters = setup.available.config.rosters if setup.available else {}
        options = [(name, f"{name}: {', '.join(s.label for s in r.seats)}") for name, r in rosters.items()]
        if name := await self._screen.ask.choice("Which roster?", options):
            setup.choose_seats(rosters[name].seats)
            setup.hub = rosters[name].hub

    async def save_roster(self) -> str:
        """Return a sentence on what was saved, or nothing if the user went back."""
        setup, ask = self._setup, self._screen.ask
        if len(setup.seats) < MIN_SEATS:
            raise UsageError(f"A roster takes at least {MIN_SEATS} seats. Choose “add a seat”.")

        async def save(name: str) -> None:
            taken = spelling(name) in map(spelling, own_config_or_defaults().rosters)
            if taken and not await ask.confirm("Replace it?", f"There is a roster '{name}'.", "replace"):
                raise UsageError("That roster was left as it is. Choose another name.")
            save_roster(name, Roster(seats=setup.seats, hub=setup.hub))

        about = f"The seats and the hub go into {config_path()}. The rest of that file stays as it is."
        if (name := await ask.value("Name this roster", "usual", about, save)) is None:
            return ""
        if setup.available:
            setup.available = replace(setup.available, config=load_user_config())
        return f"Saved the roster '{name}'. Take it here next time, or with --roster."


def _tokens(typed: str) -> int:
    digits = typed.casefold().removesuffix("tokens").replace(",", "").replace("_", "").replace(" ", "")
    digits = digits[:-1] + "000" if digits.endswith("k") else digits
    if not (digits.isdecimal() and len(digits) < 9 and int(digits)):
        raise UsageError("A reply cap is a whole number above zero, such as 8000.")
    return int(digits)
