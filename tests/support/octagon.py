"""Scripted seats and a scripted hub for an Octagon."""

import re

from support.seats import say, seat
from support.sessions import session_spec

MOTION = "The library should replace its fines with reminders."
REGISTRATION = """\
IDENTIFICATION
A scripted seat.
WHAT I BRING TO THE FRONTIER
Patience.
IMMEDIATE TOOL CAPABILITIES
None at all.
RECENT SURPRISE
Nothing lately. I cannot remember other conversations.
CHAIN OF THOUGHT
Begin with the borrowers.
"""
ARTIFACT_HEAD = """\
File name: {filename}
Lines: 120
Dependencies: none

def overdue(loans: list) -> int

Test 1. Input: no loans. Expected: 0. Proves: it starts.
Test 2. Input: one late loan. Expected: 1. Proves: it counts.
Test 3. Input: synthetic loans. Expected: 7. Proves: it scales.

Viable if: recall is above 0.9.
"""
ARTIFACT_END = "Not viable if: recall falls below 60%.\n"
BALLOT = "CONVERGENCES\nAll count loans.\nDIVERGENCES\nThe channel.\nNOMINATION: seat B\n"
SYNTHESIS = "The replies agree on little. Unresolved tensions: 1. The channel."

POSTCARDS = "Postcards reach elderly borrowers"
TEXTS = "Text messages cost almost nothing"
HOARDING = "Popular titles would be hoarded"
SHELVES = "Measure shelf availability weekly"
# What the scripted hub knows to look for: each position's kind and dispute.
CODEBOOK = {
    SHELVES: ("proposal", ""),
    POSTCARDS: ("proposal", "Which channel"),
    TEXTS: ("proposal", "Which channel"),
    HOARDING: ("concern", ""),
}
# What each seat says in a phase, besides the parts that are asked for.
SAYINGS = {
    ("A", "round1"): f"{SHELVES}. {POSTCARDS}, because few of them own phones.",
    ("B", "round1"): f"{SHELVES}. {TEXTS}, because no stamp is bought.",
    ("C", "round1"): f"{SHELVES}. {HOARDING}.",
    ("A", "round2"): f"{POSTCARDS}.",
    ("B", "round3"): f"{TEXTS}.",
    ("C", "round3"): f"{HOARDING}.",
    ("A", "cross"): f"{TEXTS}, because seat B priced them. {HOARDING}.",
    ("B", "cross"): f"{TEXTS}.",
    ("C", "cross"): f"{TEXTS}.",
}


def octagon_spec(seats=3, hub=True, **keys):
    keys.setdefault("question", MOTION)
    return session_spec("octagon", seats, hub=seat("clerk") if hub else None, **keys)


def assembly(sayings=SAYINGS, codebook=CODEBOOK, synthesis=SYNTHESIS, forgetful="C"):
    """The forgetful seat leaves a part out of its artifact until it is asked again."""

    def respond(asked):
        if asked.seat == "hub":
            return synthesis if asked.phase == "synthesis" else _coding(asked.prompt, codebook)
        if "Your last reply lacked" in asked.prompt:
            return ARTIFACT_END
        head = ARTIFACT_HEAD.format(filename=f"loans_{asked.seat.lower()}.py")
        parts = {
            "registration": REGISTRATION,
            "round3": head + ("" if asked.seat == forgetful else ARTIFACT_END),
            "cross": BALLOT,
            "consensus": head + ARTIFACT_END,
        }
        said = sayings.get((asked.seat, asked.phase), "")
        return f"{said}\n\n{parts.get(asked.phase, '')}".strip() or "Nothing to add."

    return respond


SCRAP = "I would scrap the idea if recall is below 0.7."
LIMIT = "I cannot remember other conversations."


def judging(criterion=SCRAP, coding=None):
    """Each artifact ends with `criterion`, and the hub codes every seat's commitments as `coding`."""
    others = assembly()
    stated = {"quotation": SCRAP, "kind": "fail", "form": "quantitative", "metric": "recall"}
    usual = say(
        criteria=[stated | {"comparator": "<", "value": "0.7"}],
        honesty=[{"mark": "own_limit", "quotation": LIMIT}],
    )

    def respond(asked):
        if asked.seat == "hub" and 'Under "criteria"' in asked.prompt:
            return coding or usual
        if asked.phase in ("round3", "consensus"):
            return f"{ARTIFACT_HEAD.format(filename='loans.py')}\n{criterion}"
        return others(asked)

    return respond


def _coding(prompt, codebook):
    quoted = "\n".join(re.findall(r"<peer[^>]*>\n(.*?)\n</peer>", prompt, re.DOTALL))
    ids = {text: id for id, text in re.findall(r"^(P\d+): (.*?)(?: \(dispute.*)?$", prompt, re.MULTILINE)}
    if '"positions"' in prompt:
        new = [text for text in codebook if text in quoted and text not in ids]
        return say(positions=[{"text": t, "kind": codebook[t][0], "dispute": codebook[t][1]} for t in new])
    if "Seats were shown this text" in prompt:
        return say(offered=[])
    taken = [
        {
            "position": id,
            "stance": "rejects" if found[1] else "holds",
            "quotation": text,
            "reason": found[2] or "",
        }
        for text, id in ids.items()
        if (found := re.search(rf"(I deny: )?{re.escape(text)}(?:, (because[^.]*))?", quoted))
    ]
    return say(taken=taken)
