"""The dialogs in which the moderator challenges, verifies, adds or rules on a claim, or rules on a check."""

from naysay import commands
from naysay.session.values import HUMAN
from naysay.tui.feed import Feed
from naysay.tui.framework.ask import Ask
from naysay.tui.framework.overlay import OverlayScreen
from naysay.tui.labels import brief_statement

_FATES = {
    "stands": "stands: it survived the challenges",
    "contested": "contested: the dispute is left open",
    "refuted": "refuted: it is wrong",
    "withdrawn": "withdrawn: it is no longer held",
}
_VERDICTS = {
    "holds": "holds: its original words are right",
    "disputed": "disputed: the dispute is left open",
    "wrong": "wrong: its original words are wrong",
    "reword": "reword: it needs other words",
}
_REWORDINGS = {
    "narrows": "narrows: the new wording keeps its point",
    "gives_up": "gives up: the new wording drops or reverses it",
}
_BEARINGS = {
    "supports": "supports: it bears out the whole claim",
    "contradicts": "contradicts: the claim cannot be true as well",
    "neither": "neither: it settles nothing",
}


def _quoted(feed: Feed, id: str) -> str:
    return brief_statement(feed.state.claims[id].current_text, 300)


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


async def rule_on_claim(screen: OverlayScreen, feed: Feed, id: str) -> None:
    claim = feed.state.claims[id]
    await _rule(
        screen, feed, id, (_VERDICTS if claim.verdict else _FATES) | (_REWORDINGS if claim.wording else {})
    )


async def rule_on_check(screen: OverlayScreen, feed: Feed, id: str) -> None:
    passed = feed.state.checks[id].can_verify
    await _rule(
        screen, feed, id, {word: text for word, text in _BEARINGS.items() if passed or word != "supports"}
    )


async def _rule(screen: OverlayScreen, feed: Feed, id: str, options: dict[str, str]) -> None:
    if ruling := await Ask(screen).choice(f"Rule on {id}", list(options.items())):
        await Ask(screen).text(
            f"Rule {id}: {ruling.replace('_', ' ')}",
            about="Your reason",
            optional=True,
            accept=lambda reason: feed.submit(commands.Rule(id, ruling, reason)),
        )
