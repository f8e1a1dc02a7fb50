from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    measure: str
    against: str
    # The two figures with their unit, such as "41 ms against 2,480 ms".
    figures: str
    value: float
    target: float
    at_least: bool = False
    unit: str = "×"

    @property
    def met(self):
        return self.value >= self.target if self.at_least else self.value <= self.target
