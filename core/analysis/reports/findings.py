"""The tables of a report: claims and what was done to them. A table with no rows is left out."""

from collections import Counter
from collections.abc import Sequence

from naysay.documents.model import Code, Document, Heading, Paragraph, Table
from naysay.session.state import Challenge, Claim, Escalation, State
from naysay.session.state.claim_account import label, reading_of, ruler_of
from naysay.store.annotations import Annotation, verdict_of

_WITH_READER = (
    "A claim is verified by a passed check that a second reader says supports it, or by the moderator's "
    "source. Agreement among seats verifies nothing."
)
_WITHOUT_READER = (
    "Only a check or the moderator's source verifies a claim. Agreement among seats does not. This session "
    "had no second reader, so word patterns judged whether each check bears on its claim."
)


def _section(title: str, columns: str, rows: Sequence[Sequence[str]], lead: str = "") -> Document:
    if not rows:
        return []
    return [Heading(title), *([Paragraph(lead)] if lead else []), Table(columns.split("|"), rows)]


def _stacked(*parts: tuple[str, str | None]) -> str:
    return "\n".join(f"{lead}{text}" for lead, text in parts if text)


def _claim(claim: Claim) -> list[str]:
    text = _stacked(("", claim.text), ("Reworded to: ", claim.wording), ("Place: ", claim.place))
    confidence = f"{claim.confidence:g}" if isinstance(claim.confidence, float) else claim.confidence
    return [claim.id, claim.seat, text, label(claim), confidence or "", claim.origin]


def claims(state: State) -> Document:
    return _section(
        "All claims",
        "Id|Seat|Claim|Standing|Confidence|Origin",
        [_claim(claim) for claim in state.claims.values()],
        _WITH_READER if state.settings.second_reader else _WITHOUT_READER,
    )


def _challenge(challenge: Challenge) -> list[str]:
    _, substantive, reason = challenge.ruling
    text = _stacked(
        ("", challenge.problem), ("Evidence: ", challenge.evidence), ("Answer: ", challenge.answer)
    )
    ruling = _stacked(("", f"{verdict_of(substantive)} ({ruler_of(challenge)})"), ("", reason))
    status = challenge.status if substantive else "–"
    return [challenge.id, challenge.seat, challenge.target, text, ruling, status, challenge.origin]


def challenges(state: State) -> Document:
    origins = Counter(challenge.origin for challenge in state.challenges.values() if challenge.substantive)
    split = ", ".join(f"{number} {origin}" for origin, number in origins.most_common())
    return _section(
        "All challenges",
        "Id|Seat|Target|Problem|Ruling|Status|Origin",
        [_challenge(challenge) for challenge in state.challenges.values()],
        f"Substantive: {origins.total()} of {len(state.challenges)}{f' ({split})' if split else ''}.",
    )


def checks(state: State) -> Document:
    rows, listings = [], Document()
    for check in state.checks.values():
        detail = _stacked(
            ("", check.result.detail if check.result else ""),
            ("Ruling: ", reading_of(state, check)),
            ("Struck: ", check.struck),
        )
        body = "(below)" if check.kind == "code" else check.body
        rows.append([check.id, check.by, check.claim or "", check.kind, body, check.outcome, detail])
        if check.kind == "code":
            listings += [Heading(f"Check {check.id}", 3), Code(check.body, "python")]
            if check.tests:
                listings += [Paragraph("Its tests:"), Code(check.tests, "python")]
            if check.result and check.result.output:
                listings += [Paragraph("It printed:"), Code(check.result.output)]
            for name, sha256 in check.result.data.items() if check.result else ():
                listings.append(Paragraph(f"It read {name} (SHA-256 {sha256})."))
    return _section("Checks", "Id|By|Claim|Kind|Check|Outcome|Detail", rows) + listings


def corrections(state: State) -> Document:
    return _section(
        "Correction trail",
        "Exchange|Claim|Change|Too strong|Caught by|Through|Exchanges it stood",
        [
            [
                str(c.exchange),
                c.claim,
                c.change,
                f"the {c.direction}",
                c.caught_by,
                c.method,
                str(c.stood_for),
            ]
            for c in state.corrections.values()
        ],
    )


def decision(escalation: Escalation) -> str:
    if not escalation.choice:
        return "waiting" if escalation.hard else "left for review"
    choice = escalation.choice
    taken = " ".join(part for part in (choice.action, choice.seat, choice.claim, choice.model) if part)
    return f"{taken}, by {'the moderator' if escalation.decided_by == 'human' else 'policy'}"


def escalations(state: State) -> Document:
    rows = [
        [
            str(escalation.exchange),
            escalation.trigger,
            "hard" if escalation.hard else "soft",
            escalation.title,
            _stacked(("", decision(escalation)), ("Note: ", escalation.note)),
        ]
        for escalation in state.escalations.values()
    ]
    return _section("Escalations and decisions", "Exchange|Trigger|Kind|What happened|Decision", rows)


def queue(state: State) -> Document:
    rows = []
    for question in state.questions.values():
        text = _stacked(("", question.text), *((f"{by}: ", reply) for by, reply in question.replies))
        rows.append([question.id, question.asker, question.to or "", text, question.status])
    return _section("Question queue", "Id|Asker|To|Question and replies|Status", rows)


def annotations(notes: Sequence[Annotation]) -> Document:
    return _section(
        "Annotations",
        "On|Kind|Author|Text",
        [[note.target or f"event {note.seq}", note.kind, note.author, note.summary] for note in notes],
        "Readers added these afterwards. They change nothing in the record.",
    )
