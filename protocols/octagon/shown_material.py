"""Everything that seats were shown, read back from the prompts that the log holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from naysay.protocols.kit import State, Turn
from naysay.protocols.octagon.facts import Channel
from naysay.protocols.octagon.rounds import PHASES
from naysay.session.values import Prompt

_BLOCK = re.compile(r"<(question|source|earlier|peer|note)\b([^>\n]*)>(.*?)</\1>", re.DOTALL)
_NAME = re.compile(r'\b(?:id|name|label)="([^"]*)"')


@dataclass
class ShownMaterial:
    id: str
    channel: Channel
    text: str
    # Where in the log each seat was first shown it.
    seen: dict[str, int] = field(default_factory=dict)


def materials(state: State) -> dict[str, ShownMaterial]:
    """By id. Peers' replies are not among them: a turn's `shown` names those."""
    found: dict[tuple[str, str], ShownMaterial] = {}
    for turn in state.turns.values():
        for name, channel, text in _contents(turn):
            if (name, text) not in found:
                # Small seats get shorter prompts, and a long source is shown in different excerpts.
                version = sum(other == name for other, _ in found) + 1
                found[name, text] = ShownMaterial(
                    name if version == 1 else f"{name}.{version}", channel, text
                )
            found[name, text].seen.setdefault(turn.seat, turn.seq)
    return {material.id: material for material in found.values()}


def _contents(turn: Turn) -> Iterator[tuple[str, Channel, str]]:
    if turn.phase not in PHASES or turn.prompt is None:
        return
    blocks, task = _split(turn.prompt)
    yield "system", "prompt", turn.prompt.system
    for tag, name, text in blocks:
        if tag == "question":
            yield (name, "question", text) if name else ("motion", "motion", text)
        elif tag == "note":
            yield name, "note", text
        elif tag == "source":
            yield name, "source", text
        elif tag == "peer" and name.startswith("synthesis"):
            yield name, "synthesis", text
    yield turn.phase, "prompt", task


@lru_cache(maxsize=256)
def _split(prompt: Prompt) -> tuple[list[tuple[str, str, str]], str]:
    blocks = [
        (found[1], named[1] if (named := _NAME.search(found[2])) else "", found[3].strip())
        for found in _BLOCK.finditer(prompt.user)
    ]
    return blocks, re.sub(r"\n\s*\n", "\n\n", _BLOCK.sub("", prompt.user)).strip()
