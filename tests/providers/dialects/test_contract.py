"""What every dialect must do, over real HTTP, however the bytes are split."""

import asyncio
import json
import random

import pytest

from naysay.config.models import Price
from naysay.limits import MAX_REPLY_BYTES
from naysay.session.values import Prompt
from support.calls import KEY, SCHEMA, ask
from support.servers import Fail, Raw, Say

AWKWARD = 'Größe 数据 🙂 a\u2028b\u2029c\x85d "quoted" back\\slash\r\n\ndata: [DONE]\n\nThe end.'
PRICE = Price(input=2, output=10)


@pytest.fixture(params=["openai", "anthropic", "gemini", "ollama"])
def seat(request, server):
    return server.seat(request.param, price=PRICE)


def at_random(seed):
    draw = random.Random(seed)

    def split(data):
        cuts = sorted(draw.sample(range(len(data) + 1), len(data) // 12))
        return [data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True)]

    return split


def bytewise(data):
    return [data[at : at + 1] for at in range(len(data))]


@pytest.mark.parametrize("split", [None, at_random(1), at_random(2), bytewise])
async def test_a_reply_is_read_whole_however_it_is_split(gateway, server, seat, split):
    server.respond, server.split = lambda call: Say(AWKWARD, reasoning="Hm, 数."), split
    streamed = []
    reply = await ask(gateway, seat, streamed=streamed)
    assert (reply.ending, reply.text, reply.reasoning, reply.fault) == ("stop", AWKWARD, "Hm, 数.", None)
    assert ["".join(part) for part in zip(*streamed, strict=True)] == [AWKWARD, "Hm, 数."]
    assert (reply.usage.input_tokens, reply.usage.output_tokens, reply.served) == (100, 20, "m-served")
    assert reply.cost_usd == pytest.approx(0.0004)


async def test_text_is_passed_on_before_the_reply_ends(gateway, server, seat):
    gate = asyncio.Event()
    server.respond = lambda call: Say("One two.", gate=gate)

    class Opening(list):
        def append(self, piece):
            gate.set()

    assert (await asyncio.wait_for(ask(gateway, seat, streamed=Opening()), 30)).text == "One two."


async def test_reasoning_that_eats_the_cap_is_truncated_and_paid_for(gateway, server, seat):
    server.respond = lambda call: Say("", reasoning="Let me see", ending="length")
    reply = await ask(gateway, seat)
    assert (reply.ending, reply.text, reply.reasoning) == ("length", "", "Let me see")
    assert reply.cost_usd == pytest.approx(0.0004)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
async def test_a_filtered_reply_is_refused_and_not_retried(gateway, server, provider):
    server.respond = lambda call: Say("", ending="refused")
    reply = await ask(gateway, server.seat(provider))
    assert (reply.ending, reply.fault.retryable) == ("refused", False)


@pytest.mark.parametrize("say", [Say(then="close"), Say(then="drop"), Say(ending="aborted", usage=False)])
async def test_a_stream_without_its_ending_is_cut_and_its_cost_unknown(gateway, server, seat, say):
    server.respond = lambda call: say
    reply = await ask(gateway, seat)
    assert (reply.ending, reply.text, reply.usage, reply.cost_usd) == ("cut", "Hello there.", None, None)
    assert reply.fault.retryable


async def test_a_reply_without_usage_has_no_cost_rather_than_none_to_pay(gateway, server, seat):
    server.respond = lambda call: Say(usage=False)
    reply = await ask(gateway, seat)
    assert (reply.ending, reply.usage, reply.cost_usd) == ("stop", None, None)


@pytest.mark.parametrize(("text", "cost"), [("Some text", None), ("", 0)])
async def test_an_error_inside_a_200_is_classified_like_its_twin(gateway, server, seat, text, cost):
    server.respond = lambda call: Say(text, error={"type": "overloaded_error", "message": "Overloaded"})
    reply = await ask(gateway, seat)
    assert (reply.ending, reply.text, reply.cost_usd) == ("error", text, cost)
    assert (reply.fault.kind, reply.fault.retryable) == ("server", True)
    assert "Overloaded" in reply.fault.message


async def test_a_call_that_is_turned_away_costs_nothing_and_says_why(gateway, server, seat):
    server.respond = lambda call: Fail(402, "no funds")
    reply = await ask(gateway, seat)
    assert (reply.ending, reply.cost_usd, reply.fault.kind, reply.fault.status) == ("error", 0, "quota", 402)
    assert "402: no funds" in reply.fault.message
    assert len(server.calls) == 1


@pytest.mark.parametrize("then", ["hang", "ping"])
async def test_pings_do_not_put_off_the_deadline(gateway, server, seat, then):
    server.respond = lambda call: Say("", then=then)
    reply = await ask(gateway, seat.model_copy(update={"timeout": 0.1}))
    assert (reply.fault.kind, reply.fault.retryable, reply.cost_usd) == ("timeout", True, None)


async def test_a_stopped_call_closes_its_stream(gateway, server, seat):
    server.respond = lambda call: Say(then="hang")
    streamed = []
    call = asyncio.create_task(ask(gateway, seat, streamed=streamed))
    async with asyncio.timeout(30):
        while not streamed:
            await asyncio.sleep(0.005)
        call.cancel()
        while server.streaming:
            await asyncio.sleep(0.005)
    with pytest.raises(asyncio.CancelledError):
        await call


async def test_a_reply_past_the_limit_is_cut_there(gateway, server, seat):
    server.respond = lambda call: Say(["数" * 100_000] * 5, then="hang")
    reply = await ask(gateway, seat)
    assert (reply.ending, len(reply.text)) == ("length", MAX_REPLY_BYTES // 3)
    assert "1 MB" in reply.fault.message


async def test_surrogates_are_paired_across_frames_or_replaced(gateway, server, seat):
    server.respond = lambda call: Say(["a\ud83d", "\ude42b\udc00", "c\ud800"])
    reply = await ask(gateway, seat, Prompt("", "lone \ud800"))
    assert (reply.ending, reply.text) == ("stop", "a🙂b\ufffdc\ufffd")
    assert server.calls[0].prompt == "lone \ufffd"


async def test_think_tags_split_across_frames_stay_out_of_the_prose(gateway, server, seat):
    server.respond = lambda call: Say(["\n<th", "ink>sec", "ret</thi", "nk>\n\n", "Use <think> tags."])
    streamed = []
    reply = await ask(gateway, seat, streamed=streamed)
    assert (reply.text, reply.reasoning) == ("Use <think> tags.", "secret")
    assert "".join(text for text, _ in streamed) == reply.text


async def test_a_key_that_the_server_echoes_is_hidden(gateway, server, seat):
    seat = seat.model_copy(update={"api_key_env": "TEST_API_KEY"})
    answers = [Say(["Yours is ", KEY[:5], KEY[5:], "."], reasoning=KEY), Fail(401, "x" * 385 + KEY)]
    server.respond = lambda call: answers[call.number]
    streamed = []
    replies = [await ask(gateway, seat, streamed=streamed), await ask(gateway, seat)]
    assert replies[0].text == "Yours is [key hidden]."
    assert KEY[:5] not in repr([replies, streamed])
    assert any(KEY in value for value in server.calls[0].headers.values())
    assert KEY not in server.calls[0].path + json.dumps(server.calls[0].body)


async def test_a_record_is_asked_for_by_its_schema(gateway, server, seat):
    server.respond = lambda call: '{"vote": "yes"}'
    assert (await ask(gateway, seat, schema=SCHEMA)).text == '{"vote": "yes"}'
    portable = {
        "type": "object",
        "properties": {
            "vote": {"type": "string", "enum": ["yes", "no"]},
            "maxLength": {"type": "string"},
            "to": {"anyOf": [{"type": "string", "enum": ["A", "B"]}, {"type": "null"}]},
            "ids": {"type": "array", "items": {"type": "integer"}},
        },
        "required": ["vote", "maxLength", "to", "ids"],
        "additionalProperties": False,
    }
    assert server.calls[0].schema == (SCHEMA if seat.provider == "ollama" else portable)


async def test_a_server_that_rejects_schemas_is_asked_without_and_remembered(gateway, server, seat):
    server.respond = lambda call: Fail(400, "json_schema is not supported") if call.schema else "{}"
    assert (await ask(gateway, seat, schema=SCHEMA)).ending == "stop"
    before = len(server.calls)
    assert (await ask(gateway, seat, schema=SCHEMA)).ending == "stop"
    assert len(server.calls) == before + 1


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"<html><title>Sign in</title></html>",
        b'data: {"choices": 3, "candidates": 3, "message": 3, "type": "message_start"}\n\ndata: [DONE]\n\n',
        b"data: " + b"[" * 5000 + b"\n\n",
        b'data: {"error": ' + b"[" * 900 + b"]" * 900 + b"}\n\n",
        bytes(range(256)) * 4,
    ],
    ids=["empty", "page", "misshapen", "deep", "deep-error", "binary"],
)
async def test_nonsense_is_a_fault_and_never_an_answer(gateway, server, seat, body):
    server.respond = lambda call: Raw(body)
    reply = await ask(gateway, seat)
    assert reply.ending in ("cut", "error")
    assert reply.fault.message.isprintable()


async def test_one_connection_serves_call_after_call(gateway, server, seat):
    for _ in range(3):
        await ask(gateway, seat)
    assert (len(server.calls), server.connections) == (3, 1)
