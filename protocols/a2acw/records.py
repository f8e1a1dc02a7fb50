"""What A2ACW's turns record."""

import re
from typing import Any, Literal

from pydantic import ConfigDict, Field, field_validator, model_validator
from pydantic.config import JsonDict

from naysay.protocols.a2acw.position_records import PositionUpdate
from naysay.protocols.kit import ReaderRecord, Record
from naysay.protocols.kit.reading import Ruling
from naysay.session.values import CheckKind, Confidence, Stakes

_ONE_IF_SMALL: JsonDict = {"compactItems": 1}
_NO = re.compile(
    r"\W*+(no|none|null|nil|nothing|false|n/?a|no need|not (needed|necessary|required|applicable|now))?\W*",
    re.I,
)


class Claim(Record):
    text: str
    confidence: Confidence
    stakes: Stakes | None = None
    arithmetic: str = Field(
        default="",
        description="an expression that recomputes the claim's figure",
        json_schema_extra={"maxLength": 40},
    )
    quote: str = Field(default="", description="words from an evidence source that bear it out")
    code: str = Field(default="", description="Python that computes its figure from the data files")
    run: str = Field(default="", description="or the id of a run_python result that bears it out")


class Challenge(Record):
    # All are asked for. One that is missing fails the gate, and not the whole turn.
    model_config = ConfigDict(json_schema_extra={"required": ["target", "problem", "evidence"]})

    target: str
    problem: str = Field(default="", description="what is wrong with it")
    evidence: str = Field(default="", description="your evidence or reasoning")


class Fork(Record):
    readings: list[str] = Field(
        default=[],
        json_schema_extra={
            "minItems": 2,
            "maxItems": 3,
            "compactItems": 2,
            "items": {"type": "string", "maxLength": 60},
        },
    )
    chosen: int | None = Field(default=None, description="the one you take, from 1")


class ChallengeReply(Record):
    challenge: str
    verdict: Literal["accept", "rebut"]
    reason: str = ""


class Narrowing(Record):
    claim: str
    wording: str = Field(description="the narrower claim that you now defend")


class Answer(Record):
    question: str
    text: str


class Reading(Record):
    fork: str
    chosen: int = Field(description="the reading you take, from 1")


class Check(Record):
    claim: str
    kind: CheckKind
    body: str = Field(description="the expression, the quotation or the Python")
    # Never asked for, but models cite a run here as they do in a claim.
    run: str = ""

    @model_validator(mode="before")
    @classmethod
    def _a_run_is_code(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if given.get("run") and not given.get("body"):
            return given | {"kind": "code", "body": given["run"]}
        is_run = str(given.get("kind")).casefold() in ("run", "run_python", "python", "tool", "tool_call")
        return given | {"kind": "code"} if is_run else given


class Exchange(PositionUpdate, ReaderRecord):
    claims: list[Claim] = Field(
        default=[], description="new claims of yours", json_schema_extra=_ONE_IF_SMALL
    )
    challenges: list[Challenge] = Field(
        default=[], description="real objections only", json_schema_extra=_ONE_IF_SMALL
    )
    forks: list[Fork] = Field(
        default=[], description="a term that can be read in several ways", json_schema_extra=_ONE_IF_SMALL
    )
    questions: list[str] = []
    replies: list[ChallengeReply] = []
    narrowed: list[Narrowing] = []
    withdrawn: list[str] = Field(default=[], description="claims or challenges that you give up")
    answers: list[Answer] = []
    readings: list[Reading] = []
    checks: list[Check] = Field(default=[], description="checks of earlier claims")
    ask_human: str = Field(default="", description="only if the human must step in: why")
    conclude: bool = Field(default=False, description="true only if this is your final conclusion")

    @field_validator("ask_human", mode="before")
    @classmethod
    def _no_is_no_request(cls, given: Any) -> Any:
        if given is True:
            return "It gave no reason."
        return "" if not given or (isinstance(given, str) and _NO.fullmatch(given)) else given


class Flag(Record):
    mode: Literal["sycophancy", "homogenisation", "drift", "silent propagation"]
    turn: str
    reason: str = ""


class Assessment(Record):
    question: str
    status: Literal["resolved", "open"]


class HubTurn(ReaderRecord):
    """It has no field for an answer: the hub only asks."""

    questions: list[str] = Field(default=[], json_schema_extra={"maxItems": 3})
    assessed: list[Assessment] = Field(default=[], description="whether a reply settled its question")
    rulings: list[Ruling] = []


class Observation(HubTurn):
    flags: list[Flag] = Field(
        default=[], description="only failures that you saw", json_schema_extra=_ONE_IF_SMALL
    )


class Proposal(Record):
    upheld: Literal["claim", "challenge"] = Field(description="which side has the better evidence")
    reason: str = ""


class Settling(Record):
    claim: str
    evidence: str = Field(description="what evidence would settle it")


class Closing(Record):
    to_settle: list[Settling] = []
