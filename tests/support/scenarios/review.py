"""The example draft on trial, with a docket, the three audits, and code run on its data."""

import re
from pathlib import Path

from support.arguments import prose
from support.seats import say
from support.sessions import session_spec

EXAMPLE = Path(__file__).parents[3] / "examples" / "review"
RIGHT = "Crashes at the camera junctions fell by 25%."
MISSTATED = "Injuries at the camera junctions fell by 40%."
CAUSAL = "The cameras caused the fall in crashes."
_FALL = """
import csv
def fall(what, camera):
    rows = [row for row in csv.DictReader(open("junctions.csv")) if row["camera"] == camera]
    return 1 - sum(int(r[what + "_after"]) for r in rows) / sum(int(r[what + "_before"]) for r in rows)
"""
NULL_MODEL = _FALL + 'print(fall("crashes", "no"))\nprint(fall("crashes", "no") >= fall("crashes", "yes"))'


def spec(folder, **keys):
    files = {"subject": [str(EXAMPLE / "draft.md")], "sources": [str(EXAMPLE / "junctions.csv")]}
    keys = {"audits": ["vocabulary", "symbols", "baseline"], "max_exchanges": 6} | keys
    return session_spec(seats=3, question="", **files, **keys)


def respond(asked):
    records = {
        "docket": {"claims": [{"text": text, "quotation": text} for text in (RIGHT, MISSTATED, CAUSAL)]},
        "vocabulary": {"restated": [{"claim": "C3", "standard": "An uncontrolled before-and-after effect."}]},
        "prior_art": {
            "prior_art": [{"claim": "C3", "name": "Regression to the mean at accident black spots"}]
        },
        "symbols": {
            "symbols": [
                {
                    "symbol": "junctions",
                    "meaning": "the 24 listed",
                    "quotation": "the 24 junctions with most",
                },
                {
                    "symbol": "junctions",
                    "meaning": "all in the city",
                    "quotation": "words that are not there",
                },
            ]
        },
        "baseline": {"baselines": [{"claim": "C3", "prediction": "Bad years regress.", "code": NULL_MODEL}]},
        "closing": {"to_settle": [{"claim": "C3", "evidence": "Cameras placed by lot."}]},
    }
    return say(prose(asked), **records.get(asked.phase) or _exchange(asked))


def _exchange(asked):
    if asked.role == "PRIMARY" and "challenges to answer" in asked.prompt:
        return {
            "replies": [{"challenge": "X1", "verdict": "accept"}],
            "narrowed": [{"claim": "C3", "wording": "Crashes fell as much without cameras."}],
        }
    focus = re.search(r"On trial this round is the human's claim (C\d)", asked.prompt)
    what = {"C1": "crashes", "C2": "injuries"}.get(focus and focus[1])
    if asked.role != "CHALLENGER" or not what:
        return {}
    checks = [{"claim": focus[1], "kind": "code", "body": _FALL + f'print(fall("{what}", "yes"))'}]
    doubt = {"target": focus[1], "problem": prose(asked), "evidence": "No table backs the figure."}
    return {"checks": checks, "challenges": [doubt] if what == "crashes" else []}
