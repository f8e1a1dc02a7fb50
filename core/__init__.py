"""Moderate live deliberation among language models, and replay it offline.

The public API is what `__all__` names, `naysay.commands`, and `naysay.protocols.kit` for new protocols.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from naysay import commands
    from naysay.api import (
        Recording,
        open_recording,
        resume,
        resume_async,
        review,
        review_async,
        rule,
        run,
        run_async,
    )
    from naysay.errors import NaysayError, UsageError
    from naysay.session.state import State
    from naysay.session.values import Choice

__all__ = [
    "Choice",
    "NaysayError",
    "Recording",
    "State",
    "UsageError",
    "commands",
    "open_recording",
    "resume",
    "resume_async",
    "review",
    "review_async",
    "rule",
    "run",
    "run_async",
]

_MODULES = {
    "Choice": "naysay.session.values",
    "NaysayError": "naysay.errors",
    "State": "naysay.session.state",
    "UsageError": "naysay.errors",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that the command line starts without the engine."""
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module 'naysay' has no attribute '{name}'")
    if name == "commands":
        return import_module("naysay.commands")
    return getattr(import_module(_MODULES.get(name, "naysay.api")), name)
