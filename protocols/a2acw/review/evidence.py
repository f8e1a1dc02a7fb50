"""The code, output, quotations and arguments behind one row of a review's report."""

from naysay.documents.model import Code, Document, Fields, Paragraph
from naysay.protocols.a2acw.review.outcome import Row
from naysay.protocols.kit import HUB, HUMAN, Check, State
from naysay.session.state.claim_account import same_model

_ANSWERS = {
    "accepted": "Accepted",
    "rebutted": "Rebutted",
    "withdrawn": "Withdrawn",
    "contested": "Deadlocked",
}
_RULINGS = {
    "supports": "it supports the claim",
    "contradicts": "it contradicts the claim",
    "neither": "it does not decide the claim",
}
_KINDS = {"code": "Code", "arithmetic": "A sum", "quote": "A quotation"}


def who(letter: str) -> str:
    """The report's reader may not be the moderator, so nobody is "you"."""
    return {HUMAN: "the moderator", HUB: "the hub", "policy": "a policy"}.get(letter, f"seat {letter}")


def _subject(letter: str) -> str:
    return who(letter)[0].upper() + who(letter)[1:]


def of(state: State, row: Row) -> Document:
    document: Document = []
    if finding := row.item.finding:
        how = (
            "Recomputed with SciPy" if finding.kind == "statistic" else "Looked up in the literature services"
        )
        found = [("Found", finding.quote), ("Result", finding.problem)]
        document += [Paragraph(f"{how}, with no model.", strong=True), Fields(found)]
    elif row.claim:
        document.append(Fields([("Claim tested", row.claim.text)]))
    for check in sorted(row.checks, key=lambda check: check not in row.deciding):
        document += _check(state, row, check)
    for run in row.runs:
        title = f"A call of {run.tool} by {who(run.seat)} ({run.id}). No second reader ruled on it."
        language = "python" if run.tool == "run_python" else ""
        document += [Paragraph(title, strong=True), Code(run.input, language), *_printed(run.output)]
    arguments = _arguments(state, row)
    return [*document, *([Fields(arguments)] if arguments else [])]


def _check(state: State, row: Row, check: Check) -> Document:
    result, run = check.result, f", run {check.run}" if check.run else ""
    of_new = row.claim and check.claim and check.against != row.claim.text
    kind = _KINDS[check.kind] if check.claim else "A null model"
    title = f"{kind} by {who(check.by)} ({check.id}{run}){', on the new wording' if of_new else ''}."
    document: Document = [Paragraph(f"{title} {_reading(state, check)}".strip(), strong=True)]
    if check.kind == "code":
        read = ", ".join(result.data) if result else ""
        document += [Code(check.body, "python")] if check.body else []
        return document + _printed(result.output or result.detail if result else "", read)
    shown = [("Quoted" if check.kind == "quote" else "Sum", check.body)]
    shown += [("Result", result.detail), ("In context", result.output)] if result else []
    return [*document, Fields([(label, text) for label, text in shown if text])]


def _printed(output: str, read: str = "") -> Document:
    lead = f"It read {read}, and printed:" if read else "It printed:"
    return [Paragraph(lead), Code(output)] if output else []


def _reading(state: State, check: Check) -> str:
    if ruling := check.ruling:
        reason = f": {ruling.reason.rstrip('.')}" if ruling.reason else ""
        same = " Its reader and its author are one model." if same_model(state, check) else ""
        return f"{_subject(ruling.by)} ruled that {_RULINGS[ruling.ruling]}{reason}.{same}"
    if not check.claim:
        return ""
    return "No second reader ruled on it." if check.readable else "It shows nothing about the claim."


def _arguments(state: State, row: Row) -> list[tuple[str, str]]:
    """What each seat said alone, and then the trial's objections with their answers."""
    pairs = [(f"Seat {p.seat}, alone", f"{p.problem} {p.evidence}".strip()) for p in row.item.faults]
    for challenge in (state.challenges[id] for id in row.claim.challenges) if row.claim else ():
        if not (challenge.turn and state.turns[challenge.turn].blind):
            pairs.append((f"{_subject(challenge.seat)} objects", f"{challenge.problem} {challenge.evidence}"))
        if not challenge.substantive:
            pairs.append(("Set aside", f"{_subject(challenge.seat)}'s point: {challenge.ruling.reason}"))
        elif (
            challenge.status != "open"
            and (answer := (_ANSWERS[challenge.status], challenge.answer)) not in pairs
        ):
            pairs.append(answer)
    if row.claim and row.claim.wording:
        pairs.append(("Narrowed to", row.claim.wording))
    return [(label, text or "No reason was given.") for label, text in pairs]
