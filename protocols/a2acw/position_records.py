"""The parts of A2ACW's records that concern positions."""

from typing import Any, get_args

from pydantic import ConfigDict, Field, model_validator

from naysay.protocols.kit import Record
from naysay.session.values import Confidence


class _WithPosition(Record):
    """A position or a confidence in an odd form never costs a turn the rest of its record."""

    @model_validator(mode="before")
    @classmethod
    def _as_words(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        tidy = dict(given)
        for key, value in given.items():
            name = str(key).strip().casefold()
            if name == "position" and isinstance(value, bool):
                tidy[key] = "yes" if value else "no"
            elif name in ("position", "moved_by") and isinstance(value, bool | list | dict):
                items = (
                    value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
                )
                tidy[key] = ", ".join(str(item) for item in items if item is not None)
            elif name == "confidence" and str(value).strip(" *_.").casefold() not in get_args(Confidence):
                tidy[key] = None
        return tidy


class BlindAnswer(_WithPosition):
    model_config = ConfigDict(json_schema_extra={"required": ["position", "confidence"]})

    position: str = Field(
        default="",
        description="the bare final answer in your reply, in quotation marks; not a sentence",
        json_schema_extra={"maxLength": 80},
    )
    confidence: Confidence | None = None


class PositionUpdate(_WithPosition):
    """What every exchange after a blind opening records."""

    model_config = ConfigDict(json_schema_extra={"required": ["position"]})

    position: str = Field(
        default="",
        description="your final answer to the question now: a listed position's id, or else the fewest words",
        json_schema_extra={"maxLength": 80},
    )
    moved_by: str = Field(
        default="",
        description="only if your position changed: the id of the check, run or challenge that changed it",
        json_schema_extra={"maxLength": 20},
    )


class Grouping(Record):
    groups: list[list[str]] = Field(
        default=[],
        description="every position once; those in one list give the same answer",
        json_schema_extra={"maxItems": 16},
    )
