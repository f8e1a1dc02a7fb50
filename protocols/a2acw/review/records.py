"""What the docket's and the audits' turns record."""

from pydantic import Field

from naysay.protocols.kit import Record


class Proposed(Record):
    text: str = Field(description="one claim, whole, with its figures")
    quotation: str = Field(default="", description="the subject's own words for it, copied exactly")


class Docket(Record):
    claims: list[Proposed] = Field(default=[], json_schema_extra={"maxItems": 6})


class Picks(Record):
    """A small seat's docket. Left to write claims, it copies its prompt's tags, so it picks sentences."""

    claims: list[str] = Field(default=[], json_schema_extra={"minItems": 1, "maxItems": 4})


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


ALL = (Docket, Picks, Restatement, PriorArt, Symbols, Baselines)
