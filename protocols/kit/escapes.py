r"""Decoding a JSON string in which a model wrote LaTeX with single backslashes.

JSON rejects `\alpha`, and reads `\frac`, `\beta`, `\times`, `\rho` and `\neq` as a control character and
some letters. A backspace, form feed or carriage return inside a word is taken for LaTeX. A tab or
a line break is LaTeX only where it spells a command, and never in code.
"""

import re
from typing import NamedTuple

_ESCAPE = re.compile(r"\\(?:u(?P<hex>[0-9a-fA-F]{4})|(?P<word>[A-Za-z]+)|(?P<sign>.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r"}
_COMMAND = re.compile(
    r"n(?:eq|abla|ot(?:in)?|[lg]eq(?:slant)?|sim|cong|su[bp]seteq|[lL]eftarrow|[rR]ightarrow|[ew]arrow|atural"
    r"|ewline|ewcommand|onumber|oindent|olimits|icefrac)"
    r"|t(?:o|op|au|anh?|ag|imes|ilde|frac|binom|heta|herefore|hinspace|hick\w+|riangle\w*|ext(?:[a-z]{2}|color"
    r"|style|normal|degree|su\w+script)?|woheadrightarrow)"
)
# Commands that are also a line break before a word or a variable.
_COMMAND_OR_LINE = re.compile(r"n(?:u|e|i|eg|mid|less|gtr|exists|parallel|orm|um)")
_INLINE_MATHS = re.compile(
    r"(?<![$\\])\$(?![\s$])[^$]{1,400}(?<!\s)\$(?![\d$])|(?<!\\)\\\(.{1,400}?\\\)", re.S
)
# A quotation from a PDF may hold a form feed.
_PAGE_BREAK = re.compile(r"f(?![a-z])")
_FENCED = re.compile(r"```.*?```", re.DOTALL)
# What follows the letter in "e.g.", "i)" and "e-mail".
_ABBREVIATION = re.compile(r"[.)]|-[a-z]{2}")


class DecodedString(NamedTuple):
    text: str
    # An escape that could be read either way, as it was written.
    unclear: str = ""


def decode_string(raw: str, code: bool = False) -> DecodedString:
    """Decode what stands between a JSON string's quotation marks."""
    if "\\" not in raw:
        return DecodedString(raw)
    maths, fenced = (_covered(pattern, raw) for pattern in (_INLINE_MATHS, _FENCED))
    has_latex = any(_is_latex(found["word"]) for found in _ESCAPE.finditer(raw) if found["word"])
    unclear: list[str] = []

    def is_command(found: re.Match[str]) -> bool:
        word, start = found["word"], found.start()
        if code or fenced[start]:
            return word[0] not in _CONTROLS
        if word == "neq" and not maths[start] and raw.startswith(".", found.end()):
            return False
        if _is_latex(word) or (maths[start] and word[0] == "t" and len(word) > 1):
            return True
        if not _COMMAND_OR_LINE.fullmatch(word):
            if maths[start] and has_latex and len(word) > 3:
                unclear.append(found[0])
            return False
        if maths[start]:
            return True
        if _ABBREVIATION.match(raw, found.end()) and not has_latex:
            return False
        # A line seldom ends in a space, and a command mostly follows one.
        spaced = start == 0 or raw[start - 1] in " ({=$"
        if spaced != has_latex:
            unclear.append(found[0])
        return spaced

    def decode(found: re.Match[str]) -> str:
        if found["hex"]:
            return chr(int(found["hex"], 16))
        if word := found["word"]:
            if _PAGE_BREAK.match(word) and not code:
                return "\f" + word[1:]
            return found[0] if is_command(found) else _CONTROLS[word[0]] + word[1:]
        if found["sign"] == "'" and code:
            unclear.append(found[0])
        return found["sign"] if found["sign"] in "\"\\/'" else found[0]

    text = _ESCAPE.sub(decode, raw)
    return DecodedString(text, unclear[0] if unclear else "")


def _is_latex(word: str) -> bool:
    return word[0] not in _CONTROLS or (word[0] == "r" and len(word) > 1) or bool(_COMMAND.fullmatch(word))


def _covered(pattern: re.Pattern[str], text: str) -> bytearray:
    """For each character, whether it lies in a match."""
    flags = bytearray(len(text))
    for found in pattern.finditer(text):
        flags[found.start() : found.end()] = b"\1" * len(found[0])
    return flags
