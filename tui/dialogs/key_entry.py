"""Adding an API key: it is typed unseen, tried with a free request, and only then saved."""

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.auth.keys import ApiKey, find_key
from naysay.providers.auth.pasted_key import PROVIDER_TITLES, read_key
from naysay.providers.auth.saved_keys import keys_file, save_key
from naysay.providers.catalog.discovery import Found, try_key
from naysay.providers.catalog.presets import PRESETS
from naysay.tui.framework.input_dialogs import Accept, LineDialog
from naysay.tui.framework.screen import ActionScreen


class KeyDialog(LineDialog):
    def __init__(self, pasted: str, accept: Accept) -> None:
        *first, last = PROVIDER_TITLES.values()
        about = (
            f"From {', '.join(first)} or {last}.\n\n"
            f"naysay tests it with a free request, then saves it where only you can read it: {keys_file()}"
        )
        super().__init__("Paste an API key", about, " ".join(pasted.split()), accept, optional=False)
        self._line.password = True
        self._line.placeholder = "it stays hidden"
        self._line.hint = "enter to test and save it"

    async def offer(self, text: str) -> None:
        self.border_subtitle, self._fault.display = "testing…", False
        await super().offer(text)
        self.border_subtitle = ""
        # Nobody can correct what they cannot see, so the next paste replaces it.
        self._line.select_all()


async def add_key(screen: ActionScreen, pasted: str = "") -> Found | None:
    """Ask for a key, and return what its provider offers with it. Return None if the user goes back."""
    added: list[Found] = []

    async def accept(typed: str) -> None:
        read = read_key(typed)
        provider = read.provider or await screen.ask.choice(
            "Whose key is it?", list(PROVIDER_TITLES.items()), about="It is sent to this provider alone."
        )
        if provider is None:
            raise UsageError("The key was not saved. Press enter to choose its provider.")
        key = ApiKey(PRESETS[provider].keys[0], read.value)
        found = await try_key(PRESETS[provider], key)
        if dialog.closed.is_set():
            return
        if found.problem:
            raise UsageError(f"The key was not saved. {PROVIDER_TITLES[provider]}: {found.problem}")
        save_key(key)
        if find_key(SeatSpec(model=provider)) != key:
            raise UsageError(
                f"The key is saved, but another {key.variable}, in your environment or in ./.env, "
                "is used before it. Remove that one, and start naysay again."
            )
        added.append(found)

    dialog = KeyDialog(pasted, accept)
    await dialog.run(screen)
    return next(iter(added), None)
