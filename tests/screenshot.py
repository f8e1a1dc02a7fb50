"""Draw the README's picture from the shipped recording: `uv run python tests/screenshot.py`."""

import asyncio
from pathlib import Path

from naysay.demo.shipped import SAMPLE
from naysay.protocols import registry
from naysay.store.transfer import read_recordings
from naysay.tui.feed import Feed
from support.screen import showing


async def main():
    (recording,) = read_recordings(SAMPLE)
    history = recording.history
    state = history.state_at(history.commit_end(recording.state.last_escalation("homogenised").seq))
    async with showing(Feed(state, registry.load(state.protocol)), (140, 38)) as ui:
        await ui.see("Recommended")
        ui.picture(Path(__file__).parents[1] / "docs" / "screen.png")


if __name__ == "__main__":
    asyncio.run(main())
