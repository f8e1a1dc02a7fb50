"""The forms in which a source's sentences may be quoted: as they print, and without what interrupts them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from naysay.text.markup import Edit, Rewritten, TexPrinter

_DIGITS = "[⁰¹²³⁴-⁹]+"
_MARK = re.compile(rf"{_DIGITS}(?:(?:, ?|[⁻–-]){_DIGITS})*+(?![⁺⁻])|\[\^\d+\](?!:)")
# A raised number cites something after a word or a stop. After a number, a symbol or a unit it is a power.
_CITES = re.compile(r"(?:[^\W\d_¹²³⁰-₉]{2}|[.,;:!?”’\"]|(?:[^\W\d_]{3}|\d{4})\)) ?\Z")
_SQUARABLE = re.compile(
    r"(?:\b[^\W\d_]{1,2}|met(?:er|re)s?|inch(?:es)?|feet|miles?|sec|min|chi|eta|omega|sigma|sin|cos|\)) ?\Z",
    re.I,
)
# A link, which prints its words, or one of Pandoc's citations.
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,300})\]\([^\s()]{1,500}\)|\[(?:see )?-?@[^\[\]]{1,300}\]")
_PRINTED_CITATION = re.compile(
    r"\[\d+(?:\s*[-–,]\s*\d+)*\]|\((?:e\.g\.,? |see )?[A-Z][^()=\d]{1,80} (?:19|20)\d\d[^()=]{0,200}\)"
)


@lru_cache(maxsize=16)
def forms_of(text: str, is_tex: bool, asides: tuple[tuple[int, int], ...]) -> list[Rewritten]:
    """The forms that differ from the text as it is written."""
    forms = [Rewritten(text, _marks(text))]
    if is_tex:
        forms += [Rewritten(text, TexPrinter(text, footnotes).edits(text)) for footnotes in (True, False)]
    elif _MARKDOWN_LINK.search(text):
        forms.append(
            Rewritten(text, ((*found.span(), found[1] or "") for found in _MARKDOWN_LINK.finditer(text)))
        )
    if asides:
        running = Rewritten(text, ((start, end, "") for start, end in asides))
        forms += [running, Rewritten(running, _marks(running.text))]
    return list({form.text: form for form in forms if form.text != text}.values())


def quotation_forms(quotation: str, text: str, is_tex: bool) -> list[str]:
    """A quotation of TeX may keep some of its markup, or hold the citations that it prints."""
    if not is_tex:
        return [quotation]
    printed = Rewritten(quotation, TexPrinter(text).edits(quotation)).text
    uncited = _PRINTED_CITATION.sub("", printed) if "cite" in text else printed
    return list(dict.fromkeys([quotation, printed, uncited]))


def _marks(text: str) -> Iterator[Edit]:
    for found in _MARK.finditer(text):
        before = text[max(0, found.start() - 12) : found.start()]
        is_power = found[0] in ("²", "³") and _SQUARABLE.search(before)
        if found[0].startswith("[") or (_CITES.search(before) and not is_power):
            yield *found.span(), ""
