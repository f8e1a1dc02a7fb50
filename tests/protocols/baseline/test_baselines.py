import pytest

from naysay.protocols import registry
from naysay.session.values import Reply
from support.seats import say
from support.sessions import run, session_spec


async def matched(database, samples, critique, answer_type="number", pick=None):
    def respond(asked):
        if asked.phase == "sample":
            return samples[asked.ordinal]
        return {"pick": pick, "final": say(final=5), "critique": critique}[asked.phase]

    return await run(
        database, session_spec("matched", 1, samples=len(samples), answer_type=answer_type), respond
    )


async def test_the_majority_goes_to_the_critique_whose_answer_stands(database):
    state = await matched(
        database, ["FINAL: 4", "FINAL: $5.00", "That makes five of them, I think."], "FINAL: 6"
    )
    assert state.result == {"answer": "FINAL: 6", "samples": 3, "votes": {"5": 2, "4": 1}, "chosen": "T2"}
    assert "$5.00" in state.last_asked[0].prompt.user
    assert registry.load("matched").report(state)[-1].rows == [("5", "T2, T3"), ("4", "T1")]


@pytest.mark.parametrize(
    ("type", "sample", "critique"),
    [
        ("number", "FINAL: 4", "I checked every step, and all is well."),
        ("number", "FINAL: 4", "The answer is correct, as step 2 shows."),
        ("string", "FINAL: Elm", "I went through the rows. The answer is correct."),
        ("string", "FINAL: Elm", "Looks right."),
        ("code", "```python\ndef f(): return 1\n```", "It holds, since\n```python\nassert f() == 1\n```"),
    ],
)
async def test_a_critique_that_commits_to_nothing_leaves_the_vote_standing(database, type, sample, critique):
    state = await matched(database, [sample], critique, type)
    assert state.result["answer"] == sample


async def test_one_good_sample_gets_round_any_number_of_refusals(database):
    state = await matched(database, ["FINAL: 4", *[Reply("refused", cost_usd=0)] * 5], "FINAL: 4")
    assert (state.status, state.result["answer"]) == ("finished", "FINAL: 4")


async def test_code_is_picked_by_review_and_not_by_vote(database):
    common, rare = (f"```python\ndef f(): return {n}\n```" for n in (1, 2))
    state = await matched(database, [common, common, rare], "It holds.", "code", say(best="T3"))
    assert state.result["answer"] == rare
