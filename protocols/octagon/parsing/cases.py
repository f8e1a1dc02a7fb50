"""Parsing an artifact's tests, written as labelled lines, a table, comments or test functions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from pydantic import BaseModel

from naysay.protocols.octagon.parsing.lines import ReplyLine
from naysay.text import one_line

_PART_CHARS = 600
_PARTS = {
    "input": r"(?:test )?inputs?(?: data)?|given|setup|scenario",
    "expected": r"expect(?:ed|s|ation)?(?:[ _](?:outputs?|results?|behaviou?r|outcome))?|outputs?|then",
    "proves": r"(?:what[ _])?(?:(?:it|this)[ _])?(?:proves?|demonstrates|validates|verifies|shows)|purpose"
    r"|why it matters",
}
_NAMES = "|".join(f"(?P<{part}>{pattern})" for part, pattern in _PARTS.items())
_LABEL = re.compile(
    rf"(?:^|(?<=[.;,|→>()[\]}}{{:—–-]) ?|(?<=\s)(?=(?-i:[A-Z])))"
    rf"[\"']?(?:{_NAMES})[\"']?(?: \d+| \([^)]*\))?(?::|$)",
    re.IGNORECASE,
)
_COLUMN = re.compile(rf"(?:{_NAMES})\b", re.IGNORECASE)
_TITLE = re.compile(
    r"(?:(?:unit )?test(?:[ _]case)?|case|tc|t(?=\d))[ _#-]*(\d+|(?-i:[A-Z]))\b", re.IGNORECASE
)
_SECTION = re.compile(r"(?:[\w-]+ ){0,2}(?:tests|test (?:cases|suite|plan))(?: ?\([^)]*\))?:?", re.IGNORECASE)
_AFTER_TESTS = re.compile(r"convergence|(?:not |non-)?viab|falsif|(?:success|failure) crit", re.IGNORECASE)
_FUNCTION = re.compile(r"\s*(?:async )?def (test\w+)\(")
_THEN = re.compile(r"(?:→|->|=>|⇒)(?: returns?\b)?| (?:should |must )?returns? ")
_WHICH_PROVES = re.compile(r"(?:[(,;→]|->) ?(?:which )?(?:prov|show)(?:e?s|ing)\b")
_BARE_LABELS = re.compile(
    r"\bInput [^:].* Expect(?:ed|s)? |(?:: input |\binput=)[^:].*[;,] expect(?:ed|s)?[ =]"
)
_BARE_LABEL = re.compile(r"\b(input|expect(?:ed|s)?|proves)(?: ?=|(?= ))", re.IGNORECASE)


class Case(BaseModel, frozen=True):
    name: str = ""
    input: str = ""
    expected: str = ""
    proves: str = ""

    @property
    def complete(self) -> bool:
        return bool(self.input and self.expected and self.proves)


def read_cases(lines: Sequence[ReplyLine]) -> list[Case]:
    """Parse the tests. If a reply gives them in two forms, only the fuller form counts."""
    starts = [index for index, line in enumerate(lines) if not line.code and _SECTION.fullmatch(line.text)]
    forms = []
    for start in (*reversed(starts[-3:]), 0):
        part = lines[start:]
        forms += [
            _from_table(part),
            _from_labels(part),
            _from_code(part),
            _from_list(part[1:]) if start in starts else [],
        ]
        if any(case.complete for cases in forms for case in cases):
            break
    return max(forms, key=lambda cases: (sum(case.complete for case in cases), len(cases)))


def describes_a_case(line: ReplyLine) -> bool:
    """Whether the line describes one test, so that its numbers are not criteria for the artifact."""
    return any(label["input"] or label["expected"] for label in _LABEL.finditer(line.text) if ":" in label[0])


def _case(parts: dict[str, str]) -> Case:
    return Case(**{name: one_line(text.strip(" \n,;|→—–"), _PART_CHARS) for name, text in parts.items()})


def _from_table(lines: Sequence[ReplyLine]) -> list[Case]:
    cases: list[Case] = []
    columns: list[str] = []
    for line in lines:
        named = [(found.lastgroup or "") if (found := _COLUMN.match(cell)) else "name" for cell in line.cells]
        if "expected" in named and ":" not in line.text and not columns:
            columns, cases = named, []
        elif columns and line.cells:
            if line.text.strip("|-: "):
                cases.append(_case(dict(zip(columns, line.cells, strict=False))))
        elif line.text:
            columns = []
    return cases


@dataclass
class _Draft:
    name: str = ""
    parts: dict[str, str] = field(default_factory=dict)
    # A label that only a test has was used: "Input" and "Output" alone describe a function.
    is_test: bool = False

    def add(self, part: str, text: str) -> None:
        self.parts[part] = f"{self.parts.get(part, '')[:_PART_CHARS]} {text}".strip()

    def has_room_for(self, part: str) -> bool:
        """Whether `part` belongs to this test. A titled test may have both a scenario and an input."""
        restated = part == "input" and "expected" not in self.parts and bool(_TITLE.match(self.name))
        return restated or part not in self.parts

    def case(self) -> Case:
        """Build the `Case`. With no labelled input, the title serves: "Test 1: an empty list"."""
        return _case({"name": self.name, "input": _untitled(self.name)} | self.parts)


def _from_labels(lines: Sequence[ReplyLine]) -> list[Case]:
    drafts, part = [_Draft()], ""
    for line in lines:
        text = _BARE_LABEL.sub(r"\1:", line.text) if _BARE_LABELS.search(line.text) else line.text
        text = text.replace(". This proves ", ". Proves: ")
        labels = [found for found in _LABEL.finditer(text) if ":" in found[0] or found[0] == text]
        lead = text[: labels[0].start()] if labels else text
        if _TITLE.match(lead) or _FUNCTION.match(line.raw):
            drafts.append(_Draft(lead, is_test=True))
            part = ""
        elif part and not labels:
            closed = line.heading or line.rule or _AFTER_TESTS.match(text) or text.endswith("if:")
            if closed or (not text and drafts[-1].parts[part]) or (line.code and part == "proves"):
                part = ""
            else:
                drafts[-1].add(part, text)
        for label, end in zip(labels, [*(found.start() for found in labels[1:]), None], strict=False):
            part = label.lastgroup or ""
            if label is labels[0] and not drafts[-1].has_room_for(part):
                drafts.append(_Draft(lead))
            drafts[-1].add(part, text[label.end() : end])
            drafts[-1].is_test |= bool(re.search("(?i)expect|prove", label[0]))
    return _last_drafts(draft.case() for draft in drafts if draft.is_test and draft.parts.get("expected"))


def _untitled(text: str) -> str:
    return _TITLE.sub("", text, count=1).strip(" :.-—–")


def _last_drafts(cases: Iterable[Case]) -> list[Case]:
    by_number = {found[1] if (found := _TITLE.match(case.name)) else repr(case): case for case in cases}
    return list(by_number.values())


def _from_code(lines: Sequence[ReplyLine]) -> list[Case]:
    """Parse test functions, or else stretches of code under comments such as "# Test 1: empty list"."""
    starts = [(i, found[1], "") for i, line in enumerate(lines) if (found := _FUNCTION.match(line.raw))]
    titled = [(i, line.text, _untitled(line.text)) for i, line in enumerate(lines) if _is_code_title(line)]
    cases = []
    for index, name, purpose in max(starts, titled, key=len):
        body = list(_body(lines[index], lines[index + 1 : index + 80]))
        checks = [line.text for line in body if re.match(r"(?:self\.)?assert", line.text)]
        remarks = [line.text for line in body if line.remark]
        setup = [line.text for line in body if line.text not in (*remarks, *checks)]
        parts = {"input": setup or checks, "expected": checks, "proves": remarks or [purpose]}
        cases.append(_case({"name": name} | {part: "; ".join(texts) for part, texts in parts.items()}))
    return cases


def _is_code_title(line: ReplyLine) -> bool:
    return line.remark and bool(_TITLE.match(line.text))


def _body(start: ReplyLine, lines: Sequence[ReplyLine]) -> Iterator[ReplyLine]:
    filled = (line for line in lines if line.text)
    if _is_code_title(start):
        return takewhile(lambda line: line.code and not _is_code_title(line), filled)
    indent = start.raw.removesuffix(start.raw.lstrip())
    return takewhile(lambda line: line.raw.startswith((f"{indent} ", f"{indent}\t")), filled)


def _from_list(lines: Sequence[ReplyLine]) -> list[Case]:
    """Parse list items under a heading of tests, written as "input → expected → what it proves"."""
    cases: list[Case] = []
    for line in lines:
        titled = _TITLE.match(line.text)
        if not titled and (line.heading or _AFTER_TESTS.match(line.text)):
            break
        pieces = _THEN.split(_WHICH_PROVES.sub("→", _untitled(line.text)))
        parts = dict(zip(_PARTS, pieces, strict=False))
        if titled:
            cases.append(_case({"name": titled[0]} | parts))
        elif len(pieces) > 1 and cases and not cases[-1].expected:
            cases[-1] = _case({"name": cases[-1].name} | parts)
        elif len(pieces) > 1 and (line.item or line.remark) and not describes_a_case(line):
            cases.append(_case(parts))
    return _last_drafts(cases)
