"""The report's summary and syntheses: who answered, who coded, and what passed between the rounds."""

from collections import Counter
from collections.abc import Iterator

from naysay.documents.model import Block, Bullets, Fields, Heading, Paragraph, Prose
from naysay.protocols.kit import State
from naysay.protocols.octagon import position_labels
from naysay.protocols.octagon.analysis.findings import Findings
from naysay.protocols.octagon.facts import SYNTHESES, Coder, misquotations
from naysay.protocols.octagon.rounds import CONSENSUS, PHASES, ROUNDS, answered, asked, replies
from naysay.protocols.octagon.shown_material import materials
from naysay.session.state.confinement import unconfined_warning
from naysay.text import count_of

CODERS: dict[Coder, str] = {
    "hub": "model-labelled",
    "human": "by the moderator",
    "words": "matched by wording",
}
_ORIGINS = {
    "hub": "The hub's draft",
    "edited": "The hub's draft, edited",
    "human": "Written by the moderator",
}


def summary(findings: Findings) -> Iterator[Block]:
    state = findings.state
    yield Heading("Octagon")
    yield Fields(
        [
            ("Answered", _answered(state)),
            ("Independence", _independence(state)),
            ("Coding", _coding(findings)),
        ]
    )
    if cautions := list(_cautions(findings)):
        yield Bullets(cautions)


def _answered(state: State) -> str:
    total = len(state.roster)
    counts = [f"{ROUNDS[p].title}: {len(answered(state, p))} of {total}" for p in PHASES if asked(state, p)]
    return "; ".join(counts) or "No seat has been asked yet."


def _independence(state: State) -> str:
    if state.start.imported_from:
        return "Unproven. The replies were imported, so what the seats had been shown is unknown."
    if warning := unconfined_warning(state):
        return f"Unproven: {warning}."
    total = len(materials(state))
    read = total - len(position_labels.unaudited(state))
    return (
        f"Audited against the recorded prompts. Each of the {total} texts shown to seats is searched for "
        f"a position's words; the hub has read {read} of them for paraphrase."
    )


def _coding(findings: Findings) -> str:
    state = findings.state
    coders = Counter(held.by for traced in findings.traced for held in traced.position.holdings)
    total = sum(len(replies(state, phase)) for phase in PHASES)
    done = total - len(position_labels.uncoded(state))
    if not done and not coders["human"]:
        how = f" To have a hub code it: naysay resume {state.id} --hub MODEL"
        return "None yet, so no position is traced." + (
            how if state.over and total and not state.withheld else ""
        )
    entries = ", ".join(f"{coders[by]} {words}" for by, words in CODERS.items() if coders[by])
    said = f"The hub coded {done} of {total} replies. " if done else ""
    said += f"Entries in the matrix: {entries or 'none'}."
    if cut := sum(
        turn.ok and bool(turn.left_out) and turn.about in state.turns
        for turn in asked(state, position_labels.PHASE)
    ):
        said += f" The hub's window held only part of {count_of(cut, 'reply', 'replies')}."
    if wrong := misquotations(state):
        said += (
            f" Dropped: {count_of(wrong, 'quotation')} of the hub's, not in the text or not on the position."
        )
        if wrong > coders["hub"]:
            said += " That is most of its coding: the seats may well hold more than is shown."
    return said


def _cautions(findings: Findings) -> Iterator[str]:
    state, names = findings.state, findings.names
    for seat, name in names.items():
        models = dict.fromkeys(turn.model for phase in PHASES for turn in replies(state, phase, seat))
        if len(models) > 1:
            yield f"{seat} was {' and then '.join(models)}, which read the earlier replies as its own."
        elif not state.start.imported_from and state.seats[seat].spec.backend.manual:
            yield f"{seat} {name} is pasted in: the log shows its prompts, not what else its chat held."
    for draft in (turn for turn in asked(state, CONSENSUS)[-1:] if turn.outcome and not turn.ok):
        yield f"{names[draft.seat]}'s consensus draft is {draft.outcome}: {draft.reason}."
    for seat, phase, named in findings.leaks():
        yield f"{names[seat]} names {', '.join(named)} in {ROUNDS[phase].title}: it may have seen peers."


def syntheses(findings: Findings) -> Iterator[Block]:
    state = findings.state
    for phase, synthesis in SYNTHESES.all(state).items():
        by = state.escalations[synthesis.escalation].decided_by
        approver = "by the approve policy, unread by any person" if by == "policy" else "by the moderator"
        yield Heading(f"Synthesis of {ROUNDS[phase].title}")
        yield Paragraph(
            _ORIGINS[synthesis.origin] + ("." if synthesis.origin == "human" else f", approved {approver}.")
        )
        yield Prose(synthesis.text)
