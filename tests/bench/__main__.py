"""Run the benchmarks and print their ratios: `uv run python tests/bench [NAME…]`."""

import importlib
import os
import pkgutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent


def apart(measure):
    """In a process of its own, so that it inherits no other benchmark's memory."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(measure).result()


def main(chosen):
    # In place of this folder, whose modules would shadow those of `support`.
    sys.path[0] = str(HERE.parent)
    names = [module.name for module in pkgutil.iter_modules([str(HERE)]) if module.name != "__main__"]
    modules = {name: importlib.import_module(f"bench.{name}") for name in names}
    benchmarks = {name: module.measure for name, module in modules.items() if hasattr(module, "measure")}
    if unknown := set(chosen) - benchmarks.keys():
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(benchmarks)}.")

    print("| Measure | Against | Figures | Result | Target |\n|---|---|---|---|---|", flush=True)
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(NAYSAY_CONFIG=folder, NAYSAY_DB=f"{folder}/naysay.db", NAYSAY_DISCOVER="0")
        for row in (row for name in chosen or benchmarks for row in apart(benchmarks[name])):
            missed += not row.met
            result = f"{row.value:.{2 if row.value < 10 else 0}f}{row.unit}{'' if row.met else ', missed'}"
            target = f"{'at least' if row.at_least else 'at most'} {row.target:g}{row.unit}"
            print(f"| {row.measure} | {row.against} | {row.figures} | {result} | {target} |", flush=True)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
