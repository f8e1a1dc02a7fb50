"""The [octagon] table of a session file."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from naysay.protocols.kit import Settings


def _listed(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


Texts = Annotated[
    list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]],
    BeforeValidator(_listed),
]


class OctagonSettings(Settings):
    round1: Texts = Field(
        default=[
            "What would have to be true for the motion to hold, and how could each part be observed?",
            "How would you put it into practice with what exists today?",
            "Where is that most likely to go wrong?",
        ],
        min_length=1,
    )
    round2: Texts = Field(
        default=["Should it be done, and on what terms?", "What design follows from your answer?"],
        min_length=1,
    )
    round3: Texts = Field(
        default=["What one program would show whether the motion holds?"],
        min_length=1,
    )
    # Issues that no prompt mentions, to see who raises them.
    withheld: Texts = []
    # The share of the seats that answered which makes a convergence.
    convergence: float = Field(default=0.75, gt=0.5, le=1)

    def questions(self, phase: str) -> list[str]:
        return {"round1": self.round1, "round2": self.round2, "round3": self.round3}.get(phase, [])
