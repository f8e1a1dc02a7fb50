"""Finding the clauses of a reply that state when its artifact passes or fails."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Literal, NamedTuple

from naysay.protocols.octagon.parsing.cases import describes_a_case
from naysay.protocols.octagon.parsing.lines import ReplyLine
from naysay.protocols.octagon.parsing.thresholds import family, thresholds_in
from naysay.text import sentences

PassOrFail = Literal["pass", "fail"]

_GOOD = r"(?:viab(?:le|ility)|feasib(?:le|ility)|deployable)"
_AS_LABEL = (
    r"(?= ?\([^)]*\):|:|$| (?:criteri|condition|threshold|bar|metric|case|looks like|would be"
    r"|(?:if|when|means|is)\b))"
)
_CUE = re.compile(
    rf"(?P<fail>(?:\bnot|n['’]t|\bnever)(?: (?:be|been|yet|an?|considered|proven?|\w+ly))* {_GOOD}"
    rf"|\b(?:non|un|in)[- ]?{_GOOD}|\b(?:falsif|disprov|refut)\w+ (?:the |its )?(?:\w+ )?{_GOOD}"
    r"|\b(?<! or )falsif(?:y|ie[sd]|ication)\b|\b(?:disprove[sdn]?|refute[sd]|invalidate[sd]|kills?)\b"
    r"|\babandon(?:ed)?\b|\b(?:cannot|should not|must not) be (?:\w+ly )?(?:deployed|built)|\bsinks? it\b"
    r"|\b(?:is|are) (?:\w+ly )?(?:(?:a )?dead|broken|a failure)\b|\bmeans failure|\bno-go (?=if\b)"
    r"|\b(?:assumption|hypothesis|premise) is (?:wrong|false)|\bproves? (?:that )?it does(?: not|n['’]t) work"
    r"|\b(?:it|idea|concept|approach|(?-i:[A-Z]{2,}))(?:['’]s not| is not| isn['’]t)(?=\s*(?:[—–.,;]|$))"
    r"|\b(?:fails|a failure) (?=if\b|when\b)"
    r"|\b(?:idea|concept|approach|motion|design|hypothesis|artifact) (?:fails|has failed)(?! to)"
    rf"|(?:^|(?<=[.;] ))(?:fail(?:ure|s)?|no-go|reject){_AS_LABEL})"
    rf"|(?P<ok>\b{_GOOD}\b|\b(?:is|are) (?:\w+ly )?(?:validated|proven|confirmed)\b"
    r"|\b(?:succeeds|passes|a success|go) (?=if\b|when\b)|\bbears? it out"
    r"|\bwould (?:validate|confirm)\b|\bproves? (?:that )?it works"
    rf"|(?:^|(?<=[.;] ))(?:pass(?:es)?|success|go|accept(?:ance)?){_AS_LABEL})",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"(?:the )?(?:convergence statement|falsifiability(?: \w+)?|viability (?:statement|criteria))"
    r"(?: \([^)]*\))?(?::|$)",
    re.IGNORECASE,
)
_IF = re.compile(r"\b(?:if|when|unless|otherwise)\b", re.IGNORECASE)
_CONDITIONAL = re.compile(rf"{_IF.pattern}|\b(?:should|would|provided|requires?)\b", re.IGNORECASE)
_CLAUSE = re.compile(
    r";\s|\s(?:whereas|conversely|(?:while|but)(?= if\b))\b"
    r"|,\s(?:but|while|and(?= if\b))\s|(?=\botherwise\b)",
    re.IGNORECASE,
)
_IF_IT_CANNOT = re.compile(r"\s*if (?:[\w-]+ ){1,3}?(?:fails?|cannot|can['’]t|is unable to)\b", re.IGNORECASE)
_NEITHER = re.compile(
    r"(?:[\w ]{1,20}\()?(?:inconclusive|ambiguous|marginal|limitations?|caveats?|next steps?)(?: if|\))? ?"
    r"(?:[:→]|$)",
    re.I,
)
_LONGEST_LABEL, _LONGEST_LIST = 80, 12


class VerdictCondition(NamedTuple):
    kind: PassOrFail
    clause: str
    sentence: str


def conditions(lines: Sequence[ReplyLine]) -> Iterator[list[VerdictCondition]]:
    """Yield lists of conditions, best source first: last draft or verdict section, prose, comments."""
    prose = _with_verdicts_first([line for line in lines if not line.code])
    sections = [index for index, line in enumerate(prose) if _SECTION.match(line.text)][-3:]
    for start in sorted({0, *sections, _last_draft(prose)}, reverse=True):
        unsaid = list(_implied_conditions(prose[start + 1 :])) if start in sections else []
        yield [*_explicit_conditions(prose[start:]), *unsaid]
    yield list(_explicit_conditions([line for line in lines if line.remark]))


def _with_verdicts_first(lines: list[ReplyLine]) -> list[ReplyLine]:
    """Move a verdict that follows its list ("If it gets:", items, "Then it is viable.") above it."""
    lines, opened = list(lines), None
    for index, line in enumerate(lines):
        if line.text.endswith(":") and _IF.search(line.text):
            opened = None if _CUE.search(line.text) else index
        elif opened is not None and _CUE.search(line.text):
            bare = not (
                ":" in line.text or _IF.search(line.text) or any(thresholds_in(line.text)) or line.heading
            )
            if bare and line.text.endswith(".") and index - opened <= _LONGEST_LIST:
                condition, verdict = lines[opened].text, line.text.rstrip(".")
                listed = any(between.text for between in lines[opened + 1 : index])
                text = f"{condition} {verdict}{':' if listed else '.'}"
                lines[opened], lines[index] = replace(lines[opened], text=text), replace(line, text="")
            opened = None
    return lines


def _explicit_conditions(lines: Sequence[ReplyLine]) -> Iterator[VerdictCondition]:
    for sentence, standing in _sentences(lines):
        yield from (VerdictCondition(kind, clause, sentence) for kind, clause in _sides(sentence, standing))


def _implied_conditions(section: Sequence[ReplyLine]) -> Iterator[VerdictCondition]:
    """Yield the thresholds in a verdict section that name no verdict, with the one that they imply."""
    verdicts = takewhile(lambda line: not (line.heading or _NEITHER.match(line.text)), section)
    for sentence, standing in _sentences(list(verdicts)):
        if not any(_sides(sentence, standing)) and (kind := _implied_verdict(sentence)):
            yield VerdictCondition(kind, sentence, sentence)


def _implied_verdict(clause: str) -> PassOrFail | None:
    """Infer pass or fail for a clause that names neither."""
    bar = next(thresholds_in(clause), None)
    if bar and family(bar.metric):
        return "pass" if bar.is_favourable and not bar.denied else "fail"
    return "fail" if _IF_IT_CANNOT.match(clause) else None


def _last_draft(lines: Sequence[ReplyLine]) -> int:
    """Return the line on which the last draft starts: where a verdict's label repeats after the other."""
    seen: set[str] = set()
    start, last = 0, None
    for index, line in enumerate(lines):
        if kind := _labelled(line.text):
            label = line.text.partition(":")[0].casefold()
            if label in seen and kind != last:
                start, seen = index, set()
            seen.add(label)
            last = kind
    return start


