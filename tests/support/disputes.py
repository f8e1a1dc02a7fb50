"""Scripted seats with long, marked-up replies, which bring A2ACW to each of its escalations."""

from support.seats import say, seat
from support.sessions import session_spec

OPENING = "**X1, X2: accepted.** First, $t=1.14$ gives $p\\approx.26$.\n\n| a | b |\n|-|-|\n| 1 | 2 |"
CLAIM = (
    "Pretest-to-final gain was **5.2 points** higher in the retrieval arm, with $d\\approx0.55$, "
    "and the gap survives adjustment for the eight sections."
)
PROBLEM = "The growth in the gap is *differential attrition*, not slower forgetting."
EVIDENCE = (
    "32 of 120 retrieval students skipped the delayed test, with mean final 62.0 against 72.1 for stayers; "
    "that selection accounts for 2.7 of the 2.9 points of growth."
)
PRESSES = (
    (PROBLEM, EVIDENCE),
    (
        "Clustering by section leaves only eight units.",
        "Table 2 lists 4 sections an arm, so $df=6$ and $p>.2$.",
    ),
    ("Baseline imbalance could produce this by itself.", "Table 1 puts the arms 0.31 SD apart at `pretest`."),
    ("Nobody weighted for those who dropped out.", "The methods section reports 208 complete cases of 240."),
)
REBUTTAL = "The gain uses `final`, which all 240 students sat, so **attrition cannot touch it**."
REQUEST = "Were the **sections** randomised, or did instructors choose their arm? The draft does not say."


def spec(seats=3, **keys):
    return session_spec(seats=[seat(name) for name in ("ash", "birch", "cedar", "date")[:seats]], **keys)


def _lead(asked, **record):
    claim = {"text": CLAIM, "confidence": "medium", "stakes": "high"}
    checks = [
        {"claim": "C1", "kind": "arithmetic", "body": "10.4 - 5.2"},
        {"claim": "C1", "kind": "arithmetic", "body": "mean(gain) / sd"},
    ]
    first = {"claims": [claim], "checks": checks} if not asked.ordinal else {}
    return say(OPENING, **first, **record)


def _object(number=0):
    problem, evidence = PRESSES[number % len(PRESSES)]
    return {"target": "C1", "problem": problem, "evidence": evidence}


def concluding(asked):
    """`unverified` and `conclusion`, at once."""
    if asked.role == "PRIMARY":
        return _lead(asked, conclude=True)
    return say(OPENING, challenges=[_object()] if asked.role == "CHALLENGER" else [])


def lapsing(asked):
    return _lead(asked) if asked.role == "PRIMARY" else say(OPENING)


def requesting(asked):
    if asked.role == "PRIMARY":
        return _lead(asked)
    return say(OPENING, challenges=[_object()], ask_human=REQUEST)


def deadlocking(asked):
    if asked.role == "PRIMARY":
        reply = {"challenge": f"X{asked.ordinal}", "verdict": "rebut", "reason": REBUTTAL}
        return _lead(asked, replies=[reply] if asked.ordinal else [])
    return say(OPENING, challenges=[_object(asked.ordinal)] if asked.role == "CHALLENGER" else [])
