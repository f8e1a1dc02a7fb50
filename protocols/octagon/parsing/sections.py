"""Finding the text under named headers, however the headers are marked up."""

import re
from collections.abc import Mapping, Sequence

from naysay.protocols.octagon.parsing.lines import ReplyLine, joined

_NEXT_ROUND_OR_QUESTION = re.compile(r"\[?(?:round|question|q)\s?(?:\d+|one|two|three)\b", re.IGNORECASE)
_QUALIFIER = re.compile(r"\((?!.*(?:draft|final|revised))[^)]*\)", re.IGNORECASE)


class Headers:
    """A parser for sections with known headers.

    A header stands alone or before a colon; one in capitals may also share its line with other text.
    """

    def __init__(self, patterns: Mapping[str, str]) -> None:
        names = "|".join(f"(?P<{key}>{pattern})" for key, pattern in patterns.items())
        self._leading = re.compile(
            rf"[#* ]*(?:(?:section|part|header) \w+\W+|[ivx]+\. |\d\.\d )?[\[<]?(?:{names})[\]>]?(?: #+)?"
            r"(?: \([^)]*\)| (?:for|in|on) round \w+)?(?:\.?$|\s*(?::|[—–]| - )\s*(?P<inline>.*))",
            re.IGNORECASE,
        )
        self._trailing = re.compile(rf"[.!:?]\s*#*\s*(?:{names})(?P<inline>):?$", re.IGNORECASE)
        # A browser joins lines that have no blank line between them.
        self._run_in = re.compile(rf"(?:{names}) (?P<inline>.+)", re.IGNORECASE)
        self._keys = list(patterns)

    def read(self, lines: Sequence[ReplyLine]) -> dict[str, str]:
        """Map each header's key to its text.

        If a section appears twice, the last is kept, unless the two headers have different words in brackets,
        in which case they are joined.
        """
        starts = [(index, found) for index, line in enumerate(lines) if (found := self._header(line))]
        # A list of what is to come, or a remark inside a section, may use a header's words as its label.
        proper = {key for index, (key, inline) in starts if not inline and not lines[index].item}
        starts = [(i, (key, inline)) for i, (key, inline) in starts if not (inline and key in proper)]
        marked = {key for index, (key, inline) in starts if not inline and lines[index].heading}
        starts = [(i, found) for i, found in starts if found[0] not in marked or _stands_out(lines[i])]
        sections: dict[str, dict[str, str]] = {}
        ends = [*(index for index, _ in starts[1:]), len(lines)]
        for (start, (key, inline)), end in zip(starts, ends, strict=False):
            if text := f"{inline}\n{joined(_body(lines[start], lines[start + 1 : end]))}".strip():
                qualifier = _QUALIFIER.search(lines[start].text.partition(":")[0])
                sections.setdefault(key, {})[qualifier[0] if qualifier else ""] = text
        return {key: "\n\n".join(drafts.values()) for key, drafts in sections.items()}

    def _header(self, line: ReplyLine) -> tuple[str, str] | None:
        if line.code:
            return None
        text = ": ".join(line.cells) if len(line.cells) == 2 else line.text
        found = self._leading.match(text)
        if not found and _stands_out(line):
            found = self._trailing.search(text)
        if not found and (run_in := self._run_in.match(text)):
            inline = run_in["inline"]
            if text.removesuffix(inline).isupper() and _starts_a_sentence(inline):
                found = run_in
        return (next(key for key in self._keys if found[key]), found["inline"] or "") if found else None


def _stands_out(line: ReplyLine) -> bool:
    return line.heading or line.text.rstrip(":")[-5:].isupper() or "## " in line.text


def _starts_a_sentence(text: str) -> bool:
    return text[0].isupper() and not text.partition(":")[0].isupper()


def _body(header: ReplyLine, lines: Sequence[ReplyLine]) -> list[ReplyLine]:
    body: list[ReplyLine] = []
    begun = False
    for line in lines:
        if _closes(header, line, begun) or (line.rule and begun):
            break
        if not line.rule:
            body.append(line)
            begun = begun or bool(line.text)
    return body


def _closes(header: ReplyLine, line: ReplyLine, begun: bool) -> bool:
    if line.code or (line.item and not line.level):
        return False
    titular = begun and len(line.text) < 80 and not line.text.endswith(".")
    if _NEXT_ROUND_OR_QUESTION.match(line.text) and (line.heading or line.text[:5].isupper() or titular):
        return True
    if header.level:
        return 0 < line.level <= header.level
    return begun and bool(line.level or (line.capitals and ": " not in line.text))
