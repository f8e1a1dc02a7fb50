"""What a call cost, and the most that it could."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from naysay.config.models import Price, SeatSpec
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.catalog.seat_validation import MAX_TOKENS
from naysay.session.values import Prompt, Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice

# Tokens that a server adds: role markers, a template's preamble, a record's schema.
_FRAMING_TOKENS = 512
# Providers scale an image down, which bounds its tokens. gpt-4o-mini counts far more for the same price.
_IMAGE_TOKENS, _IMAGE_TOKENS_4O_MINI = 12_000, 50_000


@dataclass(frozen=True)
class Tariff:
    """A model in genai-prices, whose rates may depend on the date, the hour and the prompt's length."""

    model: "ModelInfo"

    def now(self, input_tokens: int = 0) -> Price | None:
        return _price(self.model.get_prices(datetime.now(UTC)), input_tokens)

    def ever(self, input_tokens: int = 0) -> list[Price]:
        prices = self.model.prices
        schedules = [each.prices for each in prices] if isinstance(prices, list) else [prices]
        return [price for schedule in schedules if (price := _price(schedule, input_tokens))]


def find_tariff(seat: SeatSpec) -> Tariff | None:
    """Reads only the data that ships with genai-prices. The first call takes a third of a second."""
    provider = PRESETS[seat.provider].priced_as
    if provider is None:
        return None
    from genai_prices.data_snapshot import get_snapshot

    try:
        return Tariff(get_snapshot().find_provider_model(seat.model_id, None, provider, None)[1])
    except LookupError:
        return None


@cache
def dearest_sibling(model: str) -> tuple[str, Price] | None:
    """The name and price of the provider's dearest model among those that are named most like this one."""
    provider, _, name = model.partition("/")
    # OpenRouter reports what each call cost.
    if provider == "openrouter" or provider not in PRESETS or not PRESETS[provider].priced_as:
        return None
    from genai_prices.data_snapshot import get_snapshot

    def likeness(other: str) -> float:
        ours, theirs = (set(re.findall("[a-z]{2,}", each.casefold())) - {"latest"} for each in (name, other))
        return len(ours & theirs) / max(1, len(ours | theirs))

    siblings = [
        (each.id, price)
        for each in get_snapshot().find_provider(None, PRESETS[provider].priced_as, None).models
        if (price := Tariff(each).now())
    ]
    return max(
        siblings, key=lambda each: (likeness(each[0]), each[1].output, each[1].input, each[0]), default=None
    )


def held_at_sibling(seat: SeatSpec) -> SeatSpec:
    """The seat as a budget counts it: if it is hosted and has no price, at its dearest sibling's."""
    sibling = None if seat.price else dearest_sibling(seat.model)
    return seat.model_copy(update={"price": sibling[1]}) if sibling else seat


def _price(rates: "ModelPrice", input_tokens: int) -> Price | None:
    def rate(name: str) -> float | None:
        value: Any = vars(rates).get(f"{name}_mtok")
        if hasattr(value, "tiers"):
            value = next((t.price for t in reversed(value.tiers) if input_tokens > t.start), value.base)
        return None if value is None else float(value)

    if (input_rate := rate("input")) is None:
        return None
    return Price(
        input=input_rate,
        output=rate("output") or 0,
        cache_read=rate("cache_read"),
        cache_write=rate("cache_write"),
    )


def _write_rate(seat: SeatSpec, price: Price) -> float:
    if price.cache_write is not None:
        return price.cache_write
    # Anthropic and OpenAI, the two that count cache writes, charge a quarter more for them.
    return price.input * (1.25 if seat.provider in ("anthropic", "openai", "openrouter") else 1)


def cost_of(seat: SeatSpec, usage: Usage | None, tariff: Tariff | None) -> float | None:
    price = seat.price
    if price is None:
        return None
    if usage is None:
        return None if price.input or price.output else 0.0
    if tariff:
        price = tariff.now(usage.input_tokens) or price
    fresh = max(0, usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens)
    return (
        fresh * price.input
        + usage.cache_read_tokens * (price.input if price.cache_read is None else price.cache_read)
        + usage.cache_write_tokens * _write_rate(seat, price)
        + usage.output_tokens * price.output
    ) / 1e6


def _most_tokens(seat: SeatSpec, prompt: Prompt) -> int:
    tokens = len(prompt.text.encode(errors="replace")) + _FRAMING_TOKENS
    for part in prompt.parts:
        if part.kind == "image" and seat.sees_images:
            tokens += _IMAGE_TOKENS_4O_MINI if "4o-mini" in seat.model else _IMAGE_TOKENS
        elif part.call_id or part.opaque:
            # A signature may hold reasoning, which is billed again as input.
            tokens += len(json.dumps([part.name, part.call_id, part.opaque]))
    return tokens


def ceiling(seat: SeatSpec, prompt: Prompt, tariff: Tariff | None) -> float | None:
    """No tokeniser makes more tokens than there are bytes, and no reply passes `max_tokens`."""
    if seat.price is None:
        return None
    tokens = _most_tokens(seat, prompt)
    prices = [seat.price, *(tariff.ever(tokens) if tariff else ())]
    return (
        max(
            tokens * max(price.input, price.cache_read or 0, _write_rate(seat, price))
            + (seat.max_tokens or MAX_TOKENS) * price.output
            for price in prices
        )
        / 1e6
    )
