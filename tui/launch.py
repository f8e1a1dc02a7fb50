"""Going to a live session from a screen that has loaded no provider."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from naysay.commands import Command
    from naysay.config.models import SessionSpec
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.tui.archive import Archive
    from naysay.tui.framework.screen import ActionScreen


def _models_of(stage: ActionScreen) -> Models:
    if stage.app.models is None:
        from naysay.providers.gateway import Gateway

        stage.app.models = Gateway()
    return stage.app.models


async def start(stage: ActionScreen, archive: Archive, spec: SessionSpec) -> None:
    """If the human goes back before the first call, no session is left behind."""
    made: list[str] = []

    async def opener(host: Host) -> Launch:
        from naysay.engine import launch

        launched = await launch.start(archive.database(create=True), spec, _models_of(stage), host)
        made.append(launched.engine.state.id)
        return launched

    if not await stage.app.open_session(opener) and made:
        from naysay.store.library import delete

        stage.app.engine = None
        await asyncio.to_thread(delete, archive.database(), *made)


async def resume(stage: ActionScreen, archive: Archive, session_id: str, *commands: Command) -> bool:
    """False if the human went back."""

    async def opener(host: Host) -> Launch:
        from naysay.engine import launch

        return await launch.resume(archive.database(), session_id, _models_of(stage), host, commands)

    return await stage.app.open_session(opener)
