from naysay.protocols.panel import PROTOCOL, catalogue
from naysay.tui.feed import Feed
from naysay.tui.home.catalogue import catalogue_app
from support.panels import HUB_SEAT, RECOMPUTE, RIGHT, WRONG, convene, dissent, revision
from support.screen import MEDIUM, SMALL, driving, showing

MARKUP = "see [/var/tmp] or x[i"
MENDED = {
    "draft": WRONG,
    "critique": dissent,
    "revise": revision(f"{MARKUP}\n{RIGHT}", "accept"),
    "hub": RECOMPUTE,
}


async def test_the_view_shows_the_gates_the_votes_and_the_answers_diff(database):
    state = await convene(database, MENDED, hub=HUB_SEAT)
    async with showing(Feed(state, PROTOCOL), SMALL) as ui:
        await ui.see("4 of 4 answered · released · ✓ agreed ✓ hub ✓ checks")
        await ui.press("o")
        for words in ("✓ Checks ok  1 passed", "D ✓ ready", "- FINAL: 381", "+ FINAL: 391", f"+ {MARKUP}"):
            assert words in ui.text
        await ui.press("d")
        assert "- FINAL: 381" not in ui.text
        await ui.press("left")
        assert "Not the answer: V1, assembled" in ui.text


async def test_the_catalogue_leads_from_counts_to_the_turn(database):
    await convene(database, MENDED, seats=2)
    erred = [entry for entry in catalogue.entries(database) if entry.kind != "sat"]
    async with driving(catalogue_app(database, erred), MEDIUM) as ui:
        await ui.see("100% [21, 100]")
        await ui.press("enter")
        await ui.see("17 × 23 = 381 pens in all.")
