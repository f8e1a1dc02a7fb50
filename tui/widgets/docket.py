"""The moderator's claims with their verdicts: rows for the side column, and a line for a small screen."""

from typing import NamedTuple

from rich.text import Text

from naysay.documents.model import Document, Fields
from naysay.session.state import Claim, State
from naysay.tui.framework.lines import clipped, first_fitting, link
from naysay.tui.labels import brief, brief_statement, claim_label, claim_mark
from naysay.tui.widgets.feed_canvas import FeedCanvas

_ON_TRIAL = "▸"


class Docket(NamedTuple):
    claims: list[Claim]
    # The index of the claim on trial.
    current: int | None

    def window(self, size: int) -> list[Claim]:
        """Return at most that many claims, around the one on trial."""
        first = max(0, min((self.current or 0) - size // 2, len(self.claims) - size))
        return self.claims[first : first + size]

    def name(self, claim: Claim) -> Text:
        on_trial = self.current is not None and claim is self.claims[self.current]
        return Text(brief(claim.id), "badge.accent" if on_trial else "bold")


def docket_in(state: State, board: Document) -> Docket | None:
    """A board is a docket if it lists claims by their ids."""
    names = [name for block in board if isinstance(block, Fields) for name, _ in block.pairs]
    claims = [state.claims.get(name.removeprefix(_ON_TRIAL)) for name in names]
    if not claims or None in claims:
        return None
    current = next((index for index, name in enumerate(names) if name.startswith(_ON_TRIAL)), None)
    return Docket([claim for claim in claims if claim], current)


def docket_rows(docket: Docket, width: int, room: int) -> list[Text]:
    """Two rows a claim if there is room, and otherwise one."""
    count = len(docket.claims)
    shown = docket.window(room if count <= room else room - 1)
    rows = []
    for claim in shown:
        head = Text.assemble(claim_mark(claim), " ", docket.name(claim), " ")
        words = Text(brief_statement(claim.judged_text), "muted")
        if 2 * count <= room:
            label = first_fitting((head + claim_label(claim, short) for short in (False, True)), width)
            lines = [label, Text("  ") + words]
        else:
            lines = [Text.assemble(head, claim_label(claim, short=True), " ", words)]
        rows += [link(clipped(line, width), "claim", claim.id) for line in lines]
    if len(shown) < count:
        rows.append(link(Text(f"and {count - len(shown)} more", "muted"), "action", "claims"))
    return rows


class DocketLine(FeedCanvas):
    DEFAULT_CSS = "DocketLine { height: 1; display: none; }"
    LINK = ("action", "claims")
    docket: Docket | None = None

    def draw(self, width: int, height: int) -> list[Text]:
        if (docket := self.docket) is None:
            return []

        def line(claims: list[Claim], worded: bool) -> Text:
            cells = [
                link(
                    Text.assemble(
                        *(claim_mark(claim), " ", docket.name(claim)),
                        *((" ", claim_label(claim, short=True)) if worded else ()),
                    ),
                    "claim",
                    claim.id,
                )
                for claim in claims
            ]
            more = len(docket.claims) - len(claims)
            return Text("  ").join([*cells, *([Text(f"+{more}", "muted")] if more else [])])

        fewer = (
            line(docket.window(size), False) for size in range(min(len(docket.claims), width // 6), 0, -1)
        )
        return [Text.assemble(" ", first_fitting((line(docket.claims, True), *fewer), width - 1))]
