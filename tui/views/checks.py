"""The checks, each with its code and output, to strike or to edit and run again."""

from collections.abc import Iterator
from typing import ClassVar, cast

from rich.text import Text

from naysay.commands import RunCheck, StrikeCheck
from naysay.documents.model import Block, Code, Fields, Heading
from naysay.session.state import Check, State
from naysay.session.state.claim_account import reading_of
from naysay.session.state.fates import is_decisive
from naysay.session.values import CheckKind
from naysay.tui.dialogs.claim_rulings import rule_on_check
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.ask import Ask
from naysay.tui.framework.overlay import OverlayScreen
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, check_line, check_mark, who
from naysay.tui.views.list_detail import ListDetailView

_KINDS: dict[CheckKind, str] = {
    "arithmetic": "Arithmetic that gives a figure which the claim states",
    "quote": "A quotation from one of the sources",
    "code": "Python code, which can read the attached data",
}


async def write_check(
    screen: OverlayScreen, feed: Feed, claim: str | None, replaces: Check | None = None
) -> None:
    chosen = (
        replaces.kind if replaces else await Ask(screen).choice("What kind of check?", list(_KINDS.items()))
    )
    if chosen is None:
        return
    kind = cast(CheckKind, chosen)
    await Ask(screen).text(
        f"Edit {replaces.id} and run it again" if replaces else f"Check {claim}",
        replaces.body if replaces else "",
        about=_KINDS[kind],
        multiline=kind == "code" or bool(replaces and "\n" in replaces.body),
        accept=lambda body: feed.submit(RunCheck(kind, body, claim, replaces.id if replaces else None)),
    )


def check_page(state: State, check: Check) -> Iterator[Block]:
    result, ruling = check.result, reading_of(state, check)
    yield Heading(f"{check.id}: {check.kind}, by {who(check.by)}")
    pairs = [
        ("Outcome", check.outcome.replace("_", " ") + (f": {check.struck}" if check.struck else "")),
        ("Found", result.detail if result else ""),
        ("Of", f"{check.claim or ''} {brief(check.against, 400)}".strip()),
        ("Ruling", ruling),
        ("Bears on it", ("yes" if is_decisive(state, check) else "no") if result and not ruling else ""),
        *((f"Read {name}", f"SHA-256 {digest}") for name, digest in (result.data if result else {}).items()),
    ]
    yield Fields([pair for pair in pairs if pair[1]])
    language = "python" if check.kind == "code" else ""
    body = {"arithmetic": "Expression", "quote": "Quotation", "code": "Code"}[check.kind]
    for heading, code in {
        body: Code(check.body, language),
        "Tests": Code(check.tests or "", language),
        "Its paragraph" if check.kind == "quote" else "Output": Code(result.output if result else ""),
    }.items():
        if code.text:
            yield from (Heading(heading, 3), code)


class ChecksView(ListDetailView):
    TITLE = "Checks"
    EMPTY = "Nothing has been checked yet."
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action(
            "checks.edit",
            "e",
            "edit and run again",
            "Edit the check, and run it in this one's place",
            live=True,
        ),
        Action("checks.rule", "u", "rule", "Rule on what the check shows, whatever a reader said", live=True),
        Action("checks.strike", "s", "strike", "Strike the check, so that it counts for nothing", live=True),
    )

    def rows(self, state: State) -> list[Row]:
        return [
            Row(
                check.id,
                Text.assemble(check_mark(check), " ", check_line(state, check)),
                Text(check.claim or "", "muted"),
            )
            for check in state.checks.values()
        ]

    def detail(self, state: State, id: str) -> Page:
        return list(check_page(state, state.checks[id]))

    def actions(self) -> list[Action]:
        check = self.feed.state.checks.get(self.selected or "")
        return [a for a in super().actions() if check and (check.readable or a.id != "checks.rule")]

    @handles("checks.rule")
    async def action_rule(self) -> None:
        await rule_on_check(self.host, self.feed, self.selected or "")

    @handles("checks.edit")
    async def action_edit(self) -> None:
        check = self.feed.state.checks[self.selected or ""]
        await write_check(self.host, self.feed, check.claim, check)

    @handles("checks.strike")
    async def action_strike(self) -> None:
        id = self.selected or ""
        await self.ask.text(
            f"Strike {id}",
            about="Why is it wrong?",
            optional=True,
            accept=lambda reason: self.feed.submit(StrikeCheck(id, reason)),
        )
