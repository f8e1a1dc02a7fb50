"""The models within a user's reach, and which of them to seat for someone who has named none."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from naysay.config.user_config import Roster, UserConfig, own_config_or_defaults
from naysay.providers.catalog.discovery import Found, discover
from naysay.providers.catalog.labs import lab_of
from naysay.providers.local.cache import Cache
from naysay.providers.local.pinned_models import SIZES

FALLBACK = "local/small"

# Listings do not say what a model is for, so these go by its name.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|\bbge|minilm|whisper|tts|transcri|speech|audio|realtime|\blive|image|dall-e|sora|veo|"
    r"moderation|guard|ocr|babbage|davinci"
)
_SPECIAL = re.compile(r"preview|\bexp|beta|search|research|code|vision|computer|nano|lite|:free|\bpro\b")
_MID_PRICED = re.compile(r"\b(sonnet|flash|mini|medium|chat)\b")
_VERSION = re.compile(r"(?<![\d.])(\d)(?:[.-](\d))?(?![\db])")
_LABS_FIRST = ("anthropic", "openai", "google")


def _preference(model: str) -> tuple[bool, bool, int, int, int]:
    """Lowest first: a general model, of a lab's middle price, in its latest version."""
    name = model.rpartition("/")[2].casefold()
    major, minor = version.groups(0) if (version := _VERSION.search(name)) else (0, 0)
    return bool(_SPECIAL.search(name)), not _MID_PRICED.search(name), -int(major), -int(minor), len(name)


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
    def models(self) -> dict[str, str]:
        """Each model, with a word on where it comes from. The user's own come first."""
        rosters = [Roster(seats=self.config.seats, hub=self.config.hub), *self.config.rosters.values()]
        own = {seat.model: "your config" for r in rosters for seat in (*r.seats, r.hub) if seat}
        listed = {model: "your key" if by.hosted else "your server" for model, by in self._listed.items()}
        cache = Cache()
        built_in = {
            f"local/{name}": f"built in, {'ready' if cache.has(size) else f'{size.download} to download'}, "
            f"{size.likely_speed}"
            for name, size in sorted(SIZES.items(), key=lambda item: f"local/{item[0]}" != FALLBACK)
        }
        return own | listed | built_in | {"manual/me": "you paste its replies"}

    def suggested(self, count: int) -> list[str]:
        """From as many labs as can be had, since one lab's models share their blind spots."""
        taken: Counter[str | None] = Counter()
        ranked: list[tuple[int, bool, int, int, str]] = []
        for model in sorted(self._listed, key=_preference):
            lab = lab_of(model)
            fame = _LABS_FIRST.index(lab) if lab in _LABS_FIRST else len(_LABS_FIRST) + (lab is None)
            ranked.append((taken[lab], not self._listed[model].hosted, fame, len(ranked), model))
            taken[lab] += 1
        models = [model for *_, model in sorted(ranked)] or [FALLBACK]
        return [models[index % len(models)] for index in range(count)]


async def look_around() -> AvailableModels:
    return AvailableModels(await discover())
