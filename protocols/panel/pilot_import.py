"""Importing a result of the panel's pilot study as a recording. Nothing that it lacks is made up."""

from pathlib import Path
from typing import Any

from naysay.config.models import SeatSpec
from naysay.errors import UsageError, suggest
from naysay.health.challenge_gate import GateResult
from naysay.protocols.kit import Foreign, Protocol, State, Turn
from naysay.protocols.kit.imported_transcript import ImportedTranscript
from naysay.protocols.panel import pilot_record as pilot
from naysay.protocols.panel import versions
from naysay.protocols.panel.agreement import read_vote, tally
from naysay.protocols.panel.answer_format import same_text
from naysay.protocols.panel.facts import BALLOTS, PARTS, PILOT, How, PilotRun, RequestPart, Version, current
from naysay.protocols.panel.rounds import open_challenges
from naysay.providers.catalog.labs import lab_of
from naysay.session import events as e
from naysay.session.values import HUB, ChallengeStatus, CheckOutcome, CheckResult, QuestionStatus

_KEPT = GateResult(True, "the pilot kept it; its quotation and evidence were not recorded")
_LACKS = (
    "A pilot record holds no request, prompts, timing, rival drafts, objections or served versions, "
    "and does not say who dissented."
)


def read_pilot(protocol: Protocol, path: Path) -> Foreign | None:
    found = pilot.read_record(path)
    return _Import(protocol, path, found[0]).run(found[1]) if found else None


