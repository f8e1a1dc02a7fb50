"""A round: the non-authors critique, one of them revises, and all vote."""

from naysay.checks.quotes import find_quote
from naysay.health.challenge_gate import GateResult
from naysay.protocols.kit import State, Step, Turn, window
from naysay.protocols.kit.quoting import escape_tags
from naysay.protocols.kit.requests import mask_for
from naysay.protocols.panel import answer_checks, versions
from naysay.protocols.panel.agreement import read_vote, tally
from naysay.protocols.panel.assignments import (
    first_ok,
    least_recent_in_role,
    shuffled_seats,
    this_round,
    turns_in,
    untried,
)
from naysay.protocols.panel.facts import BALLOTS, SeatVote, answer, last_ballot, round_limits
from naysay.protocols.panel.records import Critique, Revision, Vote
from naysay.session.events import ChallengeAnswered, RolesAssigned
from naysay.session.state import Challenge
from naysay.session.values import ChallengeStatus
from naysay.text import sentences, words

_MOST_CHALLENGES = 24
_QUOTABLE, _QUOTED_WORDS = 5, 10


def critique(step: Step) -> None:
    state = step.state
    if answer_checks.run_outstanding(step):
        return
    if turns_in(state, "critique", this_round(state)):
        step.goto("revise")
        return
    version = answer(state)
    critics = shuffled_seats(step, "dissenter", but=[version.author])
    roles = dict.fromkeys(sorted(critics), "CRITIC") | {
        least_recent_in_role(state, "DISSENTER", critics)[0]: "DISSENTER"
    }
    step.emit(RolesAssigned(roles=roles | {version.author: "AUTHOR"}))
    for letter, role in roles.items():
        step.ask(
            letter,
            "critique",
            Critique,
            content=True,
            origin="adversarial" if role == "DISSENTER" else "organic",
            about=this_round(state),
            ids=_quotable(state, letter),
            shown=[version.turn],
            answer=version,
            failures=answer_checks.failures(state),
            objections=_objections(state),
        )


def _quotable(state: State, letter: str) -> dict[str, list[str]]:
    """Give a small model a list of quotations to choose from, since it cannot copy text reliably."""
    if not window.is_small(state.seats[letter].spec):
        return {}
    lines = sentences(mask_for(state)(answer(state).text))
    openings = [" ".join(line.split()[:_QUOTED_WORDS]) for line in lines if words(line) and "```" not in line]
    return {"challenges.quote": [escape_tags(text) for text in dict.fromkeys(openings)][-_QUOTABLE:]}


def read_critique(step: Step, turn: Turn) -> None:
    version = answer(step.state)
    as_seen = mask_for(step.state)(version.text)
    for challenge in step.record(turn, Critique).challenges[:_MOST_CHALLENGES]:
        quote = challenge.quote.strip("\"“”' ")
        if _is_in(quote, as_seen) or _is_in(quote, version.text):
            target, verdict = versions.passage_claim(step, version, quote), None
        else:
            reason = "its quotation is not in the answer" if quote else "it quotes nothing from the answer"
            target, verdict = version.claim or "", GateResult(False, reason)
        step.challenge(turn, target, challenge.problem, challenge.evidence, verdict)


def _is_in(quote: str, text: str) -> bool:
    """Return whether the text contains the quote.

    Unlike `find_quote`, this accepts a single word or figure.
    """
    run = words(quote)
    return bool(run) and (
        f" {' '.join(run)} " in f" {' '.join(words(text))} " or find_quote(quote, text) is not None
    )


