"""Choosing a model from those that the user's keys and servers offer."""

from rich.text import Text

from naysay.providers.catalog.presets import PRESETS
from naysay.providers.catalog.suggestions import AvailableModels, look_around
from naysay.tui.dialogs.picker import Picker
from naysay.tui.framework.choice_dialog import matching
from naysay.tui.framework.input_dialogs import Accept
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.labels import brief

_ABOUT = "Search the models that were found, or name any as provider/model."


def _rows(available: AvailableModels) -> list[Row]:
    return [
        Row(model, Text(brief(model)), Text(f" {brief(where)}", "muted"))
        for model, where in available.models.items()
    ]


async def choose_model(
    screen: ActionScreen, title: str, accept: Accept, available: AvailableModels | None = None
) -> None:
    """Ask for a model and pass it to `accept`. Without `available`, look for models meanwhile."""
    rows = _rows(available or AvailableModels())

    def suggest(typed: str) -> list[Row]:
        found = matching(rows, typed)
        provider, _, name = typed.partition("/")
        unlisted = name and provider in PRESETS and found and found[0].id != typed
        return [*found, Row(typed, Text(brief(typed)), Text("as typed", "muted"))] if unlisted else found

    async def discover() -> None:
        rows[:] = _rows(await look_around())
        picker.suggest_again()

    picker = Picker(title, _ABOUT, "type to search", suggest, accept)
    await screen.open(picker)
    if available is None:
        picker.run_worker(discover())
    await picker.closed.wait()
