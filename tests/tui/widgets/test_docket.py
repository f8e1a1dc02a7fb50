from dataclasses import replace

from naysay.protocols import registry
from naysay.session import events as e
from naysay.tui.feed import Feed
from naysay.tui.labels import claim_mark
from support.screen import SMALL, showing
from support.staged import seated


def on_trial(count):
    claims = (
        e.ClaimMade(id=f"C{n}", seat="human", text=f"Claim {n}.", origin="human") for n in range(1, count + 1)
    )
    fates = {"C1": "stands", "C2": "refuted", "C3": "contested"}
    log = seated().commit(*claims, e.ClaimRevised(id="C4", by="A", wording="Less."))
    log.commit(*(e.ClaimRuled(id=id, fate=fate, reason="", by="human") for id, fate in fates.items()))
    return Feed(log.state, registry.load("a2acw"))


async def test_each_verdict_has_a_mark_and_a_colour_of_its_own_wide_and_small():
    verdicts = ("● C1 holds", "✗ C2 wrong", "! C3 disputed", "≈ C4 reword", "○ C5 untested")
    async with showing(on_trial(5)) as ui:
        assert len({ui.screen.get_style_at(*ui.find(verdict)).color for verdict in verdicts}) == 5
        await ui.resize(SMALL)
        await ui.see("  ".join(verdicts))
        assert claim_mark(replace(ui.state.claims["C1"], verified=True)).plain == "✓"
        await ui.click("C2 wrong")
        await ui.see("Thread of C2")


async def test_a_long_docket_says_how_many_it_leaves_out():
    async with showing(on_trial(30)) as ui:
        assert "more" in ui.text and "unverified claims" in ui.text
        await ui.resize(SMALL)
        await ui.see("● C1  ✗ C2")
        assert "  +" in next(line for line in ui.lines if "● C1" in line)
