"""Present the failure catalogue as a document or as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from naysay.documents.model import Document, Paragraph, Table
from naysay.errors import UsageError, suggest
from naysay.store.catalogue import FAILURES, CatalogueEntry, Kind, Tally

READING = (
    "A sitting is one seat in one session. Each figure counts the sittings in which it happened, with "
    "their share and its 95% Wilson interval. Being challenged or overruled is not being wrong."
)
EMPTY = "The catalogue is empty. Panel sessions fill it: naysay run --protocol panel"


def narrowed(entries: Sequence[CatalogueEntry], model: str | None, tag: str | None) -> list[CatalogueEntry]:
    """Keep the entries whose model's name contains `model` and whose task has `tag`."""
    if model and not any(model.casefold() in entry.model.casefold() for entry in entries):
        models = sorted({entry.model for entry in entries})
        raise UsageError(f"The catalogue has no model like '{model}'. {suggest(model, models)}")
    tags = sorted({tag for entry in entries for tag in entry.tags})
    if tag and tag.casefold() not in map(str.casefold, tags):
        raise UsageError(f"The catalogue has no tag '{tag}'. {suggest(tag, tags)}")
    return [
        entry
        for entry in entries
        if (model or "").casefold() in entry.model.casefold()
        and (not tag or tag.casefold() in map(str.casefold, entry.tags))
    ]


def name_of(tally: Tally) -> str:
    return f"{tally.model}, served as {tally.served}" if tally.served else f"{tally.model}, version unknown"


def _rate(tally: Tally, kind: Kind) -> str:
    rate = tally.rate(kind)
    return f"{rate.value:.0%} [{rate.low * 100:.0f}, {rate.high * 100:.0f}]"


def counts(tally: Tally) -> Table:
    rows = [
        [
            words.capitalize(),
            f"{tally.count(kind)} of {tally.sittings}",
            _rate(tally, kind),
            str(tally.ordered(kind) or ""),
        ]
        for kind, words in FAILURES.items()
    ]
    return Table(["", "Sittings", "Share", "Only by ordered dissent"], rows)


def overview(tallies: Sequence[Tally]) -> Document:
    if not tallies:
        return [Paragraph(EMPTY)]
    blocks = [block for tally in tallies for block in (Paragraph(name_of(tally), strong=True), counts(tally))]
    return [*blocks, Paragraph(READING)]


def place_of(entry: CatalogueEntry) -> str:
    return f"{entry.session} {entry.turn}" + (" (merged)" if entry.merged else "")


def listing(entries: Sequence[CatalogueEntry]) -> Document:
    rows = [[place_of(e), e.model, FAILURES[e.kind], e.text] for e in entries if e.kind in FAILURES]
    return [Table(["Session, turn", "Model", "What", "Detail"], rows)] if rows else []


def as_json(tallies: Sequence[Tally], entries: Sequence[CatalogueEntry]) -> dict[str, Any]:
    def figures(tally: Tally, kind: Kind) -> dict[str, Any]:
        return {"count": tally.count(kind), "ordered": tally.ordered(kind), **asdict(tally.rate(kind))}

    return {
        "models": [
            {"model": tally.model, "served": tally.served or None, "sittings": tally.sittings}
            | {kind: figures(tally, kind) for kind in FAILURES}
            for tally in tallies
        ],
        "entries": [entry.model_dump() for entry in entries],
    }
