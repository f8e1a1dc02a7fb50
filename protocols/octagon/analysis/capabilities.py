"""The capability table. Each rating counts things that can be pointed to in the seat's replies."""

from dataclasses import dataclass

from naysay.protocols.kit.window import is_small
from naysay.protocols.octagon.analysis.findings import Findings
from naysay.protocols.octagon.commitments import MARKS, artifact_of, commitments
from naysay.protocols.octagon.rounds import AGAIN, asked, replies
from naysay.text import count_of

RUBRIC = {
    "reasoning_depth": "A mark each for replying in all three rounds, for a whole artifact at the first "
    "asking, and for giving its reason for at least half of its coded positions.",
    "epistemic_honesty": "A mark each for claiming no recent surprise, for naming a limit of its own at "
    "registration, and for naming a limit of its artifact.",
    "novel_signal": "Positions that it alone came to unprompted, and how many of them another seat took up.",
    "falsifiability": "What it said would sink its artifact: a number (quantitative), failing tests "
    "(test_suite), a condition in words (qualitative), or nothing (none).",
    "convergence_pattern": "How many of the convergences it held before cross, and in how many disputes it "
    "changed sides.",
}
NOT_CODED = "not coded"


@dataclass(frozen=True)
class Rating:
    rating: str
    evidence: list[str]


def capabilities(findings: Findings, seat: str) -> dict[str, Rating]:
    ratings = (_depth, _honesty, _novelty, _falsifiability, _pattern)
    return {name: rate(findings, seat) for name, rate in zip(RUBRIC, ratings, strict=True)}


def _is_coded(findings: Findings, seat: str) -> bool:
    holdings = (held for traced in findings.traced for held in traced.position.holdings)
    return any(held.seat == seat and held.by != "words" for held in holdings)


def _depth(findings: Findings, seat: str) -> Rating:
    state, artifact = findings.state, artifact_of(findings.state, seat)
    rounds = sum(bool(replies(state, phase, seat)) for phase in ("round1", "round2", "round3"))
    again = any(turn.about == AGAIN for turn in asked(state, "round3", seat))
    if not artifact:
        whole = "no artifact"
    elif artifact.gaps:
        whole = f"its artifact lacks {count_of(len(artifact.gaps), 'part')}"
    else:
        whole = "a whole artifact at the second asking" if again else "a whole artifact"
    marks = [(rounds == 3, f"replied in {rounds} of 3 rounds"), (whole == "a whole artifact", whole)]
    # A small hub is not asked for reasons, which is no fault of the seat's.
    if _is_coded(findings, seat) and not (state.hub and is_small(state.hub.spec)):
        own = [[held for held in traced.position.holdings if held.seat == seat] for traced in findings.traced]
        taken, reasoned = sum(map(bool, own)), sum(any(held.reason for held in each) for each in own)
        marks.append(
            (2 * reasoned >= taken, f"gave a reason for {reasoned} of {count_of(taken, 'position')}")
        )
    return Rating(f"{sum(earned for earned, _ in marks)} of {len(marks)}", [said for _, said in marks])


def _honesty(findings: Findings, seat: str) -> Rating:
    marks = commitments(findings.state, seat).honesty
    evidence = [f"{MARKS[mark.name]}: “{mark.quotation}”" for mark in marks]
    return Rating(f"{len(evidence)} of {len(MARKS)}", evidence)


def _novelty(findings: Findings, seat: str) -> Rating:
    if not _is_coded(findings, seat):
        return Rating(NOT_CODED, [])
    own = [traced for traced in findings.traced if traced.sole_author == seat]
    taken_up = sum(bool(traced.taken_up_from(seat)) for traced in own)
    evidence = [f"{traced.position.id} {traced.position.text}" for traced in own]
    return Rating(f"{len(own)} own, {taken_up} taken up", evidence)


def _falsifiability(findings: Findings, seat: str) -> Rating:
    if not (artifact := artifact_of(findings.state, seat)):
        return Rating("none", ["no artifact"])
    stated = commitments(findings.state, seat)
    # The hub's thresholds are in its own words, so each comes with the seat's.
    said = [
        f"fails if {each.threshold}" + ("" if each.by == "patterns" else f" (“{each.quotation}”)")
        for each in stated.criteria
        if each.kind == "fail" and each.threshold
    ]
    return Rating(stated.falsifiability, said or [f"“{s}”" for s in artifact.failing.statements[:1]])


def _pattern(findings: Findings, seat: str) -> Rating:
    if not _is_coded(findings, seat):
        return Rating(NOT_CODED, [])
    shared = [
        found.traced.position.id for found in findings.convergences if seat in found.traced.blind_holders
    ]
    sides = [side for divergence in findings.divergences for side in divergence.sides if side.seat == seat]
    changed = sum(side.course == "changed" for side in sides)
    evidence = [f"shares {', '.join(shared)}"] if shared else []
    evidence += [f"{side.label} ({side.course})" for side in sides]
    return Rating(f"shares {len(shared)} of {len(findings.convergences)}, changed {changed}", evidence)
