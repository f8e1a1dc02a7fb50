"""The models within a user's reach, and which of them to seat for someone who has named none."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from naysay.config.user_config import Roster, UserConfig, own_config_or_defaults
from naysay.providers.agents.installed import InstalledAgent, find_agents
from naysay.providers.catalog.discovery import Found, discover
from naysay.providers.catalog.labs import lab_of
from naysay.providers.catalog.sizes import is_small_model
from naysay.providers.dialects.base import ListedModel
from naysay.providers.local.cache import Cache
from naysay.providers.local.pinned_models import RECOMMENDED, SIZES

FALLBACK = "local/small"

# Listings do not say what a model is for, so these go by its name.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|\bbge|minilm|whisper|tts|transcri|speech|audio|realtime|\blive|image|dall-e|sora|veo|"
    r"moderation|guard|ocr|babbage|davinci|turbo-instruct"
)
_SPECIAL = re.compile(
    r"preview|\bexp|beta|search|research|code|vision|computer|nano|lite|:free|chat-latest|(?:gpt|o\d).*-pro\b"
)
_MID_PRICED = re.compile(r"\b(sonnet|flash|mini|medium|chat)\b")
_VERSION = re.compile(r"(?<![\d.])(\d)(?:[.-](\d))?(?![\db])")
_DATED = re.compile(r"[-@](?:\d{4}-\d\d-\d\d|\d{8}|\d{3,4}|latest)$")
_LABS_FIRST = ("anthropic", "openai", "google")
# Dollars a million output tokens. Up to the first are a lab's light models, and past the second its dearest.
_LIGHT_UP_TO, _DEAREST_ABOVE = 5, 30
_OLD_AFTER_DAYS = 365


def _version(model: ListedModel) -> tuple[int, int]:
    found = _VERSION.search(model.name.rpartition("/")[2].casefold())
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def _day(model: ListedModel) -> int:
    try:
        return date.fromisoformat((model.released or "")[:10]).toordinal()
    except ValueError:
        return 0


def _ranked(models: dict[str, ListedModel], hosted: set[str]) -> list[str]:
    """One lab's models, best first: priced, general, recent, of its middle price, and then newest."""
    newest = max(map(_day, models.values()))
    generation = max(_version(model)[0] for model in models.values())

    def rank(seat: str) -> tuple[float, ...]:
        model = models[seat]
        name, (major, minor) = model.name.rpartition("/")[2].casefold(), _version(model)
        old = newest - _day(model) > _OLD_AFTER_DAYS if _day(model) else major < generation
        if model.price:
            price_band = 2 if model.price.output > _DEAREST_ABOVE else model.price.output <= _LIGHT_UP_TO
        else:
            price_band = not _MID_PRICED.search(name)
        # The budget can only guess at a model with no price.
        unpriced = seat in hosted and not model.price
        weak = bool(_SPECIAL.search(name) or is_small_model(model.parameters))
        return seat not in hosted, unpriced, weak, old, price_band, -_day(model), -major, -minor, len(name)

    # A model and its dated twin are one model, which goes by its shorter name.
    twins = {_DATED.sub("", seat): seat for seat in sorted(models, key=len, reverse=True)}
    return sorted(twins.values(), key=rank)


@dataclass(frozen=True)
class AvailableModels:
    found: Sequence[Found] = ()
    config: UserConfig = field(default_factory=own_config_or_defaults)

    @cached_property
    def _listed(self) -> dict[str, Found]:
        return {
            f"{each.provider}/{name}": each
            for each in self.found
            if each.usable
            for name in each.models
            if not _NOT_FOR_CHAT.search(name.casefold())
        }

    @cached_property
    def agents(self) -> list[InstalledAgent]:
        """The coding agents that are installed, with or without their adapters."""
        return [agent for agent in find_agents() if agent.status != "absent"]

    @cached_property
    def models(self) -> dict[str, str]:
        """Each model, with a word on where it comes from. The user's own come first."""
        rosters = [Roster(seats=self.config.seats, hub=self.config.hub), *self.config.rosters.values()]
        own = {seat.model: "your config" for r in rosters for seat in (*r.seats, r.hub) if seat}
        listed = {model: "your key" if by.hosted else "your server" for model, by in self._listed.items()}
        cache = Cache()
        built_in = {
            f"local/{name}": f"{'ready' if cache.has(size) else f'{size.download} to download'}, "
            f"{size.likely_speed}"
            for name, size in sorted(SIZES.items(), key=lambda item: f"local/{item[0]}" != FALLBACK)
        }
        agents = {agent.model: "your agent" for agent in self.agents if agent.status == "ready"}
        return own | listed | agents | built_in | {"manual/me": "you paste its replies"}

    def suggested(self, count: int) -> list[str]:
        """From as many labs as can be had, since one lab's models share their blind spots."""
        hosted = {seat for seat, found in self._listed.items() if found.hosted}
        by_lab: dict[str | None, dict[str, ListedModel]] = defaultdict(dict)
        for seat, found in self._listed.items():
            name = seat.partition("/")[2]
            by_lab[lab_of(seat)][seat] = found.listed.get(name) or ListedModel(name)
        fame = {lab: place for place, lab in enumerate(_LABS_FIRST)}
        # A model of unknown lab may be from one that is seated already.
        ranked = [
            (lab is None, place, seat not in hosted, fame.get(lab or "", len(fame)), seat)
            for lab, listed in by_lab.items()
            for place, seat in enumerate(_ranked(listed, hosted))
        ]
        models = [seat for *_, seat in sorted(ranked)]
        models = models or [f"local/{RECOMMENDED}" if Cache().has(SIZES[RECOMMENDED]) else FALLBACK]
        return [models[index % len(models)] for index in range(count)]


async def look_around() -> AvailableModels:
    return AvailableModels(await discover())
