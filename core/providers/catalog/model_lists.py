"""What a provider says about its models, and holding a seat to it before anything is paid for."""

import asyncio
import re
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from naysay.errors import UsageError, suggest
from naysay.providers.auth import environment
from naysay.providers.auth.addresses import host_of
from naysay.providers.auth.keys import ApiKey
from naysay.providers.catalog.sizes import parameter_count
from naysay.providers.dialects import DIALECTS, gemini, ollama
from naysay.providers.dialects.base import ListedModel, Target, count
from naysay.providers.http.faults import quoted
from naysay.providers.http.response import MISSHAPEN
from naysay.session.values import Fault, Reply

if TYPE_CHECKING:
    from naysay.providers.http.transport import Transport

# A failed listing is asked for again after this many seconds.
_FAULT_LIFE = 10
# Suffixes that steer OpenRouter's routing, and name no model of their own.
_ROUTING = (":nitro", ":floor", ":online", ":exacto")
_MAY_NOT_LIST = re.compile(r"(?:missing|insufficient|required)[_ ](?:\w+ )?scopes?", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    models: list[ListedModel] = field(default_factory=list)
    fault: Fault | None = None
    made: float = field(default_factory=time.monotonic)


class Listings:
    def __init__(self, wire: "Transport", seconds: float = 10) -> None:
        self._wire = wire
        self._seconds = seconds
        self._listings: dict[tuple[str, ApiKey | None], Listing] = {}
        self._locks: dict[tuple[str, ApiKey | None], asyncio.Lock] = {}
        self._details: dict[tuple[str, str], ListedModel] = {}

    async def of(self, target: Target) -> Listing:
        source = _source(target)
        async with self._locks.setdefault(source, asyncio.Lock()):
            known = self._listings.get(source)
            if known is None or (known.fault and time.monotonic() - known.made > _FAULT_LIFE):
                known = self._listings[source] = await self._fetch(target)
        return known

    async def located(self, target: Target) -> Target:
        """The target, or a second place if its model is only there: Gemini's beta, or an older port."""
        listing, preset = await self.of(target), target.preset
        if (beta := gemini.in_beta(target)) and listing.models and not _find(target, listing.models):
            return beta if _find(beta, (await self.of(beta)).models) else target
        by_default = not (target.seat.base_url or environment.exported(preset.variable))
        if preset.older_address and by_default and listing.fault and listing.fault.status is None:
            seat = target.seat.model_copy(update={"base_url": preset.older_address})
            older = replace(target, seat=seat, address=preset.older_address)
            return older if (await self.of(older)).models else target
        return target

    async def entry(self, target: Target) -> tuple[ListedModel | None, str | None]:
        """The seat's model as listed, and a warning. Raises `UsageError` for a bad key or name."""
        listing, seat = await self.of(target), target.seat
        if fault := listing.fault:
            if fault.kind == "key" and seat.check_model:
                self._listings.pop(_source(target), None)
                raise UsageError(f"'{seat.model}': {fault.message}")
            return None, fault.message
        # Azure lists models, but is called by the names of deployments.
        if target.preset.name == "azure":
            return None, None
        found = _find(target, listing.models)
        if found is None and listing.models and seat.check_model:
            # The user may fetch the model and try again.
            self._listings.pop(_source(target), None)
            raise UsageError(_unlisted(target, listing.models))
        return found and await self._detailed(target, found), None

    async def _fetch(self, target: Target) -> Listing:
        dialect = DIALECTS[target.preset.dialect]
        # OpenRouter lists its models to anyone, so the key is tried apart.
        if target.preset.name == "openrouter":
            answer = await self._wire.fetch(target, f"{target.address}/key", self._seconds)
            if isinstance(answer, Reply) and (fault := _telling(target, answer)):
                return Listing(fault=fault)
        answer = await self._wire.fetch(target, dialect.listing(target), self._seconds)
        if isinstance(answer, Reply):
            return Listing(fault=_telling(target, answer))
        try:
            return Listing([replace(m, name=quoted(target, m.name)) for m in dialect.listed(answer)])
        except MISSHAPEN:
            return Listing()

    async def _detailed(self, target: Target, listed: ListedModel) -> ListedModel:
        model = (target.address, target.seat.model)
        if model not in self._details:
            try:
                self._details[model] = await self._ask_details(target, listed)
            except MISSHAPEN:
                self._details[model] = listed
        return self._details[model]

    async def _ask_details(self, target: Target, listed: ListedModel) -> ListedModel:
        """The user's own servers keep the window out of their listings."""
        fetch, root = self._wire.fetch, target.address.removesuffix("/v1")
        if target.preset.name == "ollama":
            post = ollama.details(target)
            return ollama.described(listed, await fetch(target, post.url, self._seconds, post.body))
        if target.preset.name == "llamacpp":
            settings = await fetch(target, f"{root}/props", self._seconds)
            context = count(settings["default_generation_settings"], "n_ctx") or listed.context
            return replace(listed, context=context, images=settings.get("modalities", {}).get("vision"))
        if target.preset.name == "lmstudio":
            for model in (await fetch(target, f"{root}/api/v1/models", self._seconds))["models"]:
                for loaded in model["loaded_instances"]:
                    if loaded["id"] == target.seat.model_id:
                        return replace(
                            listed,
                            context=count(loaded["config"], "context_length") or listed.context,
                            images=model.get("capabilities", {}).get("vision"),
                            parameters=parameter_count(model.get("params_string")),
                        )
        return listed


def _source(target: Target) -> tuple[str, ApiKey | None]:
    return DIALECTS[target.preset.dialect].listing(target), target.key


def _telling(target: Target, failure: Reply) -> Fault | None:
    """Many servers have no listing, and some keys may call a model but not list them. Neither is a fault."""
    fault = failure.fault
    if fault is None or fault.status in (403, 404, 405, 501) or _MAY_NOT_LIST.search(fault.message):
        return None
    if fault.kind == "timeout":
        return replace(fault, message=f"{host_of(target.address)} did not list its models in time.")
    return fault


def _find(target: Target, models: list[ListedModel]) -> ListedModel | None:
    """Its `name` is the one to call it by: as the seat has it, in the listing's letter case."""
    wanted = target.seat.model_id
    routed = target.preset.name == "openrouter"
    suffix = next((suffix for suffix in _ROUTING if routed and wanted.endswith(suffix)), "")
    # With one model, llama.cpp answers to any name.
    if target.preset.name == "llamacpp" and len(models) == 1:
        return replace(models[0], name=wanted)
    spellings = {
        spelling + suffix: model
        for model in reversed(models)
        for name in (*model.aliases, model.name)
        for spelling in (name, name.removesuffix(":latest"), name.removeprefix("models/"))
    }
    if wanted in spellings:
        return replace(spellings[wanted], name=wanted)
    folded = wanted.casefold()
    return next((replace(m, name=name) for name, m in spellings.items() if name.casefold() == folded), None)


def _unlisted(target: Target, models: list[ListedModel]) -> str:
    name = target.seat.model_id
    remedy = f"To fetch it, run `ollama pull {name}`. " if target.preset.name == "ollama" else ""
    return (
        f"'{target.seat.model}': {host_of(target.address)} lists no model '{name}'. "
        f"{suggest(name, (model.name for model in models))} {remedy}"
        "To call it all the same, set check_model = false on the seat."
    )
