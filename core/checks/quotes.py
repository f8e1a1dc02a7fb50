"""Finding a quotation in a text, whatever the spacing, case and typography of either."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product

from naysay.checks.figures import compare, direction_of, figures_in
from naysay.checks.quote_forms import forms_of, quotation_forms
from naysay.session.values import CheckResult, Source
from naysay.sources import place_of
from naysay.text import NEGATORS, STOP_WORDS, one_line, words

_LEAST_WORDS = 3
_LEAST_CHARS = 8
_BLOCK_CHARS = 1024
_MOST_NEAR_MISSES = 1000
# The most text that an ellipsis may stand for.
_ELIDED_CHARS = 400
# The most of a paragraph that a reader is shown on each side of a quotation.
_CONTEXT_CHARS = 1000
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_ELLIPSIS = re.compile(r"\s*[\[(]?(?:…|\.\s?\.\s?\.)[\])]?\s*")
_POWER = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹])")
_IGNORED = frozenset("*_`\"'‘’‚‛“”„‟«»‹›′″「」\\\xad\u200b\u200c\u200d\u2060\ufeff")
_DASHES = frozenset("-‐‑‒–—―−")
# The "t" is what is left of "n't".
_NEGATIONS = NEGATORS | {"t"}
_COMMON = STOP_WORDS | NEGATORS | {"after", "before", "says", "source", "states"}


class _Folding(dict[int, str | None]):
    """For `str.translate`: what each character is compared as."""

    def __missing__(self, code: int) -> str | None:
        char = chr(code)
        if char.isspace() or char in _IGNORED or char in _DASHES:
            self[code] = None
        else:
            self[code] = unicodedata.normalize("NFKD", char).casefold().replace(" ", "")
        return self[code]


_FOLDING = _Folding()


class _Folded:
    """A text without case, spaces or typography, whose offsets map back to the original."""

    def __init__(self, original: str) -> None:
        self._original = original
        blocks = [
            original[start : start + _BLOCK_CHARS].translate(_FOLDING)
            for start in range(0, len(original), _BLOCK_CHARS)
        ]
        self._starts = list(accumulate(map(len, blocks), initial=0))
        self.text = "".join(blocks)

    def offset_of(self, folded: int) -> int:
        block = bisect_right(self._starts, folded) - 1
        start = block * _BLOCK_CHARS
        sizes = (len(_FOLDING[ord(char)] or "") for char in self._original[start : start + _BLOCK_CHARS])
        ends = accumulate(sizes, initial=self._starts[block])
        return start + next(index for index, end in enumerate(ends) if end > folded) - 1


_folded = lru_cache(maxsize=16)(_Folded)


def find_quote(quotation: str, text: str) -> int | None:
    """Where the quotation starts in `text`. Its parts around an ellipsis must follow each other closely."""
    if _too_short(quotation):
        return None
    if whole := _find(quotation, text, 0):
        return whole[0]
    parts = [part for part in _ELLIPSIS.split(quotation) if words(part)]
    if parts == [quotation]:
        return None
    spans: list[tuple[int, int, int]] = []
    for part in parts:
        if not (span := _find(part, text, spans[-1][2] if spans else 0)):
            return None
        spans.append(span)
    elided = [text[before[1] : after[0]] for before, after in pairwise(spans)]
    if any(len(gap) > _ELIDED_CHARS or _NEGATIONS.intersection(words(gap)) for gap in elided):
        return None
    return spans[0][0]


def find_in_source(quotation: str, source: Source) -> int | None:
    """Like `find_quote`, but the quotation may also be the sentence as it prints, without its notes."""
    if (offset := find_quote(quotation, source.text)) is not None or source.form == "table":
        return offset
    is_tex = source.name.lower().endswith(".tex")
    quotations = quotation_forms(quotation, source.text, is_tex)
    for form, quoted in product(forms_of(source.text, is_tex, source.asides), quotations):
        if (offset := find_quote(quoted, form.text)) is not None:
            return form.original_offset(offset)
    return None


def check_quote(
    quotation: str, claim: str, sources: Sequence[Source], for_reader: bool = False
) -> CheckResult:
    """Look for the quotation. `for_reader` gives its paragraph in place of the patterns' reading of it."""
    shown = "“" + one_line(quotation, 60).strip('"“”') + "”"
    readable = [source for source in sources if not source.withheld]
    if not readable:
        return CheckResult("invalid", "There is no source to quote from.")
    if _too_short(quotation):
        return CheckResult("invalid", f"{shown} is too short to check. Quote {_LEAST_WORDS} words or more.")
    for source in sorted(readable, key=lambda source: source.role != "evidence"):
        if (offset := find_in_source(quotation, source)) is None:
            continue
        found = f"{shown} is in {place_of(source, offset)}"
        if source.role == "subject":
            return CheckResult(
                "passed", f"{found}, the work under test, which verifies nothing", no_evidence=True
            )
        if for_reader:
            return CheckResult("passed", found, output=_paragraph(source, offset, offset + len(quotation)))
        if doubt := _doubt(quotation, claim):
            return CheckResult("passed", f"{found}, but {doubt}")
        return CheckResult("passed", found, decisive=True)
    # A misquotation leaves the claim without support, which is not to say that it is false.
    return CheckResult("failed", f"{shown} is in no source")


