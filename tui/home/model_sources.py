"""The three ways to get models on the start screen: an API key, an installed agent, or a download."""

from dataclasses import replace

from rich.text import Text

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.limits import MAX_SEATS
from naysay.providers.agents.installed import find_agents
from naysay.providers.auth.pasted_key import PROVIDER_TITLES
from naysay.providers.catalog.suggestions import AvailableModels
from naysay.providers.local.cache import Cache
from naysay.providers.local.pinned_models import RECOMMENDED, SIZES, PinnedModel
from naysay.text import count_of
from naysay.tui import launch
from naysay.tui.dialogs.key_entry import add_key
from naysay.tui.dialogs.progress import with_host
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.home.setup import SEATS_OFFERED, Setup

_AGENT_STATUS = {
    "ready": ("installed", "good"),
    "no_adapter": ("needs its adapter", "caution"),
    "absent": ("not installed", "muted"),
}
_ABOUT_AGENTS = (
    "An agent takes a seat under its own login, with no key. Choose one that is missing to see how to add it."
)
_ABOUT_DOWNLOADS = (
    f"They are free, and nothing leaves this computer. Take local/{RECOMMENDED} for real use, though hosted "
    "models are far stronger. Speeds are for one CPU core. A download that you stop goes on where it was."
)


class ModelSources:
    """Each way returns a sentence on what it did, or nothing if the user went back."""

    def __init__(self, screen: ActionScreen, setup: Setup) -> None:
        self._screen, self._setup = screen, setup

    async def key(self, pasted: str = "") -> str:
        if (found := await add_key(self._screen, pasted)) is None:
            return ""
        setup, title = self._setup, PROVIDER_TITLES[found.provider]
        others = [each for each in self._available.found if each.provider != found.provider]
        setup.available = replace(self._available, found=[*others, found])
        if not found.models:
            return (
                f"The key is saved, but {title} listed no models, so it is untested. "
                f"Choose a seat, and name its model as {found.provider}/MODEL."
            )
        saved = f"The key works and is saved. {title} offers {count_of(len(found.models), 'model')}"
        if setup.seats_chosen:
            return f"{saved}. Choose a seat to give it one."
        setup.suggest_seats()
        return f"{saved}, and the seats are filled."

    async def agent(self) -> str:
        agents = {agent.model: agent for agent in sorted(find_agents(), key=lambda a: a.status != "ready")}
        rows = [Row(model, Text(a.title), Text(*_AGENT_STATUS[a.status])) for model, a in agents.items()]
        if (model := await self._screen.ask.choice("Seat a coding agent", rows, about=_ABOUT_AGENTS)) is None:
            return ""
        agent = agents[model]
        if agent.status != "ready":
            raise UsageError(f"{agent.detail}\n{agent.advice}")
        return f"{agent.title} {self._seat(model)}. It must be logged in already."

    async def download(self) -> str:
        cache = Cache()
        rows = [_download_row(size, cache) for size in reversed(SIZES.values())]
        if (model := await self._screen.ask.choice("Download a model", rows, about=_ABOUT_DOWNLOADS)) is None:
            return ""
        models = launch.models_of(self._screen)
        if not await with_host(self._screen, lambda host: models.prepare([SeatSpec(model=model)], host)):
            return f"The download of {model} is stopped. What arrived is kept: choose it again to go on."
        # A copy forgets which models were ready.
        self._setup.available = replace(self._available)
        return f"{model} is ready, and {self._seat(model)}."

    @property
    def _available(self) -> AvailableModels:
        return self._setup.available or AvailableModels()

    def _seat(self, model: str) -> str:
        """Give the model every seat if there was nothing better to seat, and otherwise one more."""
        setup = self._setup
        if not setup.seats_chosen and all(seat.backend.built_in for seat in setup.seats):
            setup.choose_seats([SeatSpec(model=model)] * SEATS_OFFERED)
            return "has every seat"
        if len(setup.seats) >= MAX_SEATS:
            return "can replace a seat, since all are taken"
        setup.choose_seats([*setup.seats, SeatSpec(model=model)])
        return "has a new seat"


def _download_row(size: PinnedModel, cache: Cache) -> Row:
    arrived = sum(file.stat().st_size for file in cache.downloads(size).glob("*"))
    begun = f"{min(99, 100 * arrived // size.download_bytes)}% here" if arrived else ""
    status = "ready" if cache.has(size) else begun
    purpose = Text("recommended", "good") if size.name == RECOMMENDED else Text(size.good_for, "muted")
    words = f"local/{size.name:<7} {status or size.download:>8}  {size.likely_speed:<24} "
    return Row(f"local/{size.name}", Text.assemble(words, purpose))
