"""What the checks of a draft return."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from naysay.session.values import Source

FindingKind = Literal["statistic", "reference"]


@dataclass(frozen=True)
class DraftFinding:
    kind: FindingKind
    # The draft's own words, as they stand in the source's text.
    quote: str
    place: str
    # What is wrong, in a sentence.
    problem: str
    # What should stand there instead, such as "p = .041".
    expected: str


@dataclass
class DraftResult:
    sources: list[Source]
    findings: list[DraftFinding] = field(default_factory=list)
    # How many things of each kind were checked, whether right or wrong.
    checked: dict[FindingKind, int] = field(default_factory=dict)
    # What is in doubt or could not be checked, a sentence each. These are not findings.
    remarks: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "sources": [
                {
                    "name": source.name,
                    "form": source.form,
                    "sha256": source.sha256,
                    "characters": len(source.text),
                    "images": [image.name for image in source.images],
                    "notes": list(source.notes),
                }
                for source in self.sources
            ],
            "checked": self.checked,
            "findings": [asdict(finding) for finding in self.findings],
            "remarks": self.remarks,
        }
