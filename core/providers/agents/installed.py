"""Which agents are installed. This looks along PATH and runs nothing, so it cannot tell who is logged in."""

import shutil
from dataclasses import dataclass
from typing import Literal

from naysay.config.models import SeatSpec
from naysay.providers.agents.recipes import RECIPES, recipe_of, title_of


@dataclass(frozen=True)
class InstalledAgent:
    # What a seat names, such as "agent/claude".
    model: str
    title: str
    # `no_adapter`: the agent is there, but not the program that speaks the protocol for it.
    status: Literal["ready", "no_adapter", "absent"]
    detail: str
    advice: str | None = None


def find_agents() -> list[InstalledAgent]:
    """Every agent that naysay knows, with whether it can take a seat and how to add it if not."""
    return [look_for(SeatSpec(model=f"agent/{name}")) for name in RECIPES]


def look_for(seat: SeatSpec) -> InstalledAgent:
    recipe, title = recipe_of(seat), title_of(seat)
    program = seat.command[0] if seat.command else recipe.command[0] if recipe else ""
    if path := shutil.which(program):
        return InstalledAgent(seat.model, title, "ready", f"{title}, at {path}.")
    if seat.command or not recipe:
        detail = f"{title} cannot start: the program '{program}' was not found."
        return InstalledAgent(
            seat.model, title, "absent", detail, "Install it, or correct the seat's command."
        )
    if shutil.which(recipe.program):
        detail = f"{title} is installed, but its adapter {program} is not."
        return InstalledAgent(seat.model, title, "no_adapter", detail, f"Add it with: {recipe.install}")
    detail = f"{title} is not installed."
    return InstalledAgent(seat.model, title, "absent", detail, f"Install it with: {recipe.install}")
