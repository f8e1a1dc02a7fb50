"""Turns the end of an agent's turn into a reply, or into a fault with its cause and remedy."""

import json
import os
import re
from typing import Any

from naysay.config.models import SeatSpec
from naysay.providers.agents.conversation import Conversation, Json, table
from naysay.providers.agents.recipes import recipe_of, title_of
from naysay.providers.catalog.prices import cost_of
from naysay.providers.http.stream_filter import HIDDEN, separate_reasoning
from naysay.session.values import Ending, Fault, Reply, Usage
from naysay.text import one_line, storable

_ENDINGS: dict[str, Ending] = {"end_turn": "stop", "max_tokens": "length", "refusal": "refused"}
# JSON-RPC error codes of the protocol.
_LOGGED_OUT, _QUOTA, _OVERLOADED = -32000, -32003, -32004
_ERROR_CHARS = 600
# How programs print a failed request. It is tried only on a short reply for which no model reported tokens.
_PRINTED_ERROR = re.compile(
    r"^\W*(?:\w+ )?error\b ?[:(\d]|\b(?:status|http):? [45]\d\d\b|\b429 too many", re.IGNORECASE
)
_STATUS = re.compile(r"\b(?:40[0-4]|429|5[02][0-49])\b")


def reply_of(seat: SeatSpec, conversation: Conversation, answer: Json, reports_usage: bool) -> Reply:
    """`reports_usage` says that this agent counts the tokens of a turn that a model answered."""
    usage, text, reason = usage_of(answer), conversation.text, str(answer.get("stopReason"))
    title, ending = title_of(seat), _ENDINGS.get(reason)
    unmetered = (
        usage is None and conversation.cost_usd is None and len(text) < _ERROR_CHARS and "```" not in text
    )
    if ending is None:
        fault = Fault("server", f"{title} broke off its turn ({quoted(reason)}). Retry the turn.")
    elif ending == "stop" and not text.strip():
        why = " after a tool was refused" if conversation.was_refused else ""
        said = f": {quoted(conversation.notice)}" if conversation.notice else ""
        fault = Fault("server", f"{title} gave an empty reply{why}{said}. Check that it answers by itself.")
    elif ending == "stop" and (
        conversation.failed or (unmetered and (reports_usage or _PRINTED_ERROR.search(text)))
    ):
        # A flagged error may follow part of a reply.
        fault = classify(seat, None, conversation.last_piece if conversation.failed else text)
    else:
        cost = _cost(seat, conversation, usage)
        prose, marked = separate_reasoning(text)
        served = _served(answer) or conversation.served
        return Reply(ending, prose, conversation.reasoning + marked, usage, cost, served)
    return Reply("error", usage=usage, cost_usd=_cost(seat, conversation, usage), fault=fault)


def failed(seat: SeatSpec, conversation: Conversation, fault: Fault, cut: bool) -> Reply:
    """With `cut`, the agent died or fell silent, so what it wrote is part of a reply and not an error."""
    cost = _cost(seat, conversation, None) if conversation.sent else 0.0
    if cut and conversation.text:
        return Reply("cut", conversation.text, conversation.reasoning, cost_usd=cost, fault=fault)
    return Reply("error", cost_usd=cost, fault=fault)


def _served(answer: Json) -> str | None:
    """The models that the agent says it called. Its own setting may be just `auto` or `default`."""
    listed = table(table(answer.get("_meta")).get("quota")).get("model_usage")
    names = [table(each).get("model") for each in listed] if isinstance(listed, list) else []
    return ", ".join(name for name in names if isinstance(name, str)) or None


def _cost(seat: SeatSpec, conversation: Conversation, usage: Usage | None) -> float | None:
    """The seat's own price comes first. With neither a price nor a report, the cost is unknown."""
    priced = cost_of(seat, usage, None)
    return conversation.cost_usd if priced is None else priced


def usage_of(answer: Json) -> Usage | None:
    counts = {key: n for key, n in table(answer.get("usage")).items() if isinstance(n, int) and n > 0}
    if not counts.keys() & {"inputTokens", "outputTokens"}:
        return None
    fresh, output = counts.get("inputTokens", 0), counts.get("outputTokens", 0)
    read, written = counts.get("cachedReadTokens", 0), counts.get("cachedWriteTokens", 0)
    thought = counts.get("thoughtTokens", 0)
    # Agents differ on whether cached and thought tokens are among the other two. The total tells.
    apart = counts.get("totalTokens", 0) - fresh - output
    if apart >= read + written:
        fresh, apart = fresh + read + written, apart - read - written
    return Usage(fresh, output + (thought if apart >= thought else 0), read, written, thought)


def classify(seat: SeatSpec, code: int | None, message: str, data: Any = None) -> Fault:
    """The fault for an error that an agent returned, or printed as its reply."""
    words = f"{message} {json.dumps(data) if data else ''}"
    found = _STATUS.search(f"{code} {words}")
    status, title, said = int(found[0]) if found else None, title_of(seat), quoted(words)
    if (
        code == _LOGGED_OUT
        or status in (401, 403)
        or re.search(r"authenticat|api key|\blog ?in\b", words, re.IGNORECASE)
    ):
        recipe = recipe_of(seat)
        login = recipe.login if recipe else "run it by itself"
        return Fault("key", f"{title} is not logged in: {said}. To log in, {login}.", status=status)
    if code == _QUOTA or status == 402 or "usage limit" in words.casefold():
        return Fault(
            "quota", f"{title} has reached a limit: {said}. Wait, or replace the seat.", status=status
        )
    if status == 429:
        return Fault("rate", f"{title} is rate-limited: {said}. Wait, or replace the seat.", True, status)
    retryable = code == _OVERLOADED or (status or 0) >= 500
    return Fault(
        "server", f"{title} reported an error: {said}. Check that it answers by itself.", retryable, status
    )


def quoted(words: str) -> str:
    """An agent's own words, shortened, and without any secret from the environment that it was given."""
    for name, value in os.environ.items():
        if name.upper().endswith(("KEY", "TOKEN", "SECRET", "PASSWORD")) and len(value) >= 8:
            words = words.replace(value, HIDDEN)
    return one_line(storable(words), 300).strip().rstrip(".")
