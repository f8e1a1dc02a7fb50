"""The four kinds of turn, and the moves that each may make."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from naysay.protocols.claims.graph import EdgeType, Item, NodeType
from naysay.protocols.kit import Shelf
from naysay.session.values import Origin

TurnKind = Literal["organic", "adversarial", "audit", "resolution"]


class Moves(NamedTuple):
    role: str
    origin: Origin
    nodes: tuple[NodeType, ...]
    edges: tuple[EdgeType, ...]
    supersedes: bool = False


MOVES: Mapping[TurnKind, Moves] = {
    "organic": Moves(
        "WORKER",
        "organic",
        ("claim", "evidence", "question", "rejected"),
        ("answers", "supports", "contradicts", "refines", "depends_on"),
        supersedes=True,
    ),
    "adversarial": Moves(
        "CRITIC",
        "adversarial",
        ("claim", "evidence", "rejected"),
        ("contradicts", "refines", "answers", "depends_on"),
    ),
    "audit": Moves("AUDITOR", "audit", (), ("contradicts", "supports", "refines")),
    "resolution": Moves(
        "RESOLVER",
        "organic",
        ("decision", "rejected"),
        ("depends_on", "supports", "answers"),
        supersedes=True,
    ),
}


class Assignment(Item):
    """What a turn is to do. An adversarial turn has a target, and an audit has no question."""

    kind: TurnKind
    seat: str = ""
    question: str = ""
    target: str = ""
    # An audit reads `claims` and may link any two. Without `second_reader` it judges only `pairs`.
    claims: tuple[str, ...] = ()
    pairs: tuple[tuple[str, str], ...] = ()


# By the turn's id.
ASSIGNMENTS = Shelf("claims.assignments", Assignment)
