"""Saving a session as a report or as data."""

import asyncio
import os
from contextlib import suppress

from naysay.errors import UsageError
from naysay.protocols import registry
from naysay.store.recording import StoredRecording
from naysay.store.redaction import Withholdable, notes_of, withhold
from naysay.tui.archive import Archive
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.typed_path import path_of

_FORMATS = {
    "html": "a report in one file, with the gauge's plot",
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

    async def save(typed: str) -> None:
        path = path_of(typed)
        if os.access(path, os.F_OK) and not await screen.ask.confirm(
            "Replace it?", f"{path} exists.", "replace"
        ):
            raise UsageError(f"{path} was left as it is. Choose another name.")
        holds = await asyncio.to_thread(
            lambda: archive.reports.export(withhold(recording, withheld), format, path)
        )
        screen.show_message(f"Wrote {path.absolute()}. {holds}")

    name = f"{recording.id}.{format if format in _FORMATS else f'{format}.json'}"
    await screen.ask.value("Save it where?", name, "The file's path", save)
