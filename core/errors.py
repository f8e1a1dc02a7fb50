"""Errors that reach the user as one message, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class NaysayError(Exception):
    """An error that the user can act on. Its message says what happened and what to do next."""


class UsageError(NaysayError):
    """A mistake in a file, a flag or a command. Nothing was changed."""


class StoreError(NaysayError):
    """The database could not be read or written."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """Return a sentence that names the nearest valid spelling, or else lists the choices."""
    choices = {choice.casefold(): choice for choice in valid}
    if nearest := get_close_matches(word.casefold(), choices, n=1, cutoff=0.55):
        return f"Did you mean '{choices[nearest[0]]}'?"
    if not choices:
        return "There is none to choose from."
    shown = list(choices.values())
    return f"Choose from: {', '.join(shown[:16])}{', …' if len(shown) > 16 else ''}."


def install_advice(extra: str) -> str:
    """How to add an optional feature's libraries. naysay is installed from its repository, not by name."""
    return (
        f"To add naysay[{extra}], run this in your copy of naysay's repository: "
        f"uv tool install --force '.[{extra}]' (or pip install '.[{extra}]')"
    )
