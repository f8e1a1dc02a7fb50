"""The waiting escalations as the dock's passages, ranked by how much a decision needs each."""

from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from naysay.documents.markdown_subset import without_markup
from naysay.health.escalation_account import Account, account, leading_first, recommendation
from naysay.session.state import State
from naysay.text import printable
from naysay.tui.framework.lines import Passage
from naysay.tui.labels import brief, brief_statement, seat_style

# More than any dock can hold.
_CHARS, _LINES = 6000, 60
# Their question and stands say more than their detail does.
_DETAIL_IS_BACKGROUND = ("lapse", "health", "unverified", "deadlock")


def lay_out(state: State) -> tuple[str, list[Passage], list[Text]]:
    """Return the dock's title, its passages and the recommendation."""
    first, *others = [account(state, raised) for raised in leading_first(state.waiting_on)]
    passages = list(_passages(first)) or [Passage(Text())]
    stands, crashed = {stand.text for stand in first.stands}, set(first.crashed)
    for told in others:
        passages.append(Passage(Text.assemble(("Also: ", "warning"), brief_statement(told.title))))
        new = replace(
            told,
            stands=tuple(stand for stand in told.stands if stand.text not in stands),
            crashed=tuple(line for line in told.crashed if line not in crashed),
        )
        passages += _passages(new, lower=4)
        stands.update(stand.text for stand in told.stands)
        crashed.update(told.crashed)
    advice = []
    if recommended := recommendation(state.waiting_on):
        advice.append(Text.assemble(("Recommended: ", "accent"), brief(recommended.text, 600)))
    title = first.title if first.verbatim else brief_statement(first.title, 300)
    return title, passages, advice


def _passages(told: Account, lower: int = 0) -> Iterator[Passage]:
    if told.question:
        yield Passage(Text(brief_statement(told.question, _CHARS), "bold"), lower - 1)
    if told.verbatim:
        yield Passage(Text(printable(told.detail[:_CHARS])), lower, verbatim=True)
    else:
        yield from _lines(
            told.detail, lower + 3 * (told.trigger in _DETAIL_IS_BACKGROUND and bool(told.question))
        )
    if told.draft and told.draft not in told.detail:
        yield from _lines(without_markup(told.draft), lower, indent=2)
    seen: set[str] = set()
    for stand in told.stands:
        later = 2 * seen.issuperset(stand.seats)
        seen.update(stand.seats)
        who = Text(f"{brief(stand.who)}  ", seat_style(stand.seats[0]))
        yield Passage(Text.assemble(who, brief_statement(stand.text, _CHARS)), lower + later, who.cell_len)
        said = [f"Evidence: {brief_statement(stand.evidence, _CHARS)}"] if stand.evidence else []
        for number, line in enumerate([*said, *(brief(check, _CHARS) for check in stand.checks)]):
            text = Text(" " * who.cell_len + line, "muted")
            yield Passage(text, lower + max(later, 2 if number else 1), who.cell_len)
    for number, line in enumerate(told.crashed):
        yield Passage(Text.assemble(("!  ", "bad"), brief(line, _CHARS)), lower + (2 if number else 0), 3)


def _lines(text: str, rank: int, indent: int = 0) -> Iterator[Passage]:
    for line in [line for line in text.splitlines() if line.strip()][:_LINES]:
        yield Passage(Text(" " * indent + brief_statement(line, _CHARS)), rank, indent)
