"""Short sessions that between them render every prompt template of the first release.

`SESSIONS` maps "PROTOCOL description" to `play(database, folder)`, which returns the session's last state.
"""

import naysay
from support.arguments import challenge, claim, prose
from support.panels import panel_spec, panellists
from support.scenarios import review, scenario
from support.seats import say, seat
from support.sessions import resume, run, session_spec


def _scenario(name):
    chosen = scenario(name)
    return lambda database, folder: run(database, chosen.spec(folder), chosen.respond, "approve")


async def _deadlock(database, folder):
    def respond(asked):
        if asked.role == "COORDINATOR":
            return say("The challenge.", upheld="challenge", reason="It has the data.")
        if asked.role == "PRIMARY":
            rebuttal = {"challenge": f"X{asked.ordinal}", "verdict": "rebut", "reason": "No."}
            return say(prose(asked), claims=[] if asked.ordinal else [claim()], replies=[rebuttal])
        return say(prose(asked), challenges=[challenge("C1") | {"evidence": prose(asked)}])

    spec = session_spec(seats=4, coordinator="rotating", max_exchanges=9, rotate_every=99)
    return await run(database, spec, respond, "approve")


async def _small_docket(database, folder):
    spec = session_spec(
        seats=[seat(context=3072, record="followup")] * 2, subject=[str(review.EXAMPLE / "draft.md")]
    )
    return await run(database, spec, lambda asked: say(claims=[review.MISSTATED]))


async def _unstated_answer(database, folder):
    seats = panellists(draft="That is a lot of pens.", assemble="That is a lot of pens.")
    return await run(database, panel_spec(seats=2, form="number"), seats, "approve")


async def _consensus(database, folder):
    state = await _scenario("octagon")(database, folder)
    order = naysay.commands.Act(naysay.Choice("consensus", seat="A"))
    return await resume(database, state.id, scenario("octagon").respond, order)


def _alone(protocol, replies, **settings):
    def respond(asked):
        return replies.get(asked.phase) or replies["other"].format(asked.ordinal)

    return lambda database, folder: run(database, session_spec(protocol, 1, **settings), respond)


SESSIONS = {
    "a2acw with a hub": _scenario("a2acw"),
    "a2acw review": _scenario("review"),
    "a2acw deadlock": _deadlock,
    "a2acw docket on small seats": _small_docket,
    "panel with a hub": _scenario("panel"),
    "panel whose answer is unstated": _unstated_answer,
    "octagon with a consensus": _consensus,
    "claims": _scenario("claims"),
    "single": _alone("single", {"final": say(final=5), "other": "That is a handful."}, answer_type="number"),
    "matched": _alone(
        "matched",
        {"pick": say(best="T1"), "other": "```python\ndef f(): return {}\n```"},
        samples=2,
        answer_type="code",
    ),
    "audit": _alone("audit", {"other": "It is known.", "audit": say("It is known.", verdict="discovery")}),
}
