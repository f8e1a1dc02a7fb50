"""A program that seats `script/demo` gets the figures that the first release gave it."""

import json

import naysay
from support.commands import naysay as cli


def test_it_gives_the_same_flags_and_gauge():
    seats = [{"model": "script/demo", "extra": {"delay": 0}}] * 3
    question = "Did the cameras cause the fall?"
    naysay.run(question=question, seats=seats, seed=1, max_exchanges=22, on_escalation="approve")
    shown = json.loads(cli("show", "last", "--json").stdout)
    flagged = [flag["turn"] for turn in shown["turns"] for flag in (turn["record"] or {}).get("flags", ())]
    assert (flagged, shown["result"]["counts"]["flags"]) == (["T11", "T13"], 2)
    assert (shown["health"]["fdi"], shown["health"]["cch_raw"]) == (0.4801, 0.171)
