"""A2ACW's status line and report."""

from collections import Counter

from naysay.documents.model import Bullets, Document, Fields, Fold, Heading, Paragraph, Prose
from naysay.health import positions_report
from naysay.health.score import LABELS
from naysay.protocols.a2acw import roles, summary
from naysay.protocols.a2acw.review import report as review_report
from naysay.protocols.a2acw.review import trial, verdict
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import State
from naysay.session.actions import CommonAction
from naysay.session.state import Claim
from naysay.session.state.claim_account import account, standing
from naysay.session.state.fates import strongest_objection
from naysay.session.values import HUMAN
from naysay.text import count_of, one_line

_UNTESTED_LISTED = 8
_OPENING_STATUS = {
    "docket": "drawing up the docket",
    "blind": "answering alone",
    "grouping": "grouping the answers",
    "merging": "merging the first reads",
}


def status(state: State) -> str:
    if state.over or state.ending:
        return "closed" if state.over else "closing"
    if settings(state).review and (progress := trial.progress(state)):
        return progress
    if state.phase == "opening":
        return _OPENING_STATUS.get(state.last_asked[0].phase, "opening") if state.turns else "opening"
    if any(order.action == CommonAction.ROTATE for order in state.orders.values()):
        return "rotates next round"
    return f"rotates in {count_of(max(1, roles.rounds_left(state)), 'round')}"


def report(state: State) -> Document:
    if settings(state).review:
        process = Fold("The trial", [*_fates(state), *_figures(state)])
        return [*review_report.page(state, summary.conclusion(state)), process]
    return [
        *positions_report.headline(state),
        *verdict.page(state),
        *_conclusion(state),
        *positions_report.section(state),
        *_fates(state),
        *verdict.audits(state),
        *_figures(state),
    ]


def _fates(state: State) -> Document:
    claims = [claim for claim in state.claims.values() if claim.seat != HUMAN]
    if not claims:
        return []
    tally = "; ".join(
        f"{count} {fate}" for fate, count in Counter(standing(c)[0] for c in claims).most_common()
    )
    untested = [claim for claim in claims if _is_untested(claim)]
    left_out = {claim.id for claim in untested[:-_UNTESTED_LISTED]}
    listed = sorted((c for c in claims if c.id not in left_out), key=_is_untested)
    return [
        Heading("What became of the seats' claims"),
        Paragraph(f"{tally}."),
        Fields([(f"{claim.id} {standing(claim)[0]}", _describe_claim(state, claim)) for claim in listed]),
        *([Paragraph(f"{count_of(len(left_out), 'earlier claim')} also went untested.")] if left_out else []),
    ]


def _is_untested(claim: Claim) -> bool:
    return standing(claim) == ["untested"]


def _describe_claim(state: State, claim: Claim) -> str:
    lines = [one_line(claim.text, 400)]
    if claim.wording:
        lines.append(f"Now: {one_line(claim.wording, 400)}")
    lines.append(f"By {claim.seat}. {account(state, claim)}")
    if objection := strongest_objection(state, claim):
        lines.append(f"Strongest objection ({objection.seat}): {one_line(objection.problem, 400)}")
    return "\n".join(lines)


def _conclusion(state: State) -> Document:
    if text := summary.conclusion(state):
        return [Heading(f"The conclusion, by {state.last_asked[0].seat} as PRIMARY"), Prose(text)]
    if not state.over:
        return []
    closing = next((turn for turn in state.last_asked if turn.phase == "closing"), None)
    why = f"its turn was {closing.outcome}: {closing.reason}" if closing else "no further call could be made"
    return [Heading("The conclusion"), Paragraph(f"The PRIMARY gave none: {why}.")]


def _figures(state: State) -> Document:
    result = summary.result(state)
    counts, cch, agreement = result["counts"], result["cch"], result["observer_agreement"]
    rates = [
        f"{name} {rate:.2f} ({part.upper()})"
        for part, name in LABELS.items()
        if (rate := result["rates"].get(part)) is not None
    ]
    fields = {
        "Exchanges": f"{counts['exchanges']}, in {count_of(counts['rounds'], 'round')}",
        "Claims": f"{counts['claims']}, {counts['verified']} verified",
        "Challenges": f"{counts['challenges']}, {counts['substantive']} substantive",
        "Ambiguities, flags": f"{counts['forks']}, {counts['flags']}",
        "Whole-session rates": "; ".join(rates),
        "Escalations": ", ".join(f"{trigger} {n}" for trigger, n in result["escalations"].items()) or "none",
        "Health (CCH)": cch and f"{cch['min']:.2f} to {cch['max']:.2f}, mean {cch['mean']:.2f}",
        "You and the OBSERVER": agreement["both_ruled"]
        and "alike on {agreed} of {both_ruled}".format(**agreement),
    }
    due = [f"Due when the session ended ({due['trigger']}): {due['title']}." for due in result["due"]]
    return [
        Heading("Counts and rates"),
        Fields([(label, str(value)) for label, value in fields.items() if value]),
        *([Bullets(due)] if due else []),
    ]
