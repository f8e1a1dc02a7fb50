"""Errors in the shapes that providers give them."""

import time
from email.utils import formatdate

import pytest

from support.calls import ask
from support.servers import Fail, ModelServer, Raw, Say

DAILY = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}, {"retryDelay": "3s"}]


async def fault_of(gateway, server, answer):
    server.respond = lambda call: answer
    reply = await ask(gateway, server.seat())
    assert (reply.ending, reply.cost_usd) == ("error", 0)
    return reply.fault


@pytest.mark.parametrize(
    ("answer", "kind", "retryable"),
    [
        (Fail(401), "key", False),
        (Fail(403), "key", False),
        (Fail(400, "API key not valid. Please pass a valid API key."), "key", False),
        (Fail(402, "Insufficient Balance"), "quota", False),
        (Fail(402, "openrouter_in_flight_budget", {"retry-after": "0"}), "rate", True),
        (Fail(429, type="insufficient_quota"), "quota", False),
        (Fail(429, details={"error_code": "enforced_spend_limit_reached"}), "quota", False),
        (Fail(429, details=DAILY), "quota", False),
        (Fail(429, "Rate limit reached on tokens per day (TPD)"), "quota", False),
        (Raw({"error": "Your team has used all available credits"}, 429), "quota", False),
        (Fail(400, "Your credit balance is too low"), "quota", False),
        (Fail(429, headers={"retry-after": "86400"}), "quota", False),
        (Fail(429, "Request too large for m on tokens per min (TPM)"), "overflow", False),
        (Fail(429, "You exceeded your current quota per minute"), "rate", True),
        (Fail(404), "model", False),
        (Fail(400, "x/y is not a valid model ID"), "model", False),
        (Fail(403, "No access", code="model_not_found"), "model", False),
        (Fail(400, "temperature does not support 0.2"), "request", False),
        (Fail(408), "timeout", True),
        *[(Fail(status), "server", True) for status in (409, 498, 500, 502, 503, 529)],
        (Fail(500, headers={"x-should-retry": "false"}), "server", False),
        (Fail(400, headers={"x-should-retry": "true"}), "request", True),
        (Say("", error={"code": 429, "message": "Slow down"}), "rate", True),
        (Say("", error={"type": "rate_limit_error"}), "rate", True),
        (Say("", error={"type": "authentication_error"}), "key", False),
        (Say("", error={"code": 402, "message": "no funds"}), "quota", False),
        (Raw(b'error: {"code": 400, "message": "Bad"}\n\n'), "request", False),
    ],
)
async def test_the_body_decides_before_the_status(gateway, server, answer, kind, retryable):
    fault = await fault_of(gateway, server, answer)
    assert (fault.kind, fault.retryable) == (kind, retryable)


@pytest.mark.parametrize(
    ("message", "window"),
    [
        ("This model's maximum context length is 16384 tokens. However, you requested 122946", 16384),
        ("prompt is too long: 210000 tokens > 200000 maximum", 200000),
        ("The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", 1048576),
        ("This model's maximum prompt length is 131072 but the request contains 140000 tokens.", 131072),
        ("Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32768),
        ("Please reduce the length of the messages or completion.", None),
        ("the input length exceeds the context length", None),
    ],
)
async def test_an_overflow_carries_the_window_that_the_server_named(gateway, server, message, window):
    fault = await fault_of(gateway, server, Fail(400, message))
    assert (fault.kind, fault.context, fault.retryable) == ("overflow", window, False)


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        (Fail(429, headers={"retry-after": "1.5"}), 1.5),
        (Fail(503, headers={"retry-after": "9", "retry-after-ms": "250"}), 0.25),
        (Fail(429, details=[{"retryDelay": "12.5s"}]), 12.5),
        (Fail(429, headers={"retry-after": formatdate(0, usegmt=True)}), 0),
        *[(Fail(429, headers={"retry-after": junk}), None) for junk in ("soon", "-1", "nan", "inf")],
    ],
)
async def test_the_wait_is_read_in_each_form(gateway, server, answer, seconds):
    assert (await fault_of(gateway, server, answer)).retry_after == seconds


async def test_a_wait_may_be_a_date(gateway, server):
    answer = Fail(429, headers={"retry-after": formatdate(time.time() + 200, usegmt=True)})
    assert 100 < (await fault_of(gateway, server, answer)).retry_after <= 200


@pytest.mark.parametrize(
    "body",
    [
        {"error": "the cause"},
        [{"error": {"message": "the cause"}}],
        {"message": {"detail": "the cause"}},
        {"detail": "the cause"},
        {"error": {"message": "Provider returned error", "metadata": {"raw": "the cause"}}},
        b"<html><head><title>the cause</title></head></html>",
        b"the cause \x1b[2J\xff" + b"x" * 100_000,
    ],
    ids=range(7),
)
async def test_the_providers_words_are_shown_short_and_harmless(gateway, server, body):
    message = (await fault_of(gateway, server, Raw(body, 400))).message
    assert "the cause" in message
    assert message.isprintable()
    assert len(message) < 600


async def test_a_filtered_prompt_is_a_refusal(gateway, server):
    server.respond = lambda call: Fail(400, "The prompt was filtered", code="content_filter")
    reply = await ask(gateway, server.seat("azure"))
    assert (reply.ending, reply.cost_usd, reply.fault.retryable) == ("refused", 0, False)


async def test_a_server_that_has_gone_costs_nothing_and_may_return(gateway):
    async with ModelServer() as server:
        seat = server.seat("ollama")
    reply = await ask(gateway, seat)
    assert (reply.fault.kind, reply.fault.retryable, reply.cost_usd) == ("network", True, 0)
    assert "ollama serve" in reply.fault.message


@pytest.mark.parametrize(
    ("rejected", "complaint"),
    [
        ("stream_options", "Extra inputs are not permitted: stream_options"),
        ("max_tokens", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
        ("system", "System role not supported"),
    ],
)
async def test_an_optional_part_that_is_rejected_is_given_up(gateway, server, rejected, complaint):
    def respond(call):
        sent = [*call.body, call.body["messages"][0]["role"]]
        return Fail(400, complaint) if rejected in sent else Say()

    server.respond = respond
    assert [(await ask(gateway, server.seat())).ending for _ in range(2)] == ["stop", "stop"]
    assert len(server.calls) == 3
    last = server.calls[-1].body
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 4096
    assert "Be brief." in str(last["messages"])


async def test_a_server_that_rejects_everything_is_not_asked_for_ever(gateway, server):
    server.respond = lambda call: Fail(400, "stream_options, response_format, max_completion_tokens")
    reply = await ask(gateway, server.seat(), schema={"type": "object", "properties": {}})
    assert (reply.fault.kind, len(server.calls)) == ("request", 6)
