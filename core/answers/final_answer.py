"""Reading the answer that a reply commits to. The majority vote and the graders read it the same way."""

import re
from typing import Literal

from naysay.answers.choices import choice_in, options_in
from naysay.answers.code_blocks import code_of
from naysay.answers.final_marker import BOXED, final_of, result_opening
from naysay.answers.numbers import number_in, plain
from naysay.checks.syntax import parsed

AnswerType = Literal["number", "string", "code", "multi", "label"]
Label = Literal["discovery", "reparametrisation"]

# What models write when they forget the marker that they were asked for. A verdict on an answer is none.
_CUSTOMARY = re.compile(
    r"^[^\w\n]{0,12}answer[*_` ]{0,6}:|<answer>|^#### (?=[-$\d])|^[*# ]*(?-i:FINAL)\b[* ]*(?:=|- )?"
    r"|\bthe (?:final |correct )?answer is\b:?(?: (?:therefore|thus|indeed|still)\b)?+"
    r"(?![ *]*(?:not|(?:in)?correct|right|wrong|(?:in)?valid|accurate|unchanged|consistent)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_LABEL = re.compile(r"\b(?:(discovery)|re-?paramete?ri[sz]ation)\b", re.IGNORECASE)
_BARE_WORDS = 3


def answer_in(reply: str, type: AnswerType) -> str | None:
    """The answer as the reply writes it, or None if it commits to none."""
    if type == "code":
        return code_of(reply) or _unfenced(reply)
    marked = marked_in(reply) or _bare(reply, type)
    if marked is None or type in ("string", "multi"):
        return marked
    if type == "label":
        return label_in(marked)
    number = number_in(marked)
    return number.text if number else None


def ballot_in(reply: str, type: AnswerType, question: str = "") -> str | None:
    """The reply's answer in a standard form, so that replies which agree give the same text."""
    answer = answer_in(reply, type)
    if answer is None or type == "code":
        return answer
    if type == "string" and (options := options_in(question)):
        answer = choice_in(answer, options) or answer
    return ";".join(map(_canonical, answer.split(";") if type == "multi" else [answer]))


def normalised(answer: str) -> str:
    """Remove case, decoration, spacing and closing punctuation, and give times two-digit hours."""
    text = plain(answer).casefold().lstrip(" \"'“‘*_`").rstrip(" \"'”*_`.✅✓✔\ufe0f")
    # After a word it is an exclamation, and after a number or a variable a factorial.
    text = re.sub(r"(?<=[^\W\d]{2})!+$", "", text)
    # Brackets round one item, as round a letter of a multiple choice.
    text = re.sub(r"^(?:[(\[<]([\w :]+)[)\]>]|(\w)\))$", r"\1\2", text)
    return re.sub(r"^(\d:\d\d)$", r"0\1", re.sub(r" ?([,/]) ?", r"\1", text))


def label_in(text: str) -> Label | None:
    """The label that a text names, in any spelling. None if it names both, or denies one."""
    named = {bool(found[1]) for found in _LABEL.finditer(text)}
    if len(named) != 1 or re.search(r"\b(?:not|no)\b", text, re.IGNORECASE):
        return None
    return "discovery" if named.pop() else "reparametrisation"


def _canonical(part: str) -> str:
    text = normalised(part)
    number = number_in(part)
    return str(number.value) if number and number.text.casefold() == text else text


def marked_in(reply: str) -> str | None:
    if final := final_of(reply):
        return final
    last = max((*_CUSTOMARY.finditer(reply), *BOXED.finditer(reply)), key=re.Match.end, default=None)
    if last is None:
        return None
    result = result_opening(reply[last.end() :] if last.re is _CUSTOMARY else last[1])
    return result and re.split(r"(?<=\w{2}|\W\d)\. (?=[A-Z][a-z]* )", result)[0]


def _unfenced(reply: str) -> str | None:
    start = re.search(r"^(def|class|import|from) \w", reply, re.MULTILINE)
    code = reply[start.start() :] if start else None
    return code if code and (code == reply or parsed(code)) else None


def _bare(reply: str, type: AnswerType) -> str | None:
    """The answer of a reply that holds nothing else."""
    if len(reply.split()) > _BARE_WORDS or re.search(r":(?!\d)", reply):
        return None
    return (
        None if type == "number" and re.match(r"\s*[A-Za-z]{2,} ", reply) else result_opening(reply.strip())
    )
