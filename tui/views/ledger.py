"""The claims ledger: every claim with its challenges and checks, for the human to rule on."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text

from naysay import commands
from naysay.documents.model import Block, Bullets, Fields, Heading, Paragraph
from naysay.session.state import Challenge, Claim, State
from naysay.session.state.claim_account import account, label
from naysay.tui import labels
from naysay.tui.dialogs.claim_rulings import add_claim, challenge, rule_on_claim, verify
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.canvas import LinkClicked
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, brief_statement, seat_style, who
from naysay.tui.views.checks import ChecksView, write_check
from naysay.tui.views.list_detail import ListDetailView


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
        Action("claims.check", "K", "", "Write a check of the claim", live=True),
        Action("claims.add", "C", "add", "Enter a claim of your own", live=True),
    )

    def rows(self, state: State) -> list[Row]:
        verified = sum(claim.verified for claim in state.claims.values())
        self.retitle(f"Claims: {len(state.claims)}, of which {verified} verified")
        rows = []
        for claim in state.claims.values():
            words = Text.assemble((f"{brief(claim.id)} ", "bold"), _by(claim.seat), brief(claim.judged_text))
            rows.append(Row(claim.id, words, labels.claim_standing(claim)))
            rows += [_challenge_row(state.challenges[id], "  ") for id in claim.challenges]
        return rows + [
            _challenge_row(c, "") for c in state.challenges.values() if c.target not in state.claims
        ]

    def detail(self, state: State, id: str) -> Page:
        if id in state.claims:
            return list(_claim_page(state, state.claims[id]))
        target = state.claims.get(state.challenges[id].target)
        aimed: list[Block] = (
            [Heading(f"Against {target.id}", 3), Paragraph(target.current_text)] if target else []
        )
        return [*_challenge_page(state.challenges[id]), *aimed]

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
            idle |= {"rule", "turn"}
        return [action for action in super().actions() if action.id.removeprefix("claims.") not in idle]

    @handles("claims.verify")
    async def action_verify(self) -> None:
        if self._claim:
            await verify(self.host, self.feed, self._claim.id)

    @handles("claims.challenge")
    async def action_challenge(self) -> None:
        if self._claim:
            await challenge(self.host, self.feed, self._claim.id)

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
            self.host.post_message(LinkClicked("turn", turn))
            self.close()
        else:
            self.host.show_message("No seat's turn said it.")


def _by(seat: str) -> Text:
    return Text(f"{who(seat)} ", seat_style(seat))


def _challenge_row(challenge: Challenge, indent: str) -> Row:
    mark = labels.challenge_mark(challenge)
    words = Text.assemble(
        indent, mark, f" {challenge.id} ", _by(challenge.seat), (brief_statement(challenge.problem), "muted")
    )
    return Row(challenge.id, words, labels.challenge_standing(challenge))


def _known(*pairs: tuple[str, str | None]) -> Fields:
    return Fields([(name, value) for name, value in pairs if value])


def _claim_page(state: State, claim: Claim) -> Iterator[Block]:
    yield Heading(f"{claim.id}, by {who(claim.seat)}")
    yield Paragraph(claim.judged_text, strong=True)
    yield _known(
        ("Verdict" if claim.verdict else "Fate", label(claim)),
        ("Why", account(state, claim)),
        ("Reworded to", claim.wording if claim.verdict else None),
        ("Confidence", labels.confidence(claim)),
        ("Stakes", claim.stakes),
        ("Made", f"at exchange {claim.exchange}, {claim.origin}"),
        ("First worded", claim.text if claim.wording and not claim.verdict else None),
        ("Quotation", claim.quotation),
        ("Place", claim.place),
    )
    if claim.checks:
        yield Heading("Checks", 3)
        yield Bullets([labels.check_line(state, state.checks[id]).plain for id in claim.checks])
    for id in claim.challenges:
        yield from _challenge_page(state.challenges[id])


def _challenge_page(challenge: Challenge) -> Iterator[Block]:
    yield Heading(f"Challenge {challenge.id}, by {who(challenge.seat)}", 3)
    yield Paragraph(challenge.problem)
    rulings = [challenge.first_ruling, *challenge.rulings]
    yield _known(
        ("Evidence", challenge.evidence),
        ("Status", labels.challenge_standing(challenge).plain),
        ("Answer", challenge.answer),
        ("Made", f"at exchange {challenge.exchange}, {challenge.origin}"),
        ("Presses", challenge.presses),
        *(
            (f"Ruled by {who(by)}", f"{'' if counts else 'not '}substantive{': ' if reason else ''}{reason}")
            for by, counts, reason in rulings
        ),
    )
