"""The choices made on the start screen, and the rows and help text that show them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING

from rich.text import Text

from naysay.limits import MAX_SEATS
from naysay.tui.framework.row_list import Row
from naysay.tui.labels import brief, seat_style

if TYPE_CHECKING:
    from naysay.config.models import SeatSpec, SessionSpec
    from naysay.providers.catalog.suggestions import AvailableModels

# Three, so that one can observe while two argue.
SEATS_OFFERED = 3
REVIEWS_DRAFTS = "a2acw"

_ABOUT = {
    "seat": "Models from one lab tend to share blind spots, so mix labs if you can. One model may sit twice.",
    "add": f"A session takes 2 to {MAX_SEATS} seats.",
    "roster": "Take the seats and hub of a roster in your config file.",
    "hub": "A model that questions the seats and never answers. Under octagon it writes the syntheses.",
    "subject": "Put a draft on trial under a2acw: its claims are listed, then tested against the sources. "
    "Quoting the draft verifies nothing. The question may stay empty.",
    "sources": "Evidence that seats can quote, and data that checks can compute on: text, PDF or CSV.",
    "literature": "Let seats search OpenAlex, Crossref and arXiv, and check for retractions. Their queries "
    "leave this machine, so with a file attached you see and approve each search.",
    "answer": "Note what you think before the seats can sway you. They never see it.",
    "budget": "The most to spend. The session pauses for you before a call that could pass it.",
    "start": "Before any call that may cost money, you see an estimate and who receives your files.",
}
_SMALL_MODELS = "The built-in models are small and argue poorly: they show how naysay works, and no more."


@dataclass
class Setup:
    protocol: str = ""
    seats: list[SeatSpec] = field(default_factory=list)
    hub: SeatSpec | None = None
    # Each file, with its size in words.
    subject: dict[Path, str] = field(default_factory=dict)
    sources: dict[Path, str] = field(default_factory=dict)
    literature: bool = False
    own_answer: str = ""
    budget_usd: float | None = None
    # These come after the first paint, as do the first protocol and seats.
    summaries: dict[str, str] = field(default_factory=dict)
    available: AvailableModels | None = None

    def spec(self, question: str) -> SessionSpec:
        from naysay.config.models import SessionSpec

        return SessionSpec(
            protocol=self.protocol,
            question=question,
            seats=self.seats,
            hub=self.hub,
            subject=list(map(str, self.subject)),
            sources=list(map(str, self.sources)),
            own_answer=self.own_answer or None,
            budget_usd=self.budget_usd,
            settings={"literature": True} if self.literature else {},
        )

    def rows(self) -> list[Row]:
        """Return the form's rows. An id is the row's kind, then a space and which one, such as "seat 0"."""
        protocols = [
            (f"protocol {name}", self._protocol(name, summary)) for name, summary in self.summaries.items()
        ]
        seats = [
            (f"seat {index}", Text.assemble((f"{letter} ", seat_style(letter)), self._model(seat)))
            for index, (letter, seat) in enumerate(zip(ascii_uppercase, self.seats, strict=False))
        ]
        if len(seats) < MAX_SEATS:
            looking = not (self.seats or self.available)
            seats.append(("add", _muted("looking for your keys and servers…" if looking else "+ add a seat")))
        if self.available and self.available.config.rosters:
            seats.append(("roster", _muted(f"take a roster: {', '.join(self.available.config.rosters)}")))
        groups = {
            "Protocol": protocols,
            "Seats": seats,
            "Hub": [("hub", self._model(self.hub) if self.hub else _muted("none"))],
            "Draft": _files("subject", self.subject) or [("subject", _muted("+ review a draft"))],
            "Sources": [*_files("sources", self.sources), ("sources", _muted("+ attach evidence or data"))],
            "Literature": [("literature", self._literature())],
            "Your answer": [("answer", Text(brief(self.own_answer)))] if self.own_answer else [],
            "Budget": [("budget", Text(f"${self.budget_usd:g}") if self.budget_usd else _muted("no limit"))],
            "": [("start", Text(" Start ", "badge.accent"))],
        }
        return [
            Row(id, Text.assemble((f"{'' if number else label:<12}", "bold"), text))
            for label, rows in groups.items()
            for number, (id, text) in enumerate(rows)
        ]

    def _literature(self) -> Text:
        if not self.literature:
            return _muted("off")
        asked = ", and you approve each search" if self.subject or self.sources else ""
        return Text.assemble("on  ", _muted(f"OpenAlex, Crossref, arXiv{asked}"))

    def _protocol(self, name: str, summary: str) -> Text:
        chosen = name == self.protocol
        label = Text(f"{'●' if chosen else '○'} {brief(name):<8} ", "key" if chosen else "none")
        return Text.assemble(label, Text(brief(summary), "none" if chosen else "muted"))

    def _model(self, seat: SeatSpec) -> Text:
        where = self.available.models.get(seat.model, "") if self.available else ""
        return Text.assemble(brief(seat.model), "  ", _muted(where))

    def about(self, row: str) -> str:
        kind, _, which = row.partition(" ")
        return self.summaries[which] if kind == "protocol" else _ABOUT[kind]

    def cautions(self) -> list[str]:
        """Return warnings about the user's keys and servers, and about the built-in models."""
        found = self.available.found if self.available else ()
        cautions = [f"{each.provider}: {each.problem}" for each in found if each.problem]
        if any(seat.backend.built_in for seat in self.seats):
            advice = " For real work, set a key such as OPENROUTER_API_KEY, or start Ollama."
            cautions.append(_SMALL_MODELS if any(each.usable for each in found) else _SMALL_MODELS + advice)
        return cautions


def _muted(words: str) -> Text:
    return Text(brief(words), "muted")


def _files(kind: str, files: dict[Path, str]) -> list[tuple[str, Text]]:
    return [
        (f"{kind} {path}", Text.assemble(brief(path.name), "  ", _muted(size)))
        for path, size in files.items()
    ]
