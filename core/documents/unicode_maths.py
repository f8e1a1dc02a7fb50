"""A formula as one line of Unicode, where that loses nothing. Otherwise it stays as it was typed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from naysay.documents.formulas import Formula, may_have_formula, split

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_RAISED = dict(zip("0123456789+-=()niT′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀ′*", strict=True))
_LOWERED = dict(zip("0123456789+-=()ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₘₙₜ", strict=True))
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303", "˙": "\u0307", "→": "\u20d7"}
_RELATIONS = frozenset("=<>≤≥≈≠∼≃≅≡∝≪≫∈∉⊂⊆⊃⊇→←↔⇒⇐⇔⟹⟺↦∣⊥")
_SUMS, _PRODUCTS = frozenset("+-±∓"), frozenset("×·⋅÷∪∩∧∨")
_OPENING, _CLOSING, _PUNCTUATION = frozenset("([{⟨"), frozenset(")]}⟩"), frozenset(",;.:")
_LARGE = frozenset("∑∏∫⋃⋂")
_ATOM = re.compile(r"(?:[\d.]+|[^\W\d][\u0300-\u036f\u20d7]?|∞)[⁰-₟²³¹ᵢⱼ]*")


class _Lossy(Exception):
    """The formula has a part that one line of Unicode cannot show."""


def with_unicode_maths(text: str) -> str:
    """Return plain text with its formulas made readable."""
    if not may_have_formula(text):
        return text
    return "".join(piece if isinstance(piece, str) else readable(piece) for piece in split(text))


@lru_cache(maxsize=2048)
def readable(formula: Formula) -> str:
    from naysay.documents import mathml

    row = mathml.parse(formula.tex)
    try:
        return formula.source if row is None else _text(row).strip() or formula.source
    except (_Lossy, RecursionError):
        return formula.source


def _text(node: "Element") -> str:
    parts = list(node)
    if "bold" in node.get("mathvariant", "") or node.get("linethickness") == "0":
        raise _Lossy
    match node.tag, parts:
        case "mi" | "mn" | "mo" | "mtext", _:
            return (node.text or "").replace("−", "-").replace("\xa0", " ")
        case "mspace", _:
            return "  " if node.get("width", "0")[0] != "0" else " "
        case "mrow" | "mstyle", _:
            return _row(parts)
        case "menclose", _:
            return f"⟦{_row(parts)}⟧"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", [inside]:
            return f"√{_grouped(inside)}"
        case "msub", [base, below]:
            return _base(base) + _script(below, _LOWERED, "_")
        case "msup", [base, above]:
            return _base(base) + _script(above, _RAISED, "^")
        case "msubsup", [base, below, above]:
            lowered = _script(below, _LOWERED, "_")
            if lowered.startswith("_") and len(lowered) > 2 and not lowered.endswith(")"):
                lowered = f"_({lowered[1:]})"
            return _base(base) + lowered + _script(above, _RAISED, "^")
        case "mover", [base, accent] if len(_text(base)) == 1 and accent.text in _ACCENTS:
            return unicodedata.normalize("NFC", _text(base) + _ACCENTS[accent.text])
    raise _Lossy


def _row(nodes: Sequence["Element"]) -> str:
    """Join the parts, with the spaces and brackets that stand in for layout."""
    nodes = [_unwrapped(node) for node in nodes]
    texts = [_text(node) for node in nodes]
    line = before = ""
    for at, (node, text) in enumerate(zip(nodes, texts, strict=True)):
        after = next((each for each in texts[at + 1 :] if each.strip()), "")
        starts_term = not before or before in _RELATIONS | _SUMS | _OPENING | _PUNCTUATION
        ends_term = not after or after in _RELATIONS | _SUMS | _CLOSING | _PUNCTUATION
        if node.tag == "mfrac" and before[-1:].isdigit():
            # It may be a mixed number or a product.
            raise _Lossy
        open_root = node.tag == "msqrt" and not ends_term and text[-1] != ")"
        within_number = before.isdigit() and (text == ":" or re.fullmatch(r"\d{3}(\.\d+)?", after))
        if open_root or (node.tag == "mfrac" and not (starts_term and ends_term)):
            text = f"({text})"
        elif text in _RELATIONS or (
            text in _SUMS | _PRODUCTS and not starts_term and before not in _PRODUCTS
        ):
            text = f" {text} " if before else text
        elif len(nodes) > 1 and text in (",", ";", ":") and not within_number:
            text += " "
        elif _stands_apart(node, text):
            flat = bool(re.search("[_^]", text))
            touches = ends_term or after == "/" or (after[0] in "([" and not flat)
            text = (" " if before[-1:].isalnum() and not flat else "") + text + ("" if touches else " ")
        line += text.lstrip(" ") if line.endswith(" ") else text
        before = texts[at] if text.strip() else before
    return line


def _unwrapped(node: "Element") -> "Element":
    """The only child of a group, unless it is a comma: braces take away the space after one."""
    while node.tag in ("mrow", "mstyle") and len(node) == 1 and node[0].text != ",":
        node = node[0]
    return node


def _stands_apart(node: "Element", text: str) -> bool:
    """Whether it would run into its neighbours: a name such as "log", a sum, or a script written flat."""
    named = node.tag != "mtext" and bool(re.match(r"[A-Za-z]{2,}", text))
    return (
        named
        or text[:1] in _LARGE
        or (node.tag in ("msub", "msup", "msubsup") and bool(re.search("[_^]", text)))
    )


def _grouped(node: "Element") -> str:
    text, inner = _text(node).strip(), _unwrapped(node)
    word = inner.tag == "mtext" and text.isalpha()
    return text if word or _ATOM.fullmatch(text) or _is_bracketed(text.removeprefix("√")) else f"({text})"


def _base(node: "Element") -> str:
    text, inner = _text(node), _unwrapped(node)
    name = inner.tag == "mrow" and all(each.get("mathvariant") for each in inner)
    simple = name or inner.tag in ("mi", "mn", "mo", "mtext", "mover")
    return text if simple or _is_bracketed(text) else f"({text})"


def _is_bracketed(text: str) -> bool:
    """Whether one pair of brackets holds all of it."""
    depth = 0
    for at, char in enumerate(text):
        depth += (char in _OPENING) - (char in _CLOSING)
        if depth <= 0:
            return 0 < at == len(text) - 1
    return False


def _script(node: "Element", small: dict[str, str], mark: str) -> str:
    spaced = _text(node).strip()
    text = re.sub(r" ?([-+=,]) ?", r"\1", spaced)
    if all(char in small for char in text) and not re.search("[a-z]{3}", text):
        return "".join(small[char] for char in text)
    word = text.isalpha() and text.isascii() and mark == "_"
    return mark + (text if len(text) == 1 or word else f"({text})")
