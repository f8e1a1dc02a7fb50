"""The panel's status line, board and report."""

from collections.abc import Iterator
from difflib import unified_diff

from naysay.config.models import SeatSpec
from naysay.documents.model import Block, Bullets, Code, Document, Fields, Heading, Paragraph, Prose, Table
from naysay.health import positions_report
from naysay.protocols.kit import State
from naysay.protocols.panel import outcome
from naysay.protocols.panel.disagreement import dispute, lost_positions, positions
from naysay.protocols.panel.facts import (
    BALLOTS,
    DIGESTS,
    PARTS,
    PILOT,
    VERSIONS,
    Ballot,
    SeatVote,
    Version,
    current,
    last_ballot,
    round_limits,
)
from naysay.protocols.panel.gates import Gate, gates, support

GATE_NAMES = {"agreed": "Agreed", "hub_clear": "Hub clear", "checks_ok": "Checks ok"}
VOTE_MARKS = {"ready": "✓", "not ready": "✗", "unreadable": "?", "abstained": "–"}
_MOST_COMPARED_CHARS = 60_000
_IN_A_ROUND = ("critique", "revise", "vote")


def mark(gate: Gate) -> str:
    return "–" if gate.holds is None else "✓" if gate.holds else "○" if gate.waiting else "✗"


def stage(state: State) -> str:
    """Return the current phase, or the verdict once the session is over."""
    if state.over:
        return "released" if outcome.released(state) else "flagged" if outcome.flagged(state) else "no answer"
    if state.phase in _IN_A_ROUND:
        last = "" if state.start.imported_from else f"/{max(state.round, round_limits(state).last_round)}"
        return f"{state.phase} {state.round}{last}"
    return "held" if state.phase == "release" and state.blocking else state.phase


def attendance(state: State) -> list[str]:
    return [outcome.attendance(state).label] if state.over or state.blocking or last_ballot(state) else []


def status(state: State) -> str:
    marks = " ".join(f"{mark(gate)} {name.split('_')[0]}" for name, gate in gates(state).by_name().items())
    return " · ".join([*attendance(state), stage(state), marks])


def board(state: State) -> Document:
    lines = attendance(state)
    if version := current(state):
        lines.append(f"{version.id} by {version.author}, {version.how}")
    if ballot := last_ballot(state):
        lines.append(" ".join(f"{vote.seat}{VOTE_MARKS[vote.stance]}" for vote in ballot.votes))
    lines += [
        f"{mark(gate)} {name.split('_')[0]}: {gate.reads}".replace(" ready,", ",")
        for name, gate in gates(state).by_name().items()
    ]
    return [Heading(f"Panel · {stage(state)}"), *map(Paragraph, lines)]


def verdict(state: State) -> str:
    if not state.over:
        return f"Not released yet: {'it waits on you' if state.blocking else f'the phase is {stage(state)}'}."
    if outcome.released(state):
        return "Released."
    return "Flagged: this answer was not released." if outcome.flagged(state) else "There is no answer."


def report(state: State) -> Document:
    return [
        Heading("Result"),
        Paragraph(". ".join([*attendance(state), verdict(state)]), strong=True),
        Fields(
            [
                (GATE_NAMES[name], f"{mark(gate)} {gate.reads}")
                for name, gate in gates(state).by_name().items()
            ]
        ),
        *_answer(state),
        *positions_report.section(state),
        *split(state),
        *lost(state),
        *_votes(state),
        *parts(state),
        *_history(state),
        *digest(state),
        *_pilot(state),
    ]


def _answer(state: State) -> Iterator[Block]:
    if answer := outcome.final_answer(state):
        yield from (Heading("Answer", 3), Prose(answer))


def split(state: State) -> Iterator[Block]:
    if (state.over or state.blocking) and (note := dispute(state)):
        yield from (Heading("Where the panel split", 3), Paragraph(note))
        # The note has the votes' objections already.
        held = [f"{p.text} — {p.evidence}".strip(" —") for p in positions(state)]
        if held:
            yield Bullets(held)


