"""Draw the README's picture from the shipped recording: `uv run python tests/screenshot.py`."""

import asyncio
import tempfile
from pathlib import Path

from naysay.demo.shipped import SAMPLE
from naysay.store.database import Database
from naysay.store.import_export import read_recordings
from support.browsing import replaying


async def main():
    (recording,) = read_recordings(SAMPLE)
    at = recording.state.last_escalation("homogenised").seq
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "empty.db") as database:
        async with replaying(database, SAMPLE, (140, 40), at) as ui:
            await ui.see("Recommended")
            ui.picture(Path(__file__).parents[1] / "docs" / "screen.png")


if __name__ == "__main__":
    asyncio.run(main())
