"""Judging by its parameter count whether a model is too small for the usual prompts and for tools."""

import re

# SmolLM3-3B is the smallest model that was seen to follow them.
_SMALL_BELOW = 3e9
_COUNT = re.compile(r"(?<![a-z0-9.])(?:(\d{1,3})x)?(\d{1,4}(?:\.\d+)?) ?([mbt])(?![a-z0-9])")
_UNITS = {"m": 1e6, "b": 1e9, "t": 1e12}


def parameter_count(written: object) -> float | None:
    """The count in a size or a model's name, such as "70.6B", "smollm2:135m" or "mixtral-8x7b"."""
    found = _COUNT.findall(str(written or "").casefold())
    # A name may give the window too, as in "qwen2.5-7b-instruct-1m".
    counts = [int(experts or 1) * float(size) * _UNITS[unit] for experts, size, unit in found]
    return max((each for each in counts if each > 1e7), default=None)


def is_small_model(parameters: float | None) -> bool | None:
    return None if parameters is None else parameters < _SMALL_BELOW
