"""Typing into a live claim-graph session of 5,000 claims, against one of 500."""

import tempfile
from pathlib import Path

from bench.graph_turn import LARGE, SMALL, state_with
from bench.rows import Row
from bench.screen import CHUNKS_A_SECOND, prose, type_into
from bench.sessions import apart
from naysay.protocols.claims import graph_file, persistence
from support.seats import say
from support.servers import streaming_process
from support.terminal import NAYSAY, Terminal

SEATS = 4
# Two seconds a reply, so that many steps fall among the keys.
REPLY = say(prose(2 * CHUNKS_A_SECOND), new_nodes=[{"type": "claim", "text": "Site #N had a bad year."}])
SESSION = """
protocol = "claims"
question = "Which claims hold?"
seats = [{seats}]

[claims]
continues = "graph.json"
turns = 1000
resolve_every = 0
"""


def typing_with(url, claims):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "graph.json").write_text(graph_file.write(persistence.graph_of(state_with(claims)), []))
        seats = ", ".join(f'{{ model = "compat/m{n}", base_url = "{url}/v1" }}' for n in range(SEATS))
        (session := Path(folder, "session.toml")).write_text(SESSION.format(seats=seats))
        with Terminal([NAYSAY, "run", str(session)], **apart(folder)) as terminal:
            terminal.wait_for("note to all")
            terminal.send("i")
            return type_into(terminal)


def measure():
    with streaming_process(REPLY, CHUNKS_A_SECOND) as url:
        large, small = (typing_with(url, claims).p95_ms for claims in (LARGE, SMALL))
    figures = f"{large:.0f} ms against {small:.0f} ms"
    name = f"Key to paint, p95, in a live graph of {LARGE:,} claims"
    return [Row(name, f"{SMALL} claims", figures, large, 200, unit=" ms")]
