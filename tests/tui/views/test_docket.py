from naysay.tui.home.setup import Setup
from support.reviews import CAUSAL, SOUND, respond, review_spec
from support.screen import live


async def test_the_docket_is_ticked_edited_and_ordered_on_screen(database, tmp_path):
    async with live(database, review_spec(tmp_path), respond, (80, 24)) as app:
        await app.see("The docket: 5 items, and 4 for trial")
        assert "2 of 3 seats" in app.text
        await app.press("space", "end", "e")
        await app.type(" At all.")
        await app.press("enter", "[", "[", "i")
        await app.type("Gulls follow the boats.")
        await app.press("enter", "escape")
        # The changes outlast the view.
        await app.see("tick, edit and order")
        await app.press("1")
        await app.see("The docket: 6 items, and 4 for trial")
        await app.press("a")
        await app.see("problems to fix")
        edited, *others = [claim.text for claim in app.state.human_claims]
        assert "At all." in edited and others == [CAUSAL, SOUND, "Gulls follow the boats."]
        assert [each.decided_by for each in app.state.escalations.values() if each.hard] == ["human"]


async def test_a_docket_with_nothing_ticked_is_refused_and_stays_open(database, tmp_path):
    async with live(database, review_spec(tmp_path), respond) as app:
        await app.see("The docket:")
        await app.press("A", "down", "space", "a")
        await app.see("Nothing is ticked")
        assert "and 0 for trial" in app.text and app.state.blocking


def test_the_start_screen_reviews_a_chosen_draft(tmp_path):
    assert Setup("a2acw", subject={tmp_path / "draft.md": ""}).spec("").settings["review"]
    assert "review" not in Setup("a2acw").spec("Why?").settings
