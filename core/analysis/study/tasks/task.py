"""A task: what the models are asked, and the key that they never see."""

import re
from fractions import Fraction
from typing import Literal

from naysay.answers.final_answer import AnswerType, Label
from naysay.config.models import Config

# The working is asked for first: a small model that meets the marker early opens with a guess.
_CLOSING = 'Work it out step by step. Only then write "FINAL:" and {}, as your last line.'
_INSTRUCTIONS = {
    "number": _CLOSING.format("the number alone"),
    "string": _CLOSING.format("the answer alone"),
    "multi": _CLOSING.format("the answers, in order, separated by semicolons"),
    "label": "Is this a discovery, or a reparametrisation: a known result in new words or variables? "
    + _CLOSING.format("that one word"),
}


class AnswerKey(Config):
    type: Literal["number", "string"]
    # A number is kept as text, so that it stays exact.
    value: str
    # The decimal places to which a number must agree.
    precision: int | None = None

    @property
    def tolerance(self) -> Fraction:
        """Half a unit in the last place. A whole number must be exact, unless places are asked for."""
        if not self.precision and ("/" in self.value or Fraction(self.value).denominator == 1):
            return Fraction(0)
        # A file drops the last zero of 12.50, and 12.46 is not that.
        written = max(2, len(self.value.partition(".")[2].rstrip("0")))
        return Fraction(10) ** -(written if self.precision is None else self.precision) / 2


class DraftTask(Config):
    """A draft to review. The seats get its files, and never its faults."""

    draft: str
    data: tuple[str, ...] = ()
    # For each planted fault, the words of the draft that hold it, in one place or several.
    faults: tuple[tuple[str, ...], ...] = ()
    # Of the sources as they were read, so that changed files make another study.
    sha256: tuple[str, ...] = ()
    characters: int = 0


class Task(Config):
    id: str
    type: str
    prompt: str
    answer_type: AnswerType
    tags: tuple[str, ...] = ()
    # One, or one for each part of a `multi`. Code has tests instead.
    keys: tuple[AnswerKey, ...] = ()
    function: str = ""
    visible_tests: tuple[str, ...] = ()
    hidden_tests: tuple[str, ...] = ()
    # Code that the tests share.
    prelude: str = ""
    # What people made of an audit's item.
    people: Label | None = None
    review: DraftTask | None = None

    @property
    def expected(self) -> str:
        return "; ".join(key.value for key in self.keys)

    @property
    def examples(self) -> str:
        """The visible tests, with the shared code if they call it."""
        tests = "\n".join(self.visible_tests)
        needed = any(f"{name}(" in tests for name in re.findall(r"(?m)^def (\w+)", self.prelude))
        return f"{self.prelude}\n{tests}" if needed else tests

    @property
    def question(self) -> str:
        """The prompt with its instructions, which is all that a run sees of the task."""
        if self.answer_type == "code":
            return "\n\n".join([self.prompt, *self._code_instructions()])
        if self.review or "FINAL:" in self.prompt:
            return self.prompt
        return f"{self.prompt}\n\n{_INSTRUCTIONS[self.answer_type]}"

    def _code_instructions(self) -> list[str]:
        defines = f" that defines `{self.function}`" if self.function else ""
        said = [f"Give the whole solution in one fenced Python block{defines}."]
        if any(test not in self.prompt for test in self.visible_tests):
            said.insert(0, f"It must pass these tests, among others:\n```python\n{self.examples}\n```")
        return said
