"""What each of the panel's turns records. The hub's record has no field for an answer."""

from typing import Literal

from pydantic import ConfigDict, Field

from naysay.protocols.kit import ReaderRecord, Record
from naysay.protocols.kit.reading import LastReading
from naysay.session.values import CheckKind

QUESTIONS_AT_A_TIME = 3


class Split(Record):
    parts: list[str] = Field(
        default=[], description="what each part must work out", json_schema_extra={"maxItems": 4}
    )


class Bid(Record):
    parts: list[str] = Field(default=[], description="the parts you bid for, best first")


class Pick(Record):
    draft: int = Field(ge=1, le=2, description="the better draft, 1 or 2")


class Final(Record):
    final: str = Field(min_length=1, description="the final result alone")


class Number(Record):
    final: float = Field(description="the final result")


class Objection(Record):
    # All are asked for. One that is missing sets this challenge aside, and not the whole critique.
    model_config = ConfigDict(json_schema_extra={"required": ["quote", "problem", "evidence"]})

    quote: str = Field(default="", description="the answer's exact words")
    problem: str = ""
    evidence: str = ""


class Critique(ReaderRecord):
    challenges: list[Objection] = Field(default=[])


class Decision(Record):
    model_config = ConfigDict(json_schema_extra={"required": ["challenge", "verdict", "reason"]})

    challenge: str
    verdict: Literal["reject", "accept"]
    reason: str = ""


class Revision(Record):
    decisions: list[Decision] = Field(default=[])
    why: str = Field(default="", description="only if the final result changed: what shows the old one wrong")


class Vote(ReaderRecord):
    ready: bool
    objection: str = Field(default="", description="if not ready, what is wrong")


class Mark(Record):
    question: str
    status: Literal["open", "resolved"]


class Order(Record):
    kind: CheckKind
    body: str = Field(description="the expression, the quotation or the tests")


class Examination(Record):
    marks: list[Mark] = Field(default=[], json_schema_extra={"maxItems": 12})
    questions: list[str] = Field(default=[], json_schema_extra={"maxItems": QUESTIONS_AT_A_TIME})
    checks: list[Order] = Field(default=[])


class Stance(Record):
    needs_correction: bool = Field(description="the answer must be changed")


RECORDS = (Split, Bid, Pick, Final, Number, Critique, Revision, Vote, Examination, Stance, LastReading)
