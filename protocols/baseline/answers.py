"""Reading the answer that a reply commits to. The majority vote and the graders read it the same way."""

import re
import unicodedata
from fractions import Fraction
from typing import Literal

from naysay.checks.figures import Figure, figures_in
from naysay.protocols.panel.forms import code_of, final_of

AnswerType = Literal["number", "string", "code", "multi", "label"]
Label = Literal["discovery", "reparametrisation"]

_DECORATION = r"[ \t*_`#>]"
# What models write when they forget the marker that they were asked for.
_CUSTOMARY = re.compile(
    rf"(?:^{_DECORATION}*answer{_DECORATION}*:|\bthe (?:final |correct )?answer is\b:?|^#### (?=[-$\d]))"
    r"[\s*_`]*(.*)|\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}",
    re.IGNORECASE | re.MULTILINE,
)
_FRACTION = re.compile(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}")
_LATEX = re.compile(r"\\(?:boxed|text|mathrm|mathbf|textbf)\b|\\[,!()\[\]]|\\(?=[$%])|[{}]")
_RATIO = re.compile(r"(?<![\d.,/])(-?\d{1,30})\s?/\s?([1-9]\d{0,30})(?![\d/]|\.\d)")
_LABEL = re.compile(r"\b(?:(discovery)|re-?paramete?ri[sz]ation)\b", re.IGNORECASE)
_BARE_WORDS = 3


def answer_in(reply: str, type: AnswerType) -> str | None:
    """The answer as the reply writes it, or None if it commits to none."""
    if type == "code":
        return code_of(reply) or (reply if re.match(r"(def|class|import|from) \w", reply) else None)
    marked = _marked(reply)
    if marked is None or type in ("string", "multi"):
        return marked
    if type == "label":
        return label_in(marked)
    figure = number_in(marked)
    return figure.text.strip() if figure else None


def ballot_in(reply: str, type: AnswerType) -> str | None:
    """The same text for replies that give the same answer."""
    answer = answer_in(reply, type)
    if answer is None or type == "code":
        return answer
    return ";".join(map(_canonical, answer.split(";") if type == "multi" else [answer]))


def number_in(answer: str) -> Figure | None:
    """The result of any working in it, less asides in brackets. Rival figures, or a bound, are no answer."""
    text = _plain(answer)
    text = re.sub(r"\([^()]*\)", " ", text) if figures_in(text.partition("(")[0]) else text
    text = re.split("[=≈]", text)[-1]
    ratios = [Figure(found[0], Fraction(int(found[1]), int(found[2]))) for found in _RATIO.finditer(text)]
    figures = ratios + figures_in(_RATIO.sub(" ", text))
    figures = [figure for figure in figures if re.search(r"\d", figure.text)] or figures
    return figures[0] if len({figure.value for figure in figures}) == 1 and not figures[0].bound else None


def normalised(answer: str) -> str:
    """Without case, decoration, spacing or a closing full stop. Times have two-digit hours."""
    text = " ".join(unicodedata.normalize("NFKC", _plain(answer)).casefold().split())
    text = text.lstrip(" \"'“‘*_`").rstrip(" \"'”’*_`.")
    return re.sub(r"^(\d:\d\d)$", r"0\1", re.sub(r" ?([,/]) ?", r"\1", text))


def label_in(text: str) -> Label | None:
    """In any spelling. A text that names both labels, or denies one, gives neither."""
    named = {bool(found[1]) for found in _LABEL.finditer(text)}
    if len(named) != 1 or re.search(r"\b(?:not|no)\b", text, re.IGNORECASE):
        return None
    return "discovery" if named.pop() else "reparametrisation"


def _canonical(part: str) -> str:
    text = normalised(part)
    figure = number_in(text)
    return str(figure.value) if figure and figure.text.strip() == text else text


def _plain(text: str) -> str:
    return _LATEX.sub("", _FRACTION.sub(r"\1/\2", text))


def _marked(reply: str) -> str | None:
    if final := final_of(reply):
        return final
    found = ["".join(groups) for groups in _CUSTOMARY.findall(reply)]
    if not found and len(reply.split()) <= _BARE_WORDS and ":" not in reply:
        found = [reply]
    return (found[-1].strip().strip("*_` ") or None) if found else None
