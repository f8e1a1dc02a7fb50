"""Everything that seats were shown, read back from the prompts that the log holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from naysay.protocols.kit import State, Turn
from naysay.protocols.octagon.facts import Channel
from naysay.protocols.octagon.rounds import PHASES
from naysay.session.parts import blocks, joined

_BLANK_LINES = re.compile(r"\n\s*\n")


@dataclass
class ShownMaterial:
    id: str
    channel: Channel
    text: str
    # Where in the log each seat was first shown it.
    seen: dict[str, int] = field(default_factory=dict)


def materials(state: State) -> dict[str, ShownMaterial]:
    """Every text that seats were shown, by id, except peers' replies: a turn's `shown` names those."""
    found: dict[tuple[str, str], ShownMaterial] = {}
    for turn in state.turns.values():
        for name, channel, text in () if turn.follow_up else _contents(turn):
            if (name, text) not in found:
                # Small seats get shorter prompts, and a long source is shown in different excerpts.
                version = sum(other == name for other, _ in found) + 1
                found[name, text] = ShownMaterial(
                    name if version == 1 else f"{name}.{version}", channel, text
                )
            found[name, text].seen.setdefault(turn.seat, turn.seq)
    return {material.id: material for material in (*found.values(), *_tool_results(state))}


def _tool_results(state: State) -> Iterator[ShownMaterial]:
    """One material for each turn's results, since labelling one costs a call, and for each shared run."""
    turns = [turn for turn in state.turns.values() if turn.phase in PHASES]
    groups = [turn.tool_calls for turn in turns if turn.outcome] + [(id,) for id in state.shared_runs]
    for group in groups:
        if runs := [state.tool_calls[id] for id in group if state.tool_calls[id].status == "ok"]:
            ids = [run.id for run in runs]
            material = ShownMaterial("+".join(ids), "tool", "\n\n".join(run.output for run in runs))
            for turn in turns:
                if any(id in turn.tool_calls or id in turn.shown for id in ids):
                    material.seen.setdefault(turn.seat, turn.seq)
            if material.seen:
                yield material


def _contents(turn: Turn) -> Iterator[tuple[str, Channel, str]]:
    if turn.phase not in PHASES or turn.prompt is None:
        return
    yield "system", "prompt", turn.prompt.system
    task = []
    for block in blocks(part for m in turn.prompt.messages if m.role != "system" for part in m.parts):
        first, last = block[0], block[-1]
        if not first.before:
            task.append(joined(block))
            continue
        # The line breaks after a block's closing tag stay in the task.
        task.append(last.after.rpartition(">")[2])
        text = "".join(part.text for part in block).strip()
        if first.kind == "question":
            yield (first.ref, "question", text) if first.ref else ("motion", "motion", text)
        elif first.kind in ("note", "source"):
            yield first.ref, first.kind, text
        elif first.kind == "peer" and first.name.startswith("synthesis"):
            yield first.name, "synthesis", text
    yield turn.phase, "prompt", _BLANK_LINES.sub("\n\n", "".join(task)).strip()
