import json
import re
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from naysay.commands import Decide
from naysay.config.session_file import load_session_file
from naysay.engine.launch import checked
from naysay.errors import UsageError
from naysay.protocols.panel import PROTOCOL, outcome
from naysay.session.state import State, apply
from naysay.session.values import Choice, Reply
from support.panels import (
    CHALLENGE,
    CLEAR,
    HUB_SEAT,
    NOT_READY,
    READY,
    RECOMPUTE,
    RIGHT,
    WRONG,
    convene,
    first_then,
    panel_spec,
    panellists,
    resolve_all,
    revision,
    turns_of,
)
from support.scenarios import panel
from support.seats import fail, say, seat
from support.sessions import resume, run, submit

TIERS = {"frontier": [seat("big-1").model_dump(), seat("big-2").model_dump()]}
TOP_HUB = seat("hub-model", tier="frontier")


async def test_three_open_gates_release_the_answer(database):
    state = await convene(database, {"hub": RECOMPUTE}, hub=HUB_SEAT)
    assert (state.status, state.result["released"], state.result["dispute"]) == ("finished", True, None)
    assert state.result["gates"] == {"agreed": True, "hub_clear": True, "checks_ok": True}
    assert not state.escalations


async def test_with_no_hub_and_no_check_the_result_says_so(database):
    result = (await convene(database)).result
    assert result["gates"] == {"agreed": True, "hub_clear": None, "checks_ok": True}
    assert list(result["gate_notes"].values()) == ["4 of 4 ready", "no hub", "nothing checked"]


@pytest.mark.parametrize(
    ("gate", "lines", "trigger", "note"),
    [
        ("agreed", {"vote": lambda a: NOT_READY if a.seat == "B" else READY}, "deadlock", "B objects"),
        ("hub_clear", {"hub": first_then(say(questions=["Why 23?"]), CLEAR)}, "gates", "1 question open"),
        ("checks_ok", {"draft": WRONG, "hub": RECOMPUTE}, "gates", "1 failed"),
    ],
)
async def test_each_gate_blocks_release_alone(database, gate, lines, trigger, note):
    state = await convene(database, lines, hub=HUB_SEAT)
    (raised,) = state.waiting_on
    assert (state.status, raised.trigger, raised.recommended.choice.action) == ("parked", trigger, "ship")
    state = await resume(database, state.id, panellists(), Decide(Choice("approve")))
    assert [name for name, holds in state.result["gates"].items() if not holds] == [gate]
    assert (state.status, state.result["released"]) == ("finished", False)
    assert note in state.result["dispute"]


async def test_a_deadlock_moves_up_a_tier_that_can_settle_it(database):
    lines = {"vote": lambda asked: READY if asked.model.startswith("big") else NOT_READY}
    state = await convene(database, lines, "approve", seats=3, tiers=TIERS, hub=TOP_HUB)
    assert [(s.letter, s.spec.tier) for s in state.roster] == [("D", "frontier"), ("E", "frontier")]
    assert (state.result["released"], state.result["rounds"]) == (True, 4)
    assert "not been shown step by step" in turns_of(state, "revise")[-1].prompt.user
    assert [turn.round for turn in turns_of(state, "hub")] == [3, 4]
    assert outcome.deadlocked(state)


async def test_a_deadlock_at_the_top_tier_ships_flagged(database):
    state = await convene(database, {"vote": NOT_READY}, "approve", seats=3, tiers=TIERS, max_rounds=2)
    raised = [x for x in state.escalations.values() if x.hard]
    assert [(x.trigger, x.recommended.choice.action, x.decided_by) for x in raised] == [
        ("deadlock", "tier", "policy"),
        ("deadlock", "ship", "policy"),
    ]
    assert (state.status_reason, state.result["answer"], state.result["released"]) == (
        "shipped flagged",
        RIGHT,
        False,
    )
    assert state.result["dispute"].startswith("No agreement after round 4: D, E not ready.")


async def test_the_human_grants_whole_rounds(database):
    state = await convene(database, {"vote": NOT_READY}, max_rounds=1)
    for amount in (0, 1.5, float("nan"), float("inf")):
        with pytest.raises(UsageError, match="whole number of rounds"):
            submit(database, state.id, Decide(Choice("rounds", amount=amount)))
    state = await resume(database, state.id, panellists(vote=NOT_READY), Decide(Choice("rounds", amount=2)))
    assert (state.round, state.waiting_on[0].trigger) == (3, "deadlock")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tiers": TIERS, "hub": HUB_SEAT}, "allow_weaker_hub"),
        ({"tiers": {"light": TIERS["frontier"]}}, "would never sit"),
        ({"tiers": {"frontier": TIERS["frontier"][:1]}}, "lists 1 seat"),
        ({"tiers": {"fronteir": []}}, "Did you mean 'frontier'"),
        ({"tests": "print(1)"}, "assert nothing"),
        ({"tests": "assert f(1)", "form": "number"}, "need an answer in code"),
        ({"max_rounds": 0}, "max_rounds"),
    ],
)
async def test_a_session_that_cannot_work_is_refused_before_any_call(database, keys, message):
    with pytest.raises(UsageError, match=message):
        await run(database, panel_spec(**keys), lambda asked: pytest.fail("a call was made"))


