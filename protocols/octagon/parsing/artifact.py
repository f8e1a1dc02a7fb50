"""Parsing a round 3 artifact: the one buildable thing that a seat commits to."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from pydantic import BaseModel

from naysay.protocols.octagon.parsing import fields
from naysay.protocols.octagon.parsing.cases import Case, read_cases
from naysay.protocols.octagon.parsing.criteria import Criteria, Criterion, read_verdicts
from naysay.protocols.octagon.parsing.lines import ReplyLine, lines_of
from naysay.text import one_line

MAX_LINES = 500
MIN_TESTS = 3

_MOST_DRAFTS = 8
_DECLARED = re.compile(
    r"(?:@\w+ )?(?:(?:async|export|pub) )*"
    r"(?:(?:def|function|fn|func) (?!test)[\w.]+\s*\(|(?:class|struct|interface) [A-Z]\w*\s*(?:$|[(:{—–-]))"
)
_SIGNATURE_LABEL = re.compile(r"^[\w /]{0,30}(?:function|method|signature|class)(?:e?s)?: ", re.IGNORECASE)
_CALLED = re.compile(r"[A-Za-z_][\w.]*\(")
_RETURNS = re.compile(r"\s*(?:->|→)\s*[\w.]+(?:\[.*?\]+(?![,\w\]]))?(?: \| \w+)*")
_MADE_UP = re.compile(
    r"(?:synthetic|simulated|fabricated|mock|self-generated|randomly generated)", re.IGNORECASE
)
_OUTSIDE = re.compile(
    r"\b(?:real(?:-world)?|public|production|recorded|collected|published|donated|historical|attached)"
    r"(?: [\w-]+){0,2} (?:data(?:sets?)?|logs|traces|corpus|records|transcripts|benchmark)\b",
    re.IGNORECASE,
)
_NOT_YET = re.compile(
    r"\b(?:no|not|without|cannot|needs?|requires?|future|later|next|lacks?|mimic\w*)\b", re.I
)


class Artifact(BaseModel, frozen=True):
    """A parsed artifact, with None or empty for a missing part. Never use `filename` as a path."""

    filename: str | None = None
    lines: int | None = None
    dependencies: list[str] | None = None
    signatures: list[str] = []
    tests: list[Case] = []
    passing: Criteria = Criteria()
    failing: Criteria = Criteria()
    # The words that speak of data made up for the test, and of data from outside.
    own_data: str | None = None
    outside_data: str | None = None

    @property
    def criteria(self) -> list[Criterion]:
        return [*self.passing.criteria, *self.failing.criteria]

    @property
    def self_tested(self) -> bool:
        """Whether the artifact is tested only on data that it generates."""
        return bool(self.own_data and not self.outside_data)

    @property
    def gaps(self) -> list[str]:
        required = {
            "a file name": self.filename,
            f"a line count of at most {MAX_LINES}": self.lines and self.lines <= MAX_LINES,
            "dependencies": self.dependencies is not None,
            "classes and functions with signatures": self.signatures,
            f"{MIN_TESTS} or more tests (input, expected, proves)": (
                sum(case.complete for case in self.tests) >= MIN_TESTS
            ),
            "what would prove it viable": self.passing.statements,
            "what would prove it not viable": self.failing.statements,
        }
        return [part for part, given in required.items() if not given]

    def updated_with(self, later: "Artifact") -> "Artifact":
        """Return a copy in which each part that `later` gives replaces this one's."""
        given = {name: value for name, value in later if value != getattr(Artifact(), name)}
        return self.model_copy(update=given)


def read_artifact(reply: str) -> Artifact:
    lines = lines_of(reply)
    names = dict(fields.file_fields(lines)[-_MOST_DRAFTS:])
    cuts = sorted({0, *names, len(lines)})
    drafts = [_draft(lines[start:end], names.get(start)) for start, end in pairwise(cuts)]
    return reduce(Artifact.updated_with, drafts, Artifact())


def _draft(lines: Sequence[ReplyLine], filename: str | None) -> Artifact:
    passing, failing = read_verdicts(lines)
    sentences = [part for line in lines for part in line.text.split(". ")]
    outside = (text for text in sentences if _OUTSIDE.search(text) and not _NOT_YET.search(text))
    return Artifact(
        filename=filename or fields.loose_file_name(lines),
        lines=fields.line_count(lines),
        dependencies=fields.dependencies(lines),
        signatures=_signatures(lines),
        tests=read_cases(lines),
        passing=passing,
        failing=failing,
        own_data=next((one_line(text, 240) for text in sentences if _MADE_UP.search(text)), None),
        outside_data=next((one_line(text, 240) for text in outside if not _MADE_UP.search(text)), None),
    )


def _signatures(lines: Sequence[ReplyLine]) -> list[str]:
    found = []
    for index, line in enumerate(lines):
        for text in line.cells or [_SIGNATURE_LABEL.sub("", line.text)]:
            declared = _DECLARED.match(text)
            if not declared and (line.code or not _CALLED.match(text)):
                continue
            whole = " ".join([text, *(other.text for other in lines[index + 1 : index + 24])])
            end = _closing_bracket(whole) if re.match(r"[^:(]*\w\s*\(", text) else None
            returns = _RETURNS.match(whole, end) if end else None
            if declared or returns or (end and (line.item or ": " in whole[:end])):
                bare = declared[0].rstrip(" (:{—–-") if declared else text
                signature = whole[: returns.end() if returns else end] if end else bare
                found.append(one_line(re.sub(r"(?<=\() |,? (?=\))", "", signature), 300))
    return list(dict.fromkeys(found))


def _closing_bracket(text: str) -> int | None:
    depth = 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.end()
    return None
