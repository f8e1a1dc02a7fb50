"""Tool calls in a report: a table of them all, and each one's code and output for the transcript."""

from collections import Counter

from naysay.documents.model import Code, Document, Heading, Paragraph, Table
from naysay.session.state import State, ToolCall
from naysay.session.values import HUMAN
from naysay.text import count_of, one_line


def section(state: State) -> Document:
    if not state.tool_calls:
        return []
    cited: dict[str, list[str]] = {}
    for check in state.checks.values():
        cited.setdefault(check.run or "", []).append(check.claim or check.id)
    rows = [
        [
            call.id,
            call.seat,
            call.turn or "",
            one_line(call.tool, 40),
            call.status,
            one_line(call.gist, 120),
            ", ".join(cited.get(call.id, ())),
        ]
        for call in state.tool_calls.values()
    ]
    return [
        Heading("Tool calls"),
        Paragraph(
            "A call that is ok ran, and passed nothing. The transcript has each one's code and output."
        ),
        Table(["Call", "By", "Turn", "Tool", "Status", "Result", "Cited for"], rows),
    ]


def in_full(call: ToolCall) -> Document:
    return [
        Paragraph(f"{call.id} · {one_line(call.tool, 80)} · {call.status}", strong=True),
        Code(call.input, "python" if call.tool == "run_python" else ""),
        *([Code(call.output)] if call.output else []),
    ]


def for_methods(state: State) -> str:
    offered = dict.fromkeys(name for turn in state.turns.values() for name in turn.tools)
    made = Counter(call.seat == HUMAN for call in state.tool_calls.values())
    sentences = []
    if offered:
        sentences.append(
            f"Seats were offered {', '.join(offered)}, and made {count_of(made[False], 'tool call')}."
        )
    if made[True]:
        sentences.append(
            f"The moderator made {count_of(made[True], 'run')} of Python, and showed the seats "
            f"{len(state.shared_runs) or 'none'}."
        )
    return " ".join(sentences)