def lost(state: State) -> Iterator[Block]:
    if found := lost_positions(state):
        yield Heading("Positions lost on the way", 3)
        yield Bullets([f"{position.seat} ({position.how}): {position.text}" for position in found])


def ballot_line(ballot: Ballot) -> str:
    ending = "agreed" if ballot.agreed else "not agreed" if ballot.quorum else "no quorum"
    weight = f"{ballot.share:.0%} of the weight"
    return f"Round {ballot.round}, on {ballot.version}: {ending}; {support(ballot)}; {weight}"


def _ballot_table(state: State, ballot: Ballot) -> Table:
    rows = [
        [
            f"{vote.seat} {(spec := _voter(state, vote)).label}",
            f"{spec.lab or 'unknown'}, {spec.tier}",
            f"{vote.weight:.3g}",
            f"{VOTE_MARKS[vote.stance]} {vote.stance}",
            vote.objection,
        ]
        for vote in ballot.votes
    ]
    return Table(["Seat", "Lab, tier", "Weight", "Vote", "Objection"], rows)


def _voter(state: State, vote: SeatVote) -> SeatSpec:
    """Return the model that cast the vote, even if the seat has since been given another."""
    spec = state.seats[vote.seat].spec
    model = state.turns[vote.turn].model if vote.turn else spec.model
    return spec if model == spec.model else SeatSpec(model=model, tier=spec.tier)


def _votes(state: State) -> Iterator[Block]:
    if ballots := list(BALLOTS.all(state).values()):
        yield from (Heading("Votes", 3), Bullets([ballot_line(ballot) for ballot in ballots]))
        yield _ballot_table(state, ballots[-1])


def version_line(version: Version) -> str:
    return f"{version.id}, {version.how} by {version.author}" + (
        f", refused: {version.refused}" if version.refused else ""
    )


def comparable(before: str, after: str) -> bool:
    """Return whether the texts are short enough to diff, which takes quadratic time at worst."""
    return len(before) + len(after) <= _MOST_COMPARED_CHARS


def _diff(before: Version, after: Version) -> str:
    if not comparable(before.text, after.text):
        return f"{before.id} and {after.id} are too long to compare. Both are in the transcript."
    return "\n".join(
        unified_diff(before.text.splitlines(), after.text.splitlines(), before.id, after.id, n=1, lineterm="")
    )


def parts(state: State) -> Iterator[Block]:
    rows = [
        [part.id, part.text, ", ".join(part.drafters), state.turns[part.kept].seat if part.kept else ""]
        for part in PARTS.all(state).values()
    ]
    if rows:
        yield Heading("How the work was split", 3)
        yield Table(["Part", "What", "Drafters", "Kept"], rows)


def _history(state: State) -> Iterator[Block]:
    versions = VERSIONS.all(state)
    if versions:
        yield Heading("The answer's versions", 3)
    for version in versions.values():
        yield Paragraph(f"{version_line(version)} ({version.turn}).")
        if (before := versions.get(version.follows or "")) and before.text != version.text:
            yield Code(_diff(before, version), "diff")


def digest(state: State) -> Iterator[Block]:
    digests = DIGESTS.all(state)
    pairs = [(s.letter, digests[s.spec.model].text) for s in state.roster if s.spec.model in digests]
    if pairs:
        yield from (Heading("What the hub was told of earlier sessions", 3), Fields(pairs))


def _pilot(state: State) -> Iterator[Block]:
    if run := PILOT.get(state):
        key = {True: "right", False: "wrong", None: "missing"}[run.correct]
        yield Heading("As the pilot recorded it", 3)
        yield Fields(
            [
                ("By its key", f"{key} ({run.detail})" if run.detail else key),
                ("Calls", "missing" if run.calls is None else f"{run.calls:,}"),
                ("Tokens", "missing" if run.tokens is None else f"{run.tokens:,}"),
                ("Cost", "missing" if run.cost is None else f"${run.cost:.4f}"),
                ("Time", "missing" if run.seconds is None else f"{run.seconds:g} s in all"),
            ]
        )
