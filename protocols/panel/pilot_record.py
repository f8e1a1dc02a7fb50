"""A result file of the pilot's harness (github.com/glott1993/peer-critique-panel)."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from naysay.config.models import Config
from naysay.errors import UsageError
from naysay.formats.json_file import checked_json, parse_json
from naysay.formats.text_file import read_text
from naysay.limits import MAX_SEATS, MAX_SOURCE_BYTES
from naysay.session.values import CheckKind

Letter = Annotated[str, Field(pattern="^[A-Z]$")]
Round = Annotated[int, Field(ge=0, le=1000)]


class PilotModel(Config):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_missing(cls, given: Any) -> Any:
        return {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given


class Component(PilotModel):
    id: str
    title: str = ""
    what: str = ""


class Decomposed(PilotModel):
    who: Letter
    components: list[Component]


class Awarded(PilotModel):
    bids: dict[str, list[Letter]]


class Drafted(PilotModel):
    author: Letter
    draft: str


class Raised(PilotModel):
    seat: Letter = Field(alias="from")
    problem: str


class Critiqued(PilotModel):
    round: Round
    challenges: list[Raised]


class Revised(PilotModel):
    round: Round
    reviser: Letter
    accepted: int
    rejected: int
    answer: str


class Voted(PilotModel):
    round: Round
    votes: dict[Letter, bool | None]
    agreed: bool


class Examined(PilotModel):
    asked: list[str]
    replies: list[str] = Field(default=[])
    open: list[Any] = Field(default=[])


PilotStep = Decomposed | Awarded | Drafted | Critiqued | Revised | Voted | Examined
# Entries have no tag: each is known by a key that no other has.
_BY_KEY: dict[str, type[PilotStep]] = {
    "components": Decomposed,
    "bids": Awarded,
    "draft": Drafted,
    "challenges": Critiqued,
    "reviser": Revised,
    "votes": Voted,
    "asked": Examined,
}


class Checked(PilotModel):
    kind: CheckKind
    expr: str = ""
    claimed: Any = None
    value: Any = None
    valid: bool
    ok: bool | None = None


class PilotGates(PilotModel):
    agreed: bool
    hub_clear: bool
    checks_ok: bool


class PilotRecord(PilotModel):
    task_id: str
    type: str = ""
    condition: str
    seats: dict[Letter, str] = Field(min_length=1, max_length=MAX_SEATS)
    log: list[dict[str, Any]] = Field(max_length=1000)
    checks: list[Checked] = Field(default=[], max_length=1000)
    gates: PilotGates
    answer: str
    author: Letter
    correct: bool | None = None
    detail: str | None = None
    calls: int | None = None
    tokens: int | None = None
    cost: float | None = None
    seconds: float | None = None


def read_record(path: Path) -> tuple[PilotRecord, list[PilotStep | None]] | None:
    """Read a pilot's result and its log, in which an entry of no known kind is None.

    Returns None if the file is not a pilot's result.
    """
    try:
        text = read_text(path, MAX_SOURCE_BYTES) if path.is_file() else ""
    except UsageError:
        return None
    if not ('"task_id"' in text and '"condition"' in text):
        return None
    document = parse_json(text, path)
    if not isinstance(document, dict) or "task_id" not in document:
        return None
    # A run of one model has no seats, whatever its condition is called: a, b, seat3 and so on.
    if str(document.get("condition")).strip().casefold() not in ("c", "d") and not document.get("seats"):
        raise UsageError(f"{path} is a single model's run. Only the panel's, conditions c and d, import.")
    record = checked_json(PilotRecord, document, path)
    entries: list[PilotStep | None] = []
    for index, entry in enumerate(record.log):
        model = next((model for key, model in _BY_KEY.items() if key in entry), None)
        entries.append(checked_json(model, entry, path, f"log[{index}]") if model else None)
    return record, entries
