"""A small draft, and seats that review it: a wrong p, a wrong sum, an overreach, and a claim that holds."""

import re

from support.seats import say
from support.sessions import session_spec

WRONG_P = "Zephyrine boats were faster, t(28) = 1.10, p < .001."
WRONG_SUM = "Delays fell from 40 to 30, which is a fall of 50%."
CAUSAL = "The new timetable caused the fall in delays."
SOUND = "Of 120 crossings, 90 were on time, which is 75%."
DRAFT = f"# Ferries\n\n{WRONG_P}\n\n{WRONG_SUM}\n\n{CAUSAL}\n\n{SOUND}\n"
NARROWED = "Delays fell after the new timetable began."


def fault(quotation, problem, severity, **more):
    evidence = f"Reading it closely shows this about {len(problem)} ferries."
    return dict(
        quotation=quotation, claim=quotation, problem=problem, evidence=evidence, severity=severity, **more
    )


# The points get the ids I1 to I6, in this order.
FIRST_READS = {
    "A": {
        "claims": [{"text": SOUND, "quotation": SOUND}],
        "faults": [
            fault(WRONG_SUM, "The percentage is double the real one.", "critical", arithmetic="(40-30)/40")
        ],
    },
    "B": {
        "claims": [{"text": WRONG_SUM, "quotation": WRONG_SUM}],
        "faults": [fault(CAUSAL, "Nothing rules out the calmer weather.", "major")],
    },
    "C": {
        "faults": [fault(WRONG_SUM, "Ten of forty is a quarter.", "minor")],
        "omissions": [fault("", "No harbour is named.", "minor") | {"claim": "The harbours do not matter."}],
    },
}
GROUPS = [["I2", "I3", "I5"]]


def offered(asked, name, key):
    """The ids that the record's instruction lists for a field."""
    line = re.search(rf'^- "{name}": list of {{"{key}": (\S+),', asked.prompt, re.M)
    return re.findall(r"[A-Z]\d+", line[1]) if line else []


def on_trial(asked):
    found = re.search(r"On trial this round is the human's claim (C\d+): (.*)", asked.prompt)
    return found.groups() if found else (None, "")


def respond(asked):
    if asked.phase == "blind":
        return say(f"A first read by {asked.seat}.", **FIRST_READS.get(asked.seat, {"claims": []}))
    if asked.phase == "merging":
        return say(groups=GROUPS)
    if asked.phase == "closing":
        fix = {
            "claim": "C1",
            "problem": "The fall is 25%.",
            "right_figure": "25%",
            "wording": "Delays fell by 25%.",
        }
        return say("Little is left.", fixes=[fix])
    blocks = dict(re.findall(r'<peer label="check (K\d+)">(.*?)</peer>', asked.prompt, re.S))
    record = {
        "claims": [],
        "questions": [],
        "check_rulings": [
            {"check": id, "ruling": "supports" if SOUND in text else "contradicts"}
            for id, text in blocks.items()
        ],
        "rewordings": [{"claim": id, "ruling": "narrows"} for id in offered(asked, "rewordings", "claim")],
    }
    id, text = on_trial(asked)
    if asked.role == "PRIMARY" and text == CAUSAL:
        record["narrowed"] = [{"claim": id, "wording": NARROWED}]
    elif asked.role == "PRIMARY" and text == SOUND:
        record["checks"] = [{"claim": id, "kind": "arithmetic", "body": "90/120"}]
    elif asked.role == "PRIMARY":
        record["replies"] = [
            {"challenge": x, "verdict": "accept"} for x in offered(asked, "replies", "challenge")
        ]
    return say("So it seems.", **record)


def review_spec(folder, seats=3, draft=DRAFT, **keys):
    (folder / "draft.md").write_text(draft)
    return session_spec(seats=seats, question="", subject=[str(folder / "draft.md")], review=True, **keys)
