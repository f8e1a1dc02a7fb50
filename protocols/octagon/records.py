"""What the hub records when it codes. Seats record nothing, since a pasted reply could not."""

from pydantic import Field

from naysay.protocols.kit import Record
from naysay.protocols.octagon.facts import HoldsOrRejects, PositionKind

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


RECORDS = (PositionList, ReplyCoding, MaterialCoding)
