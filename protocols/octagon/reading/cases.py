"""An artifact's tests, written as labelled lines, a table, comments or test functions."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pydantic import BaseModel

from naysay.protocols.octagon.reading.lines import Line
from naysay.text import one_line

_PART_CHARS = 600
_PARTS = {
    "input": r"(?:test )?inputs?(?: data)?|given|setup|scenario",
    "expected": r"expect(?:ed|s|ation)?(?:[ _](?:outputs?|results?|behaviou?r|outcome))?|outputs?|then",
    "proves": r"(?:what[ _])?(?:(?:it|this)[ _])?(?:proves?|demonstrates|validates|verifies|shows)|purpose",
}
_NAMES = "|".join(f"(?P<{part}>{pattern})" for part, pattern in _PARTS.items())
_LABEL = re.compile(
    rf"(?:^|(?<=[.;,|→>)\]}}{{:—–-]) ?|(?<= )(?=(?-i:[A-Z])))"
    rf"[\"']?(?:{_NAMES})[\"']?(?: \([^)]*\))?(?::|$)",
    re.IGNORECASE,
)
_COLUMN = re.compile(rf"(?:{_NAMES})\b", re.IGNORECASE)
_TITLE = re.compile(
    r"(?:(?:unit )?test(?:[ _]case)?|case|tc|t(?=\d))[ _#-]*(\d+|(?-i:[A-Z]))\b", re.IGNORECASE
)
_SECTION = re.compile(r"(?:[\w-]+ ){0,2}(?:tests|test (?:cases|suite|plan))(?: ?\([^)]*\))?:?", re.IGNORECASE)
_AFTER_TESTS = re.compile(r"convergence|(?:not |non-)?viab|falsif|(?:success|failure) crit", re.IGNORECASE)
_FUNCTION = re.compile(r"\s*(?:async )?def (test\w+)\(")
_ARROW = re.compile(r"\s*(?:→|->|=>|⇒)\s*")


class Case(BaseModel, frozen=True):
    name: str = ""
    input: str = ""
    expected: str = ""
    proves: str = ""

    @property
    def complete(self) -> bool:
        return bool(self.input and self.expected and self.proves)


def read_cases(lines: Sequence[Line]) -> list[Case]:
    """A reply that gives its tests in two forms has them counted once, in the fuller form."""
    starts = [index for index, line in enumerate(lines) if not line.code and _SECTION.fullmatch(line.text)]
    for start in (*reversed(starts[-3:]), 0):
        part = lines[start:]
        forms = [
            _tabled(part),
            _labelled(part),
            _functions(part),
            _listed(part[1:]) if start in starts else [],
        ]
        if best := max(forms, key=lambda cases: (sum(case.complete for case in cases), len(cases))):
            return best
    return []


def describes_a_case(line: Line) -> bool:
    """Its numbers are a test's, and no criterion for the whole artifact."""
    return any(label["input"] or label["expected"] for label in _LABEL.finditer(line.text) if ":" in label[0])


def _case(parts: dict[str, str]) -> Case:
    return Case(**{name: one_line(text.strip(" \n,;|→—–"), _PART_CHARS) for name, text in parts.items()})


def _tabled(lines: Sequence[Line]) -> list[Case]:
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


def _labelled(lines: Sequence[Line]) -> list[Case]:
    drafts: list[dict[str, str]] = [{}]
    part = ""
    for line in lines:
        labels = [found for found in _LABEL.finditer(line.text) if ":" in found[0] or found[0] == line.text]
        lead = line.text[: labels[0].start()] if labels else line.text
        if _TITLE.match(lead) or _FUNCTION.match(line.raw):
            drafts.append({"name": lead})
            part = ""
        elif not labels:
            closed = line.heading or line.rule or _AFTER_TESTS.match(line.text) or line.text.endswith("if:")
            if closed or (not line.text and drafts[-1].get(part)) or (line.code and part == "proves"):
                part = ""
            elif part:
                drafts[-1][part] += f" {line.text}"
        for label, end in zip(labels, [*(found.start() for found in labels[1:]), None], strict=False):
            part = label.lastgroup or ""
            if part in drafts[-1] and label is labels[0] and not _restates(drafts[-1], part):
                drafts.append({"name": lead})
            drafts[-1][part] = f"{drafts[-1].get(part, '')} {line.text[label.end() : end]}".strip()
            if "expected" in label[0].lower():
                drafts[-1]["said"] = ""
    # "Input" and "Output" alone describe a function.
    tests = [
        draft
        for draft in drafts
        if draft.get("expected") and ("said" in draft or "name" in draft or "input" in draft)
        if "said" in draft or _TITLE.match(draft.get("name", "")) or draft.get("proves")
    ]
    return _last_drafts([_case(_with_input(draft)) for draft in tests])


def _restates(draft: dict[str, str], part: str) -> bool:
    """A titled test may have both a scenario and an input."""
    return part == "input" and "expected" not in draft and bool(_TITLE.match(draft.get("name", "")))


def _with_input(draft: dict[str, str]) -> dict[str, str]:
    """In "Test 1: an empty list. Expected: 0", the title holds the input."""
    return {"input": _TITLE.sub("", draft.get("name", "")).strip(" :.-—–")} | draft


def _last_drafts(cases: list[Case]) -> list[Case]:
    by_number = {found[1] if (found := _TITLE.match(case.name)) else repr(case): case for case in cases}
    return list(by_number.values())


def _functions(lines: Sequence[Line]) -> list[Case]:
    cases = []
    for index, line in enumerate(lines):
        if found := _FUNCTION.match(line.raw):
            body = list(_body(line, lines[index + 1 : index + 80]))
            remarks = [other for other in body if other.text != other.raw.strip()]
            checks = [other for other in body if re.match(r"(?:self\.)?assert", other.text)]
            setup = [other for other in body if other not in remarks and other not in checks]
            parts = {"input": setup or checks, "expected": checks, "proves": remarks}
            texts = {name: "; ".join(other.text for other in part) for name, part in parts.items()}
            cases.append(_case({"name": found[1]} | texts))
    return cases


def _body(definition: Line, lines: Sequence[Line]) -> Iterator[Line]:
    indent = definition.raw[: definition.raw.index(definition.raw.lstrip()[0])]
    filled = (line for line in lines if line.text)
    return takewhile(lambda line: line.raw.startswith((f"{indent} ", f"{indent}\t")), filled)


def _listed(lines: Sequence[Line]) -> list[Case]:
    """Items under a heading of tests, as "input → expected → what it proves"."""
    cases = []
    for line in lines:
        titled = _TITLE.match(line.text)
        if not titled and (line.heading or _AFTER_TESTS.match(line.text)):
            break
        if titled or (line.item and not line.raw.startswith(" ")):
            text = _TITLE.sub("", line.text).strip(" :.-—–")
            pieces = [piece for part in _ARROW.split(text) for piece in re.split(r"(?i)\W+proves:? ", part)]
            if len(pieces) > 1:
                cases.append(_case(dict(zip(_PARTS, pieces, strict=False))))
    return cases
