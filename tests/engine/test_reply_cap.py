"""The reply cap and the budget, with hosted seats played by a loopback server."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from naysay.cli.main import cli
from naysay.config.models import Price
from naysay.engine import launch
from naysay.providers.base import Host
from naysay.providers.catalog.prices import dearest_sibling
from naysay.providers.gateway import Gateway
from support.calls import KEY
from support.seats import say
from support.servers import KEY_VARIABLE, ModelServer, Say
from support.sessions import run, session_spec

PRICE = Price(input=3, output=15, cache_read=0.3, cache_write=3.75)


@pytest.fixture
async def gateway(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    gateway = Gateway()
    yield gateway
    await gateway.aclose()


def thinking(tokens):
    def respond(call):
        cap = call.body["max_tokens"]
        if cap < tokens:
            return Say("", reasoning="Hm.", ending="length", output_tokens=cap, thought=cap)
        return Say(say("So."), output_tokens=tokens, thought=tokens - 10)

    return ModelServer(respond)


def council(server, model="m", seat=None, **keys):
    seats = [server.seat("anthropic", model, **{"price": PRICE, "context": 200_000, **(seat or {})})] * 2
    return session_spec(seats=seats, **{"max_exchanges": 2, "second_reader": False, **keys})


def caps(state, server):
    return [call.body["max_tokens"] for call in server.calls[: len(state.turns["T1"].calls)]]


@pytest.mark.parametrize(
    ("tokens", "seat", "asked", "outcome"),
    [
        (20_000, {}, [16_000, 64_000], "ok"),
        (90_000, {}, [16_000, 64_000], "truncated"),
        (20_000, {"max_tokens": 8000}, [8000], "truncated"),
    ],
)
async def test_reasoning_that_uses_up_the_default_cap_gets_one_retry(
    database, gateway, tokens, seat, asked, outcome
):
    async with thinking(tokens) as server:
        state = await run(database, council(server, seat=seat), gateway)
    assert (caps(state, server), state.turns["T1"].outcome) == (asked, outcome)
    assert outcome == "ok" or f"{asked[-1]:,} tokens" in state.turns["T1"].reason


async def test_a_reply_that_is_only_long_is_not_bought_again(database, gateway):
    async with ModelServer(lambda call: Say("Word. " * 50, ending="length")) as server:
        assert caps(await run(database, council(server), gateway), server) == [16_000]


async def test_a_tight_budget_lowers_the_cap_before_it_parks(database, gateway):
    async with thinking(1000) as server:
        state = await run(database, council(server, budget_usd=0.1, max_exchanges=20), gateway)
    asked = [call.body["max_tokens"] for call in server.calls]
    assert 16_000 > asked[0] > asked[-1] >= 1024 and all(
        call.worst_usd <= 0.1 for call in state.calls.values()
    )
    assert (state.status, 0.03 < state.ledger.cost_usd <= 0.1) == ("parked", True)


async def test_a_reply_that_a_lowered_cap_cut_waits_for_money_and_is_not_lost(database, gateway):
    async with thinking(9000) as server:
        state = await run(database, council(server, budget_usd=0.1), gateway)
    assert (len(server.calls), state.status, state.turns["T1"].outcome) == (1, "parked", None)


async def test_an_unpriced_hosted_seat_is_held_at_its_dearest_siblings_price(database, gateway):
    name, price = dearest_sibling("anthropic/claude-sonnet-99")
    async with ModelServer(lambda call: Say(say("So."), input_tokens=1000, output_tokens=900)) as server:
        spec = council(server, "claude-sonnet-99", {"price": None}, budget_usd=0.2, max_exchanges=50)
        started = await launch.start(database, spec, gateway, Host())
        state = await started.engine.run()
    assert "sonnet" in name and f"dearest sibling, {name}" in " ".join(started.briefing)
    held = len(server.calls) * (1000 * price.input + 900 * price.output) / 1e6
    assert (state.ledger.cost_usd, state.ledger.unreported_usd) == (None, pytest.approx(held))
    assert 0.1 < held <= 0.2


def caching(reply_tokens, thought):
    """A server that reads the longest cached start at a block's end, and writes up to the last mark."""
    cached = set()

    def respond(call):
        content = call.messages[0]["content"]
        start, read = call.model + json.dumps([call.body.get("tools"), call.body["system"]]), 0
        for block in [{"text": content}] if isinstance(content, str) else content:
            start += block["text"]
            read = len(start) if start in cached else read
            cached.update([start] if "cache_control" in block else [])
        text = say(f"Turn {call.number}: " + "and " * reply_tokens)
        counts = {
            "input_tokens": len(start) // 4,
            "cached": read // 4,
            "output_tokens": reply_tokens + thought,
        }
        return Say([text], **counts)

    return ModelServer(respond)


@pytest.mark.parametrize(("pages", "reply_tokens", "thought"), [(0, 800, 1000), (0, 400, 0), (40, 500, 500)])
async def test_the_estimate_holds_what_is_spent(database, gateway, pages, reply_tokens, thought):
    Path("notes.txt").write_text("Crashes fell by a fifth in the year after.\n" * (70 * pages + 1))
    async with caching(reply_tokens, thought) as server:
        seats = [server.seat("anthropic", name, price=PRICE, context=200_000) for name in "abc"]
        spec = session_spec(seats=seats, sources=["notes.txt"], max_exchanges=14, second_reader=False)
        started = await launch.start(database, spec, gateway, Host())
        state = await started.engine.run()
    low, high = map(float, re.search(r"\$([\d.]+) to \$([\d.]+)", " ".join(started.briefing)).groups())
    assert low < state.ledger.cost_usd < high < 8 * low
    assert not pages or sum(say.cached for say in server.billed) > 0.65 * state.ledger.input_tokens


def test_effort_and_the_cap_are_set_in_the_file_and_overridden_by_flag():
    with ModelServer(lambda call: say("So.")) as server:
        seat = (
            f'[[seats]]\nmodel = "compat/m"\nbase_url = "{server.url}/v1"\neffort = "low"\nmax_tokens = 500\n'
        )
        Path("s.toml").write_text(f'question = "Is it so?"\n{seat * 2}')
        for flags, sent in [([], ("low", 500)), (["--effort", "HIGH", "--max-tokens", "900"], ("high", 900))]:
            server.calls.clear()
            result = CliRunner().invoke(cli, ["run", "s.toml", "--headless", "--max-exchanges", "2", *flags])
            assert result.exit_code == 0, result.output
            assert {(call.body["reasoning_effort"], call.body["max_tokens"]) for call in server.calls} == {
                sent
            }