def _paragraph(source: Source, start: int, end: int) -> str:
    """The paragraph around a quotation, cut if it is long. A table's rows come with its header."""
    text = source.text
    before = text[max(0, start - _CONTEXT_CHARS) : start]
    # The match may be a little shorter than the quotation, or longer by what an ellipsis left out.
    end = max(start, end - 8)
    after = text[end : end + _CONTEXT_CHARS]
    head, tail = _BLANK_LINE.split(before)[-1], _BLANK_LINE.split(after)[0]
    cut_before, cut_after = len(head) == _CONTEXT_CHARS, len(tail) == _CONTEXT_CHARS
    header = text.partition("\n")[0][:_CONTEXT_CHARS] + "\n" if source.form == "table" and cut_before else ""
    passage = f"{head}{text[start:end]}{tail}".strip()
    return f"{header}{'…' if cut_before else ''}{passage}{'…' if cut_after else ''}"


def _too_short(quotation: str) -> bool:
    folded = quotation.translate(_FOLDING)[:_LEAST_CHARS]
    # A Chinese character says more than a letter does.
    width = sum(1 + (unicodedata.east_asian_width(char) == "W") for char in folded)
    return len(words(quotation)) < _LEAST_WORDS or width < _LEAST_CHARS


def _find(quotation: str, text: str, since: int) -> tuple[int, int, int] | None:
    """The match's start and end in `text`, and its end in the folded text, where `since` also lies."""
    quotation = quotation.strip("".join(_IGNORED) + " \n\t").rstrip(".,;:。")
    needle, folded = quotation.translate(_FOLDING), _folded(text)
    at = folded.text.find(needle, since) if needle else -1
    for _ in range(_MOST_NEAR_MISSES):
        if at < 0:
            break
        start, end = folded.offset_of(at), folded.offset_of(at + len(needle) - 1) + 1
        if _stands_alone(text, start, end) and _numbers(quotation) == _numbers(
            text[_signed(text, start) : end]
        ):
            return start, end, at + len(needle)
        at = folded.text.find(needle, at + 1)
    return None


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether neither end of the match cuts a word or a number."""
    for edge in (start, end):
        before, after = text[max(0, edge - 2) : edge], text[edge : edge + 2]
        # Scripts past U+0E00 are mostly written without spaces.
        pair = before[-1:] + after[:1]
        if len(pair) == 2 and pair.isalnum() and max(pair) < "\u0e00":
            return False
        if re.search(r"\d[.,]\|\d|\d\|[.,]\d|n\|['’]t", f"{before}|{after}"):
            return False
    return True


def _signed(text: str, start: int) -> int:
    """The start, moved back over a minus sign."""
    return start - 1 if re.search(r"(?<!\w)[-−]\d$", text[max(0, start - 2) : start + 1]) else start


def _numbers(text: str) -> list[str]:
    """The numbers in a text. They are compared apart, since folding makes 1-5, 15 and -15 alike."""
    plain = unicodedata.normalize("NFKC", _POWER.sub(" ", text)).replace("−", "-")
    return re.findall(r"(?:(?<![\w%)-])-)?\d+", plain)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in words(text) if word not in _COMMON}


def _doubt(quotation: str, claim: str) -> str | None:
    """Why a quotation that was found does not verify the claim."""
    claimed = _stems(claim)
    shared = claimed & _stems(quotation)
    if not shared or len(shared) < min(len(claimed), max(2, min(4, len(claimed) / 4))):
        return "it does not bear on the claim"
    if doubted := compare(
        [figure for figure in figures_in(claim) if not figure.is_year], figures_in(quotation)
    ).doubted:
        return f"it does not give the claim's figure, {doubted[0].text}"
    if direction_of(claim) * direction_of(quotation) < 0:
        return "one of it and the claim has a rise, and the other a fall"
    if bool(_NEGATIONS.intersection(words(claim))) != bool(_NEGATIONS.intersection(words(quotation))):
        return "only one of it and the claim is negated"
    return None
