"""The labelled fields at the head of an artifact: its file name, its length and what it depends on."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from naysay.protocols.octagon.parsing.lines import ReplyLine

FILE_NAME = re.compile(
    r"(?<![\w./\\-])[\w./\\-]{0,200}\w\.(?:py|ipynb|[jt]sx?|rs|go|java|kt|swift|rb|cpp|cs|c|sh|sql|jl|r"
    r"|lua|php|html|md|toml|ya?ml|json|csv|xlsx|tex|txt)(?!\w|\.\w)",
    re.IGNORECASE,
)


def _label(names: str, verb: str = "(?!)") -> re.Pattern[str]:
    """Compile a pattern for a labelled field, even when a browser copy has joined fields on one line."""
    return re.compile(
        rf"(?:^|[|;,·•] ?|\. |(?<=[\d)] )(?=(?-i:[A-Z])[\w ]{{0,30}}:)|(?<=\.py )(?=[\w ]{{0,30}}:))"
        rf"(?:the )?(?:{names})(?: ?\([^)]*\))?\s*(?:$|[:=|\t—–]|- |{verb})\s*(.*)",
        re.IGNORECASE,
    )


_FILE = _label(r"(?:(?:exact|final|proposed) )?(?:(?:module|file|artifact|script)[ /_-]?){1,2}name")
_LOOSE_FILE = _label(r"(?:[\w-]+ ){0,3}(?:module|file|artifact|script|name|specification)", "is ")
_FILE_IN_PROSE = re.compile(r"\b(?:file|module|script)(?:,| called| named)? (\S+)", re.IGNORECASE)
_ROUGHLY = r"(?:(?:total|estimated|approx\.?|approximate|target|exact|max\.?|number of) )*"
_OF_WHAT = r"(?:(?:external|required|python|pip|runtime) )?"
# Each has a second label, for a reply that lacks the first: "Size" may be of anything.
_LINES = (
    _label(rf"{_ROUGHLY}(?:lines?(?: of code| count| budget| estimate)?|s?loc)", "is "),
    _label(rf"{_ROUGHLY}(?:length|size)", "is "),
)
_DEPENDENCIES = (
    _label(rf"{_OF_WHAT}(?:dependenc(?:y|ies)|deps)", "is "),
    _label(rf"{_OF_WHAT}(?:requirements|requires|libraries|packages)|it depends", "(?:only )?on "),
)
_ANY_LABEL = re.compile(r"[A-Z][\w /&()-]{2,40}:")
_NEXT_PART = re.compile(
    r"(?:(?:core|key|main) )?(?:class|function|test|signature)(?:e?s\b|_cases)|(?:def|class) ", re.I
)
_GROUP = re.compile(
    r"(?:python )?(?:standard|std|built|third|external|pip|required|optional|core)[\w -]*:", re.IGNORECASE
)
_COUNT = re.compile(r"(\d{1,3}(?:,\d{3})+|\d{1,7})(?:\s*(?:[-–]|to)\s*(\d{1,7}))?")
_NO_COUNT = re.compile(r"\d+ files?\b|^lines \d+[-–]\d+:.*", re.IGNORECASE)
_COUNTED_LINES = re.compile(r"(\d{1,7})[- ](?:lines?\b|loc\b)", re.IGNORECASE)
_NOTHING = re.compile(r"(?:none|no|zero|n/a|nothing)\b", re.IGNORECASE)
_NOTHING_BUT = re.compile(r"^(?:none|nothing),? (?:beyond|except|besides|but|other than) ", re.IGNORECASE)
_VERSION = re.compile(r"(?<=\w)\[[^\]]*\]|[\[\]]|\s*[<>=~!≥^]=?\s*v?\d[\w.*]*|\sv?\d+(?:\.[\dx]+)*\+?(?!\w)")
_PURPOSE = re.compile(r"\s(?:for|to|as|if|[-–—])\s.*|[:—].*")
_FILLER = re.compile(
    r"\b(?:python3?|pure|only|just|standard|std|stdlib|lib|library|libraries|built-?ins?|modules?|packages?|pip"
    r"|install|import|optional(?:ly)?|external|third-party|the|plus|all|uses)(?![\w-]|\.\w)",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r"\b(?:an?|is|are|it|this|that|with|of|in|on|no|not|none|we|i|be|will|needed)\b", re.I)
_ONE_PACKAGE = re.compile(r"(?!python$)[a-z][\w.-]*(?:[<>=~].*| +[(#<>=~–—-].*)?")
_PACKAGE = re.compile(r"[A-Za-z@][\w./-]*")


def file_fields(lines: Sequence[ReplyLine]) -> list[tuple[int, str]]:
    """Return (line index, name) for each declared file name. Each may start a new draft."""
    found = []
    for index, value in _values(lines, _FILE, in_code=False):
        named = FILE_NAME.search(value) or re.fullmatch(r"\w+[\w.-]*\w", value.strip("\"' "))
        if named:
            found.append((index, named[0]))
    return found


def loose_file_name(lines: Sequence[ReplyLine]) -> str | None:
    """Find a file name without its field: under a looser label, in a heading, in code or in prose."""
    labelled = [value for _, value in (*_values(lines, _LOOSE_FILE, False), *_values(lines, _FILE, True))]
    titles = [line.text for line in lines if line.heading or FILE_NAME.fullmatch(line.text)]
    told = [found[1] for line in lines if not line.code and (found := _FILE_IN_PROSE.search(line.text))]
    told = [name for name in told if name.rstrip(".,").endswith(".py")]
    named = (found[0] for text in (*labelled, *titles, *told) if (found := FILE_NAME.search(text)))
    return next(named, None)


def line_count(lines: Sequence[ReplyLine]) -> int | None:
    """Return the stated number of lines. For a range, return its upper end."""
    for in_code, label in product((False, True), _LINES):
        values = (_NO_COUNT.sub("", value[:40]) for _, value in _values(lines, label, in_code))
        if counts := [found for value in values if (found := _COUNT.search(value))]:
            return int((counts[-1][2] or counts[-1][1]).replace(",", ""))
    beside_name = (line.text for line in lines if FILE_NAME.search(line.text))
    return next((int(found[1]) for text in beside_name if (found := _COUNTED_LINES.search(text))), None)


def dependencies(lines: Sequence[ReplyLine]) -> list[str] | None:
    """Return the stated dependencies: empty if the reply says there are none, None if it is silent."""
    for in_code, label in product((False, True), _DEPENDENCIES):
        for index, line in reversed(list(enumerate(lines))):
            if line.code == in_code and (found := label.search(line.text)):
                inline = _NOTHING_BUT.sub("", found[1].split("|")[0].strip())
                if _NOTHING.match(inline):
                    return []
                below = list(_listed(lines[index + 1 : index + 60], inline))
                if inline or below:
                    return list(dict.fromkeys(name for text in (inline, *below) for name in _packages(text)))
    return None


def _values(lines: Sequence[ReplyLine], label: re.Pattern[str], in_code: bool) -> Iterator[tuple[int, str]]:
    """Yield (line index, value) for each use of a label. The value may be on the following line."""
    for index, line in enumerate(lines):
        if line.code == in_code and (found := label.search(line.text)):
            below = (other.text for other in lines[index + 1 : index + 4] if other.text)
            yield index, found[1] or next(below, "")


def _listed(lines: Sequence[ReplyLine], inline: str) -> Iterator[str]:
    """The list under a label. It ends at a heading, the next label or a sentence."""
    begun = bool(inline) and not inline.endswith(":")
    paused = False
    for line in lines:
        text = line.raw.strip() if line.code else line.text
        if not text:
            paused = begun
            continue
        if paused and (inline or line.code or not _ONE_PACKAGE.fullmatch(text)):
            return
        if not begun and text.lower() in ("python", "bash", "text", "txt", "copy", "copy code"):
            continue
        labelled = (
            _ANY_LABEL.match(text) and not _GROUP.match(text) and not line.raw.startswith(("-", "*", " "))
        )
        ends = line.heading or labelled or _NEXT_PART.match(text)
        if ends or (begun and not line.item and not line.code and (inline or ". " in text)):
            return
        begun = True
        yield text


def _packages(text: str) -> list[str]:
    if imported := re.match(r"(?:from|import) ([\w.]+)(?: import| as|$)", text):
        return [imported[1]]
    text = text.partition("#")[0]
    bare = re.sub(r"\([^)]*\)?", " ", text)
    if _NOTHING.match(bare.strip()):
        return []
    # "Standard library only (math, json)" names them in its brackets.
    return _names(bare) or [
        name for aside in re.findall(r"\(([^)]*,[^)]*)\)", text) for name in _names(aside)
    ]


def _names(text: str) -> list[str]:
    names = []
    for part in re.split(r"[,;+&]|\band\b|\bor\b", _VERSION.sub("", text.split(". ")[0])):
        part = _PURPOSE.sub("", _FILLER.sub("", _GROUP.sub("", part)).strip(" :—–-"))
        words = [word.strip(".\"'") for word in part.split()]
        listed = len(words) == 1 or part.islower()
        if listed and not _ENGLISH.search(part) and all(map(_PACKAGE.fullmatch, words)):
            names += words
    return names
