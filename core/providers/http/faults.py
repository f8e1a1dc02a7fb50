"""Sorting a provider's error into what the user can do about it. The body decides before the status does."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from naysay.providers.auth.addresses import host_of
from naysay.providers.dialects.base import Target
from naysay.session.values import Fault, FaultKind
from naysay.text import one_line, printable, storable

# A longer wait is a spent quota in all but name, and the human should hear of it.
_LONGEST_WAIT = 300

_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|prompt is too long|input token count.*exceeds"
    r"|maximum (?:prompt|context|model) length|reduce the length|than the context length"
    r"|exceeds? (?:the )?(?:available |model's )?context|prompt too long|request_too_large"
    r"|context (?:size|length|window) (?:has been )?exceeded"
)
_WINDOW = re.compile(
    r'"n_ctx": (\d+)|> (\d+) maximum|allowed \(?(\d+)|with (\d+) maximum context|limit (\d+), requested'
    r"|(?:context|prompt|model) (?:length|size|window) (?:is |of |\()(?:only )?(\d+)"
)
_QUOTA = re.compile(
    r"insufficient[_ ](?:quota|balance|credits?|funds)|credit[_ ]balance|spend(?:ing)?[_ ]limit|billing_error"
    r"|available credits|credits are depleted|api usage limits"
)
_DAILY = re.compile(r"per[-_ ]?day|daily|monthly")
_KEY = re.compile(
    r"api[_ ]key[_ ](?:is )?(?:invalid|not valid|expired)|(?:invalid|incorrect)[_ ](?:x-)?api.key"
)
_WORKSPACE = re.compile(r"workspace[-_ ]id|scoped to (?:a|one|any) (?:single )?workspace")
_WORKSPACE_ADVICE = "Set ANTHROPIC_WORKSPACE_ID to the id of the workspace that this key is to use."
_MODEL = re.compile(
    r"model_not_found|deploymentnotfound|(?:invalid|unknown|no such)[_ ]model|not a valid model"
    r"|decommissioned|\bmodel (?:\S+ )?(?:is |was |does )?not (?:found|exist)"
)
_FILTERED = re.compile(r"content_filter|content_policy|responsibleaipolicy|flagged_input|invalid_prompt")
# An error inside a stream has a name, but no HTTP status.
_STATUS_BY_NAME = {
    "rate_limit|resource_exhausted": 429,
    "authentication|unauthenticated": 401,
    "permission": 403,
    "not_found": 404,
    "invalid_request|invalid_argument": 400,
    "overloaded": 529,
}


def is_refusal(body: Any) -> bool:
    """A content filter that turned the prompt away."""
    return bool(_FILTERED.search(_searchable(body)))


def classify(target: Target, status: int | None, body: Any, headers: Mapping[str, str]) -> Fault:
    """`status` is None for an error inside a 200."""
    text = _searchable(body)
    code = status or _implied_status(body, text)
    wait = _retry_after(headers, text)
    kind = _kind(code, text, wait)
    retryable = kind in ("rate", "server", "timeout")
    if kind != "quota":
        retryable = {"true": True, "false": False}.get(headers.get("x-should-retry", ""), retryable)
    found = _WINDOW.search(text) if kind == "overflow" else None
    window = int(found[found.lastindex or 0]) if found else None
    answer = f"answered {status}" if status else "sent an error"
    words = quoted(target, _words(body)).rstrip(".") or "no reason given"
    advice = (
        _WORKSPACE_ADVICE if kind == "key" and _WORKSPACE.search(text) else _advice(target, kind, code, wait)
    )
    message = f"{host_of(target.address)} {answer}: {words}. {advice}"
    return Fault(
        kind,
        message.strip(),
        retryable,
        code,
        wait and min(wait, _LONGEST_WAIT) if retryable else None,
        window,
    )


def quoted(target: Target, words: str) -> str:
    """A server's own words, fit to be stored and shown. The key goes first, or a cut could leave half."""
    return printable(one_line(storable(target.key.hidden_in(words) if target.key else words), 400))


def _kind(status: int, text: str, wait: float | None) -> FaultKind:
    if status == 402:
        return "quota" if wait is None else "rate"
    if _QUOTA.search(text):
        return "quota"
    # The model wrote a tool call that the server could not take, and may do better next time.
    if "tool_use_failed" in text:
        return "server"
    # A request that is larger than a minute's allowance never fits, however long it waits.
    if status == 429 and "request too large" not in text:
        return "quota" if _DAILY.search(text) or (wait or 0) > _LONGEST_WAIT else "rate"
    if _OVERFLOW.search(text) or status in (413, 429):
        return "overflow"
    if _KEY.search(text) or _WORKSPACE.search(text) or (status in (401, 403) and not _MODEL.search(text)):
        return "key"
    if _MODEL.search(text) or status == 404:
        return "model"
    if status in (408, 504):
        return "timeout"
    return "server" if status in (409, 498) or (status >= 500 and status != 501) else "request"


def _advice(target: Target, kind: FaultKind, status: int, wait: float | None) -> str:
    if kind == "key":
        if target.key:
            return f"Check the key in {target.key.variable}."
        return "No key was sent: name its variable with the seat's api_key_env."
    if kind == "quota":
        if wait and wait > _LONGEST_WAIT:
            return (
                f"It asks for a wait of {math.ceil(wait / 60):,} minutes. Go on later, or replace the seat."
            )
        return "Add credit or wait for the quota to renew, or replace the seat."
    if kind == "model":
        if target.preset.name == "compat" and not target.address.endswith("/v1"):
            return "Check the model's name, and base_url, which for most servers ends in /v1."
        return "Check the model's name; `naysay doctor` lists the models."
    if kind == "overflow":
        return "Lower the seat's context or max_tokens, or use shorter sources."
    if 300 <= status < 400:
        return (
            "Redirects are not followed, since they could carry a key away. Set base_url to the new address."
        )
    return "Check the seat's settings." if kind == "request" else ""


def _searchable(body: Any) -> str:
    return (body if isinstance(body, str) else json.dumps(body)).casefold()


def _error(body: Any) -> Any:
    if isinstance(body, list) and body:
        body = body[0]
    return (body.get("error") or body) if isinstance(body, dict) else body


def _words(body: Any) -> str:
    error = _error(body)
    if not isinstance(error, dict):
        page = re.search(r"<title>(.*?)</title>", str(error)[:4000], re.IGNORECASE | re.DOTALL)
        return page[1] if page else str(error or "")
    words = error.get("message") or error.get("detail") or error
    said = words if isinstance(words, str) else json.dumps(words, ensure_ascii=False)
    # OpenRouter wraps what the upstream host said.
    metadata = error.get("metadata")
    return f"{said} ({metadata['raw']})" if isinstance(metadata, dict) and metadata.get("raw") else said


def _implied_status(body: Any, text: str) -> int:
    error = _error(body)
    for name in ("code", "status", "status_code"):
        if isinstance(error, dict) and re.fullmatch("[45][0-9][0-9]", str(error.get(name))):
            return int(error[name])
    return next((status for names, status in _STATUS_BY_NAME.items() if re.search(names, text)), 500)


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    stated = headers.get("retry-after", "")
    in_body = re.search(r'"retrydelay": "([\d.]+)s"', text)
    for value, unit in ((headers.get("retry-after-ms"), 1000), (stated, 1), (in_body and in_body[1], 1)):
        if value and re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
            return float(value) / unit
    try:
        date = parsedate_tz(stated)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None
