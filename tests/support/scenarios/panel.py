"""Two parts, a dissent that is rejected, and a wrong answer that the hub's check sends back."""

from support.panels import (
    HUB_SEAT,
    WRONG,
    dissent,
    first_then,
    panel_spec,
    panellists,
    resolve_all,
)
from support.seats import say


def spec(folder):
    return panel_spec(seats=3, hub=HUB_SEAT)


respond = panellists(
    decompose=say(parts=["Count the boxes", "Multiply"]),
    draft=WRONG,
    assemble=WRONG,
    critique=dissent,
    hub=first_then(
        say(questions=["How was the product found?"], checks=[{"kind": "arithmetic", "body": "17*23"}]),
        resolve_all,
    ),
    reply=say("Q1: By hand, and a carry was lost: 340 + 51 is 391.", needs_correction=True),
)
