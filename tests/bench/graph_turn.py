"""Picking a claim-graph turn and building its briefing, at 5,000 claims against 500."""

import statistics
import time
from random import Random

from bench.rows import Row
from naysay.protocols.claims import PROTOCOL, persistence
from naysay.protocols.claims.graph import Edge, Node
from naysay.protocols.claims.requests import ask
from naysay.protocols.claims.schedule import Schedule
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS, Assignment
from naysay.protocols.kit import Step
from naysay.protocols.kit.imported_transcript import ImportedTranscript
from naysay.providers.catalog.seat_validation import complete
from support.seats import seat

SMALL, LARGE = 500, 5_000
QUESTIONS, REPEATS = 12, 7
# How many turns have gone before one of each kind falls due.
TURNS = {
    "organic": (0, {}),
    "organic, scatter blended in": (0, {"memoric_weight": 0.5}),
    "adversarial": (2, {}),
    "audit": (4, {"adversarial_every": 0, "second_reader": True}),
}


def state_with(claims, earlier=0, settings=None):
    """Synthetic claims, spread over the questions. Each fifth contradicts, and each third supports."""
    random = Random(1)
    transcript = ImportedTranscript(PROTOCOL, "Which claims hold?", "synthetic", 0.0, settings)
    for letter in "AB":
        transcript.seat(letter, complete(seat(letter)))
    nodes = [Node(id=f"S{n}", type="question", text=f"Question {n}?") for n in range(QUESTIONS)]
    edges = []
    vocabulary = ["".join(random.choices("abcdefghilmnoprstu", k=6)) for _ in range(2000)]
    for n in range(claims):
        text, author = " ".join(random.choices(vocabulary, k=12)), random.choice("AB")
        nodes.append(Node(id=f"C{n}", type="claim", text=text, created_by=author, confidence=random.random()))
        edges.append(Edge(id=f"L{n}", type="answers", src=f"C{n}", dst=f"S{n % QUESTIONS}"))
        for every, type in ((5, "contradicts"), (3, "supports")):
            if n >= QUESTIONS and n % every == 0:
                other = random.randrange(n % QUESTIONS, n, QUESTIONS)
                edges.append(Edge(id=f"{type}{n}", type=type, src=f"C{n}", dst=f"C{other}"))
    step = transcript.next_step("work")
    persistence.shelve(step, nodes, edges)
    for n in range(earlier):
        ASSIGNMENTS.put(step, Assignment(kind="organic", seat="A", question="S0"), f"earlier {n}")
    return step.state


def turn_ms(state, kind, number):
    """After one more node, so that the graph is indexed anew, as it is after every turn."""
    step = Step(PROTOCOL, state.copy(), 1.0)
    persistence.shelve(step, [Node(id="N1", type="evidence", text=f"Evidence {number}.")])
    start = time.process_time()
    graph = persistence.sync_with_ledger(step)
    assignment = Schedule(step.state, graph).plan()[0]
    ask(step, graph, assignment)
    assert kind.startswith(assignment.kind)
    return 1000 * (time.process_time() - start)


def measure():
    rows = []
    for kind, setting in TURNS.items():
        states = [state_with(claims, *setting) for claims in (LARGE, SMALL)]
        pairs = [[turn_ms(state, kind, number) for state in states] for number in range(REPEATS)]
        large, small = (statistics.median(times) for times in zip(*pairs, strict=True))
        figures = f"{large:.0f} ms against {small:.1f} ms"
        rows.append(
            Row(f"A graph turn at {LARGE:,} claims ({kind})", f"at {SMALL}", figures, large / small, 15)
        )
    return rows
