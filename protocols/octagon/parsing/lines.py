"""A reply as lines, whether it kept its Markdown or lost it in a copy from a browser."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

# Bounds the work of every pattern that reads a line.
_LONGEST_LINE = 3000
_LONGEST_FORMULA, _MOST_FORMULAS = 80, 500
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})\s*([\w+#-]*)[^`]*")
_PROSE_FENCES = ("markdown", "md", "text", "txt", "plaintext")
_CODE = re.compile(
    r"\s*(?:(?:async )?def \w+\(|class \w+\s*[(:]|import [\w.]+(?:$|,| as )|from [\w.]+ import "
    r"|@\w[\w.]*(?:$|\()|assert\b|return\b|if __name__"
    r"|[A-Za-z_][\w.]*(?:: [\w\[\], .]+)? = \S|print\(|\"\"\")"
)
_COMMENT = re.compile(r"\s*(?:#(?!#)|#{7,}|//)")
_MARKERS = re.compile(
    r"\s*(?:>+ (?!\d+[^\d.)]|\d+\.\d))?\s*(?P<hashes>#{1,6}(?!#))?\s*(?P<bullet>[-*+•◦▪–]\s+)?(?P<rest>.*)"
)
_NUMBER = re.compile(r"\(?\d{1,2}[.)]\s+")
_ORNAMENT = re.compile(
    "^[=\u2500-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff\ufe0f\u20e3 ]+| [=\u2500-\u257f]+$"
)
_EMPHASIS = re.compile(r"\*\*|`|(?<![\w*])\*(?=\w)|(?<=[\w:.)])\*(?![\w*])|</?(?:b|strong|em|u)>")
_UNDERSCORED = re.compile(r"^(_{1,2})([A-Z][^_]*)\1")
_RULE = re.compile(r"\s*(?:[-*_=─━═]\s?){3,}\s*")
_MATH_LETTER = re.compile("[\U0001d400-\U0001d7ff]")
_TEX = (
    (re.compile(r"\\geq?\b"), "≥"),
    (re.compile(r"\\leq?\b"), "≤"),
    (re.compile(r"\\gt\b|&gt;|＞"), ">"),
    (re.compile(r"\\lt\b|&lt;|＜"), "<"),
    (re.compile(r"\\(?:text|mathrm)\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\$(?=[^\d\s])([^$]{1,80})\$"), r"\1"),
    (re.compile(r"\\[()]|\\(?=[%_<>.*#-])"), ""),
)


@dataclass(frozen=True)
class ReplyLine:
    raw: str
    # Without Markdown, list markers or comment markers.
    text: str
    code: bool = False
    # The number of its `#` marks.
    level: int = 0
    bold: bool = False
    item: bool = False

    @property
    def rule(self) -> bool:
        return not self.code and bool(_RULE.fullmatch(self.raw))

    @property
    def remark(self) -> bool:
        """Whether the line is a comment or a docstring."""
        return self.code and _is_remark(self.raw)

    @property
    def capitals(self) -> bool:
        """Whether the line is short and in capitals, as a heading is after a copy from a browser."""
        title, _, rest = self.text.partition(":")
        long_enough = sum(map(str.isalpha, title)) >= 8
        return long_enough and title.isupper() and len(title) <= 70 and (not rest or rest.isupper())

    @property
    def heading(self) -> bool:
        return not self.code and bool(self.level or (not self.item and (self.bold or self.capitals)))

    @property
    def cells(self) -> list[str]:
        """Its cells, if it is a row of a table: with bars in Markdown, with tabs from a browser."""
        if self.text.count("|") >= 2:
            return [cell.strip() for cell in re.split(r"(?<!\\)\|", self.text.strip("| "))]
        return [cell.strip() for cell in self.text.split("\t")] if "\t" in self.text else []


def lines_of(reply: str) -> list[ReplyLine]:
    lines: list[ReplyLine] = []
    for language, block in fenced_blocks("\n".join(_join_formulas(_dedented(reply)))):
        raws = [
            raw[at : at + _LONGEST_LINE] for raw in block for at in range(0, len(raw) or 1, _LONGEST_LINE)
        ]
        flags = [True] * len(raws) if language is not None else _unfenced_code(raws)
        lines += map(_line, raws, flags)
    return _with_underlined_headings(lines)


def _dedented(reply: str) -> list[str]:
    """Split a reply into lines and remove their common indent, which the stripped first line lacks."""
    first, *rest = reply.splitlines() or [""]
    body = "\n".join(rest)
    return [first, *(body if first.endswith(":") else textwrap.dedent(body)).split("\n")]


def fenced_blocks(reply: str) -> Iterator[tuple[str | None, list[str]]]:
    """Yield (language, lines) for each run of lines. The language is None for prose, fenced or not."""
    language: str | None = None
    block: list[str] = []
    for raw in reply.splitlines():
        if not (fence := _FENCE.fullmatch(raw[:_LONGEST_LINE])):
            block.append(raw)
            continue
        is_code = language or (language == "" and 4 * sum(_unfenced_code(block)) > len(block))
        yield language if is_code else None, block
        named = fence[1].lower()
        opens = named not in _PROSE_FENCES and (named or language is None)
        language, block = named if opens else None, []
    # A fence that is never closed may have swallowed the prose after the code.
    yield None, block


def joined(lines: Sequence[ReplyLine]) -> str:
    return "\n".join(line.raw for line in lines).strip()


@lru_cache(maxsize=1024)
def _line(raw: str, code: bool) -> ReplyLine:
    if code:
        return ReplyLine(
            raw, raw.strip().lstrip("#/ ").strip("\"' ") if _is_remark(raw) else raw.strip(), code=True
        )
    found = _MARKERS.match(
        raw.replace("\\*\\*", "**").replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "")
    )
    assert found
    rest = _ORNAMENT.sub("", found["rest"].strip())
    bold = bool(re.fullmatch(r"(\*\*|__)(?:(?!\1).)+\1:?", rest))
    text = _ORNAMENT.sub("", _EMPHASIS.sub("", _UNDERSCORED.sub(r"\2", rest)))
    for pattern, plain in _TEX:
        text = pattern.sub(plain, text)
    number = _NUMBER.match(text)
    text = "" if _RULE.fullmatch(raw) else text[number.end() if number else 0 :].strip()
    return ReplyLine(
        raw, text, level=len(found["hashes"] or ""), bold=bold, item=bool(found["bullet"] or number)
    )


def _is_remark(raw: str) -> bool:
    return raw.lstrip().startswith(("#", "//", '"""', "'''"))


