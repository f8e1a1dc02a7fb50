from naysay.session import events as e
from naysay.session.state import fold
from naysay.tui.feed import Feed
from naysay.tui.widgets import pane
from support.screen import SMALL, showing
from support.staged import answered, argued, seated


def card(ui):
    return ui.screen.overlays[-1].border_title


async def test_keys_go_through_the_ids_in_chips_and_prose_and_open_one():
    async with showing(Feed(answered(argued()).state, None), SMALL) as ui:
        seen = []
        for _ in range(6):
            await ui.press("j")
            seen.append(card(ui))
        # C9 refers to nothing, so it is passed over.
        assert [title.split(":")[0] for title in seen] == ["X1", "C1", "Q1", "K1", "X1", "C2"]
        await ui.press("down")
        assert "B" in card(ui) and "Evidence: The sites were chosen for their worst year." in ui.text
        await ui.press("down", "enter")
        await ui.see("K1: arithmetic, by A")


async def test_a_click_on_an_id_in_prose_shows_it_and_a_click_elsewhere_puts_it_away():
    async with showing(Feed(answered(argued()).state, None), SMALL) as ui:
        x, y = ui.find("Q1 can wait")
        # The two characters before it are each two cells wide.
        await ui.pilot.click(offset=(x + 2, y))
        await ui.see("What did nearby roads do?")
        await ui.click("B birch")
        assert not ui.screen.overlays and "┏ B birch" in ui.text


async def test_the_pane_holds_still_under_a_card_and_then_follows_again():
    log = answered(argued())
    async with showing(Feed(log.state, None), SMALL) as ui:
        await ui.press("j")
        log.turn("More.\n\n" * 30 + "The end.", "A")
        ui.screen.feed.changed()
        await ui.settle()
        assert "↩ X1 accepted" in ui.text and "The end." not in ui.text
        await ui.press("escape")
        assert "The end." in ui.text
        await ui.press("j")
        ui.screen.feed.state = fold("s1", log.log[:3])
        ui.screen.feed.changed()
        await ui.until(lambda: not ui.screen.overlays)


async def test_the_paragraph_that_streams_is_not_searched_for_ids(monkeypatch):
    log, searched, linked = seated(), [], pane.LinkedLines
    monkeypatch.setattr(pane, "LinkedLines", lambda *args: searched.append(args) or linked(*args))
    turn = log.ask()
    async with showing(Feed(log.state, None)) as ui:
        for text in ("Closed.\n\n", "As T1 ", "said, ", "yes."):
            log.commit(e.TextStreamed(turn=turn, text=text))
            ui.screen.feed.changed(streamed_only=True)
            await ui.see(text.strip())
    assert len(searched) == 1
