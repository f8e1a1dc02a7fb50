"""Which tools a turn is offered, and which earlier runs of tools and code checks its prompt quotes."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from naysay.protocols.kit import window
from naysay.protocols.kit.prompt import Earlier
from naysay.protocols.kit.quoting import block
from naysay.session.parts import Part
from naysay.session.state import Check, Seat, State, ToolCall, Turn
from naysay.session.values import HUB, HUMAN, ToolSpec
from naysay.text import without_middle

Mask = Callable[[str], str]

_LOOK_BACK = 100
# For a prompt that quotes no earlier turns to go with them.
_RECENT_RUNS = 16
_SHARED_RUNS = 6
# Characters of the code, and of the output, of a run that is not the seat's own latest check.
_QUOTED, _QUOTED_IF_SMALL = 3000, 400
_CITATION = re.compile(
    r"\W*+(?:(?:see|my|run|result)\W+)*(U\d+)(?:\W*|\W{0,2}(?: \(|: | [-–—] ).*)", re.IGNORECASE
)


def tools_for(state: State, seat: Seat, by_default: bool) -> list[ToolSpec]:
    """The tools that the seat's own list names, or else the session's, or else all or none by default."""
    spec, toolbox = seat.spec, state.toolbox
    named = state.settings.tools if spec.tools is None else spec.tools
    if not spec.backend.tools:
        return []
    if named is None:
        # A study's other conditions are compared with one model that has no tools.
        in_study = state.start.study and not state.draft_checks
        return list(toolbox.tools) if by_default and not (in_study or window.is_small(spec)) else []
    return [tool for tool in toolbox.tools if {tool.name, *toolbox.aliases.get(tool.name, ())} & set(named)]


def guidance(state: State, seat: Seat, tools: Sequence[str]) -> dict[str, Any]:
    """The values of the template `tools`."""
    sources = [source for source in state.sources.values() if source.form != "image"]
    has_table = any(source.form == "table" for source in sources)
    return {
        "tools": tools,
        "rounds": state.settings.max_tool_rounds,
        "files": [source.name for source in sources],
        # A built-in model adds up a column in its head unless it is told to start with a call.
        "code_first": seat.spec.backend.built_in and "run_python" in tools,
        "has_table": has_table,
    }


def cited_run(body: str) -> str | None:
    """The id of the run that a code check names in place of its code."""
    return found[1].upper() if len(body) < 200 and (found := _CITATION.fullmatch(body)) else None


def may_cite(state: State, run: ToolCall, by: str, turn_id: str | None) -> bool:
    """A blind turn may not cite a peer's run, nor any seat one that the moderator has kept private."""
    if by in (run.seat, HUMAN) or run.shared:
        return True
    return run.seat != HUMAN and not (turn_id and state.turns[turn_id].blind)


def quoted_run(run: ToolCall, mask: Mask, chars: int | None = None) -> Part:
    by = {HUMAN: "the human coordinator", HUB: "the hub"}.get(run.seat, f"seat {run.seat}")
    label = f"{mask(run.tool[:80])} by {by}{'' if run.status == 'ok' else f', {run.status}'}"
    return _quoted(run.id, label, run.input, run.output, mask, chars)


def _quoted_check(check: Check, mask: Mask, chars: int | None = None) -> Part:
    by = "the hub" if check.by == HUB else f"seat {check.by}"
    label = f"code check{f' of {check.claim}' if check.claim else ''} by {by}, {check.outcome}"
    output, detail = (check.result.output, check.result.detail) if check.result else ("", "")
    if not output or check.outcome == "invalid":
        output = f"{output}\n{detail}".strip()
    return _quoted(check.id, label, check.tests or check.body, output, mask, chars)


def _quoted(id: str, label: str, code: str, output: str, mask: Mask, chars: int | None) -> Part:
    code, output = (without_middle(text, chars or len(text)) for text in (code, output))
    return replace(block("peer", mask(f"{code}\nOutput:\n{output}"), id=id, label=label), kind="check")


def _code_checks(state: State, turn: Turn) -> Iterator[Check]:
    """Those that the turn ordered, and that ran code of their own."""
    checks = (state.checks[id] for id in turn.checks)
    return (c for c in checks if c.kind == "code" and c.result and c.struck is None and not c.run)


def with_runs(
    state: State,
    seat: Seat,
    earlier: Sequence[Earlier],
    shown: Collection[str],
    mask: Mask,
    *,
    blind: bool,
    debating: bool,
) -> list[Earlier | Part]:
    """`earlier`, with each turn's runs before it. A blind turn gets only its seat's own.

    Any turn gets the runs of the turns that it is shown. A debating one gets other recent runs too.
    """
    if not (state.tool_calls or state.checks):
        return list(earlier)
    chars = _QUOTED_IF_SMALL if window.is_small(seat.spec) else _QUOTED
    quoted = {*shown, *(each.id for each in earlier)}
    since = min((state.turns[each.id].at for each in earlier if each.id in state.turns), default=None)
    found: list[tuple[int, Part]] = []
    for turn in islice(state.turns.newest_first(), _LOOK_BACK):
        own = turn.seat == seat.letter
        recent = len(found) < _RECENT_RUNS if since is None else turn.at >= since
        if turn.ok and (own or not blind) and (turn.id in quoted or (debating and recent)):
            calls = turn.calls[turn.fresh_from :]
            runs = (state.tool_calls[id] for id in turn.tool_calls)
            parts = [quoted_run(run, mask, chars) for run in runs if run.call in calls]
            parts += [
                _quoted_check(c, mask, chars) for c in _code_checks(state, turn) if not (own or c.tests)
            ]
            found[:0] = [(turn.seq, part) for part in parts]
    merged: list[Earlier | Part] = []
    for each in earlier:
        while found and each.id in state.turns and found[0][0] <= state.turns[each.id].seq:
            merged.append(found.pop(0)[1])
        merged.append(each)
    return [*merged, *(part for _, part in found)]


def own_checks(state: State, seat: Seat, mask: Mask) -> list[Part]:
    """The whole output or error of the code checks that the seat ordered in or since its last exchange."""
    checks: list[Check] = []
    since = 0
    for turn in islice(state.turns.newest_first(), _LOOK_BACK if state.checks else 0):
        # A review runs a first read's code only when its point is tried.
        if turn.seat == seat.letter and turn.ok and (turn.blind or not since):
            checks[:0] = (check for check in _code_checks(state, turn) if check.seq > since)
            since = since or (turn.seq if turn.content or seat.letter == HUB else 0)
    return [_quoted_check(check, mask) for check in checks]


def shared_runs(state: State, mask: Mask) -> list[Part]:
    """The latest of the moderator's runs that the seats are to see."""
    return [quoted_run(state.tool_calls[id], mask) for id in state.shared_runs[-_SHARED_RUNS:]]
