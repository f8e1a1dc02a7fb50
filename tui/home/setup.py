"""The choices made on the start screen, and the rows and help text that show them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING

from rich.text import Text

from naysay.limits import MAX_SEATS
from naysay.text import one_line, printable, sum_of_money
from naysay.tui.framework.row_list import Row

if TYPE_CHECKING:
    from naysay.config.models import SeatSpec, SessionSpec
    from naysay.providers.catalog.suggestions import AvailableModels

# Three, so that one can observe while two argue.
SEATS_OFFERED = 3
REVIEWS_DRAFTS = "a2acw"

_WAYS = {
    "key": ("Paste an API key", "OpenAI, Anthropic, Gemini and others"),
    "agent": ("Seat a coding agent", "Claude Code, Codex, Gemini CLI, OpenCode"),
    "download": ("Download a model", "free and private, but slow"),
}
# By the row that opens it: a menu's title, and each choice's label and description.
MENUS = {
    "models": ("Add models", _WAYS),
    "more": (
        "More",
        {
            "hub": ("Seat a hub", "a model that asks questions and takes no side"),
            "answer": ("Note your own answer", "the seats never see it"),
            "save": ("Save these seats", "as a roster, for next time"),
            "theme": ("Change the theme", "it is saved too"),
        },
    ),
}
_ABOUT = {
    "models": "Add a provider's key, seat a coding agent that you have installed, or download a model.",
    "key": "The way to the strongest models, which the provider charges for. The key stays hidden, is tested "
    "for free, and is saved for you alone.",
    "agent": "Use a coding agent that you have installed, under its own login. It needs no key.",
    "download": "Built-in models run on this computer's CPU. You see each one's size and speed first.",
    "more": "Seat a hub, note your own answer, save these seats as a roster, or change the theme.",
    "seat": "Change its model, reasoning effort or reply cap. Models from one lab tend to share blind spots, "
    "so mix labs if you can.",
    "add": f"A session takes 2 to {MAX_SEATS} seats.",
    "roster": "Take the seats and hub of a roster in your config file.",
    "hub": "A model that questions the seats and never answers. Under octagon it writes the syntheses.",
    "subject": "Every seat reads the draft alone, you tick what goes on trial, and the report says what to "
    "fix. Attach its data as sources. The question may stay empty.",
    "sources": "Evidence that seats can quote, and data that checks can compute on: text, PDF or CSV.",
    "literature": "Let seats search OpenAlex, Crossref and arXiv, and check for retractions. Their queries "
    "leave this machine, so with a file attached you see and approve each search.",
    "answer": "Note what you think before the seats can sway you. They never see it.",
    "budget": "The most to spend. The session pauses for you before a call that could pass it.",
    "start": "Before any call that may cost money, you see an estimate and who receives your files.",
}
_SMALL_MODELS = "The smaller built-in models argue poorly: they only show how naysay works."
_NOTHING_FOUND = "No key or model server was found. Press tab to get better models."
_GAP = Row("", Text())


@dataclass
class Setup:
    protocol: str = ""
    seats: list[SeatSpec] = field(default_factory=list)
    # False while the seats are naysay's own suggestion, which a new key may replace.
    seats_chosen: bool = False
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

    def choose_seats(self, seats: Sequence[SeatSpec]) -> None:
        self.seats, self.seats_chosen = list(seats), True

    def suggest_seats(self) -> None:
        from naysay.config.models import SeatSpec

        models = self.available.suggested(SEATS_OFFERED) if self.available else []
        self.seats = [SeatSpec(model=model) for model in models]

    @property
    def lacks_models(self) -> bool:
        """Whether nothing was found, so that the seats fell back on a built-in model."""
        return bool(self.available) and not self.seats_chosen and all(s.backend.built_in for s in self.seats)

    def spec(self, question: str) -> SessionSpec:
        from naysay.config.models import SessionSpec
        from naysay.config.session_spec import as_review

        spec = SessionSpec(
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
        return as_review(spec) if self.subject else spec

    def rows(self, room: int) -> list[Row]:
        """Return the form's rows, with gaps between its sections if `room` rows hold them.

        An id is the row's kind, then a space and which one, such as "seat 0".
        """
        seats = [
            (f"seat {index}", Text.assemble(_letter(letter), self._model(seat, index)))
            for index, (letter, seat) in enumerate(zip(ascii_uppercase, self.seats, strict=False))
        ]
        if len(seats) < MAX_SEATS:
            looking = not (self.seats or self.available)
            seats.append(("add", _muted("looking for your keys and servers…" if looking else "+ add a seat")))
        if self.available and self.available.config.rosters:
            seats.append(("roster", _muted(f"take a roster: {', '.join(self.available.config.rosters)}")))
        protocol = Text.assemble(_line(self.protocol), "  ", _muted(self.summaries.get(self.protocol, "")))
        models = {
            "Seats": seats,
            "Hub": [("hub", self._model(self.hub))] if self.hub else [],
        }
        session = {
            "Protocol": [("protocol", protocol)],
            "Draft": _files("subject", self.subject) or [("subject", _muted("+ review a draft"))],
            "Sources": [*_files("sources", self.sources), ("sources", _muted("+ attach evidence or data"))],
            "Literature": [("literature", self._literature())],
            "Your answer": [("answer", Text(_line(self.own_answer)))] if self.own_answer else [],
            "Budget": [
                ("budget", Text(sum_of_money(self.budget_usd)) if self.budget_usd else _muted("no limit"))
            ],
            "More": [("more", _muted("hub, your own answer, save these seats, theme"))],
        }
        sections = [models, session, {"": [("start", Text(" Start ", "badge.accent"))]}]
        if self.lacks_models:
            sections.insert(0, {"Get models": [(row.id, row.text) for row in menu(self._ways(), "key")]})
        else:
            models["Models"] = [("models", _muted("+ add a key, an agent or a download"))]
        blocks = [_labelled(section) for section in sections]
        gap = [_GAP] if sum(map(len, blocks)) + len(blocks) - 1 <= room else []
        return [row for block in blocks for row in (*gap, *block)][len(gap) :]

    def _ways(self) -> dict[str, tuple[str, str]]:
        installed = [agent.title for agent in self.available.agents] if self.available else []
        found = {"agent": (_WAYS["agent"][0], f"found: {', '.join(installed)}")} if installed else {}
        return _WAYS | found

    def _literature(self) -> Text:
        if not self.literature:
            return _muted("off")
        asked = ", and you approve each search" if self.subject or self.sources else ""
        return Text.assemble("on  ", _muted(f"OpenAlex, Crossref, arXiv{asked}"))

    def _model(self, seat: SeatSpec, place: int = 0) -> Text:
        own = [seat.effort and f"{seat.effort} effort", seat.max_tokens and f"cap {seat.max_tokens:,}"]
        described = any(earlier.model == seat.model for earlier in self.seats[:place])
        where = self.available.models.get(seat.model, "") if self.available and not described else ""
        return Text.assemble(_line(seat.model), "  ", _muted(", ".join(str(w) for w in (*own, where) if w)))

    def about(self, row: str) -> str:
        kind = row.partition(" ")[0]
        return self.summaries.get(self.protocol, "") if kind == "protocol" else _ABOUT.get(kind, "")

    def cautions(self) -> list[str]:
        """Return warnings about the user's keys and servers, and about the built-in models."""
        if self.available is None:
            return []
        from naysay.providers.local.pinned_models import RECOMMENDED

        cautions = [f"{each.provider}: {each.problem}" for each in self.available.found if each.problem]
        if any(seat.backend.built_in and seat.model_id != RECOMMENDED for seat in self.seats):
            cautions += [_SMALL_MODELS, *([_NOTHING_FOUND] if self.lacks_models and not cautions else [])]
        return cautions


def menu(options: Mapping[str, tuple[str, str]], style: str = "none") -> list[Row]:
    """Return a row for each id, with its label and its description in two columns."""
    width = max((len(label) for label, _ in options.values()), default=0) + 2
    return [
        Row(id, Text.assemble((_line(label).ljust(width), style), _muted(words)))
        for id, (label, words) in options.items()
    ]


def _labelled(groups: Mapping[str, list[tuple[str, Text]]]) -> list[Row]:
    return [
        Row(id, Text.assemble((f"{'' if number else label:<12}", "bold"), text))
        for label, rows in groups.items()
        for number, (id, text) in enumerate(rows)
    ]


def _letter(letter: str) -> Text:
    # Imported late, since it loads the session's state, and no seat shows at the first paint.
    from naysay.tui.labels import seat_style

    return Text(f"{letter} ", seat_style(letter))


def _line(words: str) -> str:
    return printable(one_line(words, 200))


def _muted(words: str) -> Text:
    return Text(_line(words), "muted")


def _files(kind: str, files: dict[Path, str]) -> list[tuple[str, Text]]:
    return [
        (f"{kind} {path}", Text.assemble(_line(path.name), "  ", _muted(size)))
        for path, size in files.items()
    ]
