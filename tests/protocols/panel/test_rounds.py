from itertools import pairwise

import pytest

from naysay.commands import ChallengeClaim, Decide
from naysay.protocols.panel import outcome
from naysay.protocols.panel.facts import VERSIONS, current
from naysay.session.values import Choice
from support.panels import (
    CHALLENGE,
    NOT_READY,
    READY,
    RIGHT,
    WRONG,
    convene,
    dissent,
    first_then,
    panellists,
    revision,
    turns_of,
)
from support.seats import say, seat
from support.sessions import resume


async def test_an_unchallenged_answer_is_not_revised(database):
    state = await convene(database)
    assert {turn.seat for turn in turns_of(state, "critique")} == set("ABCD") - {current(state).author}
    assert not turns_of(state, "revise")
    assert len(turns_of(state, "vote")) == 4


async def test_the_dissenter_changes_each_round_and_only_its_challenges_are_adversarial(database):
    state = await convene(database, {"vote": NOT_READY, "critique": say("Hm.", challenges=[CHALLENGE])})
    dissenters = [turn.seat for turn in turns_of(state, "critique") if turn.role == "DISSENTER"]
    assert len(dissenters) == len(set(dissenters)) == 3
    for challenge in state.challenges.values():
        assert challenge.origin == ("adversarial" if challenge.role == "DISSENTER" else "organic")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"quote": "19 crates of ink"}, "its quotation is not in the answer"),
        ({"quote": "39"}, "its quotation is not in the answer"),
        ({"quote": None}, "it quotes nothing from the answer"),
        ({"evidence": None}, "it gives no evidence or reasoning"),
        ({"problem": "I agree with this."}, "it only agrees"),
    ],
)
async def test_a_challenge_without_a_quotation_or_evidence_is_set_aside(database, change, reason):
    state = await convene(database, {"critique": say("Hm.", challenges=[CHALLENGE | change])}, seats=2)
    (challenge,) = state.challenges.values()
    assert (challenge.substantive, challenge.ruling.reason) == (False, reason)
    assert not turns_of(state, "revise")


async def test_a_small_model_chooses_its_quotation_from_the_answer(database):
    state = await convene(database, seats=[seat("one", context=3072), seat("two", context=3072)])
    schema = turns_of(state, "critique")[0].record_spec.schema
    quotations = schema["properties"]["challenges"]["items"]["properties"]["quote"]["enum"]
    assert quotations == RIGHT.splitlines()


async def test_an_accepted_challenge_mends_a_wrong_answer(database):
    state = await convene(
        database, {"draft": WRONG, "critique": dissent, "revise": revision(RIGHT, "accept")}
    )
    first, second = VERSIONS.all(state).values()
    assert first.author != second.author == state.result["author"]
    assert (outcome.first_answer(state), state.result["answer"]) == (WRONG, RIGHT)
    assert state.challenges["X1"].status == "accepted"
    assert "FINAL: 381" in [lost["text"] for lost in state.result["lost_positions"]]


@pytest.mark.parametrize(
    ("revise", "why"),
    [
        (revision("It comes to 381 pens.", "accept"), "it lost the answer's required form, a FINAL line"),
        (revision(WRONG, "reject"), "it changed the final result without showing why"),
        (revision(WRONG, "reject", why="None"), "it changed the final result without showing why"),
        (
            say(WRONG, decisions=[{"challenge": "X1", "verdict": "accept"}]),
            "it changed the final result without showing why",
        ),
    ],
)
async def test_a_right_answer_survives_a_bad_revision(database, revise, why):
    state = await convene(database, {"critique": dissent, "revise": revise})
    assert (state.result["answer"], state.result["released"]) == (RIGHT, True)
    assert VERSIONS.get(state, "V2").refused == why
    assert state.challenges["X1"].status != "accepted"
    assert all(WRONG not in turn.prompt.user for turn in turns_of(state, "vote"))


async def test_a_rewording_that_keeps_the_result_needs_no_reason(database):
    reworded = "Seventeen boxes hold 23 each.\n**FINAL: 391 pens**"
    state = await convene(database, {"critique": dissent, "revise": revision(reworded, "reject")})
    assert state.result["answer"] == reworded


async def test_the_reviser_sees_the_last_votes_objections_and_is_never_the_author(database):
    lines = {"vote": NOT_READY, "revise": lambda a: say(f"As {a.seat} has it, {a.ordinal}.\n{RIGHT}")}
    state = await convene(database, lines)
    revisions = turns_of(state, "revise")
    assert [turn.round for turn in revisions] == [2, 3]
    assert all("not been shown step by step" in turn.prompt.user for turn in revisions)
    assert all(one.author != next.author for one, next in pairwise(VERSIONS.all(state).values()))


async def test_rounds_stop_at_agreement(database):
    state = await convene(database, {"vote": first_then(NOT_READY, READY)})
    assert (state.result["rounds"], state.result["released"]) == (2, True)


async def test_a_flattened_view_is_listed_though_all_vote_ready(database):
    kept, dropped = "Cities should price their kerbs.", "Rural towns would lose trade under any charge."
    challenge = CHALLENGE | {"quote": "Rural towns would lose trade"}
    lines = {
        "draft": f"{kept} {dropped}",
        "critique": say("Hm.", challenges=[challenge]),
        "revise": revision(kept, "accept"),
    }
    state = await convene(database, lines, question="Should parking be priced?")
    assert state.result["released"]
    assert [lost["text"] for lost in state.result["lost_positions"]] == [dropped]


async def test_the_humans_challenge_is_put_to_a_reviser_before_any_release(database):
    state = await convene(database, {"draft": WRONG, "vote": NOT_READY}, max_rounds=1)
    challenge = ChallengeClaim(current(state).claim, "The product is 391.")
    seats = panellists(revise=revision(RIGHT, "accept"))
    state = await resume(database, state.id, seats, challenge, Decide(Choice("continue")))
    assert (state.result["answer"], state.result["released"]) == (RIGHT, True)


async def test_a_revision_that_only_quotes_a_line_does_not_replace_the_function(database):
    whole = "```python\ndef pens():\n    return 17 * 23\n```"
    lines = {
        "draft": whole,
        "critique": dissent,
        "revise": revision("Change that line:\n```python\ntotal = 23 * 17\n```", "accept"),
    }
    state = await convene(database, lines)
    assert turns_of(state, "revise") and state.result["answer"] == whole
