"""A server's JSON Schema in the subset that every provider accepts. The server still checks the rest."""

import json
from typing import Any

from naysay.text import one_line

Json = dict[str, Any]

_TYPES = ("string", "number", "integer", "boolean", "array", "object")
# Gemini rejects some of these, so the model reads them in the description.
_DESCRIBED = ("enum", "default", "format", "pattern", "minimum", "maximum", "minItems", "maxItems")
# References may form a circle, or double at each level.
_MAX_DEPTH, _MAX_NODES = 8, 400


def portable_parameters(schema: Json) -> Json:
    plain = _Simplifier(schema).simplify(schema, 0)
    return {
        "type": "object",
        "properties": plain.get("properties", {}),
        "required": plain.get("required", []),
    }


class _Simplifier:
    def __init__(self, root: Json) -> None:
        self._root, self._nodes = root, 0

    def simplify(self, written: Any, depth: int) -> Json:
        self._nodes += 1
        schema = self._flattened(written, 0)
        if "const" in schema:
            schema["enum"] = [schema["const"]]
        kind = _type_of(schema)
        plain: Json = {"type": kind}
        choices = [choice for choice in _listed(schema.get("enum")) if choice is not None]
        if choices and all(isinstance(choice, str) and choice for choice in choices):
            plain["enum"] = choices
            del schema["enum"]
        rules = [f"{key}: {json.dumps(schema[key])}" for key in _DESCRIBED if schema.get(key) is not None]
        description = str(schema.get("description") or "") + (f" ({'; '.join(rules)})" if rules else "")
        if description:
            plain["description"] = one_line(description, 1000)
        further = depth < _MAX_DEPTH and self._nodes < _MAX_NODES
        if kind == "array":
            plain["items"] = self.simplify(schema.get("items") if further else {}, depth + 1)
        if kind == "object" and further and isinstance(properties := schema.get("properties"), dict):
            plain["properties"] = {name: self.simplify(each, depth + 1) for name, each in properties.items()}
            plain["required"] = [name for name in properties if name in _listed(schema.get("required"))]
        return plain

    def _flattened(self, schema: Any, depth: int) -> Json:
        """Merge in what it refers to, all of an `allOf`, and the first of several alternatives."""
        if not isinstance(schema, dict) or depth > _MAX_DEPTH:
            return {}
        options = _listed(schema.get("anyOf") or schema.get("oneOf"))
        first = [each for each in options if isinstance(each, dict) and each.get("type") != "null"][:1]
        merged: Json = {}
        inner = [self._target(schema.get("$ref")), *_listed(schema.get("allOf"))[:4], *first]
        for part in [*(self._flattened(each, depth + 1) for each in inner), schema]:
            both = {"required": _listed(merged.get("required")) + _listed(part.get("required"))}
            if isinstance(merged.get("properties"), dict) and isinstance(part.get("properties"), dict):
                both["properties"] = merged["properties"] | part["properties"]
            merged |= part | both
        return merged

    def _target(self, reference: Any) -> Any:
        if not (isinstance(reference, str) and reference.startswith("#")):
            return None
        target: Any = self._root
        for key in reference.split("/")[1:]:
            target = target.get(key) if isinstance(target, dict) else None
        return target


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _type_of(schema: Json) -> str:
    stated = [kind for kind in _listed(schema.get("type")) or [schema.get("type")] if kind in _TYPES]
    if stated:
        return str(stated[0])
    example = next(iter(_listed(schema.get("enum"))), schema.get("default"))
    by_example = {bool: "boolean", int: "integer", float: "number"}.get(type(example), "string")
    return "object" if "properties" in schema else "array" if "items" in schema else by_example
