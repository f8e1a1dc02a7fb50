"""A turn's record, the delta. Its items are validated later, one by one, so a bad one loses only itself."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from naysay.protocols.claims.graph import EdgeType, NodeType
from naysay.protocols.kit import ReaderRecord, Record, Turn
from naysay.text import one_line

_CONFIDENCE_WORDS = {"high": 0.9, "medium": 0.6, "low": 0.3}
_OPENING_CHARS = 280
_LABEL = re.compile(r"^[*#\s]*(?:(?:claim|answer|decision)[*\s]*:|C\d+ ?[:-]|1\. )[*\s]*", re.IGNORECASE)
_SENTENCES = re.compile(rf".{{40,{_OPENING_CHARS}}}(?<!\. \d)[.!?。](?= |$)")


class NewNode(Record):
    ref: str = Field(default="", description="a new label, such as n1, for this record's edges")
    type: NodeType
    text: str = Field(min_length=1, description="one sentence that stands alone")
    confidence: float | None = Field(default=None, ge=0, le=1, description="0 to 1")
    domain_tags: list[str] = []

    @field_validator("confidence", mode="before")
    @classmethod
    def _from_words(cls, given: Any) -> Any:
        return _CONFIDENCE_WORDS.get(given.strip().casefold(), given) if isinstance(given, str) else given


class NewEdge(Record):
    type: EdgeType
    src: str = Field(description="the id or ref that acts")
    dst: str = Field(description="the id or ref that it acts on")
    reason: str = Field(default="", description="why, for a contradiction")


class Supersession(Record):
    old: str
    new: str = Field(description="the id or ref that takes its place")


# Its text is the reply's opening. Asked to write that again, a small model copies the question.
class SmallNode(Record):
    ref: str
    type: NodeType
    confidence: Literal["medium", "high", "low"]


def _asked_as(shape: type) -> BeforeValidator:
    """Puts `shape` in the schema, and accepts anything."""
    return BeforeValidator(lambda item: item, json_schema_input_type=shape)


class Delta(ReaderRecord):
    new_nodes: list[Annotated[Any, _asked_as(NewNode)]] = []
    new_edges: list[Annotated[Any, _asked_as(NewEdge)]] = []
    supersedes: list[Annotated[Any, _asked_as(Supersession)]] = []
    resolve_questions: list[Annotated[Any, _asked_as(str)]] = []


class AuditDelta(Delta):
    """The same record, with room for all the conflicts in a long list of claims."""

    new_edges: list[Annotated[Any, _asked_as(NewEdge)]] = Field(
        default=[], json_schema_extra={"maxItems": 60}
    )


class SmallDelta(Delta):
    """The same record, asked of a small model: one node, with its confidence as a word."""

    new_nodes: list[Annotated[Any, _asked_as(SmallNode)]] = Field(
        default=[], json_schema_extra={"minItems": 1, "maxItems": 1}
    )
    supersedes: list[Annotated[Any, _asked_as(Supersession)]] = Field(
        default=[], json_schema_extra={"maxItems": 1}
    )


def delta_of(turn: Turn) -> Delta:
    delta = Delta.model_validate(turn.record or {})
    if turn.record_spec is None or turn.record_spec.name != SmallDelta.__name__:
        return delta
    said = one_line(_LABEL.sub("", turn.text), 2 * _OPENING_CHARS)
    opening = whole[0] if (whole := _SENTENCES.match(said)) else one_line(said, _OPENING_CHARS)
    nodes = [{"text": opening} | item if isinstance(item, dict) else item for item in delta.new_nodes]
    return delta.model_copy(update={"new_nodes": nodes})