class _Import:
    def __init__(self, protocol: Protocol, path: Path, record: pilot.PilotRecord) -> None:
        title = f"Pilot task {record.task_id}, condition {record.condition} (the request was not recorded)"
        tags = (record.type,) if record.type else ()
        self.path, self.record, self.warnings = path, record, [_LACKS]
        self.transcript = ImportedTranscript(protocol, title, path.name, path.stat().st_mtime, tags=tags)
        self.parts: dict[str, RequestPart] = {}

    @property
    def state(self) -> State:
        return self.transcript.step.state

    def run(self, entries: list[pilot.PilotStep | None]) -> Foreign:
        record = self.record
        for letter, model in sorted(record.seats.items()):
            self.transcript.seat(letter, SeatSpec(model=f"openrouter/{model}", lab=lab_of(model)))
        # Condition d is the panel without its hub.
        if record.condition != "d" or any(isinstance(entry, pilot.Examined) for entry in entries):
            self.transcript.seat(HUB, SeatSpec(model="unknown/not recorded"))
        for index, entry in enumerate(entries):
            self._add(entry, index)
        last = current(self.state)
        if not last or not same_text(last.text, record.answer):
            self._write(
                "correct" if last else "assemble",
                record.author,
                record.answer,
                "corrected" if last else "assembled",
            )
        if record.checks:
            self.transcript.next_step("hub")
        for check in record.checks:
            self._check(check)
        kept = record.model_dump(include=set(PilotRun.model_fields))
        PILOT.put(self.transcript.next_step("release"), PilotRun.model_validate(kept))
        return self.transcript.finish(self.warnings)

    def _add(self, entry: pilot.PilotStep | None, index: int) -> None:
        match entry:
            case pilot.Decomposed():
                self._decompose(entry)
            case pilot.Awarded():
                self._award(entry)
            case pilot.Drafted():
                self._write("assemble", entry.author, entry.draft, "assembled")
            case pilot.Critiqued():
                self._critique(entry)
            case pilot.Revised():
                self._revise(entry)
            case pilot.Voted():
                self._vote(entry)
            case pilot.Examined():
                self._examine(entry)
            case None:
                self.warnings.append(f"log[{index}] is of no known kind, and was skipped.")

    def _turn(self, seat: str, role: str, text: str = "", about: str = "", **record: Any) -> Turn:
        if seat not in self.state.seats:
            raise UsageError(
                f"{self.path} names a seat {seat} that it lacks. {suggest('', self.record.seats)}"
            )
        return self.transcript.turn(
            seat, text, record=record or None, role=role, content=bool(text), about=about
        )

    def _answer(self) -> Version:
        if (version := current(self.state)) is None:
            raise UsageError(f"{self.path}: its log has no draft before the rounds. Get a whole copy.")
        return version

    def _decompose(self, entry: pilot.Decomposed) -> None:
        step = self.transcript.next_step("decompose")
        for number, given in enumerate(entry.components, 1):
            part = self.parts[given.id] = RequestPart(
                id=f"P{number}", text=f"{given.title}: {given.what}".strip(": ")
            )
            PARTS.put(step, part, part.id)
        self._turn(entry.who, "SPLITTER", parts=[part.text for part in self.parts.values()])

    def _award(self, entry: pilot.Awarded) -> None:
        step = self.transcript.next_step("bid")
        won = [(part, entry.bids.get(id, [])) for id, part in self.parts.items()]
        for seat in sorted({seat for _, seats in won for seat in seats}):
            self._turn(seat, "BIDDER", parts=[part.id for part, seats in won if seat in seats])
        for part, seats in won:
            PARTS.put(step, part.model_copy(update={"drafters": tuple(seats)}), part.id)

    def _write(self, phase: str, seat: str, text: str, how: How) -> None:
        step = self.transcript.next_step(phase)
        versions.adopt(step, self._turn(seat, "AUTHOR", text), text, how)

    def _critique(self, entry: pilot.Critiqued) -> None:
        step, version = self.transcript.next_step("critique", entry.round), self._answer()
        for seat in dict.fromkeys(raised.seat for raised in entry.challenges):
            problems = [raised.problem for raised in entry.challenges if raised.seat == seat]
            turn = self._turn(seat, "CRITIC", "\n\n".join(problems))
            for problem in problems:
                step.challenge(turn, version.claim or "", problem, "", _KEPT)

    def _revise(self, entry: pilot.Revised) -> None:
        step = self.transcript.next_step("revise", entry.round)
        turn = self._turn(entry.reviser, "REVISER", entry.answer)
        ids = [
            c.id for c in open_challenges(self.state) if self.state.turns[c.turn or ""].round == entry.round
        ]
        if entry.accepted and entry.rejected:
            self.warnings.append(f"Round {entry.round} does not say which challenges were accepted.")
            ids = []
        status: ChallengeStatus = "accepted" if entry.accepted else "rebutted"
        for id in ids if entry.accepted or entry.rejected else ():
            step.emit(e.ChallengeAnswered(id=id, by=turn.seat, status=status, turn=turn.id))
        versions.adopt(step, turn, entry.answer, "revised", accepted=ids if entry.accepted else ())

    def _vote(self, entry: pilot.Voted) -> None:
        step, version = self.transcript.next_step("vote", entry.round), self._answer()
        turns = {
            s: self._turn(s, "VOTER", ready=ready)
            for s, ready in sorted(entry.votes.items())
            if ready is not None
        }
        ballot = tally(self.state, version.id, [read_vote(s, turns.get(s.letter)) for s in self.state.roster])
        BALLOTS.put(step, ballot.model_copy(update={"agreed": entry.agreed}), f"round {entry.round}")

    def _examine(self, entry: pilot.Examined) -> None:
        step, version = self.transcript.next_step("hub"), self._answer()
        turn = self._turn(HUB, "HUB", about=version.id, questions=entry.asked)
        step.emit(
            e.HubBudgetSet(
                limit=max(self.state.hub_limit, self.state.hub_used + len(entry.asked)),
                used=self.state.hub_used,
            )
        )
        ids = [step.question(turn, text, budgeted=True) for text in entry.asked]
        replies = {id: text for id, text in zip(ids, entry.replies, strict=False) if id}
        step = self.transcript.next_step("reply")
        if replies:
            self._turn(version.author, "AUTHOR", "\n\n".join(f"{id}: {text}" for id, text in replies.items()))
        for id in filter(None, ids):
            # The record does not say which stayed open, so none of such a batch is taken as settled.
            status: QuestionStatus = "open" if entry.open or id not in replies else "resolved"
            step.emit(e.QuestionChanged(id=id, by=version.author, status=status, reply=replies.get(id)))

    def _check(self, check: pilot.Checked) -> None:
        step, version = self.transcript.step, self._answer()
        outcome: CheckOutcome = "invalid" if not check.valid else "passed" if check.ok else "failed"
        id = step.check(
            check.kind, check.expr, by=HUB, claim=version.claim, against=version.text, about=version.id
        )
        detail = f"{check.expr}: {check.value}, for {check.claimed} (as the pilot recorded it)"
        step.emit(
            e.CheckEnded(
                id=id, result=CheckResult(outcome, detail, decisive=check.kind == "code" and check.valid)
            )
        )
