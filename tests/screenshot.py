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
    end_of_opening = recording.state.turns["T4"].seq - 2
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "empty.db") as database:
        async with replaying(database, SAMPLE, (140, 28), end_of_opening) as ui:
            await ui.see("P2 4469")
            ui.picture(Path(__file__).parents[1] / "docs" / "screen.png")


if __name__ == "__main__":
    asyncio.run(main())
