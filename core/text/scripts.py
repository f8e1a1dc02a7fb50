"""Superscripts and subscripts in plain text, so that 10⁶ never reads as 106."""

import re

SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# An exponent, a charge, or a list of citations.
_NUMBERS = re.compile(r"[-−–+]?[0-9]*(?:(?<=[0-9])(?:, ?|[-−–])[0-9]+)*[-−+]?")
_RAISED_ALREADY = re.compile(r"st|nd|rd|th|[*†‡§®™°′,]+")


def raised(text: str) -> str:
    bare = text.strip()
    if not bare or _RAISED_ALREADY.fullmatch(bare):
        return text
    return text.replace(
        bare, bare.translate(SUPERSCRIPTS) if _NUMBERS.fullmatch(bare) else f"^{_braced(bare)}"
    )


def lowered(text: str) -> str:
    if not (bare := text.strip()):
        return text
    return text.replace(bare, bare.translate(_LOWERED) if bare.isdecimal() else f"_{_braced(bare)}")


def _braced(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"
