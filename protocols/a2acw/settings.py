"""The [a2acw] table."""

from typing import Literal

from pydantic import Field

from naysay.protocols.kit import Settings, State, settings_of

AuditName = Literal["vocabulary", "symbols", "baseline"]


class A2ACWSettings(Settings):
    max_exchanges: int | None = Field(default=40, ge=1)
    health: Literal["advise", "enforce"] = "enforce"
    # The blind opening. None is decided as `second_reader` is, and is off in a recording that lacks it.
    opening: bool | None = None
    rotate_every: int = Field(default=3, ge=1)
    coordinator: Literal["human", "rotating"] = "human"
    # How many earlier turns a prompt holds at most.
    recall_turns: int = Field(default=48, ge=1)
    # Turns as CHALLENGER without a challenge, before a seat is nudged alone.
    nudge_alone_after: int = Field(default=5, ge=1)
    ambiguity_after: int = Field(default=3, ge=1)
    deadlock_presses: int = Field(default=3, ge=1)
    # Run before round 1.
    audits: list[AuditName] = []


def settings(state: State) -> A2ACWSettings:
    return settings_of(state, A2ACWSettings)
