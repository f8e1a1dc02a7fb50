"""Saving a session as a report or as data."""

import asyncio
import os
from contextlib import ExitStack, suppress
from pathlib import Path

from textual.app import SuspendNotSupported

from naysay.errors import UsageError
from naysay.protocols import registry
from naysay.store.recording import StoredRecording
from naysay.store.redaction import Withholdable, notes_of, withhold
from naysay.tui.archive import Archive
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.typed_path import path_of

_FORMATS = {
    "html": "a report in one file, to read in a browser or to send",
    "md": "the same report in Markdown",
    "csv": "a row for each turn",
    "jsonl": "the whole recording, to replay or import",
    "db": "the whole recording, as SQLite",
}


async def _withheld(screen: ActionScreen, recording: StoredRecording) -> list[Withholdable] | None:
    held: list[Withholdable] = []
    if recording.state.sources:
        held.append("sources")
    if notes_of(recording.state):
        held.append("notes")
    if not held:
        return []
    choices = {"With everything": list[Withholdable]()} | {f"Without the {name}": [name] for name in held}
    choices[f"Without the {' and '.join(held)}"] = held
    about = "Replies may still quote what is left out."
    chosen = await screen.ask.choice("What goes in?", [(words, words) for words in choices], about=about)
    return choices.get(chosen or "")


async def export(screen: ActionScreen, archive: Archive, recording: StoredRecording) -> None:
    formats = dict(_FORMATS)
    with suppress(UsageError):
        formats |= dict.fromkeys(registry.load(recording.state.protocol).exports, "this protocol's own file")
    options = [(name, f"{name}: {words}") for name, words in formats.items()]
    if (format := await screen.ask.choice(f"Export {recording.id} as what?", options)) is None:
        return
    if (withheld := await _withheld(screen, recording)) is None:
        return

    written: dict[Path, str] = {}

    async def save(typed: str) -> None:
        path = path_of(typed)
        if os.access(path, os.F_OK) and not await screen.ask.confirm(
            "Replace it?", f"{path} exists.", "replace"
        ):
            raise UsageError(f"{path} was left as it is. Choose another name.")
        holds = await asyncio.to_thread(
            lambda: archive.reports.export(withhold(recording, withheld), format, path)
        )
        written[path.absolute()] = f"Wrote {path.absolute()}. {holds}"

    name = f"{recording.id}.{format if format in _FORMATS else f'{format}.json'}"
    await screen.ask.value("Save it where?", name, "The file's path", save)
    for path, message in written.items():
        if format != "html":
            screen.show_message(message)
        elif await screen.ask.confirm("The report is saved", message, "open it in your browser"):
            await _open_in_browser(screen, path)


async def _open_in_browser(screen: ActionScreen, path: Path) -> None:
    import webbrowser

    # Without a desktop, the browser may be one that takes over the terminal.
    with ExitStack() as away:
        with suppress(SuspendNotSupported):
            away.enter_context(screen.app.suspend())
            away.enter_context(screen.app.batch_update())
        opened = await asyncio.to_thread(webbrowser.open, path.as_uri())
    if not opened:
        raise UsageError(f"No browser was found here. Open {path} yourself.")
