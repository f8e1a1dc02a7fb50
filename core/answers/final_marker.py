"""Finding the result that follows a `FINAL:` marker."""

import re

from naysay.text import words

# In capitals it may follow a sentence. Otherwise it must open its line, unlike "the final: 3".
_MARKER = re.compile(
    r"""(?:^[^\w\n]{0,12}(?i:final(?: answer)?)|(?<![\w-])FINAL(?: ANSWER)?)[*_` ]{0,6}[:：](?!["”'] )"""
    r"|^[#* ]{0,8}(?i:final answer)[* ]{0,3}$",
    re.MULTILINE,
)
BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_LATEX = re.compile(r"\\(?:text|textbf|mathbf)\{([^{}]*)\}|\\[()\[\]]")
_PREAMBLE = re.compile(r"^the (?:final )?answer is:? (?!not\b)|\.? I hope it is correct\.?$", re.IGNORECASE)
# Python's power sign, which would otherwise be dropped as bold type.
_POWER = re.compile(r"(?<=[\w)])\*\*(?=[\d(])")
_END_TOKEN = re.compile(r"<\|\w+\|>|</\w+>")
_MOST_RESULT_CHARS = 500


def final_of(text: str) -> str | None:
    """What follows the last whole `FINAL:` marker, without decoration."""
    markers = list(_MARKER.finditer(text))
    return result_opening(text[markers[-1].end() :]) if markers else None


def result_opening(text: str) -> str | None:
    """The result in what follows a marker: the rest of its line, or else what stands alone below it."""
    line, _, below = text[: 4 * _MOST_RESULT_CHARS].partition("\n")
    if not words(line):
        line = _alone_in(below)
    line = line.lstrip("*_ \t")[:_MOST_RESULT_CHARS].strip()
    # A small model may copy the instruction's placeholder.
    if re.fullmatch(r"<[a-z ]+>|```.*", line):
        return None
    line = _LATEX.sub(lambda found: found[1] or "", BOXED.sub(r"\1", line))
    line = _POWER.sub("^", line)
    result = _END_TOKEN.sub("", line).replace("\\$", "$").replace("**", "")
    result = _PREAMBLE.sub("", result.strip("*_` \t")).rstrip(".*_` ")
    if result.startswith("$") and result.endswith("$"):
        result = result.strip("$ ")
    return result if words(result) else None


def _alone_in(section: str) -> str:
    """The result that stands alone below a heading. A line that begins the working or a list is none."""
    if len(boxed := BOXED.findall(section)) == 1:
        return str(boxed[0])
    paragraph = next((each for each in re.split(r"\n\s*\n", section) if words(each)), "")
    lines = [line.strip() for line in paragraph.split("\n") if words(line)]
    alone = len(lines) == 1 or (lines and len(lines[0].split()) == 1)
    return lines[0].removeprefix("- ") if alone and not lines[0].rstrip("*").endswith(":") else ""
