"""A review's report, written to be sent to a co-author: what to fix, what held, and what nobody tested."""

from datetime import UTC, datetime

from naysay.documents.model import (
    Bullets,
    Card,
    Document,
    Fields,
    Fold,
    Heading,
    Link,
    Paragraph,
    Prose,
    Tone,
)
from naysay.protocols.a2acw.review import docket, evidence, first_read, items, merging, outcome, verdict
from naysay.protocols.a2acw.review.evidence import who
from naysay.protocols.a2acw.review.outcome import Row
from naysay.protocols.kit import HUMAN, State, readers
from naysay.session.state.fates import strongest_objection
from naysay.text import count_of, one_line

_SECTIONS: dict[str, tuple[str, Tone]] = {
    "shown": ("To fix: shown by evidence", "bad"),
    "opinion": ("To weigh: opinion only", "warning"),
    "held": ("What held", "good"),
    "untested": ("What nobody tested", "neutral"),
}
_OPINIONS = {
    "wrong": "Conceded in argument, and no check showed it",
    "reword": "Narrowed in argument, and no check showed it",
    "disputed": "The models did not settle it",
}


def page(state: State, conclusion: str | None) -> Document:
    rows = outcome.rows(state)
    if not (state.over or state.round):
        # The docket, which the moderator is shown, lists the rest.
        rows = [row for row in rows if row.group != "untested"]
    drafts = [source.name for source in state.sources.values() if source.role == "subject"]
    document: Document = [
        Heading(f"Review of {one_line(', '.join(drafts), 120)}", 1),
        Paragraph(outcome.headline(state, rows), strong=True),
    ]
    behind: Document = []
    for group, (title, tone) in _SECTIONS.items():
        cards: Document = []
        for number, row in enumerate(rows, 1):
            if row.group == group:
                heading = f"Evidence for item {number}"
                blocks = evidence.of(state, row) if row.claim or row.runs or row.item.finding else []
                behind += [Heading(heading, 3, linked=True), *blocks] if blocks else []
                cards.append(
                    _card(state, row, str(number), tone, Link(_link_text(row), heading) if blocks else None)
                )
        limits = _limits(state) if group == "untested" and (state.over or state.round) else []
        if cards or limits:
            document += [Heading(title), *cards, *([Bullets(limits)] if limits else [])]
    if conclusion:
        document += [Heading("What the draft can still claim"), Prose(conclusion)]
        document.append(Paragraph("That is one model's opinion."))
    document += verdict.audits(state)
    return [*document, Fold("Evidence", [*behind, *_method(state)], open=True)]


def _card(state: State, row: Row, number: str, tone: Tone, link: Link | None) -> Card:
    item, pairs = row.item, []
    if row.right_figure:
        untraced = not ("sources" in state.withheld or outcome.figure_is_traced(row))
        label = "Expected" if item.kind == "reference" else "Right figure"
        pairs.append((label, row.right_figure + (" (a model's figure, not a check's)" if untraced else "")))
    if row.wording:
        pairs.append(("Try instead", row.wording))
    if row.group == "held" and row.claim and not row.claim.verified:
        # Only opinion decided it, so the author needs both sides to judge.
        tone = "neutral"
        if objection := strongest_objection(state, row.claim):
            pairs.append(("Objection", objection.problem))
            pairs += [("Answer", objection.answer)] if objection.answer else []
    if elsewhere := dict.fromkeys(p.place for p in item.points if p.place and p.place != item.place):
        pairs.append(("Also at", "; ".join(elsewhere)))
    graded = row.group != "held" and item.severity
    return Card(
        number,
        row.problem if row.problem and row.group != "held" else item.text,
        quote=row.quote,
        place=item.place or (docket.NOT_IN_DRAFT if row.quote else ""),
        pairs=pairs,
        tag=item.severity if graded else "",
        note=" ".join(filter(None, (_basis(state, row), _raised(state, row)))),
        link=link,
        tone=tone,
    )


