"""Each seat's artifact as files. File names never contain anything that a model wrote."""

import re

from naysay.protocols.kit import State, Turn
from naysay.protocols.octagon.parsing.lines import fenced_blocks
from naysay.protocols.octagon.rounds import AGAIN, CONSENSUS, replies

_SUFFIXES = {
    "python": "py",
    "py": "py",
    "": "txt",
    "javascript": "js",
    "js": "js",
    "typescript": "ts",
    "rust": "rs",
    "go": "go",
    "r": "r",
    "sql": "sql",
}


def artifact_files(state: State) -> dict[str, str]:
    """Map file names to contents: each reply as Markdown, and its fenced code if it has any."""
    files: dict[str, str] = {}
    for seat in state.roster:
        slug = re.sub(r"[^a-z0-9]+", "-", seat.spec.label.lower()).strip("-")[:40]
        letter = re.sub(r"[^A-Z]", "", seat.letter)
        files |= _files(f"{letter}-{slug}".strip("-"), replies(state, "round3", seat.letter))
    drafts = replies(state, CONSENSUS)
    latest = max((index for index, turn in enumerate(drafts) if turn.about != AGAIN), default=0)
    return files | _files(CONSENSUS, drafts[latest:])


def _files(stem: str, turns: list[Turn]) -> dict[str, str]:
    if not turns:
        return {}
    code: dict[str, list[str]] = {}
    for turn in turns:
        for language, lines in fenced_blocks(turn.text):
            if language is not None and language in _SUFFIXES:
                code.setdefault(_SUFFIXES[language], []).append("\n".join(lines))
    texts = {"md": "\n\n---\n\n".join(turn.text for turn in turns)}
    texts |= {suffix: "\n\n\n".join(blocks) for suffix, blocks in code.items()}
    return {f"{stem}.{suffix}": f"{text}\n" for suffix, text in texts.items()}
