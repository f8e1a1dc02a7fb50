import pytest
from genai_prices import Usage as TheirUsage
from genai_prices import calc_price
from hypothesis import given
from hypothesis import strategies as st

from naysay.config.models import Price, SeatSpec
from naysay.providers.catalog.prices import ceiling, cost_of, find_tariff
from naysay.session.values import Prompt, Usage
from support.calls import PROMPT, ask, ready
from support.servers import Say

# Its rates double past 200,000 tokens of input.
TIERED = "claude-sonnet-4-5"


@pytest.mark.parametrize("tokens", [5_000, 200_000, 200_001])
async def test_a_known_model_is_priced_as_genai_prices_does(gateway, server, tokens):
    server.respond = lambda call: Say(input_tokens=tokens, output_tokens=700, cached=4_000)
    reply = await ask(gateway, server.seat("anthropic", TIERED))
    usage = TheirUsage(input_tokens=tokens, output_tokens=700, cache_read_tokens=4_000)
    assert reply.cost_usd == pytest.approx(
        float(calc_price(usage, TIERED, provider_id="anthropic").total_price)
    )


async def test_the_seats_own_price_beats_the_known_one(gateway, server):
    reply = await ask(gateway, server.seat("anthropic", TIERED, price=Price(input=1, output=5)))
    assert reply.cost_usd == pytest.approx(0.0002)


@pytest.mark.parametrize(
    ("provider", "model"), [("openrouter", "kestrel"), ("compat", TIERED), ("ollama", "m")]
)
async def test_an_unknown_price_is_not_zero(gateway, server, provider, model):
    seat = await ready(gateway, server.seat(provider, model))
    assert (seat.price, gateway.worst_case(seat, PROMPT), (await ask(gateway, seat)).cost_usd) == (None,) * 3


async def test_a_free_seat_costs_nothing_even_without_usage(gateway, server):
    server.respond = lambda call: Say(then="drop")
    assert (await ask(gateway, server.seat(price=Price(input=0, output=0)))).cost_usd == 0


def test_cached_tokens_are_priced_apart():
    usage = Usage(1_000_000, 0, cache_read_tokens=500_000, cache_write_tokens=400_000)
    stated = SeatSpec(model="anthropic/m", price=Price(input=10, output=0, cache_read=1, cache_write=20))
    unstated = SeatSpec(model="anthropic/m", price=Price(input=10, output=0))
    assert (cost_of(stated, usage, None), cost_of(unstated, usage, None)) == (9.5, 11)


async def test_a_charge_above_the_listed_price_raises_the_worst_case(gateway, server):
    server.respond = lambda call: Say(cost=3.0)
    seat = await ready(gateway, server.seat(price=Price(input=1, output=1)))
    assert gateway.worst_case(seat, PROMPT) < 0.01
    await ask(gateway, seat)
    assert gateway.worst_case(seat, PROMPT) == 3.0


@given(
    text=st.text(max_size=30),
    times=st.sampled_from([1, 30_000]),
    model=st.sampled_from([f"anthropic/{TIERED}", "deepseek/deepseek-flash", "xai/grok-4.6"]),
    written=st.floats(0, 1),
)
def test_no_usage_that_a_prompt_allows_costs_more_than_its_ceiling(text, times, model, written):
    tariff = find_tariff(SeatSpec(model=model))
    seat = SeatSpec(model=model, price=tariff.now(), max_tokens=900)
    tokens = len(text.encode()) * times + 50
    usage = Usage(tokens, 900, cache_write_tokens=int(tokens * written))
    assert cost_of(seat, usage, tariff) <= ceiling(seat, Prompt("", text * times), tariff)
