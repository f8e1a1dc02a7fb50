"""Two seeds, one with rival claims, through all four kinds of turn to a decision."""

from support.graphs import SEEDS, claims_spec, workers


def spec(folder):
    rivals = {"text": SEEDS[1], "claims": ["Weather sets the price.", "Fertiliser sets the price."]}
    return claims_spec(questions=[SEEDS[0], rivals], turns=7)


respond = workers()
