"""Importing a folder of replies that were gathered by hand."""

import re
import string
from collections.abc import Iterable
from pathlib import Path

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.formats.text_file import read_text
from naysay.limits import MAX_QUESTION_CHARS, MAX_REPLY_BYTES, MAX_SEATS, MIN_SEATS
from naysay.protocols.kit import Foreign, Protocol, Step
from naysay.protocols.kit.imported_transcript import ImportedTranscript
from naysay.protocols.octagon.facts import REGISTRATIONS
from naysay.protocols.octagon.parsing.registration import Registration, read_registration
from naysay.protocols.octagon.reply_sections import gaps
from naysay.protocols.octagon.rounds import BLIND, PHASES
from naysay.text import storable

_PHASES = {"r1": "round1", "r2": "round2", "r3": "round3", "xp": "cross"}
_REPLY = re.compile(rf"([^.].*)_({'|'.join(_PHASES)})\.(?:txt|md)", re.IGNORECASE)
_MOTION = ("motion.md", "motion.txt")
_NAMING = "<seat>_<r1|r2|r3|xp>.txt or .md"

# The text of each file, by seat and then by phase.
Replies = dict[str, dict[str, str]]


def read_folder(protocol: Protocol, folder: Path) -> Foreign | None:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
    except OSError as error:
        raise UsageError(f"{folder} cannot be read: {error.strerror}.") from None
    warnings: list[str] = []
    replies, motion = _read_files(paths, warnings)
    if not any(text for by_phase in replies.values() for text in by_phase.values()):
        if paths and not any(path.suffix.lower() in (".txt", ".md") for path in paths):
            return None
        raise UsageError(" ".join([f"{folder} holds no Octagon reply, named {_NAMING}.", *warnings[:8]]))
    if len(replies) > MAX_SEATS:
        raise UsageError(
            f"{folder} has replies of {len(replies)} seats ({', '.join(replies)}), past the limit of "
            f"{MAX_SEATS}. Check the files' names."
        )
    if len(replies) < MIN_SEATS:
        warnings.append("Only one seat has replies, so there is nothing to compare them with.")

    name = storable(folder.resolve().name)
    at = max(path.stat().st_mtime for path in paths if path.is_file())
    question = motion or f"Octagon replies imported from {name}"
    transcript = ImportedTranscript(protocol, question, name, at, {"second_reader": True})
    seats = dict(zip(string.ascii_uppercase, replies, strict=False))
    for letter, seat in seats.items():
        transcript.seat(letter, SeatSpec(model=f"manual/{seat}", name=seat))
    for suffix, phase in _PHASES.items():
        step = transcript.next_step(phase, PHASES.index(phase))
        for letter, seat in seats.items():
            if phase == "round1":
                _register(step, letter, (replies[seat].get(each, "") for each in _PHASES.values()))
            if (text := replies[seat].get(phase)) is None:
                warnings.append(f"Missing: {seat}_{suffix}.txt or .md.")
            elif not text:
                transcript.turn(letter, "", outcome="empty", reason="the file is empty")
            else:
                protocol.read(step, transcript.turn(letter, text, content=True, blind=phase in BLIND))
    for letter, seat in seats.items():
        for phase in ("registration", "round3"):
            if lacking := gaps(transcript.step.state, phase, letter):
                warnings.append(f"{seat}'s {phase} lacks: {'; '.join(lacking)}.")
    return transcript.finish(warnings)


def _read_files(paths: list[Path], warnings: list[str]) -> tuple[Replies, str]:
    replies: Replies = {}
    spellings: dict[str, str] = {}
    motion = ""
    for path in paths:
        name = storable(path.name)
        named = _REPLY.fullmatch(name)
        if not (named or name.lower() in _MOTION) or not path.is_file():
            warnings.append(
                f"Skipped {name}: {f'it is not named {_NAMING}' if path.is_file() else 'no file'}."
            )
            continue
        try:
            text = read_text(path, MAX_REPLY_BYTES if named else MAX_QUESTION_CHARS).strip()
        except UsageError as error:
            warnings.append(f"Skipped {name}: {storable(str(error))}")
            continue
        if not named:
            motion = motion or text
            continue
        by_phase = replies.setdefault(spellings.setdefault(named[1].casefold(), named[1]), {})
        phase = _PHASES[named[2].lower()]
        if by_phase.get(phase):
            warnings.append(f"Skipped {name}: another file holds {named[1]}'s {phase}.")
            continue
        by_phase[phase] = text
        if not text:
            warnings.append(f"{name} is empty.")
    return replies, motion


def _register(step: Step, letter: str, texts: Iterable[str]) -> None:
    """Store the first registration found in a seat's replies.

    In pasted replies it is inside round 1, and is often repeated in later rounds.
    """
    found = (read for text in texts if (read := read_registration(text)) != Registration())
    REGISTRATIONS.put(step, next(found, Registration()), letter)
