"""The dialogs in which the moderator challenges, verifies or adds a claim."""

from naysay import commands
from naysay.session.values import HUMAN
from naysay.tui.feed import Feed
from naysay.tui.framework.ask import Ask
from naysay.tui.framework.overlay import OverlayScreen
from naysay.tui.labels import brief


def _quoted(feed: Feed, id: str) -> str:
    return brief(feed.state.claims[id].current_text, 300)


async def challenge(screen: OverlayScreen, feed: Feed, id: str) -> None:
    problem = await Ask(screen).text(
        f"Challenge {id}",
        about=f"{_quoted(feed, id)}\n\nWhat is wrong with it, and how do you know?",
        accept=lambda problem: feed.submit(commands.ChallengeClaim(id, problem)),
    )
    if problem:
        made = next(made for made in feed.state.challenges.newest_first() if made.seat == HUMAN)
        fault = "" if made.substantive else f" It does not count: {made.ruling.reason}"
        screen.show_message(f"{id} is challenged, as {made.id}.{fault}")


async def verify(screen: OverlayScreen, feed: Feed, id: str) -> None:
    source = await Ask(screen).text(
        f"Verify {id}",
        about=f"{_quoted(feed, id)}\n\nYour source, or what you did to check it:",
        accept=lambda source: feed.submit(commands.VerifyClaim(id, source)),
    )
    if source:
        screen.show_message(f"{id} is verified.")


async def add_claim(screen: OverlayScreen, feed: Feed) -> None:
    about = "The seats will put it to the test."
    if await Ask(screen).text("Your claim", about=about, accept=lambda t: feed.submit(commands.AddClaim(t))):
        screen.show_message("Your claim is in the ledger.")
