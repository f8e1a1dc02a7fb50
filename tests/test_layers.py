"""The import contract in pyproject.toml leaves no module out."""

import pkgutil
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_each_module_of_a_package_that_spans_layers_has_a_layer():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]
    named = {name.strip() for layer in contract["layers"] for name in layer.split("|")}
    modules = {
        f"{package}.{module.name}"
        for package in contract["exhaustive_ignores"]
        for module in pkgutil.iter_modules([ROOT / "core" / package])
    }
    assert modules and modules - named == set()
