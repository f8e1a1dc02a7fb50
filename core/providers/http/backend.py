"""Seats that are reached over HTTP: their keys, listings and prices."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.auth import environment
from naysay.providers.auth.addresses import address_of, origin_of
from naysay.providers.auth.keys import Consents, consents_file, find_key
from naysay.providers.base import Driver, Host, OnText, Prepared, Request
from naysay.providers.catalog.model_lists import Listings
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.catalog.prices import Tariff, ceiling, cost_of, find_tariff, held_at_sibling
from naysay.providers.catalog.seat_validation import default_caps
from naysay.providers.catalog.sizes import is_small_model, parameter_count
from naysay.providers.dialects import anthropic, ollama
from naysay.providers.dialects.base import ListedModel, Target
from naysay.providers.http.faults import quoted
from naysay.providers.http.rate_limiter import Limiter
from naysay.providers.http.transport import Transport
from naysay.session.values import Fault, Prompt, Reply

# Ollama's window on most machines, which its OpenAI dialect can neither read nor set.
_OLLAMA_V1_WINDOW = 4096
_CALLS_AT_ONCE = 32


class HttpDriver(Driver):
    def __init__(self) -> None:
        self._wire = Transport()
        self._listings = Listings(self._wire)
        self._consents = Consents()
        self._asking = asyncio.Lock()
        self._tariffs: dict[str, Tariff | None] = {}
        self._dearest: dict[tuple[str, str | None], float] = {}
        self._limiters: dict[str, Limiter] = {}

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        targets = [_resolve(seat) for seat in seats]
        warnings = [warning for target in targets for warning in _cautions(target)]
        for target in targets:
            warnings += await self._get_consent(target, host)
        for outcome in await asyncio.gather(*map(self._listings.of, targets), return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
        ready = []
        for target in [await self._listings.located(each) for each in targets]:
            listed, warning = await self._listings.entry(target)
            warnings += [warning] if warning else _listed_cautions(target, listed)
            ready.append(await self._filled(target.seat, listed or ListedModel(target.seat.model_id)))
            self._limiter(target.seat).limit_to(target.seat.requests_per_minute)
        return Prepared(ready, list(dict.fromkeys(warnings)))

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        return self._limiter(seat).slot()

    async def call(self, request: Request, on_text: OnText) -> Reply:
        return await self._attempt(request.seat, lambda to: self._wire.chat(to, request, on_text))

    async def embed(self, seat: SeatSpec, text: str) -> Reply:
        return await self._attempt(seat, lambda to: self._wire.embed(to, text))

    def worst_case(self, seat: SeatSpec, prompt: Prompt) -> float | None:
        if seat.provider not in PRESETS:
            return 0.0
        bound = ceiling(held_at_sibling(seat), prompt, self._tariff(seat))
        # A provider that reports its charge may exceed the listed price, as a dearer upstream host does.
        return None if bound is None else max(bound, self._dearest.get((seat.model, seat.base_url), 0))

    async def aclose(self) -> None:
        await self._wire.aclose()

    def _limiter(self, seat: SeatSpec) -> Limiter:
        name = origin_of(address_of(seat)) if seat.provider in PRESETS else seat.provider
        if name not in self._limiters:
            self._limiters[name] = Limiter(_CALLS_AT_ONCE)
        return self._limiters[name]

    async def _attempt(self, seat: SeatSpec, send: Callable[[Target], Awaitable[Reply]]) -> Reply:
        if seat.provider not in PRESETS:
            raise UsageError(f"'{seat.model}' is no model that naysay can call. Choose another.")
        try:
            target = _resolve(seat)
            if target.key and not self._consents.allow(target.key, target.address):
                raise _withheld(target.key.variable, target)
            reply = await send(target)
        except UsageError as error:
            return Reply("error", cost_usd=0, fault=Fault("key", str(error)))
        self._limiter(seat).learn(reply.fault)
        if reply.cost_usd is None and seat.price is None:
            return replace(reply, most_usd=cost_of(held_at_sibling(seat), reply.usage, None))
        if reply.cost_usd is None:
            return replace(reply, cost_usd=cost_of(seat, reply.usage, self._tariff(seat)))
        model = (seat.model, seat.base_url)
        self._dearest[model] = max(reply.cost_usd, self._dearest.get(model, 0))
        return reply

    async def _get_consent(self, target: Target, host: Host) -> list[str]:
        async with self._asking:
            key, origin = target.key, origin_of(target.address)
            if key is None or self._consents.allow(key, target.address):
                return []
            clear = " It would travel unencrypted." if origin.startswith("http:") else ""
            question = (
                f"'{target.seat.model}' would send the key in {key.variable} to {origin}, "
                f"where you have not sent it before.{clear} Allow that from now on?"
            )
            if not await host.consent(question):
                raise _withheld(key.variable, target)
            if self._consents.add(key, target.address):
                return []
            return [f"{consents_file()} cannot be written, so you will be asked about {origin} again."]

    async def _filled(self, seat: SeatSpec, listed: ListedModel) -> SeatSpec:
        if seat.model not in self._tariffs and PRESETS[seat.provider].priced_as:
            self._tariffs[seat.model] = await asyncio.to_thread(find_tariff, seat)
        tariff = self._tariffs.get(seat.model)
        stated = listed.context or (tariff and tariff.model.context_window)
        stated = stated or (_OLLAMA_V1_WINDOW if listed.cuts_prompts else None)
        stated = stated or (ollama.WINDOW if seat.provider == "ollama" else None)
        context = seat.context or (stated and max(512, stated))
        caps = {"max_tokens": seat.max_tokens, "retry_max_tokens": seat.retry_max_tokens}
        if (
            not seat.context
            and context
            and (caps == default_caps(seat, None) or (seat.max_tokens or 0) >= context)
        ):
            caps = default_caps(seat, context)
        return seat.model_copy(
            update={
                "model": f"{seat.provider}/{listed.name}",
                "context": context,
                # The record, and a report's methods, must not state what was never sent.
                "temperature": None if _drops_temperature(seat) else seat.temperature,
                **{name: cap and min(cap, listed.max_tokens or cap) for name, cap in caps.items()},
                "price": seat.price or listed.price or (tariff and tariff.now()),
                "images": listed.images if seat.images is None else seat.images,
                "small": _is_small(seat, listed),
            }
        )

    def _tariff(self, seat: SeatSpec) -> Tariff | None:
        """Only for a seat whose price came from it. A price of the user's own is flat."""
        tariff = self._tariffs.get(seat.model)
        return tariff if tariff and seat.price in tariff.ever() else None


