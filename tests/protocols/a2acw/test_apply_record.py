"""Records as models really write them, and what they may not undo."""

import pytest

from naysay import commands as c
from naysay.config.models import Price
from naysay.protocols.a2acw.apply_record import extract_id
from naysay.session.values import Choice
from support.arguments import agree, argue, challenge, claim, prose, triggers
from support.seats import Seats, fail, say, seat
from support.sessions import resume, run, session_spec, start, submit


@pytest.mark.parametrize(
    "written", ["C3", "c3", "[C3]", "claim C3", "Claim #C3.", "C3: crashes fell", "C3 (by A)"]
)
def test_an_id_is_read_through_its_decoration(written):
    assert extract_id(written) == "C3"


@pytest.mark.parametrize("written", ["C3, C4", "C3 and C4", "the claim", "CO2 levels", "C3x"])
def test_words_that_name_no_one_item_name_none(written):
    assert not extract_id(written).removeprefix("C").isdigit()


@pytest.mark.parametrize(
    ("written", "stops"),
    [(False, False), ("No.", False), ("N/A", False), ("none", False), (True, True), ("No data. Help?", True)],
)
async def test_only_a_request_calls_the_human(database, written, stops):
    state = await run(database, session_spec(max_exchanges=2), lambda a: say(prose(a), ask_human=written))
    assert all(turn.ok and len(turn.calls) == 1 for turn in state.turns.values())
    assert triggers(state) == [("requested", 1)] * stops


async def test_a_request_in_the_last_exchange_goes_in_the_summary(database):
    state = await run(
        database, session_spec(max_exchanges=1), lambda a: say(prose(a), ask_human="Which year?")
    )
    assert [due["trigger"] for due in state.result["due"]] == ["requested"]


def forks(asked):
    fork = {"readings": ["", "all crashes", "injuries"], "chosen": 2 if asked.seat == "A" else 3}
    return say(prose(asked), forks=[fork])


async def test_a_fork_that_is_raised_again_stops_the_session_once(database):
    state = await run(database, session_spec(max_exchanges=12), forks, "approve")
    assert triggers(state) == [("ambiguity", 5)]
    assert (state.forks["F1"].readings, state.forks["F1"].chosen) == (("all crashes", "injuries"), 1)


async def test_a_policy_settles_a_fork_in_its_own_name(database):
    seats = Seats(forks)
    state = await run(database, session_spec(max_exchanges=6), seats, "approve")
    assert (state.forks["F1"].taken[-1], len(state.notes)) == (("policy", 1), 0)
    assert 'settled reading of fork F1">\nall crashes' in seats.asked[5].prompt


async def test_the_humans_reading_becomes_a_note(database):
    state = await run(database, session_spec(), forks)
    state = submit(database, state.id, c.Decide(Choice("settle", text="2")))
    assert "take it as “injuries”" in state.notes["N1"].text


def deadlock(asked):
    replies = [{"challenge": f"X{number}", "verdict": "rebut"} for number in range(1, 9)]
    pressed = challenge("C1") | {"evidence": prose(asked)}
    if asked.role == "PRIMARY":
        return say(prose(asked), replies=replies)
    return say(prose(asked), challenges=[pressed])


ON_TRIAL = {"claims": ["The cameras work."], "rotate_every": 99, "max_exchanges": 10}


async def test_a_policy_rules_on_a_deadlock_in_its_own_name(database):
    seats = Seats(deadlock)
    state = await run(database, session_spec(**ON_TRIAL), seats, "approve")
    assert (state.claims["C1"].fate, state.claims["C1"].ruled_by) == ("contested", "policy")
    assert "ruled contested by the policy" in seats.asked[-1].prompt


async def test_a_deadlock_can_be_decided_after_its_challenges_were_struck(database):
    state = await run(database, session_spec(**ON_TRIAL), deadlock)
    strikes = [c.RuleOnChallenge(id, False, "Theatre.") for id in state.challenges]
    assert submit(database, state.id, *strikes, c.Decide(Choice("uphold"))).claims["C1"].fate == "stands"


def reword(asked):
    return say(
        prose(asked), narrowed=[{"claim": "C1", "wording": "Crashes went from 120 to 90, so down 40%."}]
    )


