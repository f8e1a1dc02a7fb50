"""The keys that answer an escalation or order a protocol's action."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from naysay.commands import Act, Decide
from naysay.errors import UsageError
from naysay.health.offers import interventions
from naysay.session.actions import CommonAction
from naysay.session.values import Choice, Offer
from naysay.tui.dialogs.session_ask import SessionAsk
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.labels import brief
from naysay.tui.session.keys import BY_ID
from naysay.tui.widgets.escalation_dock import EscalationDock

if TYPE_CHECKING:
    from naysay.protocols.a2acw.review.items import Entry

_HINTS: dict[str, str] = {
    CommonAction.CHALLENGE: "challenge myself",
    CommonAction.VERIFY: "verify",
    CommonAction.END: "end",
    CommonAction.REPLACE: "replace",
}


def _keyed(offers: Iterable[Offer], take: Callable[[Offer], Awaitable[None]], scope: str) -> list[Action]:
    """Make an action of each offer. Common ones keep their keys, and the rest get digits in order."""
    actions: dict[str, Action] = {}
    digits = iter("123456789")
    for offer in offers:
        name, label = offer.choice.action, brief(offer.label, 80)
        shared = BY_ID.get(name)
        if shared and shared.live and name not in actions:
            id, keys, words = (
                name,
                shared.keys,
                _HINTS.get(name) or (shared.hint if name != CommonAction.RAISE_BUDGET else ""),
            )
        else:
            id, keys, words = f"{scope}.{name}", next(digits, ""), ""
            id += f".{len(actions)}" if id in actions else ""
        hint = words or label[:1].lower() + label[1:]
        actions[id] = Action(
            id, keys, hint, label[:1].upper() + label[1:], live=True, run=partial(take, offer)
        )
    return list(actions.values())


class Decisions:
    def __init__(self, screen: ActionScreen, feed: Feed) -> None:
        self._screen, self._feed = screen, feed
        self._notes: dict[tuple[str, ...], str] = {}
        # A review's docket with the moderator's changes, once it has been opened.
        self._docket: list[Entry] | None = None

    def has_new_docket(self) -> bool:
        """Whether a review's docket waits, and has not been shown yet. It is then taken as shown."""
        if self._docket is not None or not self._docket_waits():
            return False
        from naysay.protocols.a2acw.review import items

        self._docket = [item.entry for item in items.on_docket(self._feed.state)]
        return True

    def _docket_waits(self) -> bool:
        state = self._feed.state
        return bool(state.draft_checks) and any(raised.trigger == "docket" for raised in state.waiting_on)

    async def open_docket(self) -> None:
        from naysay.tui.views.docket import DocketView

        self.has_new_docket()
        start = partial(self._accept_docket, "docket" if self._docket else "edit")
        assert self._docket is not None
        await self._screen.open(DocketView(self._feed, self._docket, start))

    def _accept_docket(self, action: str) -> None:
        from naysay.protocols.a2acw.review import checklist, items

        state = self._feed.state
        text = checklist.listing(self._docket or [], items.on_docket(state))
        self._feed.submit(Decide(Choice(action, text=text or None), self._notes.get(state.blocking, "")))

    def actions(self) -> list[Action]:
        """Return the actions that answer the waiting escalations."""
        waiting = self._feed.state.waiting_on
        if not (waiting and self._feed.live):
            return []
        offers: dict[str, Offer] = {}
        for offer in (offer for raised in waiting for offer in raised.offers):
            offers.setdefault(offer.choice.action, offer)
        # On screen the checklist does what `pick` does.
        if self._docket_waits():
            offers.pop("pick", None)
        ordered = sorted(offers.values(), key=lambda offer: offer.choice.action == CommonAction.END)
        approve = (
            [replace(BY_ID["approve"], run=self._approve)] if any(r.recommended for r in waiting) else []
        )
        noted = self._feed.state.blocking in self._notes
        remark = replace(BY_ID["remark"], hint="edit your note" if noted else "add a note", run=self._remark)
        return [*approve, *_keyed(ordered, self._take, "decide"), remark]

    def protocol_actions(self) -> list[Action]:
        """Return the actions that the protocol offers outside an escalation."""
        feed = self._feed
        if not (feed.live and feed.protocol and feed.state.phase):
            return []
        state = feed.state
        anytime = (
            []
            if state.over
            else [
                o for o in interventions(state, feed.protocol.roles) if o.choice.action == CommonAction.ATTACK
            ]
        )
        offers = {offer.choice.action: offer for offer in (*anytime, *feed.protocol.actions(state))}
        actions = _keyed(offers.values(), self._act, state.protocol)
        # Digits change their meaning from one escalation to the next, so outside one they have none.
        return [replace(a, hint="", keys=a.keys if a.id in BY_ID else "") for a in actions]

    async def _act(self, offer: Offer) -> None:
        def submit(choice: Choice) -> None:
            self._feed.submit(Act(choice))
            self._screen.show_message(f"{brief(offer.label)}: ordered.")

        await SessionAsk(self._screen).needs(offer, self._feed.state, submit)

    async def _approve(self) -> None:
        offers = [raised.recommended for raised in self._feed.state.waiting_on if raised.recommended]
        await self._take(next((offer for offer in offers if offer.needs), offers[0]), approving=True)

    async def _remark(self) -> None:
        waiting = self._feed.state.blocking
        about = "It is logged with your decision. Unless you dismiss or end, the seats read it too."
        note = await self._screen.ask.text(
            "Your note", self._notes.get(waiting, ""), about=about, optional=True
        )
        if note is not None:
            self._notes = {waiting: note} if note else {}

    async def _take(self, offer: Offer, approving: bool = False) -> None:
        # A replay loads this module, and no engine.
        from naysay.engine.escalations import DISMISSALS_WITHOUT_REASON

        if self._docket_waits() and offer.choice.action != CommonAction.END:
            if "text" in offer.needs:
                await self.open_docket()
            else:
                self._accept_docket(CommonAction.APPROVE if approving else offer.choice.action)
            return
        screen, state = self._screen, self._feed.state
        waiting = state.blocking
        note: str | None = self._notes.get(waiting, "")
        if (
            offer.choice.action == CommonAction.DISMISS
            and state.dismissals >= DISMISSALS_WITHOUT_REASON
            and not note
        ):
            note = await screen.ask.text(
                "Why dismiss it?", about=f"The last {state.dismissals} were dismissed too."
            )
        recommended = [raised.recommended for raised in state.waiting_on if raised.recommended]
        if note is None or not await self._confirmed(recommended if approving else [offer]):
            return

        def submit(choice: Choice) -> None:
            if self._feed.state.blocking != waiting:
                raise UsageError("What waits on you has changed meanwhile. Read it, and decide again.")
            self._feed.submit(
                Decide(replace(choice, action=CommonAction.APPROVE) if approving else choice, note)
            )

        await SessionAsk(screen).needs(offer, state, submit)

    async def _confirmed(self, offers: Sequence[Offer]) -> bool:
        from naysay.health.escalation_account import APPROVALS

        actions = {offer.choice.action for offer in offers}
        # One decision runs all that wait, and nothing is approved unread.
        asked = [raised for raised in self._feed.state.waiting_on if raised.trigger in APPROVALS]
        if CommonAction.RUN_CODE in actions and asked:
            (first, *others), ask = asked, self._screen.ask
            if others:
                about = "\n\n".join(f"{raised.title}\n{raised.detail}" for raised in asked)
                return await ask.confirm(f"Allow all {len(asked)} of these?", about, "run them")
            if first.trigger == "code":
                return await ask.confirm("Run this code with no sandbox?", first.detail, "run it")
            in_dock = self._screen.query_one(EscalationDock).shows_whole(first.detail)
            return in_dock or await ask.confirm(brief(first.title), first.detail, "run it")
        return CommonAction.END not in actions or await confirm_end(self._screen)


async def confirm_end(screen: ActionScreen) -> bool:
    about = "It closes with its result. To stop for now and resume later, quit instead."
    return await screen.ask.confirm("End the session?", about, "end it")
