"""TOML as people save it, checked against a model. A mistake gets its file, line, key and cause."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from naysay.errors import UsageError, suggest
from naysay.formats.fences import without_fence
from naysay.formats.text_file import read_text
from naysay.formats.toml_lines import Keys, lines_of, spelling
from naysay.limits import MAX_JSON_DEPTH
from naysay.text import one_line

Model = TypeVar("Model", bound=BaseModel)

_MAX_BYTES = 2 * 2**20
_SYNTAX_HINTS = (
    (r"=\s*\[?\s*[“”‘’]", 'Use straight quotation marks ("), not curly ones.'),
    (r'"[^"]*\\[^"nt]', "Write a path with forward slashes, or between single quotes."),
    (r"=\s*(True|False|TRUE|FALSE|yes|no)\b", "Write true or false."),
    (r"=\s*\d+,\d+\s*$", "Write a number with a decimal point, and no comma."),
    (r"=\s*\[?\s*(?!true|false)[A-Za-z]", "Put text between quotation marks."),
    (r"^\s*[\w-]+\s*:", "Write key = value."),
    (r"^\s*\[\w+\]\s*$", "Name a table once; for several, such as seats, write [[seats]]."),
    (r'^[^"]*"[^"]*$', 'Close the quotation; text of several lines goes between """ and """.'),
)
_TYPE_NAMES = {
    "string": "text between quotation marks",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "model": "a table",
    "dict": "a table",
    "list": "a list",
    "tuple": "a list",
}


class _Mistake(Exception):
    def __init__(self, at: Keys, cause: str, unknown: bool = False) -> None:
        self.at, self.cause, self.unknown = at, cause, unknown


class TomlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = without_fence(read_text(path, _MAX_BYTES))
        if not _is_toml(self._text):
            self._text = self._text.replace("\xa0", " ")
        try:
            self.table: dict[str, Any] = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            raise UsageError(self._syntax_error(error)) from None

    def check(self, model: type[Model], table: Any = None, at: Keys = ()) -> Model:
        """Validate the whole file as a `model`, or only the `table` found at the keys `at`."""
        return _check(model, self.table if table is None else table, at, self.place)

    def place(self, at: Keys) -> str:
        """The file and line of a key, or of the nearest table that holds it."""
        lines = lines_of(self._text)
        keys = tuple(spelling(key) if isinstance(key, str) else key for key in at)
        line = next((lines[keys[:depth]] for depth in range(len(keys), 0, -1) if keys[:depth] in lines), None)
        return f"{self.path}, line {line}" if line else str(self.path)

    @contextmanager
    def at(self, *keys: str | int) -> Iterator[None]:
        """Prefix any `UsageError` raised in the block with the file and line of these keys."""
        try:
            yield
        except UsageError as error:
            raise UsageError(f"{self.place(keys)}: {error}") from None

    def beside(self, written: str) -> str:
        """Make a path absolute, taking it as relative to this file."""
        try:
            return str(self.path.absolute().parent / Path(written.strip().replace("\\", "/")).expanduser())
        except RuntimeError:
            return str(self.path.absolute().parent / written)

    def _syntax_error(self, error: Exception) -> str:
        if isinstance(error, RecursionError):
            return f"{self.path} is nested past the limit of {MAX_JSON_DEPTH}. Flatten it."
        cause, _, where = str(error).partition(" (at ")
        lines = self._text.rstrip("\n").split("\n")
        line = min(len(lines), int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines))
        hints = (hint for pattern, hint in _SYNTAX_HINTS if re.search(pattern, lines[line - 1]))
        return f"{self.path}, line {line}: this is not valid TOML ({cause}). {next(hints, '')}".strip()


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def check_table(model: type[Model], table: dict[str, Any], place: str) -> Model:
    """Validate `table` as a `model`. Keys and choices may be in any letter case. Raises `UsageError`."""
    return _check(model, table, (), lambda at: place)


def _check(model: type[Model], table: Any, at: Keys, place: Callable[[Keys], str]) -> Model:
    try:
        return model.model_validate(_normalise(model, table, at))
    except ValidationError as invalid:
        mistake = _explain(invalid, at)
    except _Mistake as found:
        mistake = found
    key = ".".join(one_line(key, 40) for key in mistake.at if isinstance(key, str))
    cause = mistake.cause
    if (
        mistake.unknown
        and len(mistake.at) > len(at) + 1
        and spelling(str(mistake.at[-1])) in model.model_fields
    ):
        cause = "does not belong in this table. Move it above the line that opens the table."
    raise UsageError(f"{place(mistake.at)}: " + (f"'{key}' {cause}" if key else cause))


def _explain(invalid: ValidationError, at: Keys) -> _Mistake:
    """Describe the first error. The value is left out, since it may be a misplaced API key."""
    error = invalid.errors()[0]
    kind, _, problem = error["type"].partition("_")
    if kind == "missing":
        cause = "is missing. Add it."
    elif kind in _TYPE_NAMES and problem in ("type", "parsing", "from_float"):
        cause = f"must be {_TYPE_NAMES[kind]}."
    else:
        cause = re.sub(r"^\w+ should", "must", error["msg"].removeprefix("Value error, ")).rstrip(".") + "."
        cause = cause if cause.startswith("must") or not (at or error["loc"]) else f"is not valid: {cause}"
    return _Mistake((*at, *error["loc"]), cause)


def _normalise(expected: Any, value: Any, at: Keys) -> Any:
    """Convert `value` to the spelling and shape that the type `expected` requires."""
    if len(at) > MAX_JSON_DEPTH:
        raise _Mistake(at[:3], f"is nested past the limit of {MAX_JSON_DEPTH}. Flatten it.")
    origin, parts = get_origin(expected), get_args(expected)
    if value is None or isinstance(value, BaseModel):
        return value
    if origin is Annotated:
        return _normalise(parts[0], value, at)
    if origin in (Union, UnionType):
        kinds = [part for part in parts if part is not NoneType]
        return _normalise(kinds[0], value, at) if len(kinds) == 1 else value
    if origin is Literal and all(isinstance(part, str) for part in parts):
        choices = {spelling(part): part for part in parts}
        if not isinstance(value, str) or spelling(value) not in choices:
            raise _Mistake(at, f"cannot be '{one_line(str(value), 16)}'. {suggest(str(value), parts)}")
        return choices[spelling(value)]
    if (
        origin is list
        or (origin is tuple and parts[-1] is ...)
        or (expected is Any and isinstance(value, list))
    ):
        if not isinstance(value, list | tuple):
            return [_normalise(parts[0], value, at)]
        return [
            _normalise(parts[0] if parts else Any, item, (*at, index)) for index, item in enumerate(value)
        ]
    if (origin is dict or expected is Any) and isinstance(value, dict):
        key_type, value_type = parts or (Any, Any)
        return {
            _normalise(key_type, k, (*at, k)): _normalise(value_type, v, (*at, k)) for k, v in value.items()
        }
    if isinstance(expected, type) and issubclass(expected, BaseModel):
        return _normalise_table(expected, value, at)
    if expected in (int, float) and isinstance(value, bool):
        raise _Mistake(at, f"must be {_TYPE_NAMES[expected.__name__]}.")
    return value


def _normalise_table(model: type[BaseModel], table: Any, at: Keys) -> Any:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    if not isinstance(table, dict):
        # A table with one required key may be given as that key's value, as a seat is by its model.
        required = [name for name, field in fields.items() if field.is_required()]
        if len(required) == 1 and isinstance(table, get_origin(fields[required[0]].annotation) or str):
            return {required[0]: _normalise(fields[required[0]].annotation, table, at)}
        return table
    names = {spelling(name): name for name in fields}
    normalised: dict[str, Any] = {}
    for key, value in table.items():
        name = names.get(spelling(key))
        if name is None:
            raise _Mistake((*at, key), f"is not a known key. {suggest(key, fields)}", unknown=True)
        if name in normalised:
            raise _Mistake((*at, key), "is given twice, in two spellings. Remove one.")
        normalised[name] = _normalise(fields[name].annotation, value, (*at, key))
    return normalised
