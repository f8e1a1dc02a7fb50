"""A review's docket as a checklist. The moderator's changes reach the log as one decision."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text

from naysay.documents.model import Fields, Paragraph
from naysay.errors import UsageError
from naysay.protocols.a2acw.review import checklist, docket, items
from naysay.protocols.a2acw.review.items import Entry, Item
from naysay.session.state import State
from naysay.text import count_of
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief_statement
from naysay.tui.views.list_detail import ListDetailView

_STYLES = {"critical": "bad", "major": "warning"}
_ADD = Action("docket.add", "i", "add", "Add a claim of your own", live=True)


class DocketView(ListDetailView):
    EMPTY = "No seat raised anything. Add a claim of your own."
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("docket.tick", "space x", "tick", "Tick or untick the item", live=True),
        Action("docket.start", "a ctrl+s", "start the trial", "Put the ticked items on trial", live=True),
        Action("docket.edit", "e", "edit", "Reword the claim that goes on trial", live=True),
        Action("docket.earlier", "[ shift+up", "earlier", "Move the item up", live=True),
        Action("docket.later", "] shift+down", "later", "Move the item down", live=True),
        _ADD,
        Action("docket.all", "A", "all or none", "Tick every item, or untick every item", live=True),
    )

    def __init__(self, feed: Feed, entries: list[Entry], start: Callable[[], None]) -> None:
        """`entries` is changed in place, so that the changes outlast this view."""
        super().__init__(feed)
        self._entries, self._start = entries, start

    def rows(self, state: State) -> list[Row]:
        if not checklist.is_waiting(state):
            self.close()
        listed = items.resolved(state, self._entries)
        tried = sum(item.entry.ticked and not item.finding for item in listed)
        self.retitle(f"The docket: {count_of(len(listed), 'item')}, and {tried} for trial in this order")
        return [_row(state, item) for item in listed]

    def detail(self, state: State, id: str) -> Page:
        (item,) = items.resolved(state, [self._entries[self._index]])
        quoted = item.quotation and f"“{item.quotation}” ({item.place or docket.NOT_IN_DRAFT})"
        pairs = [("The draft", quoted)]
        if item.finding:
            pairs += [("Expected", item.finding.expected)]
            pairs += [("Trial", "None, as a program found it. Untick it only if it is a false alarm.")]
        else:
            pairs.append(("On trial", item.text))
        for point in item.points:
            said = (
                f"{point.problem} {point.evidence}" if point.problem else f"Listed as a claim: {point.claim}"
            )
            pairs.append((f"Seat {point.seat}", said))
        return [
            Paragraph(item.problem or item.text, strong=True),
            Fields([pair for pair in pairs if pair[1]]),
        ]

    def actions(self) -> list[Action]:
        return [action for action in super().actions() if self.selected or action is _ADD]

    @property
    def _index(self) -> int:
        return next(at for at, entry in enumerate(self._entries) if entry.id == self.selected)

    def _change(self, index: int, **changes: object) -> None:
        self._entries[index] = self._entries[index].model_copy(update=changes)
        self.update()

    def _move(self, places: int) -> None:
        index = self._index
        self._entries.insert(max(0, index + places), self._entries.pop(index))
        self.update()

    @handles("docket.tick")
    def action_tick(self) -> None:
        self._change(self._index, ticked=not self._entries[self._index].ticked)

    @handles("docket.all")
    def action_all(self) -> None:
        """Findings keep their ticks, since those only keep them in the report."""
        listed = items.resolved(self.feed.state, self._entries)
        tried = [at for at, item in enumerate(listed) if not item.finding]
        ticked = not all(self._entries[at].ticked for at in tried)
        for at in tried:
            self._entries[at] = self._entries[at].model_copy(update={"ticked": ticked})
        self.update()

    @handles("docket.edit")
    async def action_edit(self) -> None:
        index = self._index
        (item,) = items.resolved(self.feed.state, [self._entries[index]])
        if item.finding:
            raise UsageError(f"{item.id} is what a program found, so it has no claim to reword.")
        about = "Write it as the draft would assert it. The seats will try to break it."
        if text := await self.ask.text(f"Reword {item.id}", " ".join(item.text.split()), about=about):
            self._change(index, text=text, ticked=True)

    @handles(_ADD)
    async def action_add(self) -> None:
        if text := await self.ask.text("Your claim", about="It is tried like the others."):
            self._entries.append(Entry(id=(id := f"D{len(self._entries) + 1}"), text=text))
            self._select = id
            self.update()

    @handles("docket.earlier")
    def action_earlier(self) -> None:
        self._move(-1)

    @handles("docket.later")
    def action_later(self) -> None:
        self._move(1)

    @handles("docket.start")
    def action_start(self) -> None:
        self._start()


def _row(state: State, item: Item) -> Row:
    ticked = item.entry.ticked
    label = item.severity if item.kind == "fault" else {"statistic": "p value"}.get(item.kind, item.kind)
    return Row(
        item.id,
        Text.assemble(
            ("[x] ", "good") if ticked else ("[ ] ", "muted"),
            (f"{item.id:<4}", "muted"),
            (f"{label:<9} ", _STYLES.get(item.severity, "muted")),
            (brief_statement(item.entry.text or item.problem or item.text), "none" if ticked else "muted"),
        ),
        Text(items.support(state, item), "muted"),
    )
