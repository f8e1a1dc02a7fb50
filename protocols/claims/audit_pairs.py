"""The audit selectors. They rank unlinked pairs of claims, by different authors, by how likely they clash."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import combinations

from naysay.protocols.claims.graph import Graph, Node
from naysay.protocols.claims.hashes import hamming, simhash
from naysay.protocols.claims.stance import opposition, stance

PAIRS_AN_AUDIT = 6
# Perdura's collision band, in bits.
BAND = range(8, 18)
# These bound an audit's cost: it looks at the newest claims, and pairs them through their rarer words.
_POOL = 500
_ALL_PAIRS_UP_TO = 60
_PARTNERS_A_WORD = 6
# What two claims share by answering one question, and what a claim is worth after it has a pair.
_SAME_QUESTION = 0.05
_AGAIN = 0.5
# Above 1, so that a cue between claims with one word in common does not outrank a close pair.
_TOPIC_POWER = 1.5

Pair = tuple[Node, Node]
Scores = Iterator[tuple[float, Pair]]


def pair_key(one: str, other: str) -> str:
    return " ".join(sorted((one, other)))


class ClashScore:
    """Scores how likely two claims are to clash: their shared topic times their opposed wording."""

    def __init__(self, graph: Graph, claims: Sequence[Node]) -> None:
        self._home = graph.home
        self._stances = {claim.id: stance(claim.text) for claim in claims}
        uses = Counter(word for each in self._stances.values() for word in each.topic)
        self._rarity = {word: math.log(1 + len(claims) / count) for word, count in uses.items()}
        self._mass = {id: self._weight(each.topic) for id, each in self._stances.items()}

    def _weight(self, topic: Collection[str]) -> float:
        # Exact, so that the order of a set cannot break a tie.
        return math.fsum(self._rarity[word] for word in topic)

    def __call__(self, one: Node, other: Node) -> float:
        first, second = self._stances[one.id], self._stances[other.id]
        shared = self._weight(set(first.topic).intersection(second.topic))
        overlap = shared and shared / math.sqrt(self._mass[one.id] * self._mass[other.id])
        together = self._home.get(one.id) == self._home.get(other.id)
        return (math.pow(overlap, _TOPIC_POWER) + _SAME_QUESTION * together) * opposition(first, second)


def _by_stance(graph: Graph, claims: Sequence[Node]) -> Scores:
    score = ClashScore(graph, claims)
    return ((score(*pair), pair) for pair in _sharing_words(claims))


def _sharing_words(claims: Sequence[Node]) -> Iterator[Pair]:
    if len(claims) <= _ALL_PAIRS_UP_TO:
        yield from combinations(claims, 2)
        return
    users: dict[str, list[Node]] = defaultdict(list)
    for claim in claims:
        topic = stance(claim.text).topic
        yield from ((each, claim) for each in _partners([users[word] for word in topic]))
        for word in topic:
            users[word].append(claim)


def _partners(users: list[list[Node]]) -> Collection[Node]:
    rarest = sorted(filter(None, users), key=len)[:4]
    return {claim.id: claim for sharing in rarest for claim in sharing[-_PARTNERS_A_WORD:]}.values()


def _by_band(graph: Graph, claims: Sequence[Node]) -> Scores:
    marked = [(claim, simhash(claim.text)) for claim in claims]
    for (one, mark), (other, other_mark) in combinations(marked, 2):
        if (bits := hamming(mark, other_mark)) in BAND:
            yield 1 / bits, (one, other)


# Each with how much of its score a pair keeps for each earlier pick that shares a claim with it.
SELECTORS: Mapping[str, tuple[Callable[[Graph, Sequence[Node]], Scores], float]] = {
    "stance": (_by_stance, _AGAIN),
    "hamming": (_by_band, 1.0),
}


def candidates(
    graph: Graph,
    selector: str = "stance",
    judged: Collection[str] = (),
    most: int = PAIRS_AN_AUDIT,
    among: Sequence[Node] = (),
    covered: Callable[[str, str], bool] | None = None,
) -> list[Pair]:
    """Return the pairs most likely to clash, the older claim first in each.

    It skips pairs whose keys are in `judged`, and pairs that are `covered`, which by default means linked.
    It looks `among` some claims, or else at all the live ones.
    """
    score, again = SELECTORS[selector]
    covered = covered or graph.linked
    scored = [
        (value, (one, other))
        for value, (one, other) in score(graph, (among or graph.live("claim"))[-_POOL:])
        if value and one.created_by != other.created_by
    ]
    scored.sort(key=lambda each: -each[0])
    eligible = (
        (value, (one, other))
        for value, (one, other) in scored
        if pair_key(one.id, other.id) not in judged and not covered(one.id, other.id)
    )
    shortlist = [each for each, _ in zip(eligible, range(8 * most), strict=False)]
    picked: list[Pair] = []
    uses: Counter[str] = Counter()
    while shortlist and len(picked) < most:
        worth = [value * again ** (uses[one.id] + uses[other.id]) for value, (one, other) in shortlist]
        _, pair = shortlist.pop(worth.index(max(worth)))
        picked.append(pair)
        uses.update(claim.id for claim in pair)
    return picked
