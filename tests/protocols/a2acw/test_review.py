import asyncio
import hashlib

import pytest

from naysay.checks import sandbox
from naysay.commands import Act, Decide, Extend, RunCheck, StrikeCheck
from naysay.documents.markdown import to_markdown
from naysay.protocols.a2acw import PROTOCOL
from naysay.session.values import Choice
from support.arguments import agree, challenge, claim, prose
from support.scenarios import review
from support.seats import say, seat
from support.sessions import resume, run, session_spec, start, submit, until

needs_sandbox = pytest.mark.skipif(not sandbox.available(), reason="bubblewrap is absent")


@needs_sandbox
async def test_the_example_gets_its_verdict_from_code_run_on_its_data(database, tmp_path):
    state = await run(database, review.spec(tmp_path), review.respond, "approve")
    right, misstated, causal = state.result["claims"]
    assert (right["verified"], right["place"]) == (True, "draft.md, line 12")
    assert (misstated["fate"], misstated["verified"]) == ("refuted", False)
    assert (causal["fate"], causal["verified"]) == ("narrowed", False)
    assert {(c.claim, c.change, c.direction, c.method) for c in state.corrections.values()} == {
        ("C2", "refuted", "claim", "execution"),
        ("C3", "narrowed", "claim", "execution"),
    }
    digest = hashlib.sha256((review.EXAMPLE / "junctions.csv").read_bytes()).hexdigest()
    assert all(check.result.data == {"junctions.csv": digest} for check in state.checks.values())
    assert [turn.phase for turn in state.turns.values() if turn.origin == "audit"] == [
        "vocabulary",
        "prior_art",
        "symbols",
        "baseline",
    ]
    assert [(finding["support"], finding["flagged"]) for finding in state.result["audits"][1:]] == [
        ("recalled, unchecked", False),
        ("quoted from draft.md, line 7", True),
        ("quotation not found in the draft", True),
        ("gives the same effect", False),
    ]
    page = to_markdown(PROTOCOL.report(state))
    assert page.startswith("## Verdict")
    assert "by execution" in page and "Cameras placed by lot" in page


@needs_sandbox
async def test_the_human_strikes_a_check_or_edits_it_and_runs_it_again(database, tmp_path):
    state = await run(database, review.spec(tmp_path, audits=[], max_exchanges=4), review.respond, "approve")
    refuting = state.checks[state.claims["C2"].checks[0]]
    state = submit(database, state.id, StrikeCheck(refuting.id, "wrong column"))
    assert (state.claims["C2"].fate, list(state.corrections.values())[-1].direction) == (
        "untested",
        "refutation",
    )

    engine = await start(
        database, session_spec(claims=[review.MISSTATED], sources=review.spec(tmp_path).sources), agree
    )
    engine.submit(RunCheck("code", "print(1 / 0)", claim="C1"))
    engine.submit(RunCheck("code", refuting.body, replaces="K1"))
    state = await engine.run()
    assert (state.checks["K1"].result.outcome, state.checks["K1"].outcome) == ("invalid", "struck")
    assert (state.checks["K2"].outcome, state.claims["C1"].fate) == ("failed", "refuted")


async def audited(database, code):
    def respond(asked):
        if asked.phase != "baseline":
            return agree(asked)
        return say(
            "Regression.", baselines=[{"claim": "C1", "prediction": "Bad years regress.", "code": code}]
        )

    spec = review.spec(None, claims=[review.RIGHT], audits=["baseline"], max_exchanges=1)
    return await run(database, spec, respond)


@needs_sandbox
@pytest.mark.parametrize(
    ("code", "support"),
    [
        (review.NULL_MODEL.replace(">=", "<"), "does not give the effect"),
        (
            f"{review.NULL_MODEL}\nprint(fall('crashes', 'no') + 0.1)",
            "inconclusive, as it computed no True or False",
        ),
        ("import random\nprint(random.random() > 2)", "inconclusive, as it read no data"),
        ("print(1 / 0)", "not computed (invalid)"),
    ],
)
async def test_a_null_baseline_says_no_more_than_its_code_showed(database, code, support):
    state = await audited(database, code)
    assert (state.result["audits"][0]["support"], state.claims["C1"].fate) == (support, "untested")


@needs_sandbox
@pytest.mark.parametrize(
    ("before", "after", "support", "fate"),
    [(">=", "<", "does not give the effect", "untested"), ("<", ">=", "gives the same effect", "contested")],
)
async def test_an_edited_baseline_replaces_the_first_and_its_challenge(
    database, before, after, support, fate
):
    state = await audited(database, review.NULL_MODEL.replace(">=", before))
    edit = RunCheck("code", review.NULL_MODEL.replace(">=", after), replaces="K1")
    state = await resume(database, state.id, agree, edit)
    assert (state.result["audits"][0]["support"], state.claims["C1"].fate) == (support, fate)


