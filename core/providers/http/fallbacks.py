"""Asking again more plainly when a server rejects an optional part of a request."""

import re
from dataclasses import replace

from naysay.config.models import SeatSpec
from naysay.providers.base import Request
from naysay.providers.catalog.presets import Constraint
from naysay.providers.dialects import content, gemini
from naysay.providers.dialects.base import Chat, RequestOptions, Target
from naysay.session.values import Dropped, Fault

_WEAKER: dict[Constraint, Constraint] = {"schema": "portable", "portable": "object", "object": "none"}
_FORM = re.compile(r"(?<!in)format|schema|json_object|json mode|grammar|output_config|structured|mime.?type")
_SYSTEM = re.compile(
    r"system (?:role|message|prompt)s? .*not|support '?system|developer instruction|alternate"
)
_RESPONSES = re.compile(r"/responses|responses api|not a chat model|chatcompletion operation")
_TOOLS = re.compile(r"\btools?\b|tool_choice|tool_?config|function.?call|function_?declarations")
# These find fault with one call or its result, and not with tools as such.
_ONE_CALL = re.compile(r"signature|tool_use_id|tool_call_id|tool_result|tool call validation|pars(?:e|ing)\b")
_IMAGES = re.compile(r"image|vision\b|multi.?modal|content.{0,20} (?:must|should) be a (?:valid )?string")
_EFFORT = re.compile(r"effort|thinking.?(?:level|budget)|\bthink\b|support thinking|thinking.type.disabled")
_CAP = re.compile(r"max_?(?:completion_|output_?|new_)?tokens")
_SUMMARIES = re.compile(r"thinking|thoughts|summar|\breasoning\b")


def first_options(target: Target) -> RequestOptions:
    preset = target.preset
    responses = target.seat.api == "responses"
    return RequestOptions(preset.constraint, preset.cap_field, preset.ask_usage, responses=responses)


def allowed(request: Request, options: RequestOptions) -> tuple[SeatSpec, Chat, tuple[Dropped, ...]]:
    """The seat and the chat as the server takes them, and what had to go that the user should hear of."""
    seat, prompt = request.seat, request.prompt
    lost: dict[Dropped, object] = {
        "tools": request.tools and not options.tools,
        "images": content.has(prompt, "image") and not (options.images and seat.sees_images),
        "temperature": seat.temperature is not None and not options.temperature,
        "effort": seat.effort and not options.effort,
    }
    tools = request.tools if options.tools else ()
    if lost["images"]:
        prompt = content.without_images(prompt)
    if not tools and content.has(prompt, "tool_call"):
        prompt = content.without_tools(prompt)
    if not options.system_role:
        prompt = content.without_system(prompt)
    changes: dict[str, object] = {name: None for name in ("temperature", "effort") if lost[name]}
    if options.beta:
        changes["api_version"] = "v1beta"
    if options.max_tokens and seat.max_tokens:
        changes["max_tokens"] = min(seat.max_tokens, options.max_tokens)
    chat = Chat(prompt, options, request.schema, tools, request.must_answer)
    return seat.model_copy(update=changes), chat, tuple(name for name in lost if lost[name])


def plainer(target: Target, sent: Chat, fault: Fault) -> RequestOptions | None:
    """None if the fault names nothing that can be given up. Each part is given up once, so this ends."""
    options, seat = sent.options, target.seat
    if fault.kind not in ("request", "server", "model") or fault.status not in (400, 404, 422, 500, 501):
        return None
    if fault.kind == "server" and fault.status == 400:
        return None
    # The host's name and the model's, such as "qwen3-thinking", say nothing of the cause.
    name = re.escape(seat.model_id.casefold())
    said = re.sub(rf"(?<!\w){name}(?!\w)", "", fault.message.casefold().partition(": ")[2])
    if gemini.in_beta(target) and (fault.status == 404 or "unknown name" in said):
        return replace(options, beta=True)
    if target.preset.dialect == "openai" and not (options.responses or seat.api) and _RESPONSES.search(said):
        return replace(options, responses=True)
    if options.ask_usage and re.search("stream_options|include_usage", said):
        return replace(options, ask_usage=False)
    if options.mark_cache and re.search("prompt_cache|cache_control", said):
        return replace(options, mark_cache=False)
    if options.no_store and re.search(r"\bstore\b", said):
        return replace(options, no_store=False)
    if options.cap_field == "max_tokens" and "max_completion_tokens" in said:
        return replace(options, cap_field="max_completion_tokens")
    if limit := _stated_cap(said, seat.max_tokens or 0):
        return replace(options, max_tokens=limit)
    if seat.temperature is not None and "temperature" in said:
        return replace(options, temperature=False)
    if content.has(sent.prompt, "image") and _IMAGES.search(said):
        return replace(options, images=False)
    if seat.effort and _EFFORT.search(said):
        return replace(options, effort=False)
    if options.responses and options.encrypted_reasoning and re.search("encrypted.content.* support", said):
        return replace(options, encrypted_reasoning=False)
    asks_for_summaries = options.responses or target.preset.dialect in ("anthropic", "gemini")
    if asks_for_summaries and options.summaries and _SUMMARIES.search(said) and not _ONE_CALL.search(said):
        return replace(options, summaries=False)
    if seat.effort and _SUMMARIES.search(said) and not _ONE_CALL.search(said):
        return replace(options, effort=False)
    if options.system_role and _SYSTEM.search(said):
        return replace(options, system_role=False)
    if sent.schema and options.constraint in _WEAKER and _FORM.search(said):
        return replace(options, constraint=_WEAKER[options.constraint])
    if sent.tools and _TOOLS.search(said) and not _ONE_CALL.search(said):
        return replace(options, tools=False)
    return None


def _stated_cap(said: str, sent: int) -> int | None:
    """The limit in a complaint that the reply cap is too high, such as "the valid range is [1, 8192]"."""
    numbers = map(int, re.findall(r"\b\d{4,7}\b", said)) if _CAP.search(said) else ()
    return max((number for number in numbers if 1024 <= number < sent), default=None)