def _unfenced_code(raws: Sequence[str]) -> list[bool]:
    """Flag the lines that are code. A `#` line counts as a comment if it is next to code or another."""
    flags: list[bool] = []
    inside = False
    for raw in raws:
        if raw.strip() and not _COMMENT.match(raw):
            inside = bool(_CODE.match(raw)) or (inside and raw[0] in " \t)]}")
        flags.append(inside and bool(raw.strip()) and not _COMMENT.match(raw))
    filled = [index for index, raw in enumerate(raws) if raw.strip()]
    runs = [list(run) for _, run in groupby(filled, lambda index: bool(_COMMENT.match(raws[index])))]
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        if _COMMENT.match(raws[run[0]]):
            touches = run[0] > 0 and flags[run[0] - 1]
            if touches or (following and flags[following[0]]) or run[1:2] == [run[0] + 1]:
                for index in run:
                    flags[index] = True
    return flags


def _with_underlined_headings(lines: list[ReplyLine]) -> list[ReplyLine]:
    for index, line in enumerate(lines[1:]):
        above = lines[index]
        underlines = line.rule and (len(above.text) <= len(line.raw) + 2 or "=" in line.raw)
        if underlines and 0 < len(above.text) <= 70 and not above.text.endswith(".") and not above.code:
            lines[index] = replace(above, level=above.level or 2)
    return lines


def _join_formulas(raws: list[str]) -> list[str]:
    """Rejoin formulas that a browser copied twice: once as a symbol a line, and once as drawn."""
    mended: list[str] = []
    index = tried = 0
    while index < len(raws):
        starts = tried < _MOST_FORMULAS and _MATH_LETTER.fullmatch(raws[index].strip())
        tried += bool(starts)
        if starts and (found := _formula(raws[index : index + 2 * _LONGEST_FORMULA])):
            text, used = found
            mended.append(f"{mended.pop().rstrip() if mended else ''} {text}")
            index += used
        else:
            mended.append(raws[index])
            index += 1
    return mended


def _formula(raws: list[str]) -> tuple[str, int] | None:
    """Return the formula with the rest of its line, and the number of lines that it took."""
    tokens = [re.sub(r"[\s\u200b]", "", unicodedata.normalize("NFKC", raw[:200])) for raw in raws]
    for count in range(1, min(_LONGEST_FORMULA, len(tokens))):
        formula = "".join(tokens[:count])
        if len(tokens[count - 1]) > 8:
            return None
        if "".join(tokens[count:]).startswith(formula):
            drawn = re.compile(r"[\s\u200b]*".join(["", *map(re.escape, formula)]) + r"(?:\n[ \u200b]+)*(.*)")
            if found := drawn.match(unicodedata.normalize("NFKC", "\n".join(raws[count:]))):
                return f"{formula} {found[1].strip()}", count + found[0].count("\n") + 1
    return None
