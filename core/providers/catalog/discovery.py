"""Which providers this user can seat: the keys that are set, and the servers that answer."""

import asyncio
import os
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.auth import environment
from naysay.providers.auth.addresses import address_of, host_of, usual_address
from naysay.providers.auth.keys import ApiKey, Consents, find_key
from naysay.providers.catalog.presets import PRESETS, Preset
from naysay.providers.catalog.prices import find_tariff
from naysay.providers.dialects.base import ListedModel, Target

if TYPE_CHECKING:
    from naysay.providers.catalog.model_lists import Listing

_PROBE_SECONDS = 4


@dataclass(frozen=True)
class Found:
    provider: str
    # A paid service, as against a server that the user runs.
    hosted: bool
    address: str | None = None
    # The variable that holds its key, or else the one to put it in.
    key_variable: str = ""
    has_key: bool = False
    # None if it was not tried.
    reachable: bool | None = None
    # As the provider names them; a seat's model is f"{provider}/{name}".
    models: tuple[str, ...] = ()
    # Something that the user set up does not work. A provider that was never set up has only advice.
    problem: str | None = None
    advice: str | None = None
    # What is known of each of `models`.
    listed: dict[str, ListedModel] = field(default_factory=dict, compare=False, repr=False)

    @property
    def usable(self) -> bool:
        return self.problem is None and (self.has_key if self.hosted else bool(self.models))


async def discover() -> list[Found]:
    """Every provider. Only listings are fetched, which are free, and nothing if NAYSAY_DISCOVER is 0."""
    looks = [_look(preset) for preset in PRESETS.values()]
    found = {each.provider: each for each, _ in looks}
    targets = [target for _, target in looks if target]
    if targets and os.environ.get("NAYSAY_DISCOVER") != "0":
        from naysay.providers.catalog.model_lists import Listings
        from naysay.providers.http.transport import Transport

        wire = Transport()
        listings = Listings(wire, _PROBE_SECONDS)

        async def probe(target: Target) -> None:
            name = target.preset.name
            try:
                target = target if target.preset.hosted else await listings.located(target)
                found[name] = await asyncio.to_thread(_probed, found[name], target, await listings.of(target))
            except UsageError as error:
                found[name] = replace(found[name], problem=str(error))

        try:
            await asyncio.gather(*map(probe, targets))
        finally:
            await wire.aclose()
    return list(found.values())


async def try_key(preset: Preset, key: ApiKey) -> Found:
    """List a hosted provider's models with this key, which is free. A refusal becomes the `problem`."""
    from naysay.providers.catalog.model_lists import Listings
    from naysay.providers.http.transport import Transport

    seat = SeatSpec(model=preset.name)
    target = Target(seat, preset, address_of(seat), key)
    found = Found(preset.name, preset.hosted, target.address, key.variable, has_key=True)
    async with aclosing(Transport()) as wire:
        listing = await Listings(wire).of(target)
    return await asyncio.to_thread(_probed, found, target, listing)


def _look(preset: Preset) -> tuple[Found, Target | None]:
    """What is known with no network, and what to probe, if anything."""
    found = Found(preset.name, preset.hosted, key_variable=preset.keys[0])
    seat = SeatSpec(model=preset.name)
    try:
        address = usual_address(preset)
        found = replace(found, address=address)
        if preset.hosted and not any(map(environment.lookup, preset.keys)):
            return replace(found, advice=f"Set {preset.keys[0]} in the environment or in .env."), None
        key = find_key(seat)
    except UsageError as error:
        return replace(found, problem=str(error)), None
    if key:
        found = replace(found, key_variable=key.variable, has_key=True)
    if address is None:
        problem = "It has a key but no address." if preset.hosted else None
        return replace(found, problem=problem, advice=f"Set {preset.variable}, or a seat's base_url."), None
    if key and not Consents().allow(key, address):
        return replace(found, advice=f"A session will ask before it sends the key to {address}."), None
    return found, Target(seat, preset, address, key)


def _probed(found: Found, target: Target, listing: "Listing") -> Found:
    preset, fault = target.preset, listing.fault
    if fault is None:
        # Azure's listing is of models, and seats name deployments.
        offered = [] if preset.name == "azure" else listing.models
        listed = {
            model.name: _priced(preset, model) for model in offered if model.chats and not model.retired
        }
        fetch = "Fetch a model with `ollama pull NAME`." if preset.name == "ollama" else "It lists no models."
        advice = None if listed or preset.hosted else fetch
        return replace(
            found, address=target.address, reachable=True, models=tuple(listed), listed=listed, advice=advice
        )
    reachable = fault.status is not None
    if reachable or preset.hosted or environment.exported(preset.variable):
        return replace(found, reachable=reachable, problem=fault.message)
    advice = f"To use it, start it at {host_of(target.address)} or set {preset.variable}."
    return replace(found, reachable=False, advice=advice)


def _priced(preset: Preset, model: ListedModel) -> ListedModel:
    tariff = None if model.price else find_tariff(SeatSpec(model=f"{preset.name}/{model.name}"))
    return replace(model, price=tariff.now()) if tariff else model
