"""Installing Ollama's CPU build from conda-forge.

The solver runs in a process of its own, which can be cancelled and gives its memory back.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from naysay.errors import UsageError
from naysay.providers.local.cache import OLLAMA_VERSION, Cache
from naysay.providers.local.subprocess_guard import GuardedProcess
from naysay.text import one_line


async def install_runtime(cache: Cache) -> None:
    installer = await GuardedProcess.start([sys.executable, "-P", "-m", __name__, str(cache.root)])
    try:
        status = await installer.wait()
    finally:
        await installer.stop()
    if status or not cache.has_runtime():
        raise UsageError(
            f"Ollama could not be installed from conda-forge ({one_line(installer.last_words, 300)}). "
            "Check the network and run again, or seat a model on your own server, such as ollama/MODEL."
        )


async def _install(cache: Cache) -> None:
    import rattler

    packages = cache.root / "packages"
    shutil.rmtree(cache.runtime, ignore_errors=True)
    records = await rattler.solve(
        ["conda-forge"],
        [f"ollama {OLLAMA_VERSION}.* cpu*"],
        gateway=rattler.Gateway(cache_dir=packages / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, cache.runtime, cache_dir=packages, show_progress=False)
    shutil.rmtree(packages, ignore_errors=True)
    cache.runtime_stamp.touch()


if __name__ == "__main__":
    try:
        asyncio.run(_install(Cache(Path(sys.argv[1]))))
    except Exception as error:
        print(" ".join(str(error).split()), flush=True)
        os._exit(1)
    # The solver's threads can crash an interpreter that is shutting down.
    os._exit(0)
