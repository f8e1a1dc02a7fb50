"""The claims ledger: every claim with its challenges and checks, for the human to rule on."""

from typing import ClassVar

from rich.text import Text

from naysay import commands
from naysay.session.state import Challenge, Claim, State
from naysay.tui import labels
from naysay.tui.dialogs.claim_rulings import add_claim, challenge, rule_on_claim, verify
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.canvas import LinkClicked
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.scroll_view import LinePosition
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, brief_statement, seat_style, who
from naysay.tui.views.checks import ChecksView, write_check
from naysay.tui.views.list_detail import ListDetailView
from naysay.tui.views.story import thread_of, thread_page


class LedgerView(ListDetailView):
    TITLE = "Claims"
    EMPTY = "No claim has been made yet."
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("claims.verify", "v", "verify", "Verify the claim with your own source", live=True),
        Action("claims.challenge", "c", "challenge", "Challenge the claim yourself", live=True),
        Action(
            "claims.rule",
            "u",
            "rule",
            "Rule on the claim, or overrule the challenge's ruling",
            live=True,
        ),
        Action("claims.checks", "k", "checks", "Open the claim's checks"),
        Action("claims.turn", "enter", "go to turn", "Go to the turn that said it"),
        Action("claims.thread", "T", "thread", "Read the claim's thread on a page of its own"),
        Action("claims.check", "K", "", "Write a check of the claim", live=True),
        Action("claims.add", "C", "add", "Enter a claim of your own", live=True),
    )

    def rows(self, state: State) -> list[Row]:
        verified = sum(claim.verified for claim in state.claims.values())
        self.retitle(f"Claims: {len(state.claims)}, of which {verified} verified")
        rows = []
        for claim in state.claims.values():
            words = Text.assemble(
                (f"{brief(claim.id)} ", "bold"), _by(claim.seat), brief_statement(claim.judged_text)
            )
            rows.append(Row(claim.id, words, labels.claim_standing(claim)))
            rows += [_challenge_row(state.challenges[id], "  ") for id in claim.challenges]
        return rows + [
            _challenge_row(c, "") for c in state.challenges.values() if c.target not in state.claims
        ]

    def detail(self, state: State, id: str) -> Page:
        return thread_page(state, _subject(state, id))

    def show_detail(self) -> None:
        """A challenge's row shows its claim's thread, from that challenge on."""
        state, id, before = self.feed.state, self.selected, self._detailed
        super().show_detail()
        if id and id != before and id in state.challenges:
            seqs = [each.seq for each in thread_of(state, _subject(state, id))]
            self.text_view.pin(LinePosition(seqs.index(state.challenges[id].seq) + 1, 1))

    @property
    def _claim(self) -> Claim | None:
        state, id = self.feed.state, self.selected or ""
        return state.claims.get(state.challenges[id].target if id in state.challenges else id)

    def actions(self) -> list[Action]:
        claim, idle = self._claim, set[str]()
        if claim is None:
            idle |= {"verify", "challenge", "check"}
        if not (claim and claim.checks):
            idle.add("checks")
        if self.selected is None:
            idle |= {"rule", "turn", "thread"}
        return [action for action in super().actions() if action.id.removeprefix("claims.") not in idle]

    @handles("claims.verify")
    async def action_verify(self) -> None:
        if self._claim:
            await verify(self.host, self.feed, self._claim.id)

    @handles("claims.challenge")
    async def action_challenge(self) -> None:
        if self._claim:
            await challenge(self.host, self.feed, self._claim.id)

    @handles("claims.thread")
    def action_thread(self) -> None:
        self.host.post_message(LinkClicked("open", self.selected or ""))

    @handles("claims.add")
    async def action_add(self) -> None:
        await add_claim(self.host, self.feed)

    @handles("claims.checks")
    async def action_checks(self) -> None:
        if self._claim:
            await self.host.open(ChecksView(self.feed, self._claim.checks[-1]))

    @handles("claims.check")
    async def action_check(self) -> None:
        if self._claim:
            await write_check(self.host, self.feed, self._claim.id)

    @handles("claims.rule")
    async def action_rule(self) -> None:
        id, submit = self.selected or "", self.feed.submit
        if disputed := self.feed.state.challenges.get(id):
            counts = not disputed.substantive
            await self.ask.text(
                f"Rule that {id} is {'substantive' if counts else 'not substantive'}",
                about="Your reason. The gauge is worked out again.",
                optional=True,
                accept=lambda reason: submit(commands.RuleOnChallenge(id, counts, reason)),
            )
        else:
            await rule_on_claim(self.host, self.feed, id)

    @handles("claims.turn")
    def action_turn(self) -> None:
        state, id = self.feed.state, self.selected or ""
        if turn := (state.claims.get(id) or state.challenges[id]).turn:
            self.host.post_message(LinkClicked("open", turn))
        else:
            self.host.show_message("No seat's turn said it.")


def _subject(state: State, id: str) -> str:
    """Return the claim that a row is about, or the row's own id if there is none."""
    target = state.challenges[id].target if id in state.challenges else id
    return target if target in state.claims else id


def _by(seat: str) -> Text:
    return Text(f"{who(seat)} ", seat_style(seat))


def _challenge_row(challenge: Challenge, indent: str) -> Row:
    mark = labels.challenge_mark(challenge)
    words = Text.assemble(
        indent, mark, f" {challenge.id} ", _by(challenge.seat), (brief_statement(challenge.problem), "muted")
    )
    return Row(challenge.id, words, labels.challenge_standing(challenge))
