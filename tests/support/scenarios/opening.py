"""A2ACW with a blind opening: a grouping, a capitulation, its defence and a move back."""

from support.positions import opened, seats


def spec(folder):
    return opened(max_exchanges=3)


respond = seats(
    ["The cameras did it", "Chance", "It was the cameras"],
    grouping=[{"groups": [["P1", "P3"], ["P2"]]}],
    challengers=[{"position": "P1"}],
    defence=[{"position": "P2"}],
)
