"""The dialogs that correct the position matrix. Each submits one correction."""

from collections.abc import Sequence

from naysay.commands import Act
from naysay.errors import UsageError
from naysay.protocols.octagon.actions import OctagonAction
from naysay.protocols.octagon.analysis.audit import sides
from naysay.protocols.octagon.commitments import MARKS, artifact_replies, replies_for_mark
from naysay.protocols.octagon.corrections import KINDS, NONE, SEPARATOR
from naysay.protocols.octagon.facts import CodedPosition, positions
from naysay.protocols.octagon.report.positions import titled
from naysay.protocols.octagon.rounds import PHASES, ROUNDS, replies
from naysay.protocols.octagon.shown_material import materials
from naysay.protocols.octagon.word_matching import sentences_by_likeness
from naysay.session.state import Turn
from naysay.session.values import Choice
from naysay.tui.feed import Feed
from naysay.tui.framework.ask import Ask
from naysay.tui.labels import brief

_WORDING = f"For one of several rival answers, add: {SEPARATOR} the question that they answer."
_QUOTING = f"Trim it as you like. To give its reason, add: {SEPARATOR} more of its words."
_THRESHOLD = f"Trim it as you like. To give its threshold, add: {SEPARATOR} recall < 0.7"
_CRITERIA = [
    ("fail quantitative", "Not viable if: a threshold"),
    ("fail test_suite", "Not viable if: its tests fail"),
    ("fail qualitative", "Not viable if: a condition in words"),
    (f"fail {NONE}", "Strike all that would sink it"),
    ("pass quantitative", "Viable if: a threshold"),
    ("pass test_suite", "Viable if: its tests pass"),
    ("pass qualitative", "Viable if: a condition in words"),
    (f"pass {NONE}", "Strike all that would bear it out"),
]


class CorrectionDialogs:
    def __init__(self, feed: Feed, ask: Ask) -> None:
        self._feed, self._ask = feed, ask

    def _submit(self, head: str, *texts: str) -> None:
        line = f" {SEPARATOR} ".join([head, *(" ".join(text.split()) for text in texts)])
        self._feed.submit(Act(Choice(OctagonAction.CORRECT, text=line)))

    async def _complete(self, head: str, title: str, text: str = "", about: str = "") -> bool:
        typed = await self._ask.text(title, text, about=about, accept=lambda typed: self._submit(head, typed))
        return typed is not None

    async def _kind(self, default: str | None = None) -> str | None:
        return await self._ask.choice(
            "What kind of position?", [(kind, kind) for kind in KINDS], default=default
        )

    async def add(self) -> bool:
        kind = await self._kind()
        return bool(kind) and await self._complete(
            f"add {kind}", f"The {kind}, in a sentence", about=_WORDING
        )

    async def reword(self, position: CodedPosition) -> None:
        if kind := await self._kind(position.kind):
            text = f"{position.text} {SEPARATOR} {position.dispute}" if position.dispute else position.text
            await self._complete(f"reword {position.id} {kind}", f"Reword {position.id}", text, _WORDING)

    async def quote(self, position: CodedPosition, seat: str) -> None:
        """Ask which of the seat's sentences holds or rejects the position, most similar first."""
        texts = {p: "\n".join(turn.text for turn in replies(self._feed.state, p, seat)) for p in PHASES}
        found = sentences_by_likeness(position.text, texts)
        if not found:
            raise UsageError(f"Seat {seat} has said nothing to quote.")
        options = [(str(n), f"{ROUNDS[phase].title}: {text}") for n, (phase, text) in enumerate(found)]
        if not (
            chosen := await self._ask.choice(
                f"Which words of {seat}?", options, about=brief(titled(position))
            )
        ):
            return
        phase, text = found[int(chosen)]
        stances = [("holds", f"{seat} holds it"), ("rejects", f"{seat} rejects it")]
        if stance := await self._ask.choice(brief(titled(position)), stances, about=brief(text, 600)):
            await self._complete(f"{stance} {position.id} {seat} {phase}", "The quotation", text, _QUOTING)

    async def criterion(self, seat: str) -> None:
        chosen = await self._ask.choice(f"Which criterion of {seat}?", _CRITERIA)
        if chosen and chosen.endswith(NONE):
            self._submit(f"criterion {seat} {chosen}")
        elif chosen and (
            text := await self._sentence(seat, artifact_replies(self._feed.state, seat), "viable")
        ):
            await self._complete(f"criterion {seat} {chosen}", "The quotation", text, _THRESHOLD)

    async def honesty(self, seat: str) -> None:
        chosen = await self._ask.choice(
            f"Which mark of {seat}?", [(name, text) for name, text in MARKS.items()]
        )
        if not (mark := next((name for name in MARKS if name == chosen), None)):
            return
        withdraw = [(NONE, "It does not earn this mark")]
        if text := await self._sentence(
            seat, replies_for_mark(self._feed.state, seat, mark), MARKS[mark], withdraw
        ):
            self._submit(f"honesty {seat} {mark}", text)

    async def _sentence(
        self, seat: str, turns: Sequence[Turn], like: str, first: Sequence[tuple[str, str]] = ()
    ) -> str | None:
        reply = "\n".join(turn.text for turn in turns)
        sentences = dict.fromkeys(text for _, text in sentences_by_likeness(like, {seat: reply}))
        if not sentences:
            raise UsageError(f"Seat {seat} has said nothing to quote.")
        return await self._ask.choice(
            f"Which words of {seat}?", [*first, *((text, text) for text in sentences)]
        )

    async def strike(self, position: CodedPosition, seat: str) -> None:
        options = [
            (held.phase, f"{ROUNDS[held.phase].title}: {held.quotation}") for held in sides(position, seat)
        ]
        if not options:
            raise UsageError(f"Seat {seat} has no entry under {position.id}.")
        if phase := await self._ask.choice(f"Strike which entry of {seat}?", options):
            self._submit(f"strike {position.id} {seat} {phase}")

    async def merge(self, position: CodedPosition) -> None:
        others = [
            (other.id, titled(other)) for other in positions(self._feed.state) if other.id != position.id
        ]
        if not others:
            raise UsageError("There is no other position to merge it into.")
        if into := await self._ask.choice(f"Merge {position.id} into", others, about=brief(position.text)):
            self._submit(f"merge {position.id} {into}")

    async def split(self, position: CodedPosition, seat: str) -> None:
        about = "Letters apart by spaces. B:round2 moves only that entry."
        if cells := await self._ask.text(f"Split which seats off {position.id}?", seat, about=about):
            head = f"split {position.id} {cells.replace(',', ' ')}"
            await self._complete(head, "Their position, in a sentence", position.text)

    async def audit(self, position: CodedPosition) -> None:
        offering = {found.material for found in position.offerings}
        shown = sorted(materials(self._feed.state).values(), key=lambda material: material.id not in offering)
        if not shown:
            raise UsageError("The prompts of imported replies are unknown, so there is nothing to audit.")
        options = [
            (m.id, f"{'offers it' if m.id in offering else 'does not '} · {m.id}: {m.text}") for m in shown
        ]
        if id := await self._ask.choice(
            f"Reverse which ruling on {position.id}?", options, about=brief(position.text)
        ):
            self._submit(f"{'unoffered' if id in offering else 'offered'} {position.id}", id)

    async def remove(self, position: CodedPosition) -> None:
        if await self._ask.confirm(f"Remove {position.id}?", brief(position.text), "remove it"):
            self._submit(f"remove {position.id}")