def _kind(cue: re.Match[str]) -> PassOrFail:
    return "fail" if cue["fail"] else "pass"


def _only_kind(text: str) -> PassOrFail | None:
    kinds = {_kind(cue) for cue in _CUE.finditer(text)}
    return kinds.pop() if len(kinds) == 1 else None


def _labelled(text: str) -> PassOrFail | None:
    label, colon, _ = text.partition(":")
    return _only_kind(label) if colon and len(label) <= _LONGEST_LABEL else None


def _leads_in(line: ReplyLine, text: str) -> bool:
    """Whether the line only introduces the lines below it."""
    titular = len(text) < 50 and text[-1].isalpha() and not re.search(r"(?i)\bif \w", text)
    announces = (
        line.heading or text.endswith((":", " if")) or (titular and (not line.item or text[:5] == "What "))
    )
    rest = text.partition(":")[2].strip()
    return announces and (not rest or rest.endswith(":")) and not any(thresholds_in(text))


def _sentences(lines: Sequence[ReplyLine]) -> Iterator[tuple[str, PassOrFail | None]]:
    """Yield each sentence with the verdict given by its label, a lead-in above it, or its column."""
    above: PassOrFail | None = None
    columns: list[PassOrFail | None] = []
    listed = paused = False
    for line in lines:
        text, cells = ": ".join(line.cells) or line.text, line.cells
        if not text:
            paused, columns = listed, []
        elif _NEITHER.match(text):
            above = None
        elif columns and cells:
            name = "" if columns[0] else cells[0]
            sided = zip(cells, columns, strict=False)
            yield from (
                (f"{name} {cell}".strip(), kind) for cell, kind in sided if kind and cell.strip("-: ")
            )
        elif {"pass", "fail"} <= set(kinds := [_only_kind(cell) for cell in cells]):
            columns = kinds
        elif _leads_in(line, text) and ((kind := _only_kind("".join(sentences(text)[-1:]))) or line.heading):
            above, listed, paused = kind, False, False
        else:
            labelled, is_case = _labelled(text), describes_a_case(line)
            # A list that has lost its bullets may still have blank lines between its items.
            goes_on = line.item or (not text.endswith(".") and not labelled and any(thresholds_in(text)))
            if is_case or (not goes_on and (paused or labelled)):
                above = None
            listed, paused = not text.endswith(":"), False
            if labelled and not listed:
                above = labelled
            for sentence in sentences(text) if labelled or not is_case else ():
                labelled = _labelled(sentence) or labelled
                yield sentence, labelled or above


