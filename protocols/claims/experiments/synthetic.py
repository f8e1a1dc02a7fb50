"""Synthetic graphs with planted contention. They show that the experiments can find it, and nothing more."""

from random import Random
from string import ascii_lowercase

from naysay.protocols.claims.graph import Edge, EdgeType, Graph, Node

QUESTIONS, CLAIMS_A_QUESTION = 40, 8
SEATS = tuple(f"synthetic-{number}" for number in range(1, 9))
# How many of a question's claims dissent: none in half of the questions.
_DISSENTERS = (0, 1, 0, 2, 0, 4)
_WORDS = 10


def planted(seed: int, shuffle: int | None = None) -> Graph:
    """Generate a graph in which dissenting claims differ in wording, are less confident and lose.

    With `shuffle`, the claims stay the same, but which are contradicted and which lose is drawn at random.
    """
    random, lot = Random(f"planted:{seed}"), Random(f"shuffled:{seed}:{shuffle}")
    dissents = [_DISSENTERS[number % len(_DISSENTERS)] for number in range(QUESTIONS)]
    labels = dissents if shuffle is None else lot.sample(dissents, QUESTIONS)
    nodes: list[Node] = []
    edges: list[Edge] = []

    def join(type: EdgeType, src: Node, dst: Node, at: float) -> None:
        edges.append(Edge(id=f"L{len(edges)}", type=type, src=src.id, dst=dst.id, created_at=at))

    for number, (dissent, label) in enumerate(zip(dissents, labels, strict=True), 1):
        question = Node(id=f"S{number}", type="question", text=f"Synthetic question {number}")
        claims = _claims(random, number, dissent)
        for claim in claims:
            join("answers", claim, question, claim.created_at)
        ranked = claims if shuffle is None else lot.sample(claims, len(claims))
        losers, winners = ranked[:label], ranked[label:]
        late = CLAIMS_A_QUESTION + 1
        for loser, winner in zip(losers, winners, strict=False):
            join("contradicts", winner, loser, late)
        nodes.append(question)
        # A third of the questions are decided, which supersedes their losing claims.
        if number <= QUESTIONS // 3 and label:
            decision = winners[0].model_copy(update={"id": f"D{number}", "type": "decision"})
            nodes.append(decision)
            for winner in winners:
                join("depends_on", decision, winner, late + 1)
            claims = [
                *winners,
                *(loser.model_copy(update={"superseded_by": decision.id}) for loser in losers),
            ]
        nodes += claims
    return Graph(nodes, edges)


def _claims(random: Random, question: int, dissent: int) -> list[Node]:
    """Generate a question's claims, with the dissenters first. The first seats dissent most often."""
    camps = [[_word(random) for _ in range(_WORDS)] for _ in range(2)]
    seats = sorted(SEATS, key=lambda seat: SEATS.index(seat) + random.gauss(0, 2))
    times = random.sample(range(1, CLAIMS_A_QUESTION + 1), CLAIMS_A_QUESTION)
    claims = []
    for place, (seat, at) in enumerate(zip(seats, times, strict=True)):
        dissents = place < dissent
        words = list(camps[dissents])
        words[random.randrange(_WORDS)] = _word(random)
        confidence = random.uniform(0.35, 0.55) if dissents else random.uniform(0.8, 0.9)
        claims.append(
            Node(
                id=f"C{question}.{place}",
                type="claim",
                text=" ".join(words),
                created_by=seat,
                confidence=confidence,
                created_at=at,
            )
        )
    return claims


def _word(random: Random) -> str:
    return "".join(random.choices(ascii_lowercase, k=5))
