"""Scripted panellists who agree on a right answer, unless a test gives a phase other lines."""

import re

from support.seats import say, seat
from support.sessions import run, session_spec

REQUEST = "A crate holds 17 boxes of 23 pens. How many pens is that?"
RIGHT = "There are 17 boxes with 23 pens in each box.\n17 × 23 = 391 pens in all.\nFINAL: 391"
WRONG = "There are 17 boxes with 23 pens in each box.\n17 × 23 = 381 pens in all.\nFINAL: 381"
READY = say(ready=True)
NOT_READY = say(ready=False, objection="The product has not been shown step by step.")
CLEAR = say(marks=[], questions=[], checks=[])
RECOMPUTE = say(checks=[{"kind": "arithmetic", "body": "17*23"}])
HUB_SEAT = seat("hub-model")
CHALLENGE = {
    "quote": "17 × 23",
    "problem": "The multiplication drops a carry",
    "evidence": "17 × 20 is 340, and 17 × 3 adds the rest",
}


def answer_in(asked):
    return re.search(r'<peer label="the answer[^>]*>\n(.*?)\n</peer>', asked.prompt, re.DOTALL)[1]


def dissent(asked):
    """The dissenter challenges the answer, and the other critics find nothing."""
    return say("I looked.", challenges=[CHALLENGE] if asked.role == "DISSENTER" else [])


def revision(text, verdict, why=""):
    def revise(asked):
        ids = re.findall(r'label="challenge (X\d+)', asked.prompt)
        decisions = [{"challenge": id, "verdict": verdict, "reason": "I recomputed it."} for id in ids]
        return say(text or answer_in(asked), decisions=decisions, why=why)

    return revise


def resolve_all(asked):
    ids = re.findall(r'label="question (Q\d+)"', asked.prompt)
    return say(marks=[{"question": id, "status": "resolved"} for id in ids])


def first_then(first, later):
    """One line for a seat's first turn in a phase, and another for the rest."""
    return lambda asked: _said(later if asked.ordinal else first, asked)


def _said(line, asked):
    return line(asked) if callable(line) else line


def panellists(**lines):
    """Each line, by phase, is a reply or a function from `Asked` to one."""
    lines = {
        "decompose": say(parts=[]),
        "review": "The split is sound.",
        "bid": say(parts=["P1", "P2", "P3", "P4"]),
        "draft": RIGHT,
        "pick": say(draft=1),
        "assemble": RIGHT,
        "conclude": say(final="391"),
        "critique": say("I find nothing wrong.", challenges=[]),
        "revise": revision(None, "reject"),
        "vote": READY,
        "hub": resolve_all,
        "reply": say("I stand by it.", needs_correction=False),
        "correct": RIGHT,
    } | lines
    return lambda asked: _said(lines[asked.phase], asked)


def panel_spec(seats=4, question=REQUEST, **keys):
    return session_spec("panel", seats, question, **keys)


async def convene(database, lines=None, on_escalation="park", **keys):
    return await run(database, panel_spec(**keys), panellists(**(lines or {})), on_escalation)


def turns_of(state, phase):
    return [turn for turn in state.turns.values() if turn.phase == phase]