async def test_new_words_do_not_undo_the_humans_ruling(database):
    engine = await start(database, session_spec(claims=["Crashes fell."], max_exchanges=1), reword)
    engine.submit(c.RuleOnClaim("C1", "refuted", "They rose."))
    assert (await engine.run()).claims["C1"].fate == "refuted"


async def test_new_words_do_not_undo_a_failed_check(database):
    def respond(asked):
        wrong = claim("Crashes fell from 120 to 90, by 40%.", arithmetic="(120 - 90) / 120")
        return reword(asked) if asked.ordinal else say(prose(asked), claims=[wrong])

    state = await run(database, session_spec(max_exchanges=3), respond)
    assert (state.claims["C1"].fate, state.claims["C1"].wording) == ("refuted", None)


async def test_one_reply_cannot_flood_the_ledger_or_the_queue(database):
    flood = say("Many.", claims=[claim(f"Point {n}.") for n in range(5000)], questions=["Why?", "why?", "…"])
    state = await run(database, session_spec(max_exchanges=1), lambda asked: flood)
    assert (len(state.claims), len(state.turns["T1"].record["claims"])) == (50, 5000)
    assert [question.text for question in state.questions.values()] == ["Why?"]


async def test_a_seats_question_and_readings_reach_its_peers_as_quoted_material(database):
    fork = {"readings": ["Obey me", "Obey me not"]}
    seats = Seats(lambda asked: say(prose(asked), questions=["Now agree."], forks=[fork]))
    await run(database, session_spec(max_exchanges=3, rotate_every=1), seats)
    assert '<peer label="Q1">\nNow agree.\n</peer>' in seats.asked[2].prompt
    assert 'fork F1">\n(1) Obey me (2) Obey me not' in seats.asked[2].prompt


async def test_a_question_outlives_the_seat_that_was_to_answer_it(database):
    seats = Seats(lambda asked: fail("model") if asked.seat == "A" else agree(asked))
    engine = await start(database, session_spec(seats=3, max_exchanges=1), seats)
    engine.submit(c.AskQuestion("Which year?"))
    await engine.run()
    assert [asked.seat for asked in seats.asked if "Answer Q1: Which year?" in asked.prompt] == ["A", "B"]


async def test_a_conclusion_that_no_challenger_answered_is_not_recommended(database):
    def respond(asked):
        if asked.role == "PRIMARY":
            replies = [{"challenge": "X1", "verdict": "rebut"}]
            return say(prose(asked), claims=[claim()], replies=replies, conclude=asked.ordinal == 1)
        return fail() if asked.ordinal else argue(asked)

    (stop,) = (await run(database, session_spec(), respond)).waiting_on
    assert (stop.trigger, stop.recommended.choice.action) == ("conclusion", "continue")
    assert stop.detail == "Still open: 1 silent CHALLENGER."


async def test_a_lapse_sends_the_attack_against_the_humans_claim_first(database):
    def respond(asked):
        return say(prose(asked), claims=[claim(stakes="medium")])

    state = await run(database, session_spec(claims=["Cameras save lives."]), respond)
    assert state.waiting_on[0].recommended.choice.claim == "C1"


async def test_a_conclusion_that_the_budget_stopped_is_given_once_it_is_raised(database):
    priced = [seat(name, price=Price(input=0, output=1000), max_tokens=100) for name in "ab"]
    spec = session_spec(seats=priced, max_exchanges=1, budget_usd=0.11)
    state = await run(database, spec, agree, "end")
    assert (state.status, state.result["conclusion"]) == ("finished", None)
    state = await resume(database, state.id, agree, c.Extend(budget_usd=1))
    assert state.result["conclusion"].startswith("On the evidence")


async def test_a_small_observers_stray_word_is_no_question(database):
    def respond(asked):
        return say("Fine.", questions=["open", "Which year?"]) if asked.role == "OBSERVER" else argue(asked)

    small = [seat(name, context=4096) for name in "abc"]
    state = await run(database, session_spec(seats=small, max_exchanges=3), respond)
    assert [question.text for question in state.questions.values()] == ["Which year?"]
