"""Asking again more plainly when a server rejects an optional part of a request."""

import re
from dataclasses import replace

from naysay.providers.catalog.presets import Constraint, Preset
from naysay.providers.dialects.base import RequestOptions
from naysay.session.values import Fault

_WEAKER: dict[Constraint, Constraint] = {"schema": "portable", "portable": "object", "object": "none"}
_FORM = re.compile(r"(?<!in)format|schema|json_object|json mode|grammar|output_config|structured|mime.?type")
_SYSTEM = re.compile(
    r"system (?:role|message|prompt)s? .*not|support '?system|developer instruction|alternate"
)


def first_manner(preset: Preset) -> RequestOptions:
    return RequestOptions(preset.constraint, preset.cap_field, preset.ask_usage)


def plainer(manner: RequestOptions, fault: Fault, has_schema: bool) -> RequestOptions | None:
    """None if the fault names nothing that can be given up. Each part is given up once, so this ends."""
    if fault.kind not in ("request", "server") or fault.status not in (400, 422, 500, 501):
        return None
    said = fault.message.casefold()
    if manner.ask_usage and re.search("stream_options|include_usage", said):
        return replace(manner, ask_usage=False)
    if manner.mark_cache and re.search("prompt_cache|cache_control", said):
        return replace(manner, mark_cache=False)
    if manner.cap_field == "max_tokens" and "max_completion_tokens" in said:
        return replace(manner, cap_field="max_completion_tokens")
    if manner.system_role and _SYSTEM.search(said):
        return replace(manner, system_role=False)
    if has_schema and manner.constraint in _WEAKER and _FORM.search(said):
        return replace(manner, constraint=_WEAKER[manner.constraint])
    return None