def _is_small(seat: SeatSpec, listed: ListedModel) -> bool | None:
    if seat.small is not None:
        return seat.small
    small = is_small_model(listed.parameters or parameter_count(seat.model_id))
    # A hosted model stays itself when a rate limit is later taken for its window.
    return False if small is None and PRESETS[seat.provider].hosted and not seat.context else small


def _resolve(seat: SeatSpec) -> Target:
    return Target(seat, PRESETS[seat.provider], address_of(seat), find_key(seat))


def _withheld(variable: str, target: Target) -> UsageError:
    return UsageError(
        f"'{target.seat.model}' would send the key in {variable} to {origin_of(target.address)}, "
        "and you have not agreed to that. Nothing was sent. If you trust that address, agree with --yes."
    )


def _drops_temperature(seat: SeatSpec) -> bool:
    return seat.provider == "anthropic" and not anthropic.takes_temperature(seat)


def _cautions(target: Target) -> list[str]:
    seat, variable = target.seat, target.preset.variable
    cautions = []
    if seat.temperature is not None and _drops_temperature(seat):
        cautions.append(
            f"'{seat.model}': Anthropic's API no longer takes a temperature, so it is not sent. "
            'Older models take one with api_version = "2023-06-01".'
        )
    only_in_file = not environment.exported(variable) and environment.lookup(variable)
    if only_in_file and target.preset.address and not seat.base_url:
        cautions.append(
            f"{variable} in .env is ignored, and '{seat.model}' goes to {target.address}. "
            "Export it, or set the seat's base_url."
        )
    return cautions


def _listed_cautions(target: Target, listed: ListedModel | None) -> list[str]:
    seat = target.seat
    cautions = []
    if listed and listed.retires:
        tense = "was" if listed.retired else "is"
        cautions.append(
            f"'{seat.model}' {tense} due to be retired on {quoted(target, str(listed.retires))[:10]}."
        )
    if listed and listed.cuts_prompts and not seat.context:
        cautions.append(
            f"'{seat.model}' is on Ollama, which cuts long prompts in silence through this API. A window of "
            f"{_OLLAMA_V1_WINDOW:,} tokens is assumed; ollama/{seat.model_id} would set it."
        )
    return cautions
