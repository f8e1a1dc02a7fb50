"""A turn's record: one model gives the instruction, the schema and the validator."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator

from naysay.session.values import RecordSpec

# A small model fills whatever room a schema leaves it.
_COMPACT_ITEMS, _COMPACT_CHARS, _ITEMS = 2, 200, 12
_MAX_IDS_LISTED = 24

Schema = dict[str, Any]
Ids = Mapping[str, Sequence[str]]


class Record(BaseModel):
    """Base of a record and of the items in it.

    A field's `description` is shown to the seat. `json_schema_extra` may set `maxItems` or `maxLength`,
    and `compactItems` for a small window; they bound what is asked for and not what is accepted.
    Give lists the default `[]`, and verdicts none.
    """

    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )

    @model_validator(mode="before")
    @classmethod
    def _as_models_write_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        tidy = {}
        for key, value in given.items():
            name = str(key).strip().casefold()
            field = cls.model_fields.get(name)
            if field is None or value is None:
                continue
            if get_origin(field.annotation) is list and not isinstance(value, list):
                value = [value] if value else []
            elif isinstance(value, str) and (options := _options(field.annotation)):
                value = options.get(value.strip(" *_.").casefold(), value)
            elif field.annotation is str and not field.is_required():
                value = _as_text(value)
            if value != "" or field.is_required():
                tidy[name] = value
        return tidy


def _as_text(value: Any) -> Any:
    """Join a list of points into text, and read false as no text."""
    if isinstance(value, list) and all(isinstance(point, str) for point in value):
        return "\n".join(value)
    return "" if value is False else value


def _options(annotation: Any) -> dict[str, str]:
    if get_origin(annotation) is Literal:
        return {str(option).casefold(): option for option in get_args(annotation)}
    return {key: option for part in get_args(annotation) for key, option in _options(part).items()}


def record_spec(
    model: type[Record], ids: Ids, omit: Collection[str], compact: bool, optional: bool = False
) -> RecordSpec:
    """Build the schema and the instruction that ask a seat for a record.

    `ids` and `omit` name fields by path, such as `challenges.target`.
    A field with no id to choose from is left out, and so is any item that needs it.
    """
    whole = _json_schema(model)
    schema = _flatten(whole, "", whole.get("$defs", {}), ids, omit, compact) or _closed({}, [])
    lists = [name for name, part in schema["properties"].items() if part["type"] == "array"]
    schema["required"] = [
        name for name in schema["properties"] if name in lists or name in schema["required"]
    ]
    lines = [f'- "{name}": {_describe(part)}' for name, part in schema["properties"].items()]
    if lists:
        lines.append("Leave a list empty when you have nothing for it.")
    return RecordSpec(model.__name__, _undescribed(schema), "\n".join(lines), optional)


def unknown_keys(value: Any, model: type[Record], path: str = "") -> Iterator[str]:
    """Yield the path of each key in `value` that the record does not have."""
    known = _keys_by_path(model).get(path)
    if isinstance(value, list):
        for item in value:
            yield from unknown_keys(item, model, path)
    elif isinstance(value, dict) and known is not None:
        for key, item in value.items():
            if (name := key.strip().casefold()) in known:
                yield from unknown_keys(item, model, f"{path}.{name}".lstrip("."))
            else:
                yield f"{path}.{key}".lstrip(".")


@cache
def _keys_by_path(model: type[Record]) -> dict[str, set[str]]:
    """The keys of each object in a record. A record that narrows another still reads that one's keys."""
    keys: dict[str, set[str]] = {"": set()}

    def collect(node: Schema, path: str) -> None:
        for name, part in node.get("items", node).get("properties", {}).items():
            keys.setdefault(path, set()).add(name)
            collect(part, f"{path}.{name}".lstrip("."))

    for base in model.__mro__:
        if issubclass(base, Record):
            collect(record_spec(base, {}, (), compact=False).schema, "")
    return keys


@cache
def _json_schema(model: type[Record]) -> Schema:
    return model.model_json_schema()


def _closed(properties: dict[str, Schema], required: list[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _flatten(
    node: Schema, path: str, defs: Schema, ids: Ids, omit: Collection[str], compact: bool
) -> Schema | None:
    if path in omit:
        return None
    node = node | next((part for part in node.get("anyOf", ()) if part.get("type") != "null"), {})
    if "$ref" in node:
        node = {"description": ""} | node
        node = defs[node["$ref"].rpartition("/")[2]] | node
    flat = {
        key: node[key]
        for key in ("type", "enum", "minimum", "maximum", "description")
        if node.get(key) is not None
    }
    flat.setdefault("type", "string")
    if flat["type"] == "object":
        fields = {
            name: _flatten(part, f"{path}.{name}".lstrip("."), defs, ids, omit, compact)
            for name, part in node.get("properties", {}).items()
        }
        kept = {name: part for name, part in fields.items() if part}
        required = node.get("required", [])
        if path and not kept.keys() >= set(required):
            return None
        return flat | _closed(kept, [name for name in required if name in kept])
    if flat["type"] == "array":
        items = _flatten(node["items"], path, defs, ids, omit, compact)
        most = node.get("maxItems", _COMPACT_ITEMS if compact else _ITEMS)
        most = node.get("compactItems", most) if compact else most
        return items and flat | {"items": items, "maxItems": most, "minItems": node.get("minItems", 0)}
    if path in ids:
        return flat | {"enum": list(ids[path])} if ids[path] else None
    if flat["type"] == "string" and "enum" not in flat and compact:
        flat["maxLength"] = node.get("maxLength", _COMPACT_CHARS)
    return flat


def _describe(node: Schema) -> str:
    if "enum" in node:
        listed = node["enum"] if len(node["enum"]) <= _MAX_IDS_LISTED else [*node["enum"][:3], "…"]
        form = "|".join(json.dumps(option, ensure_ascii=False) for option in listed)
    elif node["type"] == "array":
        form = f"list of {_describe(node['items'])}"
    elif node["type"] == "object":
        fields = (
            f'"{name}"{"" if name in node["required"] else " (optional)"}: {_describe(part)}'
            for name, part in node["properties"].items()
        )
        form = "{" + ", ".join(fields) + "}"
    else:
        form = {"boolean": "true|false", "string": "text"}.get(node["type"]) or str(node["type"])
    return f"{form} ({node['description']})" if node.get("description") else form


def _undescribed(node: Schema) -> Schema:
    """Remove the descriptions from a schema, since the instruction already holds them."""
    bare = {
        key: value for key, value in node.items() if key != "description" and (key, value) != ("minItems", 0)
    }
    if "items" in bare:
        bare["items"] = _undescribed(bare["items"])
    if "properties" in bare:
        bare["properties"] = {name: _undescribed(part) for name, part in bare["properties"].items()}
    return bare
