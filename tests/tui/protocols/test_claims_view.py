import asyncio

from naysay.protocols.claims import PROTOCOL
from naysay.protocols.claims.persistence import graph_of
from naysay.tui.feed import Feed
from support.graphs import SEEDS, claim, claims_spec, only_organic, workers
from support.screen import SMALL, live, showing
from support.seats import say
from support.sessions import run

RIVALS = {"text": SEEDS[1], "claims": ["Weather sets it.", "Fertiliser sets it."]}


async def test_questions_stand_by_contention_and_open_into_their_marked_claims(database):
    def organic(asked):
        return say("So.", new_nodes=[claim(f"See [/etc] \x1b[2J {asked.seat}{asked.ordinal}")])

    spec = claims_spec(questions=[SEEDS[0], RIVALS], turns=4)
    state = await run(database, spec, workers(organic=organic, resolution=say("Hm.")))
    async with showing(Feed(state, PROTOCOL), SMALL) as ui:
        await ui.press("o")
        await ui.see("Claim graph")
        assert ui.find("− S2")[1] < ui.find("C1 Weather")[1] < ui.find("+ S1")[1]
        assert "▲ C2" in ui.lines[ui.find("C1 Weather")[1]]
        assert "adversarial" in ui.text
        assert "[/etc]" in ui.text
        assert "\x1b" not in ui.text
        await ui.press("enter")
        assert "C1 Weather" not in ui.text


async def test_the_human_adds_a_claim_an_edge_and_a_decision_and_admits_a_question(database):
    async def organic(asked):
        if asked.seat == "B" or asked.ordinal:
            await asyncio.Event().wait()
        questions = [claim(text, text, type="question") for text in ("Where?", "When?")]
        return say("So.", new_nodes=[claim("Cameras did it."), *questions])

    async with live(database, only_organic(9), workers(organic=organic)) as ui:
        await ui.until(lambda: ui.state.queued and ui.state.busy and len(ui.state.turns) > 1)
        waiting = ui.state.queued[0].id
        await ui.press("o", "c")
        await ui.type("Rain did it.")
        await ui.press("enter")
        await ui.see("Rain did it.")
        await ui.press("down", "e", "down", "enter", "enter")
        await ui.until(lambda: ui.state.challenges)
        await ui.press("d")
        await ui.type("Go by C1.")
        await ui.press("enter", "end", "a")
        await ui.until(lambda: waiting in graph_of(ui.state).nodes)
        assert [node.id for node in graph_of(ui.state).grounds("D1")] == ["C1"]
        await ui.see("decided")
