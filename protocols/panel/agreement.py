"""Count a vote: weight the seats by tier and lab, check the quorum, and decide whether they agree."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from naysay.config.models import SeatSpec
from naysay.limits import MIN_SEATS
from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.panel.facts import Ballot, SeatVote, VoteStance
from naysay.protocols.panel.records import Vote
from naysay.protocols.panel.settings import PanelSettings, panel_settings
from naysay.session.state import Seat


def read_vote(seat: Seat, turn: Turn | None) -> SeatVote:
    """Read a seat's vote.

    An unreadable one may have been a no, so it counts against while the seat is active.
    """
    if turn is None:
        return SeatVote(seat=seat.letter, stance="abstained")
    if turn.ok:
        vote = Step.record(turn, Vote)
        stance: VoteStance = "ready" if vote.ready else "not ready"
        return SeatVote(seat=seat.letter, stance=stance, objection=vote.objection, turn=turn.id)
    garbled = turn.outcome in ("unreadable", "truncated") and seat.active
    return SeatVote(seat=seat.letter, stance="unreadable" if garbled else "abstained", turn=turn.id)


def tally(state: State, version: str, votes: Sequence[SeatVote]) -> Ballot:
    settings = panel_settings(state)
    voters = {vote.seat: state.seats[vote.seat].spec for vote in votes if vote.stance != "abstained"}
    weight = weights(voters, settings)
    ready = {vote.seat for vote in votes if vote.stance == "ready"}
    answered = sum(vote.stance in ("ready", "not ready") for vote in votes)
    quorum = answered >= max(MIN_SEATS, len(votes) / 2)
    share = sum(weight[letter] for letter in sorted(ready)) / sum(weight.values()) if ready else 0.0
    if len({state.seats[vote.seat].spec.tier for vote in votes}) == 1:
        agreed = ready == voters.keys()
    else:
        vetoed = any(spec.tier == "frontier" and letter not in ready for letter, spec in voters.items())
        agreed = round(share, 9) >= settings.agreement and not (vetoed and settings.frontier_veto)
    return Ballot(
        version=version,
        round=state.round,
        votes=tuple(vote.model_copy(update={"weight": weight.get(vote.seat, 0)}) for vote in votes),
        quorum=quorum,
        agreed=quorum and agreed,
        share=share,
        labs=count_labs(voters[letter] for letter in ready),
    )


def weights(voters: Mapping[str, SeatSpec], settings: PanelSettings) -> dict[str, float]:
    """Weight each voter by tier.

    A lab's heaviest seat counts in full, and seats that tie share that equally.
    """
    labs: dict[str, dict[str, float]] = defaultdict(dict)
    for letter, spec in voters.items():
        labs[_lab(spec)][letter] = getattr(settings.tier_weights, spec.tier)
    found = {}
    for seats in labs.values():
        heaviest = max(seats.values())
        tied = sum(weight == heaviest for weight in seats.values())
        shared = fmean([1, *[settings.same_lab_weight] * (tied - 1)])
        for letter, weight in seats.items():
            found[letter] = weight * (shared if weight == heaviest else settings.same_lab_weight)
    return found


def count_labs(seats: Iterable[SeatSpec]) -> int | None:
    """None if any seat's lab is unknown, since it may be another seat's."""
    labs = {(seat.lab or "").casefold() for seat in seats}
    return None if "" in labs else len(labs)


def _lab(spec: SeatSpec) -> str:
    return (spec.lab or spec.model).casefold()