def _basis(state: State, row: Row) -> str:
    claim, finding = row.claim, row.item.finding
    if finding:
        how = "Recomputed" if finding.kind == "statistic" else "Looked up"
        return f"{how} with no model{'' if row.to_fix else ', and set aside by the moderator'}."
    if claim is None:
        return "Not put on trial."
    if row.deciding and row.group != "opinion":
        check = row.deciding[0]
        what = {"code": "Code on the data" if check.result and check.result.data else "Code"}
        what |= {"arithmetic": "A sum", "quote": "A quotation from a source"}
        reader = "the moderator" if check.ruling and check.ruling.by == HUMAN else "a second reader"
        return f"{what[check.kind]} {'contradicts' if row.to_fix else 'confirms'} it, as {reader} ruled."
    if claim.ruled:
        return f"Ruled so by {who(claim.ruled_by)}."
    if row.group == "held":
        return (
            f"Verified by the moderator's source: {claim.source}."
            if claim.source
            else "It survived an objection, but no check confirmed it: judge this one yourself."
        )
    if row.group == "opinion":
        if row.deciding:
            return "The evidence points both ways."
        return "A check of it is unread." if claim.unread else f"{_OPINIONS[row.verdict]}."
    if not docket.rounds_of(state, claim.id):
        return "Its turn never came." if state.over else "It waits for its turn."
    return "It had its turn, but no objection stood and no check decided it."


def _raised(state: State, row: Row) -> str:
    item = row.item
    if not item.raised_by or (row.group == "held" and not item.faults):
        return ""
    verb = "Listed" if not item.problem else "Doubted" if row.group == "held" else "Raised"
    models = count_of(len(first_read.readers(state)), "model")
    return f"{verb} by {len(item.raised_by)} of {models} reading blind."


def _link_text(row: Row) -> str:
    kinds: list[str] = [check.kind for check in (*row.deciding, *row.checks)]
    kinds += ["code" if run.tool == "run_python" else "search" for run in row.runs]
    if row.item.finding:
        return "See the working"
    names = {"code": "See the code and output", "quote": "See the quotation", "arithmetic": "See the sum"}
    return names.get(kinds[0], "See the search") if kinds else "See the argument"


def _limits(state: State) -> list[str]:
    """What the review as a whole did not cover."""
    checks = state.draft_checks
    lines = [*first_read.gaps(state), *(checks.remarks if checks else ())]
    prompts = (turn.prompt for turn in state.turns.values() if turn.ok and turn.prompt)
    sent = any(part.kind == "image" for prompt in prompts for part in prompt.parts)
    if any(source.images for source in state.sources.values()) and not sent:
        lines.append("No model saw the figures.")
    if not state.settings.literature:
        lines.append("No reference was looked up, and the literature was not searched.")
    if not any(source.form == "table" for source in state.sources.values()):
        lines.append("No data were attached, so no figure was recomputed from data.")
    if not any(readers.can_read(state, seat) for seat in state.seats):
        lines.append("No seat could be the second reader, so no seat's check counts as evidence.")
    return lines


def _method(state: State) -> Document:
    data = [source.name for source in state.sources.values() if source.role == "evidence"]
    tried = sum(bool(item.entry.claim) for item in items.on_docket(state))
    steps = (
        "Each seat is a language model, and first read the draft alone. "
        f"{merging.account(state)} {count_of(tried, 'item')} went to trial, where one seat defended "
        "the draft and the others attacked it. A fault is shown by evidence if a program found it, or "
        "if a second reader ruled that a check contradicts the claim. How grave it is, how it is put and "
        "the wording to try are models' opinions."
    )
    started = datetime.fromtimestamp(state.started_at, UTC)
    facts = [
        ("Session", f"{state.id}, on {started:%Y-%m-%d}"),
        ("Seats", ", ".join(f"{letter}: {seat.spec.model}" for letter, seat in state.seats.items())),
        ("Checked against", ", ".join(data) or "no data or other source"),
        ("Method", " ".join(steps.split())),
    ]
    return [Heading("How this review was made", 3), Fields(facts)]
