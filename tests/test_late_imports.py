"""NumPy, SciPy and pandas take seconds to import, so nothing loads them until it computes with them."""

import subprocess
import sys
from pathlib import Path

PROGRAM = """
import asyncio, importlib, pathlib, pkgutil, sys
import naysay
from naysay.store.database import Database
from support.scenarios import panel
from support.screen import live
from support.sessions import run

for module in pkgutil.walk_packages(naysay.__path__, "naysay."):
    if not module.name.endswith(("__main__", ".conversion", ".harness")):
        importlib.import_module(module.name)

async def main():
    with Database(pathlib.Path("naysay.db")) as database:
        # The second panel starts from the catalogue that the first one filled.
        await run(database, panel.spec(None), panel.respond, "approve")
        async with live(database, panel.spec(None), panel.respond) as ui:
            await ui.see("pens")

asyncio.run(main())
print(*sorted({"numpy", "scipy", "pandas"} & set(sys.modules)))
"""


def test_no_module_and_no_live_panel_imports_them(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, ""), done.stderr
