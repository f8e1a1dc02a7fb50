from support.moderating import silent
from support.screen import live
from support.sessions import session_spec


async def test_the_queue_is_added_to_reordered_and_edited(database):
    async with live(database, session_spec(), silent) as ui:
        await ui.press("q")
        for question in ("First?", "Second"):
            await ui.press("i")
            await ui.type(question)
            await ui.press("enter")
            await ui.see(f" {question} ")
        await ui.press("d", "down", "[", "e", "?", "enter")
        await ui.see("Q2 Second?")
        assert ui.state.queue == ("Q2", "Q1") and ui.state.questions["Q1"].status == "dropped"