def revise(step: Step) -> None:
    """Ask a seat to revise the answer.

    Skip this if nothing objects to it, since a revision can add errors.
    """
    state, version = step.state, answer(step.state)
    asked = turns_in(state, "revise", this_round(state))
    challenges = open_challenges(state)
    others = least_recent_in_role(state, "REVISER", shuffled_seats(step, "reviser", but=[version.author]))
    # Prefer a reviser who would not rule on its own challenge.
    others.sort(key=lambda letter: any(challenge.seat == letter for challenge in challenges))
    seats = untried(state, asked, others)
    if first_ok(asked) or not seats or not (challenges or _other_grounds(state)):
        step.goto("vote")
        return
    step.ask(
        seats[0],
        "revise",
        Revision,
        content=True,
        role="REVISER",
        about=this_round(state),
        ids={"decisions.challenge": [challenge.id for challenge in challenges]},
        shown=[version.turn, *(challenge.id for challenge in challenges)],
        answer=version,
        challenges=[(challenge, state.claims[challenge.target].text) for challenge in challenges],
        objections=_objections(state),
        failures=answer_checks.failures(state),
        form=versions.required_form(state),
    )


def read_revision(step: Step, turn: Turn) -> None:
    """Record a revision. Decisions need a reason, and accepting counts only if the new text is adopted."""
    state, revision = step.state, step.record(turn, Revision)
    put = {challenge.id for challenge in open_challenges(state)} & set(turn.shown)
    decided = {
        id: decision
        for decision in revision.decisions
        if (id := decision.challenge.upper()) in put and words(decision.reason)
    }
    accepted = [id for id, decision in decided.items() if decision.verdict == "accept"]
    if accepted:
        why = revision.why or decided[accepted[0]].reason
    else:
        why = revision.why if _other_grounds(state) or put else ""
    adopted = versions.propose(step, turn, "revised", why, accepted)
    for id, decision in decided.items():
        if id not in accepted or adopted:
            status: ChallengeStatus = "accepted" if id in accepted else "rebutted"
            step.emit(
                ChallengeAnswered(id=id, by=turn.seat, status=status, text=decision.reason, turn=turn.id)
            )


def vote(step: Step) -> None:
    state = step.state
    if answer_checks.run_outstanding(step):
        return
    version = answer(state)
    about = f"{version.id}, {this_round(state)}"
    asked = turns_in(state, "vote", about)
    if seats := untried(state, asked, state.active):
        disputes = [challenge for challenge in state.challenges.values() if _in_this_round(state, challenge)]
        for letter in seats:
            step.ask(
                letter,
                "vote",
                Vote,
                prose=False,
                role="VOTER",
                about=about,
                shown=[version.turn],
                answer=version,
                disputes=disputes,
                failures=answer_checks.failures(state),
            )
        return
    latest = {turn.seat: turn for turn in asked}
    ballot = tally(state, version.id, [read_vote(seat, latest.get(seat.letter)) for seat in state.roster])
    BALLOTS.put(step, ballot, about)
    if not ballot.quorum:
        step.fail(
            f"{len(ballot.seats('ready', 'not ready'))} of {len(ballot.votes)} answered: no quorum",
            "A vote needs two seats, and half of the panel.",
        )
    elif ballot.agreed or state.round >= round_limits(state).last_round:
        step.goto("hub")
    else:
        step.goto("critique", round=state.round + 1)


def open_challenges(state: State) -> list[Challenge]:
    return [c for c in state.challenges.values() if c.substantive and c.status == "open"]


def _in_this_round(state: State, challenge: Challenge) -> bool:
    fresh = challenge.turn is not None and state.turns[challenge.turn].round == state.round
    return challenge.substantive and (
        challenge.status == "open" or (fresh and challenge.status == "rebutted")
    )


def _objections(state: State) -> list[SeatVote]:
    ballot = last_ballot(state)
    return ballot.objections if ballot else []


def _other_grounds(state: State) -> bool:
    """Return whether an objection, a failed check or a new note from the human calls for a revision."""
    written = state.turns[answer(state).turn]
    noted = any(note.to is None and note.id not in written.shown for note in state.notes.values())
    return bool(_objections(state) or answer_checks.failures(state) or noted)