async def test_a_second_symbol_audit_does_not_give_a_symbol_a_second_meaning(database):
    meanings = iter(["the 24 listed", "the listed ones"])

    def respond(asked):
        if asked.phase != "symbols":
            return agree(asked)
        return say("One.", symbols=[{"symbol": "junctions", "meaning": next(meanings)}])

    spec = review.spec(None, audits=["symbols"], claims=[review.RIGHT], max_exchanges=2)
    state = await run(database, spec, respond)
    state = await resume(database, state.id, respond, Extend(max_exchanges=4), Act(Choice("symbols")))
    assert [finding["flagged"] for finding in state.result["audits"]] == [False, False]


async def test_the_human_picks_and_edits_the_docket_and_a_false_quotation_is_marked(database, tmp_path):
    def respond(asked):
        proposed = [
            {"text": "It fell.", "quotation": review.RIGHT},
            {"text": "Nil.", "quotation": "it is not said"},
        ]
        return say("Two.", claims=proposed) if asked.phase == "docket" else agree(asked)

    state = await run(database, review.spec(tmp_path, audits=[], max_exchanges=2), respond)
    (docket,) = state.waiting_on
    assert (docket.trigger, docket.detail.splitlines()[1]) == (
        "docket",
        "2. Nil. (quotation not found in the draft)",
    )
    edited = f"1. Crashes fell a quarter. | {review.RIGHT}\n\n- {review.CAUSAL}"
    state = await resume(database, state.id, respond, Decide(Choice("edit", text=edited)))
    assert [(c.text, c.origin, c.place) for c in state.human_claims] == [
        ("Crashes fell a quarter.", "human", "draft.md, line 12"),
        (review.CAUSAL, "human", "draft.md, line 18"),
    ]


async def test_quoting_the_subject_verifies_nothing_and_an_unchallenged_claim_is_untested(database, tmp_path):
    def respond(asked):
        quoted = [{"claim": "C1", "kind": "quote", "body": review.MISSTATED}]
        return say(prose(asked), checks=quoted, claims=[claim(review.MISSTATED, quote=review.MISSTATED)])

    state = await run(database, review.spec(tmp_path, audits=[], claims=[review.MISSTATED]), respond)
    assert {check.outcome for check in state.checks.values()} == {"passed"}
    assert (state.health.evr, state.claims["C1"].verified, state.claims["C1"].fate) == (0, False, "untested")


async def test_the_claims_on_trial_are_taken_in_turn_and_the_untested_first(database):
    def respond(asked):
        return say(prose(asked), challenges=[challenge("C1", asked)] if asked.role == "CHALLENGER" else [])

    state = await run(database, session_spec(claims=["One.", "Two.", "Three."], max_exchanges=10), respond)
    prompts = [turn.prompt.user for turn in state.turns.values() if turn.phase == "primary"]
    assert [prompt.partition("the human's claim ")[2][:2] for prompt in prompts] == [
        "C1",
        "C2",
        "C3",
        "C2",
        "C3",
    ]


async def test_an_audit_can_be_ordered_at_any_time(database, tmp_path):
    engine = await start(
        database, review.spec(tmp_path, audits=[], claims=[review.RIGHT], max_exchanges=99), agree
    )
    running = asyncio.create_task(engine.run())
    await until(lambda: engine.state.exchange)
    engine.submit(Act(Choice("symbols")))
    state = await running
    assert [(t.phase, t.exchange) for t in state.turns.values() if t.origin == "audit"] == [("symbols", None)]


async def test_the_verdict_says_which_parts_of_a_long_draft_a_seat_saw(database, tmp_path):
    (tmp_path / "long.md").write_text(
        "".join(f"Paragraph {n} is about topic{n} alone.\n\n" for n in range(2000))
    )
    seats = [seat("small", context=4096), seat("large", context=400_000)]
    spec = session_spec(
        seats=seats, subject=[str(tmp_path / "long.md")], claims=["topic1500"], max_exchanges=2
    )
    page = to_markdown(PROTOCOL.report(await run(database, spec, agree)))
    assert "Seat A saw" in page and "long.md: lines" in page
    assert "Seat B saw" not in page


async def test_a_small_seat_picks_its_docket_from_the_drafts_own_sentences(database):
    def respond(asked):
        offered = asked.schema["properties"]["claims"]["items"]["enum"]
        assert {review.RIGHT, review.MISSTATED, review.CAUSAL} <= set(offered)
        return say(claims=[review.MISSTATED, review.MISSTATED])

    seats = [seat(context=3072, record="followup")] * 2
    state = await run(
        database, session_spec(seats=seats, subject=[str(review.EXAMPLE / "draft.md")]), respond
    )
    assert state.waiting_on[0].detail == f"1. {review.MISSTATED} (draft.md, line 14)"


@needs_sandbox
async def test_striking_a_baseline_strikes_the_challenge_that_rested_on_it(database):
    state = await audited(database, review.NULL_MODEL)
    assert state.claims["C1"].fate == "contested"
    assert submit(database, state.id, StrikeCheck("K1")).claims["C1"].fate == "untested"
