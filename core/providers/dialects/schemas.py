"""A record's schema in the subset that every hosted provider takes. The engine still checks the bounds."""

from naysay.providers.catalog.presets import Constraint
from naysay.providers.dialects.base import Json

_KEPT = ("type", "enum", "description")


def schema_for(schema: Json | None, constraint: Constraint) -> Json | None:
    if schema is None or constraint in ("object", "none"):
        return None
    return schema if constraint == "schema" else portable(schema)


def portable(schema: Json) -> Json:
    """Closed, with every key required and no bounds."""
    plain = {keyword: schema[keyword] for keyword in _KEPT if keyword in schema}
    if "const" in schema:
        plain["enum"] = [schema["const"]]
    if options := schema.get("anyOf") or schema.get("oneOf"):
        plain["anyOf"] = [portable(option) for option in options]
    if isinstance(schema.get("items"), dict):
        plain["items"] = portable(schema["items"])
    if "properties" in schema:
        plain["properties"] = {
            name: portable(inner) if name in schema.get("required", ()) else _omissible(portable(inner))
            for name, inner in schema["properties"].items()
        }
        plain["required"] = list(schema["properties"])
        plain["additionalProperties"] = False
    return plain


def _omissible(schema: Json) -> Json:
    """A model must be able to leave an optional key blank, or it would have to invent a value."""
    can_be_empty = schema.get("type") in ("string", "array") and "enum" not in schema
    null = {"type": "null"}
    options = schema.get("anyOf", [schema])
    return schema if can_be_empty or null in options else {"anyOf": [*options, null]}
