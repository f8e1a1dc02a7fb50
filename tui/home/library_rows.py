"""The library's rows: sessions, studies folded into one row each, and what a search found."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from rich.text import Text

from naysay.documents.model import Fields, Heading, Paragraph
from naysay.store.library import SessionSummary
from naysay.store.search import Hit
from naysay.text import count_of, one_line, printable
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief

_STATUS = {
    "running": ("●", "accent"),
    "parked": ("‖", "warning"),
    "interrupted": ("!", "warning"),
    "finished": ("✓", "good"),
    "failed": ("✗", "bad"),
}
_CONTEXT_CHARS = 24
_MATCHES_SHOWN = 4


@dataclass(frozen=True)
class Study:
    name: str
    runs: Sequence[SessionSummary]
    unfolded: bool


@dataclass(frozen=True)
class SearchMatch:
    entry: SessionSummary
    hit: Hit


@dataclass(frozen=True)
class MoreMatches:
    entry: SessionSummary
    count: int


@dataclass(frozen=True)
class Sample:
    """The recording that naysay comes with."""


Listed = SessionSummary | Study | SearchMatch | MoreMatches | Sample


def session_of(listed: Listed | None) -> SessionSummary | None:
    """Return the session that a row stands for, if it stands for one."""
    if isinstance(listed, SearchMatch):
        return listed.entry
    return listed if isinstance(listed, SessionSummary) else None


def grouped(entries: Sequence[SessionSummary], unfolded: Collection[str]) -> list[Listed]:
    """List the sessions, and then each study as one row, followed by its runs if it is unfolded."""
    listed: list[Listed] = [entry for entry in entries if entry.study is None]
    runs = sorted(
        (entry for entry in entries if entry.study is not None), key=lambda entry: entry.study or ""
    )
    for name, group in groupby(runs, key=lambda entry: entry.study or ""):
        study = Study(name, list(group), name in unfolded)
        listed += [study, *(study.runs if study.unfolded else ())]
    return listed


def matched(
    entries: Sequence[SessionSummary], hits: Sequence[Hit], typed: str, unfolded: Collection[str]
) -> list[Listed]:
    """List each matching session above its passages. Its id, protocol, status and seats match too."""
    words, listed = typed.casefold().split(), list[Listed]()
    for entry in sorted(entries, key=lambda entry: entry.study is not None):
        own = sorted((hit for hit in hits if hit.session == entry.id), key=lambda hit: hit.seq)
        labels = " ".join(
            [entry.id, entry.protocol, entry.status, entry.study or "", *entry.seats]
        ).casefold()
        if own or all(f" {word}" in f" {labels}" or word in entry.question.casefold() for word in words):
            matches = [SearchMatch(entry, hit) for hit in own if hit.kind != "session"]
            more = 0 if entry.id in unfolded else len(matches) - _MATCHES_SHOWN
            listed += [
                entry,
                *([*matches[:_MATCHES_SHOWN], MoreMatches(entry, more)] if more > 1 else matches),
            ]
    return listed


def row_of(listed: Listed, roomy: bool) -> Row:
    match listed:
        case SessionSummary() as entry:
            mark, tone = _STATUS[entry.status]
            words = Text.assemble(
                "" if entry.study is None else "  ",
                (f"{mark} {entry.status:<12}", tone),
                *((f"{name} · ", "caution") for name in entry.marks),
                brief(entry.question),
            )
            figures = f"  {entry.id}{entry.exchanges:>5} exch." if roomy else ""
            aside = f"{figures}  {brief(entry.protocol, 8):<7}{_when(entry.written_at):>7}"
            return Row(f"session {entry.id}", words, Text(aside, "muted"))
        case Study(name, runs, unfolded):
            words = Text.assemble((f"{'−' if unfolded else '+'} {'study':<12}", "accent"), brief(name))
            return Row(f"study {name}", words, Text(count_of(len(runs), "run"), "muted"))
        case SearchMatch(_, hit):
            words = Text.assemble((f"  {brief(_place(hit), 13):<14}", "muted"), _marked(hit, _CONTEXT_CHARS))
            return Row(f"match {hit.session} {hit.kind} {hit.id}", words)
        case MoreMatches(entry, count):
            return Row(f"more {entry.id}", Text(f"  + {count} more", "accent"))
        case Sample():
            return Row(
                "sample", Text.assemble((f"▶ {'sample':<12}", "accent"), "Real local models, recorded")
            )


def page_of(listed: Listed, roomy: bool) -> Page:
    match listed:
        case SessionSummary() as entry:
            return [Paragraph(one_line(entry.question, 600 if roomy else 72), strong=True), _facts(entry)]
        case Study(name, runs, _):
            done = f"{sum(run.over for run in runs)} of its {count_of(len(runs), 'run')} have ended."
            return [
                Heading(f"Study {name}", 3),
                Paragraph(f"{done} For its results, see: naysay study --help"),
            ]
        case SearchMatch(entry, hit):
            by = f" by {hit.seat}" if hit.seat else ""
            return [
                Heading(f"{_place(hit)}{by}, at event {hit.seq}", 3),
                _marked(hit),
                *page_of(entry, roomy),
            ]
        case MoreMatches(entry, _):
            return page_of(entry, roomy)
        case Sample():
            return [
                Paragraph("You have no session of your own yet.", strong=True),
                Paragraph("This recording comes with naysay. It plays with no key, server or download."),
            ]


def _facts(entry: SessionSummary) -> Fields:
    gauge = "" if entry.cch is None else f", CCH {entry.cch:.2f} {entry.band or ''}".rstrip()
    reason = entry.status_reason if entry.status != "interrupted" else "its process died, and nothing is lost"
    facts = {
        "Session": f"{entry.id}, {entry.protocol}, {datetime.fromtimestamp(entry.written_at):%Y-%m-%d %H:%M}",
        "Status": f"{entry.status}: {reason}" if reason else entry.status,
        "Seats": ", ".join(entry.seats)
        + (" (no model wrote the scripted replies)" if entry.scripted else ""),
        "Work": f"{count_of(entry.exchanges, 'exchange')}, {entry.cost_label}{gauge}",
        "Fork of": entry.parent and f"{entry.parent}, after event {entry.forked_at}",
        "Imported": entry.imported_from,
        "Study": entry.study,
    }
    return Fields([(name, value) for name, value in facts.items() if value])


def _when(at: float) -> str:
    then, now = datetime.fromtimestamp(at), datetime.now()
    return then.strftime("%H:%M" if then.date() == now.date() else "%b %d" if then.year == now.year else "%Y")


def _place(hit: Hit) -> str:
    return hit.kind if hit.kind in ("annotation", "decision") else f"{hit.kind} {hit.id}"


def _marked(hit: Hit, lead_in: int | None = None) -> Text:
    text = Text(printable(hit.snippet))
    for start, end in hit.spans:
        text.stylize("bold reverse", start, end)
    start = hit.spans[0][0] if hit.spans else 0
    cut = text.plain.find(" ", start - lead_in, start) + 1 if lead_in and start > lead_in else 0
    return Text.assemble("…", text[cut:]) if cut > 1 else text
