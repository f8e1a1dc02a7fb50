"""Parsing a reply in the cross round: its convergences, divergences and nomination."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from naysay.protocols.octagon.parsing.fields import FILE_NAME, file_fields
from naysay.protocols.octagon.parsing.lines import ReplyLine, lines_of
from naysay.protocols.octagon.parsing.sections import Headers
from naysay.text import one_line

_HEADERS = Headers(
    {
        "convergences": r"(?:key |points of )?(?:convergences?(?: achieved| points)?|agreements?)"
        r"|resolved tensions",
        "divergences": r"(?:key |remaining |points of )?(?:divergences?|disagreements?)|unresolved tensions",
        "nomination": r"(?:(?:my|final|consensus|artifact) )*(?:nomination|nominee|vote)",
    }
)
_NOMINATES = re.compile(r"\bI (?:\w+ )?(?:nominate|vote for)\b|\bmy (?:nomination|vote) (?:is|goes to)", re.I)
_BACKS = re.compile(r"\b(?:build|adopt|recommend|choose|pick|consensus|reference implementation)\b", re.I)
_REFUSES = re.compile(r"\b(?:not|never|nor|cannot)\b|n['’]t\b", re.IGNORECASE)
_LETTER = re.compile(r"(?i:\b(?:seat|artifact|proposal)) ([A-L])\b|^\W*([A-L])(?=$|['’]s|[^\w\s]| [(—–-])")
_OWN = re.compile(r"\b(?:my own|myself|mine)\b", re.IGNORECASE)


class Candidate(NamedTuple):
    name: str
    filename: str | None


class Nomination(BaseModel, frozen=True):
    # A file that is no seat's has no seat.
    seat: str | None = None
    filename: str | None = None
    quotation: str = ""
    # It named no nomination as such, and this is the file that it last backed or specified.
    inferred: bool = False
    by_human: bool = False


class CrossBallot(BaseModel, frozen=True):
    convergences: str | None = None
    divergences: str | None = None
    nomination: Nomination | None = None

    @property
    def gaps(self) -> list[str]:
        return [name.upper() for name, given in self if given is None]

    def updated_with(self, later: "CrossBallot") -> "CrossBallot":
        return self.model_copy(update={name: given for name, given in later if given is not None})


def read_ballot(reply: str, voter: str, candidates: Mapping[str, Candidate]) -> CrossBallot:
    """Parse a cross reply. `candidates` are the seats that gave an artifact, by letter."""
    lines = lines_of(reply)
    sections = _HEADERS.read(lines)
    stated = [line.text for line in lines_of(sections.get("nomination", "")) if line.text][:2]
    for line in reversed(lines):
        if not line.code and (found := _NOMINATES.search(line.text)):
            stated.append(line.text[found.end() :].strip())
    named = (nomination for text in stated if (nomination := _named(text, voter, candidates)))
    return CrossBallot(
        convergences=sections.get("convergences"),
        divergences=sections.get("divergences"),
        nomination=next(named, None) or _inferred(lines, candidates),
    )


def _named(text: str, voter: str, candidates: Mapping[str, Candidate]) -> Nomination | None:
    """Return a nomination of the first seat or file that the text names."""
    mentions = [(found.start(), found[1] or found[2]) for found in _LETTER.finditer(text)]
    mentions += [(found.start(), voter) for found in _OWN.finditer(text)]
    for letter, candidate in candidates.items():
        if len(candidate.name) > 2 and (found := re.search(rf"(?i)\b{re.escape(candidate.name)}\b", text)):
            mentions.append((found.start(), letter))
    if (file := FILE_NAME.search(text)) and (author := _author(file[0], candidates)):
        mentions.append((file.start(), author))
    quotation = one_line(text, 240)
    if seat := next((letter for _, letter in sorted(mentions) if letter in candidates), None):
        return Nomination(seat=seat, filename=candidates[seat].filename, quotation=quotation)
    return Nomination(filename=file[0], quotation=quotation) if file else None


def _author(filename: str, candidates: Mapping[str, Candidate]) -> str | None:
    authors = [letter for letter, candidate in candidates.items() if candidate.filename == filename]
    return authors[0] if len(authors) == 1 else None


def _inferred(lines: Sequence[ReplyLine], candidates: Mapping[str, Candidate]) -> Nomination | None:
    sentences = [part for line in lines if not line.code for part in line.text.split(". ")]
    backed = [
        (file[0], text)
        for text in sentences
        if _BACKS.search(text) and not _REFUSES.search(text) and (file := FILE_NAME.search(text))
        if not file[0].endswith(".txt")
    ]
    specified = [(name, lines[index].text) for index, name in file_fields(lines)]
    if not (found := backed or specified):
        return None
    filename, text = found[-1]
    seat = _author(filename, candidates)
    return Nomination(seat=seat, filename=filename, quotation=one_line(text, 240), inferred=True)
