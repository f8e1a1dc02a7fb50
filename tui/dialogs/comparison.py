"""Choosing a second session, and showing the two side by side."""

import asyncio

from rich.text import Text

from naysay.documents.terminal import side_by_side
from naysay.errors import UsageError
from naysay.store import library
from naysay.store.library import SessionSummary
from naysay.store.recording import StoredRecording
from naysay.tui.archive import Archive
from naysay.tui.framework.page_overlay import PageOverlay
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.labels import brief


def _relation(entry: SessionSummary, recording: StoredRecording) -> str:
    parent = recording.state.forked.parent if recording.state.forked else None
    if entry.id == parent:
        return "its parent"
    if entry.parent == recording.id:
        return f"its fork at {entry.forked_at}"
    if parent and entry.parent == parent:
        return "a fork of its parent"
    return "same question" if entry.question == recording.state.question else ""


async def compare(screen: ActionScreen, archive: Archive, recording: StoredRecording) -> None:
    """Ask which session to compare with, related ones first, and show the comparison."""
    entries = await asyncio.to_thread(library.sessions, archive.database())
    others = [(_relation(entry, recording), entry) for entry in entries if entry.id != recording.id]
    if not others:
        raise UsageError("The library holds no other session. Fork this one in its replay, and compare then.")
    others.sort(key=lambda pair: (not pair[0], pair[0] == "same question"))
    rows = [
        Row(e.id, Text.assemble((f"{e.id} ", "bold"), brief(e.question)), Text(f" {kin}", "accent"))
        for kin, e in others
    ]
    if (id := await screen.ask.choice(f"Compare {recording.id} with which session?", rows)) is None:
        return
    compared = await asyncio.to_thread(lambda: archive.reports.comparison(recording, archive.recording(id)))
    page = [side_by_side(*cells) for cells in compared]
    title = f"{recording.id} on the left, {id} on the right"
    await screen.open(PageOverlay(title, page))
