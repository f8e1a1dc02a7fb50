from naysay.session import events as e
from naysay.session.state import fold
from naysay.session.state.claim_account import account
from naysay.store.history import History
from naysay.tui import looks
from naysay.tui.feed import Feed
from support.screen import WIDE, showing
from support.staged import answered, argued


def in_order(text, *phrases):
    return sorted(phrases, key=text.index) == list(phrases)


async def test_a_thread_keeps_every_wording_and_reply_in_order_and_ends_with_the_account():
    log = answered(argued()).commit(
        e.ChallengeRuled(id="X1", by="C", substantive=True, reason="It names a mechanism."),
        e.ClaimRevised(id="C1", by="A", wording="The cameras did no harm."),
    )
    async with showing(Feed(log.state, None), WIDE) as ui:
        await ui.press("T")
        story = ui.text.partition("A claimed C1")[2]
        assert in_order(
            story,
            "The cameras caused the fall in crashes.",
            "B challenged C1 with X1",
            "The cameras may have helped.",
            "A accepted B's X1",
            "C ruled X1 substantive",
            "The cameras did no harm.",
            account(log.state, log.state.claims["C1"]),
        )
        await ui.press("right")
        assert in_order(ui.text, "Thread of C2", "90/120 = 0.75", "You challenged C2 with X2")
        await ui.click("T1  ")
        await ui.see("┏ A ash")
        assert not ui.screen.overlays


def test_a_replay_has_the_story_only_as_far_as_it_has_got():
    log = answered(argued()).log
    history = History("s1", log)
    for seq in (12, len(log) - 1):
        assert history.state_at(seq).developments == fold("s1", log[:seq]).developments
    assert len(history.state_at(12).developments) < len(history.state.developments)


async def test_news_is_what_came_after_the_last_look():
    log = argued()
    async with showing(Feed(log.state, None), WIDE) as ui:
        await ui.press("W")
        assert "3 turns (A 1, B 1, C 1)" in ui.text and "B challenged C1" in ui.text
        await ui.press("escape", "W")
        assert "Nothing new." in ui.text
        await ui.press("escape")
        answered(log)
        await ui.press("W")
        assert "1 turn (A 1)" in ui.text and "B challenged C1" not in ui.text
        assert in_order(ui.text, "C1 contested → narrowed", "You asked Q3", "A accepted B's X1")
        await ui.press("left")
        assert "Since the start" in ui.text and "4 turns" in ui.text


def test_only_a_long_absence_from_the_terminal_counts_as_a_look(monkeypatch):
    log = argued()
    seen, left_at = looks.Looks(Feed(log.state, None)), []
    for seconds in (30, 0):
        monkeypatch.setattr(looks, "_AWAY_SECONDS", seconds)
        left_at.append(log.state.seq)
        seen.focus_changed(False)
        log.turn("Meanwhile.")
        seen.focus_changed(True)
    assert seen.seqs == left_at[1:]
