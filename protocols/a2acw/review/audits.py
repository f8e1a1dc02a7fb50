"""The three audits: vocabulary and prior art, symbols, and the null baseline."""

from typing import get_args

from pydantic import BaseModel

from naysay.health.challenge_gate import GateResult
from naysay.protocols.a2acw import requests, visible_turns
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.a2acw.apply_record import extract_id
from naysay.protocols.a2acw.review import records
from naysay.protocols.a2acw.review.docket import has_subject, locate
from naysay.protocols.a2acw.review.prior_art import FoundWork, can_search, found_work
from naysay.protocols.a2acw.settings import AuditName, settings
from naysay.protocols.kit import Record, Shelf, State, Step, Turn
from naysay.session import events as e
from naysay.session.state import Check
from naysay.session.values import HUMAN, Choice, Offer

AUDITS = get_args(AuditName)
_LABELS = {
    "vocabulary": "Audit: standard terms and prior art",
    "symbols": "Audit: symbols with more than one meaning",
    "baseline": "Audit: what a null model gives",
}
# The vocabulary audit takes two turns: the search for prior art starts from the restated claims.
_RECORDS: dict[str, type[Record]] = {
    "vocabulary": records.Restatement,
    "prior_art": records.PriorArt,
    "symbols": records.Symbols,
    "baseline": records.Baselines,
}
_CLAIMS_AUDITED = 8


class AuditFinding(BaseModel):
    audit: str
    turn: str
    # A claim's id, or a symbol.
    about: str
    text: str
    quotation: str = ""
    # Where the quotation was found. None if it was not.
    place: str | None = None
    check: str | None = None
    work: FoundWork | None = None


FINDINGS = Shelf("findings", AuditFinding)


def actions(state: State) -> list[Offer]:
    return [Offer(_LABELS[name], Choice(name)) for name in AUDITS] if state.claims else []


def order_all(step: Step) -> None:
    for name in AUDITS:
        step.order(Choice(name))


def offer(step: Step) -> None:
    """Order the audits that the settings name, or else tell the human that audits are available."""
    state = step.state
    ordered = {order.action for order in state.orders.values()}
    for name in dict.fromkeys(settings(state).audits):
        if name not in ordered:
            step.order(Choice(name))
    if has_subject(state) and not (state.orders or state.last_escalation("docket")):
        detail = f"Order one at any time, from the palette or with naysay decide: {', '.join(AUDITS)}."
        step.escalate("audits", "Three audits are on offer", detail, hard=False)


def run_next(step: Step) -> bool:
    """Request the next ordered audit. Return whether there was one."""
    state = step.state
    order = step.take_order(A2ACWAction.PRIOR_ART) or step.take_order(*AUDITS)
    if order is None:
        return False
    claims = [claim for claim in state.human_claims if claim.live] or visible_turns.claims(
        state, _CLAIMS_AUDITED
    )
    auditors = [letter for letter in state.active if state.seats[letter].role != "PRIMARY"]
    audited = sum(turn.origin == "audit" for turn in state.turns.values())
    ids = [claim.id for claim in claims]
    tables = [s.name for s in state.sources.values() if s.form == "table" and s.role == "evidence"]
    auditor = auditors[audited % len(auditors)]
    literature = order.action == A2ACWAction.PRIOR_ART and can_search(state, auditor)
    step.ask(
        auditor,
        f"audit_{order.action}",
        _RECORDS[order.action],
        origin="audit",
        role="AUDITOR",
        phase=order.action,
        ids={"restated.claim": ids, "prior_art.claim": ids, "baselines.claim": ids},
        omit=(*(() if tables else ("baselines.code",)), *(() if literature else ("prior_art.identifier",))),
        ledger=requests.ledger(state, claims),
        restated=order.text,
        tables=tables,
        literature=literature,
        with_tools=literature,
    )
    return True


def read(step: Step, turn: Turn) -> None:
    state = step.state

    def found(
        about: str,
        text: str,
        quotation: str = "",
        place: str | None = None,
        check: str | None = None,
        work: FoundWork | None = None,
    ) -> None:
        finding = AuditFinding(
            audit=turn.phase,
            turn=turn.id,
            about=about,
            text=text,
            quotation=quotation,
            place=place,
            check=check,
            work=work,
        )
        FINDINGS.put(step, finding, str(FINDINGS.count(state) + 1))

    if turn.phase == "vocabulary":
        restated = [
            r for r in step.record(turn, records.Restatement).restated if extract_id(r.claim) in state.claims
        ]
        for item in restated:
            found(extract_id(item.claim), item.standard)
        step.order(
            Choice(
                A2ACWAction.PRIOR_ART,
                text="\n".join(f"{extract_id(r.claim)}: {r.standard}" for r in restated),
            )
        )
    elif turn.phase == "prior_art":
        for work in step.record(turn, records.PriorArt).prior_art:
            if extract_id(work.claim) in state.claims and work.name:
                found(
                    extract_id(work.claim),
                    work.name,
                    work.quotation,
                    locate(state, work.quotation, "evidence"),
                    work=found_work(state, f"{work.identifier} {work.name}"),
                )
    elif turn.phase == "symbols":
        for use in step.record(turn, records.Symbols).symbols:
            place = locate(state, use.quotation) or locate(state, use.quotation, "evidence")
            found(use.symbol, use.meaning, use.quotation, place)
    else:
        for null in step.record(turn, records.Baselines).baselines[:_CLAIMS_AUDITED]:
            if claim := state.claims.get(extract_id(null.claim)):
                check = None
                if null.code:
                    # It is no check of the claim, so it is not held against the claim's figures: only True or
                    # False can say whether the null model does as well.
                    about = f"baseline:{claim.id}"
                    check = step.check("code", null.code, by=turn.seat, against="", turn=turn.id, about=about)
                found(claim.id, null.prediction, check=check)


def matches_null(check: Check) -> bool:
    return check.outcome == "passed" and bool(check.result and check.result.decisive)


def _runs(state: State, about: str) -> list[Check]:
    return [check for check in state.checks.values() if check.about == about]


def latest_run(state: State, check: Check) -> Check:
    """Return the human's edit of a struck baseline check if there is one, else the check itself."""
    edits = [run for run in _runs(state, check.about) if run.seq > check.seq and run.by == HUMAN]
    return edits[-1] if edits and check.outcome == "struck" else check


def read_check(step: Step, check: Check) -> None:
    """Log a challenge if a null model gives the claimed effect, and void it if its check is struck."""
    state = step.state
    audit, _, claim = check.about.partition(":")
    if audit != "baseline":
        return
    runs = _runs(state, check.about)
    struck = {_challenge_reason(run): run for run in runs if run.outcome == "struck"}
    for challenge in [state.challenges[id] for id in state.claims[claim].challenges]:
        if challenge.substantive and (run := struck.get(challenge.gate_reason)):
            reason = f"check {run.id} was struck"
            step.emit(e.ChallengeRuled(id=challenge.id, by=HUMAN, substantive=False, reason=reason))
    if check.result and matches_null(check):
        turn = state.turns[check.turn or next(run.turn for run in reversed(runs) if run.turn)]
        output = " ".join(check.result.output.split())[-400:]
        problem = "A null model gives this effect too, so the data do not single out the claim."
        step.challenge(
            turn, claim, problem, f"{check.id} printed: {output}", GateResult(True, _challenge_reason(check))
        )


def _challenge_reason(check: Check) -> str:
    return f"check {check.id} computed a null model from the data"
