"""Seats and sessions for the tests that moderate on screen."""

import asyncio

from support.seats import say
from support.sessions import session_spec

CLAIM = {"text": "Crashes fell to 0.75 of their level.", "confidence": "high"}

DOUBT = {
    "target": "C1",
    "problem": "Regression to the mean is ignored.",
    "evidence": "2021 was the worst year.",
}


def agree(asked):
    first = asked.role == "PRIMARY" and asked.seat == "A" and not asked.ordinal
    return say(f"{asked.seat} agrees, for reason {asked.ordinal}.", claims=[CLAIM] if first else [])


def lapsing(**keys):
    return session_spec(lapse_after=4, nudge_after=3, **keys)


async def silent(asked):
    await asyncio.Event().wait()


async def one_round(asked):
    if asked.ordinal:
        await silent(asked)
    return agree(asked) if asked.seat == "A" else say("I doubt it.", challenges=[DOUBT])


def decided(ui):
    return [raised.choice.action for raised in ui.state.escalations.values() if raised.choice]
