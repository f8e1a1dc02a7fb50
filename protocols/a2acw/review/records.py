"""What the turns of a review, its docket and its audits record."""

from typing import Any, ClassVar, Literal

from pydantic import ConfigDict, Field, field_validator, model_validator

from naysay.protocols.kit import Record

_SEVERITIES = {"critical": "critical", "fatal": "critical", "minor": "minor", "low": "minor"}


class Proposed(Record):
    text: str = Field(description="one claim, whole, with its figures")
    quotation: str = Field(default="", description="the subject's own words for it, copied exactly")


class Docket(Record):
    claims: list[Proposed] = Field(default=[], json_schema_extra={"maxItems": 6})


class Picks(Record):
    """A small seat's docket. Left to write claims, it copies its prompt's tags, so it picks sentences."""

    claims: list[str] = Field(default=[], json_schema_extra={"minItems": 1, "maxItems": 4})


class _Raised(Record):
    """Something that a first read raises. An odd entry never costs the read its other entries."""

    # The field that takes an entry that is only text.
    MAIN_FIELD: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return {cls.MAIN_FIELD: given} if isinstance(given, str) else given


class MainClaim(_Raised):
    MAIN_FIELD = "text"
    model_config = ConfigDict(json_schema_extra={"required": ["text", "quotation"]})

    text: str = Field(default="", description="one claim, whole, with its figures")
    quotation: str = Field(default="", description="the draft's sentence, copied exactly")
    run: str = Field(default="", description="the id of a run_python result that tests it")
    code: str = Field(default="", description="Python that computes its figure from the data files")


class Fault(_Raised):
    MAIN_FIELD = "problem"
    model_config = ConfigDict(
        json_schema_extra={"required": ["quotation", "claim", "problem", "evidence", "severity"]}
    )

    quotation: str = Field(default="", description="the draft's sentence, copied exactly")
    claim: str = Field(default="", description="what the draft asserts or assumes there, with its figures")
    problem: str = Field(default="", description="what is wrong or missing, in one sentence")
    evidence: str = Field(default="", description="your evidence or reasoning")
    severity: Literal["critical", "major", "minor"] = "major"
    run: str = Field(default="", description="the id of a tool's result that shows it")
    code: str = Field(default="", description="Python that shows it from the data files")
    arithmetic: str = Field(default="", description="or an expression that recomputes the figure")
    source_quotation: str = Field(default="", description="or words from an evidence source that show it")
    right_figure: str = ""
    wording: str = Field(default="", description="what the draft should say instead")

    @field_validator("severity", mode="before")
    @classmethod
    def _on_our_scale(cls, given: Any) -> Any:
        return _SEVERITIES.get(str(given).casefold(), "major")


class FirstRead(Record):
    claims: list[MainClaim] = []
    faults: list[Fault] = Field(default=[], json_schema_extra={"maxItems": 20, "compactItems": 2})
    omissions: list[Fault] = Field(default=[], json_schema_extra={"maxItems": 8, "compactItems": 1})


class Merge(Record):
    groups: list[list[str]] = Field(
        default=[],
        description="the ids in one list are one point; leave out a point that stands alone",
        json_schema_extra={"maxItems": 100},
    )


class Fix(Record):
    claim: str
    problem: str = Field(default="", description="what is wrong, in one plain sentence")
    right_figure: str = Field(default="", description="such as d = 0.15")
    wording: str = Field(default="", description="what the draft should say instead")


class Fixes(Record):
    fixes: list[Fix] = Field(default=[], json_schema_extra={"maxItems": 100})


class Restated(Record):
    claim: str
    standard: str = Field(description="the claim in the field's standard terms")


class Restatement(Record):
    restated: list[Restated] = []


class Precedent(Record):
    claim: str
    name: str = Field(description="the earlier result or work")
    identifier: str = Field(default="", description="its DOI or arXiv id, as a tool gave it")
    quotation: str = Field(default="", description="words on it from an evidence source, if there are any")


class PriorArt(Record):
    prior_art: list[Precedent] = []


class Meaning(Record):
    symbol: str
    meaning: str
    quotation: str = Field(default="", description="words that show this use, copied exactly")


class Symbols(Record):
    symbols: list[Meaning] = Field(default=[], description="one entry for each meaning of each symbol")


class NullModel(Record):
    claim: str
    prediction: str = Field(description="the null model, and what it predicts")
    code: str = Field(default="", description="Python that computes it from the data files")


class Baselines(Record):
    baselines: list[NullModel] = []


ALL = (Docket, Picks, FirstRead, Merge, Fixes, Restatement, PriorArt, Symbols, Baselines)
