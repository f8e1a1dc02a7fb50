"""The [claims] table."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from naysay.config.models import Config
from naysay.limits import MAX_QUESTION_CHARS
from naysay.protocols.kit import Settings, State, settings_of

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARS)]


class Seed(Config):
    text: Words
    # Rival answers, which start in the graph as contradicting one another.
    claims: list[Words] = Field(default=[], max_length=12)


class ClaimsSettings(Settings):
    questions: list[Seed] = []
    # An earlier session, or a graph file, to go on from.
    continues: Words | None = None
    turns: int = Field(default=30, ge=1)
    # 0 turns that kind off; for resolutions, it leaves only the last turn's.
    adversarial_every: int = Field(default=3, ge=0)
    audit_every: int = Field(default=5, ge=0)
    resolve_every: int = Field(default=8, ge=0)
    audit_selector: Literal["stance", "hamming"] = "stance"
    mask_confidence: bool = False
    memoric_weight: float = Field(default=0, ge=0, le=1)
    briefing_chars: int = Field(default=6000, ge=300)


def settings(state: State) -> ClaimsSettings:
    return settings_of(state, ClaimsSettings)
