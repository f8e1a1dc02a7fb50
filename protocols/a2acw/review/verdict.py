"""The report on the human's claims: each one's verdict, its checks, and what would settle it."""

from collections import Counter
from typing import Any

from naysay.documents.model import Document, Fields, Heading, Paragraph
from naysay.protocols.a2acw.apply_record import extract_id
from naysay.protocols.a2acw.records import Closing
from naysay.protocols.a2acw.review import docket
from naysay.protocols.a2acw.review.audits import FINDINGS, AuditFinding, latest_run, matches_null
from naysay.protocols.a2acw.review.prior_art import coverage
from naysay.protocols.kit import State, Step
from naysay.session.state import Challenge, Check, Claim
from naysay.session.state.claim_account import account, label, reading_of
from naysay.session.state.fates import refuting_checks, strongest_objection
from naysay.text import one_line, words

RECALLED = "recalled, unchecked"


def board(state: State) -> Document:
    focus = None if state.over else docket.focus(state)
    rows = [
        (
            f"{'▸' if claim is focus else ''}{claim.id}",
            f"{label(claim)}: {one_line(claim.text, 44)}",
        )
        for claim in state.human_claims
    ]
    return [Heading("Docket", 3), Fields(rows)] if rows else []


def page(state: State) -> Document:
    if not state.human_claims:
        return []
    tally = Counter(claim.verdict for claim in state.human_claims).most_common()
    document: Document = [
        Heading("Verdict" if state.over else "Verdict so far"),
        Paragraph(
            f"Your claims: {', '.join(f'{count} {verdict}' for verdict, count in tally)}.", strong=True
        ),
    ]
    for claim in state.human_claims:
        objection = strongest_objection(state, claim)
        checks = [
            check
            for check in state.checks.values()
            if claim.id in (check.claim, check.about.partition(":")[2])
        ]
        fields = {
            "Claim": claim.text,
            "In the draft": " ".join(
                filter(None, (place(state, claim), claim.quotation and f"“{claim.quotation}”"))
            ),
            "Why": account(state, claim),
            "Wording that survived" if claim.fate in ("stands", "narrowed") else "Reworded to": claim.wording,
            "Strongest objection": objection and _objection_line(objection),
            "Checks": "\n".join(_check_line(state, check) for check in checks) or "none",
            "What would settle it": to_settle(state, claim),
        }
        document += [
            Heading(f"{claim.id}: {label(claim)}", 3),
            Fields([(name, str(value)) for name, value in fields.items() if value]),
        ]
    return document + _parts_seen(state)


def _objection_line(objection: Challenge) -> str:
    return (
        f"{objection.problem} {objection.evidence} ({objection.id} by {objection.seat}, {objection.status})"
    )


def _check_line(state: State, check: Check) -> str:
    detail = check.struck or (check.result.detail if check.result else "")
    if not check.about.startswith("baseline"):
        of_new = (
            " of the new wording" if check.claim and check.against != state.claims[check.claim].text else ""
        )
        line = f"{check.id} {check.kind}{of_new}, {check.outcome}: {detail}"
        return f"{line.rstrip('.')}. {read}" if (read := reading_of(state, check)) else line
    if check.result and check.outcome in ("passed", "failed"):
        detail = f"Printed “{one_line(check.result.output[-400:], 400)}”"
    return f"{check.id} null baseline, {_baseline_outcome(check)}: {detail}"


def _baseline_outcome(check: Check) -> str:
    if not check.result or check.outcome not in ("passed", "failed"):
        return f"not computed ({check.outcome})"
    if not check.result.data:
        return "inconclusive, as it read no data"
    if not check.result.decisive:
        return "inconclusive, as it computed no True or False"
    return "gives the same effect" if matches_null(check) else "does not give the effect"


def place(state: State, claim: Claim) -> str | None:
    if claim.place or not docket.has_subject(state):
        return claim.place or None
    return docket.locate(state, claim.text) or "not located"


