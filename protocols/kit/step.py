"""One commit in the making: all that a protocol can do."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from random import Random
from typing import Any, TypeVar

from naysay.health import offers as common
from naysay.health.challenge_gate import GateResult, gate
from naysay.health.gauge import measure
from naysay.protocols.kit import readers, reading, runs, window
from naysay.protocols.kit.prompt import Earlier, Material, fit
from naysay.protocols.kit.protocol import Protocol
from naysay.protocols.kit.quoting import Traced, parts_of
from naysay.protocols.kit.records import Ids, Record, record_spec
from naysay.protocols.kit.requests import mask_for, oldest_turn_shown, special_orders
from naysay.protocols.kit.templates import Templates
from naysay.session import events as e
from naysay.session.parts import Part
from naysay.session.state import State, Turn, apply
from naysay.session.values import HUB, CheckKind, Choice, Confidence, Offer, Origin, Position, Stakes

R = TypeVar("R", bound=Record)

# A small model fills a list of questions with the ids that it has seen.
_NO_QUESTION = re.compile(r"\s*([A-Z]\d+)?\s*")


class Step:
    """An event takes effect on `state` as it is emitted. A step's events are written all or none."""

    def __init__(self, protocol: Protocol, state: State, now: float) -> None:
        self.protocol, self.state, self.now = protocol, state, now
        self.commit: list[e.Logged] = []
        self._first_seq = state.seq + 1

    def emit(self, event: e.Event) -> None:
        logged = e.Logged(self.state.seq + 1, self._first_seq, self.now, event)
        self.commit.append(logged)
        apply(self.state, logged)

    def random(self, label: str) -> Random:
        """The same draws for the same seed, step and label, in any process."""
        return Random(f"{self.state.start.seed}:{self.state.steps}:{label}")

    def goto(self, phase: str, round: int | None = None) -> None:
        """Name the handler for the next step. A turn takes the phase and round in force when it is asked."""
        self.emit(e.PhaseEntered(phase=phase, round=self.state.round if round is None else round))

    def assign_roles(self, roles: dict[str, str], reason: str = "") -> None:
        """Give seats their roles, by letter. A seat that is left out has none."""
        self.emit(e.RolesAssigned(roles=roles, reason=reason))

    # Asking seats

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.protocol.name, self.protocol.prompt_folder, self.state.start.prompts)

    def render(self, template: str, /, **values: Any) -> str:
        return self.templates.render(template, mask_for(self.state), values)

    def ask(
        self,
        seat: str,
        template: str,
        record: type[Record] | None = None,
        /,
        *,
        content: bool = False,
        prose: bool = True,
        blind: bool = False,
        origin: Origin = "organic",
        role: str | None = None,
        phase: str | None = None,
        about: str = "",
        ids: Ids | None = None,
        omit: Collection[str] = (),
        optional: bool = False,
        earlier: Sequence[Earlier] = (),
        shown: Sequence[str] = (),
        with_sources: bool = True,
        with_notes: bool = True,
        with_tools: bool | None = None,
        also: Sequence[str] = (),
        **values: Any,
    ) -> str:
        """Request a turn, and return its id. The turns of one step run together.

        The prompt holds the question, the sources, `earlier`, the human's notes, and `prompts/<template>.j2`
        rendered with `values`, `letter`, `role` and `small` (the seat's window is). `content` makes an `ok`
        turn an exchange. `ids` and `omit` narrow the record, and `optional` lets the turn do without it.
        `shown` lists, for the log, what the template quotes. `also` is text from `render` to follow the
        template, which a user's override of the template cannot drop. `with_tools` says whether the turn is
        offered tools; unset, exchanges and blind turns are, if the protocol `uses_tools` or a list asks.
        """
        state, sitter = self.state, self.state.seats[seat]
        if record and record not in self.protocol.records:
            raise TypeError(f"{record.__name__} is not among the protocol's records")
        role = role or sitter.role or ("HUB" if seat == HUB else "")
        small = window.is_small(sitter.spec)
        values = {"letter": seat, "role": role, "small": small} | values
        orders = special_orders(self, sitter) if content and not blind else []
        if record and issubclass(record, reading.ReaderRecord) and record is not reading.LastReading:
            waiting = [] if blind else readers.waiting_for(state, self.protocol.roles, seat)
            assigned = reading.assign(self, seat, waiting)
            also, ids = [*also, *assigned.sections], {**(ids or {}), **assigned.ids}
        task = [self.render(template, **values), *filter(None, also), *orders]
        debating = (content or blind) if with_tools is None else with_tools
        tools = runs.tools_for(state, sitter, bool(with_tools) or self.protocol.uses_tools)
        names = tuple(tool.name for tool in tools if debating)
        if names:
            task.append(self.render("tools", **runs.guidance(state, sitter, names)))
        spec = record_spec(record, ids or {}, omit, small, optional) if record else None
        # Every prompt that recalls earlier turns leaves the same room, so that each starts like the last.
        reserved = window.room_for_tools(sitter.spec, tools, bool(state.sources)) if names or earlier else 0
        instruction = []
        if spec and prose and sitter.spec.record == "followup":
            reserved = max(reserved, window.tokens(spec.instruction) + 2 * window.reply_tokens(sitter.spec))
        elif spec and spec.instruction:
            task.append(f"{self.render('inline_record', prose=prose)}\n")
            # A part of its own, so that the log holds this text once, for the prompt and the record's spec.
            instruction = [Part("text", spec.instruction)]
        mask = mask_for(state)
        masked = [turn._replace(text=mask(turn.text)) for turn in earlier]
        said: Sequence[Earlier | Part] = masked
        results = runs.shared_runs(state, mask) if with_notes else []
        if with_sources:
            said = runs.with_runs(state, sitter, masked, shown, mask, blind=blind, debating=debating)
            results += runs.own_checks(state, sitter, mask)
        material = Material(
            system=parts_of(self.render("system", **values, persona=sitter.spec.persona)),
            question=state.question,
            task=[*Traced([piece for text in task for piece in ("\n\n", text)][1:]).parts, *instruction],
            sources=list(state.sources.values()) if with_sources else (),
            earlier=said,
            results=results,
            notes=[note for note in state.notes.values() if with_notes and note.to in (None, seat)],
            claims=[claim.text for claim in state.human_claims],
            started_at=oldest_turn_shown(state, seat) if earlier else "",
        )
        fitted = fit(material, sitter.spec, reserved)
        id = state.turns.next_id("T")
        self.emit(
            e.TurnRequested(
                id=id,
                seat=seat,
                role=role,
                phase=phase or state.phase,
                origin="adversarial" if orders else origin,
                prompt=fitted.prompt,
                record_spec=spec,
                prose=prose,
                content=content,
                blind=blind,
                nudged=bool(orders) and sitter.nudge_due,
                about=about,
                shown=(*fitted.shown, *shown),
                left_out=fitted.left_out,
                tools=names,
            )
        )
        return id

    @staticmethod
    def record(turn: Turn, model: type[R]) -> R:
        """The record of an `ok` turn."""
        return model.model_validate(turn.record or {})

    # Facts that the ledger, the queue and the gauge share

    def claim(
        self,
        turn: Turn,
        text: str,
        confidence: Confidence | float | None = None,
        stakes: Stakes | None = None,
    ) -> str:
        id = self.state.claims.next_id("C")
        self.emit(
            e.ClaimMade(
                id=id,
                seat=turn.seat,
                text=text,
                origin=turn.origin,
                turn=turn.id,
                confidence=confidence,
                stakes=stakes,
            )
        )
        return id

    def challenge(
        self, turn: Turn, target: str, problem: str, evidence: str, verdict: GateResult | None = None
    ) -> str:
        """Log a challenge with the gate's verdict, or with the protocol's own."""
        id = self.state.challenges.next_id("X")
        verdict = verdict or gate(self.state, turn.seat, target, problem, evidence)
        self.emit(
            e.ChallengeMade(
                id=id,
                seat=turn.seat,
                target=target,
                problem=problem,
                evidence=evidence,
                origin=turn.origin,
                passed_gate=verdict.passed,
                gate_reason=verdict.reason,
                turn=turn.id,
                presses=verdict.presses,
                provisional=verdict.provisional,
            )
        )
        return id

    def check(
        self,
        kind: CheckKind,
        body: str,
        *,
        by: str,
        claim: str | None = None,
        against: str | None = None,
        tests: str | None = None,
        turn: str | None = None,
        about: str = "",
    ) -> str:
        """Request a check of a claim, or of the text `against`. It has ended by the next step.

        A code check's `body` may be the id of a run, such as U3, whose output is then judged.
        """
        run = runs.cited_run(body) if kind == "code" and not tests else None
        if run and (call := self.state.tool_calls.get(run)):
            body = call.input if runs.may_cite(self.state, call, by, turn) else ""
        id = self.state.checks.next_id("K")
        if against is None:
            against = self.state.claims[claim].current_text if claim else ""
        self.emit(
            e.CheckRequested(
                id=id,
                kind=kind,
                body=body,
                against=against,
                by=by,
                claim=claim,
                turn=turn,
                tests=tests,
                run=run,
                about=about,
            )
        )
        return id

    def question(self, turn: Turn, text: str, to: str | None = None, budgeted: bool = False) -> str | None:
        """Queue a question. One that is `budgeted` is not queued once the hub's budget is spent."""
        state = self.state
        if _NO_QUESTION.fullmatch(text) or (budgeted and state.hub_used >= state.hub_limit):
            return None
        id = state.questions.next_id("Q")
        self.emit(e.QuestionQueued(id=id, asker=turn.seat, text=text, to=to, turn=turn.id, budgeted=budgeted))
        return id

    def measure(self) -> None:
        """Log the gauge's reading if it moved. The engine does so after each exchange, check and ruling."""
        state = self.state
        if (state.exchanges or state.holdings) and (reading := measure(state)) != state.health:
            self.emit(e.HealthMeasured(reading=reading))

    # The human

    def escalate(
        self,
        trigger: str,
        title: str,
        detail: str = "",
        *,
        recommended: Offer | None = None,
        offers: Sequence[Offer] = (),
        positions: Sequence[Position] = (),
        about: str = "",
        hard: bool = True,
        question: str = "",
    ) -> None:
        """Call the human. `end` is always offered too. A hard one stops the session until it is decided."""
        self.emit(
            common.escalation(
                self.state, trigger, title, detail, recommended, offers, positions, about, hard, question
            )
        )

    def fail(self, title: str, detail: str = "", offers: Sequence[Offer] = ()) -> None:
        """Escalate as `failure`. `retry` repeats the last step's failed turns, and the session goes on."""
        self.emit(common.failure(self.state, title, detail, offers))

    def order(self, choice: Choice) -> None:
        """Leave a choice for a later step to take."""
        self.emit(e.OrderGiven(id=f"O{self.state.orders_given + 1}", choice=choice))

    def take_order(self, *actions: str) -> Choice | None:
        for id, choice in self.state.orders.items():
            if choice.action in actions:
                self.emit(e.OrderTaken(id=id))
                return choice
        return None

    def finish(self, reason: str = "") -> None:
        """Record the protocol's result and end the session."""
        state = self.state
        silent = state.turns and not any(turn.ok for turn in state.turns.values())
        failed = silent or (state.ending and state.ending.failed)
        reason = reason or (state.ending.reason if state.ending else "")
        self.emit(e.ResultRecorded(result=self.protocol.result(state)))
        self.emit(e.StatusChanged(status="failed" if failed else "finished", reason=reason))
