"""How many model-labelled contradictions each audit selector finds, at six pairs an audit."""

import tomllib
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random

from naysay.protocols.claims.audit_pairs import PAIRS_AN_AUDIT, SELECTORS, candidates, pair_key
from naysay.protocols.claims.graph import Edge, Graph, Node

SETS = Path(__file__).parent / "contradictions"


def _question(entry, ids, rng):
    """Its nodes and edges, with no contradiction drawn, and the kind of each contradicting pair."""
    question = Node(id=f"S{next(ids)}", type="question", text=entry["text"])
    groups = [*entry["against"], *([None, *pair] for pair in entry["alike"]), [None, *entry["beside"]]]
    claims, kinds = [], {}
    for kind, *texts in groups:
        authors = zip(texts, rng.sample("ABC", 2), strict=True)
        pair = [Node(id=f"C{next(ids)}", type="claim", text=text, created_by=seat) for text, seat in authors]
        claims += pair
        if kind:
            kinds[pair_key(pair[0].id, pair[1].id)] = kind
    rng.shuffle(claims)
    edges = [Edge(id=f"L{claim.id}", type="answers", src=claim.id, dst=question.id) for claim in claims]
    return [question, *claims], edges, kinds


def found(name, selector, pooled=False):
    """Contradictions found and hidden, by kind. Each question gets an audit, alone or in one graph."""
    ids, rng = count(1), Random(0)
    entries = tomllib.loads((SETS / f"{name}.toml").read_text(encoding="utf-8"))["questions"]
    questions = [_question(entry, ids, rng) for entry in entries]
    kinds = {key: kind for *_, each in questions for key, kind in each.items()}
    picks = []
    for group in [questions] if pooled else [[question] for question in questions]:
        graph = Graph((n for nodes, *_ in group for n in nodes), (e for _, edges, _ in group for e in edges))
        picks += candidates(graph, selector, most=PAIRS_AN_AUDIT * len(group))
    keys = [pair_key(one.id, other.id) for one, other in picks]
    return Counter(kinds[key] for key in keys if key in kinds), Counter(kinds.values())


if __name__ == "__main__":
    import sys

    for name in sys.argv[1:] or ("tuning", "held_out"):
        for pooled in (False, True):
            for selector in SELECTORS:
                hits, hidden = found(name, selector, pooled)
                kinds = ", ".join(f"{kind} {hits[kind]}/{hidden[kind]}" for kind in sorted(hidden))
                setting = "pooled" if pooled else "by question"
                print(f"{name}, {setting}, {selector}: {hits.total()}/{hidden.total()} ({kinds})")
