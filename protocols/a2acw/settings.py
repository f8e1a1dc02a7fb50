"""The [a2acw] table."""

from typing import Literal, Self

from pydantic import Field, model_validator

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
    # The whole review of the subject, as `naysay review` runs it, and how many items it ticks for trial.
    review: bool = False
    max_items: int = Field(default=15, ge=1)

    @model_validator(mode="after")
    def _for_review(self) -> Self:
        """A review always has a second reader, and by default ends with its docket and not before."""
        if not self.review:
            return self
        defaults = {"max_exchanges": None, "health": "advise"}
        unset = {name: value for name, value in defaults.items() if name not in self.model_fields_set}
        return self.model_copy(update=unset | {"second_reader": True, "opening": True})


def settings(state: State) -> A2ACWSettings:
    return settings_of(state, A2ACWSettings)
