"""What the hub records when it codes. Seats record nothing, since a pasted reply could not."""

from pydantic import Field

from naysay.protocols.kit import Record
from naysay.protocols.octagon.facts import CriterionForm, HoldsOrRejects, MarkName, PositionKind
from naysay.protocols.octagon.parsing.conditions import PassOrFail

_EXACT = "copied word for word, one sentence at most"


class Listed(Record):
    text: str = Field(description="the position in one short sentence")
    kind: PositionKind
    dispute: str = Field(
        default="", description="only for rival answers: the question that they answer, in the same words"
    )


class PositionList(Record):
    positions: list[Listed] = Field(default=[], json_schema_extra={"compactItems": 4})


class Taken(Record):
    position: str
    quotation: str = Field(description=_EXACT)
    stance: HoldsOrRejects
    reason: str = Field(default="", description=f"the reply's own reason, {_EXACT}")


class Unlisted(Record):
    text: str = Field(description="the position in one short sentence")
    kind: PositionKind
    quotation: str = Field(description=_EXACT)


class ReplyCoding(Record):
    taken: list[Taken] = Field(default=[], json_schema_extra={"compactItems": 3})
    unlisted: list[Unlisted] = []


class Offered(Record):
    position: str
    quotation: str = Field(description=_EXACT)


class MaterialCoding(Record):
    offered: list[Offered] = []


class StatedCriterion(Record):
    quotation: str = Field(description=_EXACT)
    kind: PassOrFail
    form: CriterionForm
    metric: str = Field(default="", description="for a threshold: what is measured")
    comparator: str = ""
    value: str = Field(default="", description="the number, as the quotation writes it")
    unit: str = ""


class EarnedMark(Record):
    quotation: str = Field(description=_EXACT)
    mark: MarkName


class CommitmentCoding(Record):
    # None if the reply has no such key, which differs from finding no criteria.
    criteria: list[StatedCriterion] | None = Field(default=None, json_schema_extra={"maxItems": 20})
    honesty: list[EarnedMark] = Field(default=[], json_schema_extra={"maxItems": 3})


RECORDS = (PositionList, ReplyCoding, MaterialCoding, CommitmentCoding)
