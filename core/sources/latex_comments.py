"""Taking out of TeX what its author did not mean to be read."""

import re
from collections.abc import Iterator

# Text in which % and \input mean nothing.
LITERAL = (
    r"\\begin\{(?P<literal>[vV]erbatim\*?|lstlisting|minted|alltt)\}[\s\S]*?(?:\\end\{(?P=literal)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s\[{])[^\n]*?(?P=mark)"
    r"|\\(?:url|href|path)\{[^{}\n]*\}"
)
_TOKEN = re.compile(
    rf"{LITERAL}|(?P<comment>%[^\n]*|\\begin\{{comment\}}[\s\S]*?(?:\\end\{{comment\}}|\Z))"
    r"|\\let\s*\\[a-zA-Z@]+\s*=?\s*\\iffalse|(?P<off>\\iffalse\b)"
    r"|(?P<end>^[ \t]*\\endinput\b|^[ \t]*\\end\{document\})|\\[\\%]",
    re.MULTILINE,
)
# \iff is a symbol, and commands such as \ifthenelse{…} take braces and no \fi.
_CONDITIONAL = re.compile(r"\\[\\%]|%[^\n]*|\\(?P<word>if(?!f\b)[a-zA-Z@]*+(?!\{)|fi\b|else\b)")


def uncommented(text: str) -> Iterator[tuple[int, int]]:
    """The spans that stay. A comment that fills its lines takes their line ends with it."""
    kept = at = 0
    while found := _TOKEN.search(text, at):
        start, at = found.span()
        if found["end"]:
            yield kept, at
            return
        if found["off"]:
            at = _end_of_branch(text, at)
        elif not found["comment"]:
            continue
        line_start = text.rfind("\n", 0, start) + 1
        if line_start >= kept and not text[line_start:start].strip() and text[at : at + 1] == "\n":
            start, at = line_start, at + 1
        yield kept, start
        kept = at
    yield kept, len(text)


def _end_of_branch(text: str, start: int) -> int:
    depth = 0
    for found in _CONDITIONAL.finditer(text, start):
        word = found["word"] or ""
        if depth == 0 and word in ("fi", "else"):
            return found.end()
        depth += word.startswith("if") - (word == "fi")
    return len(text)