def _sides(sentence: str, standing: PassOrFail | None) -> Iterator[tuple[PassOrFail, str]]:
    """Yield each clause that states a condition, with its verdict.

    A sentence under a label keeps the label's verdict, unless it has an "if" or a semicolon.
    """
    if standing and not _IF.search(sentence) and ";" not in sentence:
        yield standing, sentence
        return
    if not (standing or _CONDITIONAL.search(sentence) or any(thresholds_in(sentence))):
        return
    last = standing or _only_kind(sentence)
    for clause in _CLAUSE.split(sentence):
        cues = list(_CUE.finditer(clause))
        if len({_kind(cue) for cue in cues}) == 2:
            yield from _both_sides(clause, cues)
            continue
        opposed: PassOrFail | None = (
            "fail" if last == "pass" and re.match(r"(?i)otherwise\b", clause) else None
        )
        # "Viable if A; if B, think again" turns to the other side without naming it.
        turned = _implied_verdict(clause) if last and re.match(r"(?i)\s*if\b", clause) else None
        if last := (_kind(cues[0]) if cues else opposed or turned or last):
            yield last, clause


def _both_sides(clause: str, cues: list[re.Match[str]]) -> Iterator[tuple[PassOrFail, str]]:
    """Split a clause that names both verdicts, such as "viable if A, not viable if B".

    The verdicts either all precede their thresholds or all follow them.
    """
    first_bar = next((bar.at for bar in thresholds_in(clause)), len(clause))
    if cues[0].start() < first_bar:
        cuts = [0, *(cue.start() for cue in cues[1:]), len(clause)]
    else:
        cuts = [0, *(cue.end() for cue in cues[:-1]), len(clause)]
    for cue, start, end in zip(cues, cuts, cuts[1:], strict=False):
        yield _kind(cue), clause[start:end]