def to_settle(state: State, claim: Claim) -> str:
    """Say what would settle the claim: the closing turn's suggestion, or else the evidence that it lacks."""
    for turn in state.last_asked:
        if turn.phase == "closing" and turn.ok:
            for item in Step.record(turn, Closing).to_settle:
                if extract_id(item.claim) == claim.id and item.evidence:
                    return f"{item.evidence} (seat {turn.seat}'s suggestion)"
    if failed := refuting_checks(state, claim) or refuting_checks(state, claim, original=True):
        return f"Read check {failed[0].id}: if it is sound, correct the claim."
    if claim.given_up:
        return "Its defender no longer holds these words: correct them, or find evidence for them."
    if claim.unread and claim.live and not claim.verified:
        return "Read its checks, and rule on them."
    if (objection := strongest_objection(state, claim)) and claim.fate != "stands":
        return f"Evidence that answers {objection.id}."
    return "Nothing further." if claim.verified else "A check on data, or a source that bears it out."


def _parts_seen(state: State) -> Document:
    """List the seats that saw only part of the draft, and which parts they saw."""
    names = tuple(source.name for source in state.sources.values() if source.role == "subject")
    cuts: dict[str, dict[str, None]] = {}
    for turn in state.turns.values():
        for cut in () if turn.follow_up else turn.left_out:
            if cut.startswith(names):
                cuts.setdefault(turn.seat, {})[cut.replace(", but for ", ": ")] = None
    rows = [(f"Seat {seat} saw", "\n".join(parts)) for seat, parts in sorted(cuts.items())]
    return [Heading("The draft did not fit every window", 3), Fields(rows)] if rows else []


def overloaded_symbols(state: State) -> list[str]:
    """Return the symbols given several meanings in one audit. Separate audits word meanings differently."""
    meanings: dict[tuple[str, str], set[tuple[str, ...]]] = {}
    for finding in FINDINGS.all(state).values():
        if finding.audit == "symbols":
            meanings.setdefault((finding.turn, finding.about), set()).add(tuple(words(finding.text)))
    return [symbol for (_, symbol), found in meanings.items() if len(found) > 1]


def _support(state: State, finding: AuditFinding) -> str:
    if finding.audit == "baseline":
        check = state.checks.get(finding.check or "")
        return _baseline_outcome(latest_run(state, check)) if check else "not computed"
    if work := finding.work:
        return f"{'RETRACTED; ' if work.retracted else ''}found by {work.tool_call}: {work.citation}"
    if finding.place:
        return f"quoted from {finding.place}"
    return {"prior_art": RECALLED, "symbols": docket.NOT_IN_DRAFT}.get(finding.audit, "")


def audit_findings(state: State) -> list[dict[str, Any]]:
    overloaded = overloaded_symbols(state)
    return [
        finding.model_dump()
        | {
            "support": _support(state, finding),
            "flagged": finding.audit == "symbols" and finding.about in overloaded,
        }
        for finding in FINDINGS.all(state).values()
    ]


def audits(state: State) -> Document:
    titles = {
        "vocabulary": "In standard terms",
        "prior_art": "Prior art",
        "symbols": "Symbols",
        "baseline": "Null baselines",
    }
    findings, document = audit_findings(state), Document()
    for audit, title in titles.items():
        turns = [turn for turn in state.turns.values() if turn.phase == audit and turn.outcome]
        rows = [
            (
                f"{f['about']}{' (more than one meaning)' if f['flagged'] else ''}",
                f"{f['text']} ({f['support']})" if f["support"] else f["text"],
            )
            for f in findings
            if f["audit"] == audit
        ]
        if turns:
            nothing = "Nothing found." if any(turn.ok for turn in turns) else f"Not done: {turns[-1].reason}."
            document += [Heading(title, 3), Fields(rows) if rows else Paragraph(nothing)]
            if audit == "prior_art" and (searched := coverage(state, turns)):
                document.append(Paragraph(searched))
    return [Heading("Audits"), *document] if document else []
