"""Reading a JSON file from outside, with one clear message for whatever is wrong with it."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from naysay.errors import UsageError
from naysay.formats.fences import without_fence
from naysay.text import one_line, storable

Model = TypeVar("Model", bound=BaseModel)


def parse_json(text: str, path: Path) -> Any:
    try:
        value = json.loads(without_fence(text), strict=False)
        # An escape can hold half of a surrogate pair.
        return json.loads(storable(json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise UsageError(
            f"{path}, line {error.lineno}, column {error.colno}: it is not valid JSON ({error.msg}). "
            "Mend it, or get a whole copy."
        ) from None
    except (RecursionError, ValueError):
        raise UsageError(f"{path} is nested too deeply, or holds a number too long to read.") from None


def checked_json(model: type[Model], value: Any, path: Path, within: str = "") -> Model:
    """Validate `value` as a `model`. `within` is its place in the file, such as `log[3]`."""
    try:
        return model.model_validate(value)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        steps = (f"[{key}]" if isinstance(key, int) else f".{one_line(key, 40)}" for key in error["loc"])
        place = (within + "".join(steps)).lstrip(".")
        cause = "it is missing" if error["type"] == "missing" else error["msg"].removeprefix("Value error, ")
        raise UsageError(
            f"{path}{', at ' if place else ''}{place}: {cause}. Mend it, or get a whole copy."
        ) from None
