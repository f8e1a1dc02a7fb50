"""A formula as MathML that can only draw mathematics: no link, colour, hidden text or foreign element."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from naysay.text import printable

_TOKENS = {"mi", "mn", "mo", "mtext"}
_TAGS = _TOKENS | {"mrow", "mspace", "mstyle", "menclose", "mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd"}
_TAGS |= {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_ATTRIBUTES = {"accent", "accentunder", "stretchy", "fence", "form", "movablelimits", "minsize", "maxsize"}
_ATTRIBUTES |= {"displaystyle", "linethickness", "columnalign", "mathvariant", "notation", "width"}
# Browsers draw only these, the last three through the report's stylesheet.
_VARIANTS = (None, "normal", "italic", "bold", "bold-italic")
_VALUE = re.compile(r"[a-z -]{1,40}|\d(?:\.\d+)?(?:em)?")
# A definition could expand without end.
_REFUSED = re.compile(r"\\(?:def|let|(?:re)?new[a-z]+|Declare\w+|href|url|style|class|unicode)(?![A-Za-z])")
_WORDS = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,} +[A-Za-z]{3,}")
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox|operatorname|mathrm)\s*\{[^{}]*\}")
# What the converter would drop or misread.
_REWRITES = (
    (r"(?<!\\)%", r"\\%"),
    (r"\\(begin|end)\{(?:aligned|align|split|eqnarray)\*?\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{gather(?:ed)?\*?\}", r"\\\1{matrix}"),
    (r"(\\math[a-z]+) +([A-Za-z0-9])", r"\1{\2}"),
    (r"\\not\s*=", r"\\neq "),
    (r"\\not\s*\\in(?![a-z])", r"\\notin "),
    (r"\\sim(?![a-z])", "∼"),
    (r"\\!|\\nonumber|\\notag", " "),
    (r"\^(?:\\circ(?![a-z])|\{\\circ\})", "°"),
)
_OPERATORS = frozenset("∼×·±∓÷≈≠≤≥→")


@lru_cache(maxsize=2048)
def parse(tex: str, display: bool = False) -> Element | None:
    """Convert a formula. Return None if any of it would be lost, or is not plain mathematics."""
    from latex2mathml.converter import convert_to_element

    bare = re.sub(r"\\.", "", tex)
    if _REFUSED.search(tex) or bare.count("{") != bare.count("}") or _WORDS.search(_TEXT.sub("", tex)):
        return None
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)
    if "\\\\" in tex and "\\begin" not in tex:
        tex = rf"\begin{{matrix}}{tex}\end{{matrix}}"
    try:
        (row,) = convert_to_element(tex, display="block" if display else "inline")
        return row if len(row) and all(map(_tidy, row.iter())) else None
    except Exception:  # The converter has many errors, with no common base.
        return None


def to_mathml(tex: str, display: bool) -> str | None:
    if (row := parse(tex, display)) is None:
        return None
    source = f'<annotation encoding="application/x-tex">{escape(printable(tex))}</annotation>'
    kind = "block" if display else "inline"
    return f'<math display="{kind}"><semantics>{_markup(row)}{source}</semantics></math>'


def _tidy(element: Element) -> bool:
    """Decode the element's text and drop the attributes that we do not allow. Return whether it is sound."""
    raw = element.text or ""
    if element.tag == "mtext":
        raw = re.sub(r"\\([%_#&$])", lambda sign: f"&#x{ord(sign[1]):X};", raw)
    # The converter leaves what it does not know as text.
    unknown = bool(re.search(r"[\\${}]", raw)) or (raw == "&" and element.tag != "mtext")
    element.text = printable(re.sub(r"&#x[0-9A-F]+;", lambda code: unescape(code[0]), raw))
    if element.text in _OPERATORS:
        element.tag = "mo"
    elif element.text in ("|", "‖", "/") and element.get("stretchy") != "true" and element.tag == "mo":
        # As an operator it would get space on both sides, even where it closes |d|.
        element.tag = "mi"
    elif re.fullmatch(r"\.\d+", element.text):
        element.tag = "mn"
    sound = element.get("mathvariant") in _VARIANTS and element.get("notation") in (None, "box")
    sound = sound and element.get("linebreak") is None
    element.attrib = {k: v for k, v in element.attrib.items() if k in _ATTRIBUTES and _VALUE.fullmatch(v)}
    return element.tag in _TAGS and sound and not unknown


def _markup(element: Element) -> str:
    attributes = "".join(f' {name}="{value}"' for name, value in element.attrib.items())
    inside = escape(element.text or "") + "".join(map(_markup, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"
