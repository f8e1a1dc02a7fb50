import pytest

from naysay.commands import Decide
from naysay.protocols.panel import PROTOCOL
from naysay.protocols.panel.facts import last_ballot
from naysay.session.values import Choice, Reply
from support.panels import NOT_READY, READY, convene, panellists, turns_of
from support.seats import fail, say, seat
from support.sessions import resume, run, session_spec


async def ballot_of(database, seats, against, **settings):
    """`seats` gives each model's tier and lab, and `against` the models that vote not ready."""
    specs = [seat(name, tier=tier, lab=lab) for name, (tier, lab) in seats.items()]
    lines = {"vote": lambda asked: NOT_READY if asked.model in against else READY}
    state = await convene(database, lines, seats=specs, max_rounds=1, max_parts=1, **settings)
    ballot = last_ballot(state)
    return ballot, {state.seats[vote.seat].spec.model_id: vote.weight for vote in ballot.votes}


MIXED = {"f": ("frontier", "one"), "m": ("mid", "two"), "n": ("mid", "three"), "l": ("light", "four")}


@pytest.mark.parametrize(
    ("against", "settings", "agreed"),
    [
        ("l", {}, True),
        ("m", {}, True),
        ("ml", {}, False),
        ("ml", {"agreement": 0.6}, True),
        ("f", {"agreement": 0.6}, False),
        ("f", {"agreement": 0.6, "frontier_veto": False}, True),
        ("l", {"tier_weights": {"light": 9}}, False),
    ],
)
async def test_a_mixed_panel_needs_every_frontier_voter_and_its_share(database, against, settings, agreed):
    ballot, _ = await ballot_of(database, MIXED, against, **settings)
    assert ballot.agreed is agreed


async def test_a_one_tier_panel_needs_every_voter(database):
    ballot, _ = await ballot_of(database, {name: ("mid", name) for name in "abcde"}, "e")
    assert (ballot.agreed, ballot.share, ballot.labs) == (False, 0.8, 4)


async def test_a_labs_other_seats_count_for_half(database):
    seats = {"f": ("frontier", "one"), "l": ("light", "One"), "m": ("mid", "two"), "n": ("mid", "two")}
    ballot, weights = await ballot_of(database, seats, "")
    assert weights == {"f": 3, "l": 0.5, "m": 1.5, "n": 1.5}
    assert ballot.labs == 2


@pytest.mark.parametrize("vote", ["Yes, ready!", say(objection=""), say(ready="perhaps")])
async def test_an_unreadable_vote_is_no_yes(database, vote):
    state = await convene(
        database, {"vote": lambda a: vote if a.seat == "A" else READY}, "approve", max_rounds=1
    )
    assert state.result["gates"]["agreed"] is False
    assert state.result["answered"] == "3 of 4 answered"
    assert "A unreadable" in state.result["dispute"]


async def test_two_of_four_answered_leads_the_result(database):
    healthy = panellists()
    state = await run(database, session_spec("panel", 4), lambda a: fail() if a.seat in "AB" else healthy(a))
    assert next(iter(state.result.values())) == "2 of 4 answered"
    assert state.result["released"]
    assert PROTOCOL.status(state).startswith("2 of 4 answered")
    for document in (PROTOCOL.report(state), PROTOCOL.board(state)):
        assert document[1].text.startswith("2 of 4 answered")


@pytest.mark.parametrize(("seats", "voting", "said"), [(3, "A", "1 of 3"), (5, "AB", "2 of 5")])
async def test_without_a_quorum_there_is_no_answer(database, seats, voting, said):
    lines = {"vote": lambda a: READY if a.seat in voting else Reply("refused", cost_usd=0)}
    state = await convene(database, lines, "end", seats=seats)
    assert [(x.trigger, x.title) for x in state.escalations.values()] == [
        ("failure", f"{said} answered: no quorum")
    ]
    assert (state.status, state.result["answer"], state.result["released"]) == ("failed", None, False)


async def test_a_retry_asks_only_the_votes_that_failed(database):
    state = await convene(database, {"vote": lambda a: READY if a.seat == "A" else fail()}, seats=3)
    state = await resume(database, state.id, panellists(), Decide(Choice("retry")))
    assert [len(turn.calls) for turn in turns_of(state, "vote")] == [1, 2, 2]
    assert (state.result["answered"], state.result["released"]) == ("3 of 3 answered", True)