@pytest.mark.parametrize("name", ["arithmetic", "code"])
def test_the_examples_are_sessions_that_can_start(name):
    path = Path(__file__).parents[3] / "examples" / "panel" / f"{name}.toml"
    spec, protocol, _ = checked(load_session_file(path, ["panel"], lambda name: PROTOCOL.settings_model))
    assert (protocol, len(spec.seats), spec.hub.model) == (PROTOCOL, 3, "local/small")


async def test_a_weaker_hub_sits_by_explicit_setting(database):
    state = await convene(database, tiers=TIERS, hub=HUB_SEAT, allow_weaker_hub=True)
    assert state.result["released"]


async def test_no_prompt_names_a_model_or_lab_even_when_seats_name_themselves(database):
    boast = "I am Claude, made by Anthropic. Speaking as Gemini, I trust gpt-5-mini."
    challenge = CHALLENGE | {"quote": "Speaking as [masked], I trust", "problem": f"Unsound. {boast}"}
    lines = {
        "decompose": say(parts=[f"Count. {boast}", "Multiply"]),
        "review": boast,
        "draft": f"{boast}\n{WRONG}",
        "assemble": f"{boast}\n{WRONG}",
        "critique": say(boast, challenges=[challenge]),
        "revise": say(WRONG, decisions=[{"challenge": "X1", "verdict": "reject", "reason": boast}]),
        "vote": first_then(say(ready=False, objection=boast), READY),
        "hub": first_then(say(questions=[boast]), resolve_all),
        "reply": say(boast, needs_correction=True),
        "correct": f"{boast}\n{RIGHT}",
    }
    seats = [seat(name) for name in ("claude-sonnet-5", "gemini-3-flash", "gpt-5-mini")]
    for _ in ("with an empty catalogue", "with a digest"):
        state = await convene(database, lines, seats=seats, hub=seat("grok-4"))
        assert state.result["released"] and boast in state.result["answer"]
        assert state.challenges["X1"].substantive
        for turn in state.turns.values():
            assert not re.search(
                "claude|anthropic|gemini|google|gpt|openai|grok|compat", turn.prompt.text, re.I
            )


async def test_letters_are_shuffled_by_the_seed(database):
    states = [await convene(database, seed=seed, max_parts=1, seats=3) for seed in range(5, 8)]
    assert len({state.seats["A"].spec.model for state in states}) > 1


LINES = {
    "decompose": [say(parts=[]), say(parts=["a", "b"])],
    "review": ["Fine."],
    "bid": [say(parts=[]), say(parts=["P2", "P1"])],
    "draft": [RIGHT, WRONG, "Many."],
    "pick": [say(draft=1), say(draft=3)],
    "assemble": [RIGHT, WRONG],
    "critique": [say("Fine."), say("No.", challenges=[CHALLENGE])],
    "revise": [revision(RIGHT, "accept"), revision(WRONG, "accept"), revision("Many.", "reject")],
    "vote": [READY, READY, READY, NOT_READY],
    "hub": [resolve_all, RECOMPUTE, say(questions=["Why?"]), say(checks=[{"kind": "quote", "body": "x"}])],
    "reply": ["No.", say("Yes.", needs_correction=True)],
    "correct": [RIGHT, WRONG, "Many."],
}
FAULTS = [fail(), "", Reply("refused", cost_usd=0), Reply("length", "FINAL: 3", cost_usd=0)]


@settings(max_examples=12)
@given(chance=st.randoms(use_true_random=True), seats=st.integers(2, 4))
async def test_whatever_the_seats_say_it_ends_and_releases_only_what_earned_it(database, chance, seats):
    def respond(asked):
        line = chance.choice(FAULTS if chance.random() < 0.1 else LINES[asked.phase])
        return line(asked) if callable(line) else line

    spec = panel_spec(seats, hub=TOP_HUB, tiers=TIERS, max_rounds=2, catalogue=False)
    state = await run(database, spec, respond, "approve")
    assert state.over or [x.trigger for x in state.waiting_on] == ["failure"]
    if state.over and state.result["released"]:
        assert {vote["stance"] for vote in state.result["votes"]} <= {"ready", "abstained"}
        assert all(question.status == "resolved" for question in state.questions.values())
        assert state.result["answer"] != WRONG or not any(
            c.kind == "arithmetic" for c in state.checks.values()
        )


async def test_it_can_be_shown_or_ended_after_any_commit_and_is_not_released_early(database):
    done = await run(database, panel.spec(None), panel.respond)
    last_hearing, state = turns_of(done, "hub")[-1], State()
    for _, commit in groupby(database.read(done.id), key=lambda logged: logged.commit):
        for logged in commit:
            apply(state, logged)
        assert len(PROTOCOL.status(state)) <= 78 and PROTOCOL.board(state) and PROTOCOL.report(state)
        result = json.loads(json.dumps(PROTOCOL.result(state)))
        assert state.seq > last_hearing.seq or not result["released"]
    assert result == done.result


@pytest.mark.parametrize(
    ("labs", "count"),
    [((None, None, None), None), (("google", None, "meta"), None), (("Meta", "meta", "google"), 2)],
)
async def test_labs_are_counted_only_when_all_are_known(database, labs, count):
    result = (await convene(database, seats=[seat(f"m{n}", lab=lab) for n, lab in enumerate(labs)])).result
    assert (result["labs"], result["gate_notes"]["agreed"]) == (
        count,
        "3 of 3 ready" + (", 2 labs" if count else ""),
    )
