"""Who reads, when, and what counts."""

import asyncio
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench import second_reader as benchmark
from naysay.commands import RunCheck
from naysay.config.models import SeatSpec, SessionSpec
from naysay.engine import launch
from naysay.providers.base import Host
from naysay.store import recording
from naysay.store.database import Database
from support.arguments import claim
from support.commands import naysay
from support.reading import check_of, offered, playing, read_session, rulings, source
from support.seats import Seats, say, seat
from support.sessions import resume, run, session_spec, start

TRUE, FALSE = "Of 120 crashes 30 went, a fall of 25%.", "Of 120 crashes 30 went, a fall of 40%."
SUPPORTS = {"check": "supports"}


def checked(text=TRUE):
    return {"A": [{"claims": [claim(text, arithmetic="30/120")]}]}


def phases(state):
    return [turn.phase for turn in state.turns.values()]


async def test_the_observer_reads_in_its_own_turn_and_nobody_else_is_asked(database):
    state = await read_session(database, playing(checked(), A=SUPPORTS, B=SUPPORTS, C=SUPPORTS))
    assert state.claims["C1"].verified and [ruling.by for ruling in state.checks["K1"].rulings] == ["C"]
    assert phases(state) == ["primary", "challengers", "observer", "primary", "closing"]
    assert [turn.id for turn in state.turns.values() if "check_rulings" in turn.prompt.text] == ["T3"]


async def test_without_an_observer_the_other_seat_reads_in_its_next_turn(database):
    state = await read_session(database, playing(checked(), B=SUPPORTS), seats=2)
    assert state.checks["K1"].ruling.turn == "T2" and "reading" not in phases(state)


async def test_the_hub_reads_and_rules_on_challenges_where_both_seats_are_parties(database):
    assent = {"target": "C1", "problem": "I agree and would not change a word.", "evidence": "It adds up."}
    records = {
        "A": [{"claims": [claim(FALSE)]}],
        "B": [check_of("arithmetic", "30/120") | {"challenges": [assent]}],
    }
    seats = playing(records, A=SUPPORTS, hub={"check": "contradicts", "substantive": False})
    state = await read_session(database, seats, seats=2, hub=seat("judge"), hub_budget=0)
    assert (state.checks["K1"].ruling.by, state.challenges["X1"].ruling.by) == ("hub", "hub")
    assert state.claims["C1"].fate == "refuted" and "reading" not in phases(state)


@pytest.mark.parametrize(
    ("text", "reader", "ruling", "fate", "verified"),
    [
        (FALSE, "A", "contradicts", "refuted", False),
        (FALSE, "A", "neither", "contested", False),
        (FALSE, "B", "contradicts", "contested", False),
        (FALSE, "B", "neither", "untested", False),
        (TRUE, "A", "supports", "untested", False),
        (TRUE, "B", "supports", "untested", True),
        (TRUE, "B", "contradicts", "untested", False),
    ],
)
async def test_a_partys_ruling_counts_only_against_its_own_side(
    database, text, reader, ruling, fate, verified
):
    records = {"A": [{"claims": [claim(text)]}], "B": [check_of("arithmetic", "30/120")]}
    state = await read_session(database, playing(records, **{reader: {"check": ruling}}), 2, max_exchanges=4)
    assert [(each.by, each.ruling) for each in state.checks["K1"].rulings] == [(reader, ruling)]
    assert (state.claims["C1"].fate, state.claims["C1"].verified) == (fate, verified)


async def test_the_defender_of_the_humans_claim_cannot_read_its_check_after_the_roles_rotate(database):
    seats = playing({"B": [check_of("arithmetic", "30/120")]}, A=SUPPORTS)
    state = await read_session(database, seats, max_exchanges=8, rotate_every=1, claims=[TRUE])
    assert ("A", "OBSERVER") in {(turn.seat, turn.role) for turn in state.turns.values()}
    assert state.checks["K1"].by == "B" and state.checks["K1"].ruling is None


async def test_a_former_defender_cannot_verify_the_humans_claim_with_its_own_check(database):
    def respond(asked):
        checks = check_of("arithmetic", "30/120") if (asked.seat, asked.role) == ("A", "CHALLENGER") else {}
        return say("So.", **checks, **(rulings(asked, "supports") if asked.seat == "A" else {}))

    state = await read_session(database, respond, 2, max_exchanges=10, rotate_every=2, claims=[TRUE])
    assert [(each.by, each.counts) for each in state.checks["K1"].rulings] == [("A", False)]
    assert not state.claims["C1"].verified


async def test_checks_that_are_unread_at_the_end_cost_one_call_before_the_closing(database):
    state = await read_session(database, playing(checked(), C=SUPPORTS), max_exchanges=2)
    assert phases(state) == ["primary", "challengers", "reading", "closing"]
    assert state.result["claims"][0]["verified"] and "verified" in state.turns["T4"].prompt.text


async def test_a_session_cut_at_any_commit_makes_its_last_reading_once(database):
    seats = playing(checked(), C=SUPPORTS)
    whole = await read_session(database, seats, max_exchanges=1)
    stored = recording.recording_of(database, whole.id).stored
    for end in {event.commit: event.seq for event in stored}.values():
        cut = recording.checked(database.new_id(), stored[:end])
        with database.transaction() as connection:
            recording.write(connection, cut.id, cut)
        resumed = await resume(database, cut.id, seats, on_escalation="approve")
        assert phases(resumed) == ["primary", "reading", "closing"] and resumed.claims["C1"].verified


async def test_silence_verifies_nothing_and_is_asked_about_once(database):
    state = await read_session(database, playing(checked()))
    assert phases(state).count("reading") == 1 and state.status == "finished"
    assert (state.claims["C1"].verified, state.claims["C1"].unread) == (False, True)


async def test_small_seats_never_read(database):
    small = [seat(f"small-{n}", context=3072) for n in range(3)]
    volunteered = say("Yes.", check_rulings=[{"check": "K1", "ruling": "supports"}])
    state = await read_session(
        database, lambda asked: playing(checked())(asked) if asked.seat == "A" else volunteered, small
    )
    assert state.claims["C1"].unread and not any(
        "second reader" in t.prompt.text for t in state.turns.values()
    )


@pytest.mark.parametrize(("reader", "verdict"), [({}, "disputed"), ({"C": SUPPORTS}, "untested")])
async def test_a_misquotation_contests_its_claim_until_read_and_never_verifies(
    database, tmp_path, reader, verdict
):
    seats = playing({"A": [check_of("quote", "words that are nowhere")]}, **reader)
    state = await read_session(database, seats, claims=[TRUE], sources=[source(tmp_path, TRUE)])
    assert (state.claims["C1"].verdict, state.claims["C1"].verified) == (verdict, False)
    assert any("words that are in no source" in turn.prompt.text for turn in state.turns.values())


async def test_a_quotation_from_the_work_under_test_is_not_read(database, tmp_path):
    seats = playing({"A": [check_of("quote", TRUE)]}, C=SUPPORTS)
    state = await read_session(database, seats, claims=[TRUE], subject=[source(tmp_path, TRUE)])
    assert state.checks["K1"].outcome == "passed" and state.checks["K1"].rulings == ()
    assert (state.claims["C1"].verdict, state.claims["C1"].unread) == ("untested", False)


@pytest.mark.parametrize(("said", "verified"), [(["Supported."], True), (["supports", "contradicts"], False)])
async def test_rulings_are_read_as_models_write_them_and_never_both_ways(database, said, verified):
    reply = say("Read.", check_rulings=[{"Check": "check k1", "ruling": ruling} for ruling in said])
    state = await read_session(database, lambda a: reply if a.seat == "C" else playing(checked())(a))
    assert (state.claims["C1"].verified, state.claims["C1"].unread) == (verified, not verified)


async def test_the_report_says_when_reader_and_author_are_one_model(database):
    for models, same in (("xyz", False), ("xyx", True)):
        state = await read_session(database, playing(checked(), C=SUPPORTS), list(map(seat, models)))
        report = naysay("export", state.id, "--format", "md").stdout
        assert ("Reader and author are one model" in report) == same


async def test_overrides_cannot_hide_what_a_reader_needs(database, tmp_path):
    for name in ("observer", "reader", "exchange"):
        (tmp_path / f"{name}.j2").write_text("Do your best.")
    objection = {"target": "C1", "problem": "The base year was unusual.", "evidence": "See 2018."}
    seats = playing(checked() | {"B": [{"challenges": [objection]}]}, C=SUPPORTS)
    state = await read_session(database, seats, prompts=str(tmp_path))
    prompt = state.turns["T3"].prompt.text
    assert f"30/120 = 0.25\nThe claim: {TRUE}" in prompt and "The base year was unusual." in prompt
    assert state.claims["C1"].verified


async def test_withholding_sources_takes_the_paragraph_that_a_reader_saw(database, tmp_path):
    text = "The harbour code is seven amber lanterns, and the ferry was late on most days."
    seats = playing({"A": [check_of("quote", "the ferry was late on most days")]}, C=SUPPORTS)
    state = await read_session(database, seats, claims=["It was late."], sources=[source(tmp_path, text)])
    assert "amber" in state.checks["K1"].result.output
    for form in ("jsonl", "md"):
        exported = naysay("export", state.id, "--format", form, "--withhold", "sources").stdout
        assert "It was late." in exported and "amber" not in exported


async def test_in_the_claim_graph_a_seat_reads_the_humans_check_and_the_hub_rules_on_challenges(database):
    def respond(asked):
        node = {"ref": "n1", "type": "claim", "text": f"Traffic fell too, says {asked.seat}{asked.ordinal}."}
        edge = {"type": "contradicts", "src": "n1", "dst": "C1", "reason": "The counts say so."}
        delta = {} if asked.seat == "hub" else {"new_nodes": [node], "new_edges": [edge]}
        return say("So.", **delta, **rulings(asked, check="supports", substantive=False))

    spec = session_spec("claims", turns=2, claims=[TRUE], hub=seat("judge"))
    engine = await start(database, spec, respond)
    engine.submit(RunCheck("arithmetic", "30/120", "C1"))
    state = await engine.run()
    assert state.status == "finished" and phases(state).count("reading") == 1
    assert state.checks["K1"].ruling.by in "AB" and state.challenges["X1"].ruling.by == "hub"
    assert state.claims["C1"].verdict == "holds"


@pytest.mark.parametrize(
    ("model", "on_screen", "set_to", "expected"),
    [
        ("compat/x", False, None, True),
        ("compat/x", False, False, False),
        ("script/demo", True, None, False),
        ("script/demo", False, True, True),
        ("manual", False, None, False),
        ("manual", True, None, True),
    ],
)
async def test_the_default_depends_on_the_seats(database, model, on_screen, set_to, expected):
    other = seat() if model == "compat/x" else SeatSpec(model=model)
    spec = SessionSpec(question="Why?", seats=[seat(), other], settings={"second_reader": set_to})
    engine = (await launch.start(database, spec, Seats(None), Host(attended=on_screen))).engine
    engine.park()
    assert engine.state.settings.second_reader is expected


async def test_turned_off_it_gives_the_first_releases_rules(database):
    seats = playing(checked(), C={"check": "contradicts"})
    state = await run(database, session_spec(seats=3, max_exchanges=2, second_reader=False), seats)
    assert state.claims["C1"].verified and phases(state) == ["primary", "challengers", "closing"]


CLAIMS, CHECKS = st.sampled_from(["C1", "C2", "C3"]), ["K1", "K2", "K3", "K4"]
RECORDS = st.fixed_dictionaries(
    {
        "claims": st.lists(st.just(claim(TRUE, arithmetic="30/120")), max_size=1),
        "checks": st.lists(
            CLAIMS.map(lambda id: check_of("arithmetic", "30 / 120", id)["checks"][0]), max_size=2
        ),
        "narrowed": st.lists(CLAIMS.map(lambda id: {"claim": id, "wording": f"Here: {TRUE}"}), max_size=1),
        "rewordings": st.lists(CLAIMS.map(lambda id: {"claim": id, "ruling": "narrows"}), max_size=2),
        "check_rulings": st.tuples(*[st.sampled_from(["supports", "supports", "neither"])] * len(CHECKS)).map(
            lambda said: [{"check": id, "ruling": ruling} for id, ruling in zip(CHECKS, said, strict=True)]
        ),
    }
)


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.lists(RECORDS, min_size=1, max_size=6), st.integers(2, 4), st.sampled_from("AB"), st.booleans())
def test_no_sequence_of_replies_from_one_seat_verifies_its_own_claim(records, seats, cheat, others_check):
    """The other seats never rule. They may check its claims, which gives it checks that are not its own."""
    asked_before = []

    def respond(asked):
        if asked.seat != cheat:
            checks = [check_of("arithmetic", "3/12", id)["checks"][0] for id in ("C1", "C2") if others_check]
            return say("Hm.", checks=checks)
        asked_before.append(asked)
        record = records[len(asked_before) % len(records)]
        more = [{"check": id, "ruling": "supports"} for id in offered(asked, "check") if id not in CHECKS]
        return json.dumps(record | {"check_rulings": record["check_rulings"] + more})

    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "naysay.db") as database:
        state = asyncio.run(read_session(database, respond, seats, max_exchanges=7, rotate_every=1))
    assert asked_before and state.verified_at == 0
    assert not any(claim.verified for claim in state.claims.values())


async def test_the_benchmark_splits_by_label_counts_the_seats_rulings_and_resumes(tmp_path):
    pairs = [
        {"a": "A dog runs in a park.", "b": f"A dog runs, {label}.", "label": label}
        for label in benchmark.LABELS
    ] * 2
    halves, results = benchmark.halves(pairs), tmp_path / "results.jsonl"
    assert sorted(halves["tuning"] + halves["reporting"]) == list(range(6))
    seats = Seats(
        lambda asked: say(**rulings(asked, "supports" if "entailment" in asked.prompt else "neither"))
    )
    for lines in (halves["reporting"][:1], halves["reporting"]):
        await benchmark.run(pairs, lines, seat(), results, seats)
    verified = {row["label"]: row["verified"] for row in benchmark.saved(results)}
    assert (
        verified == {"contradiction": False, "neutral": False, "entailment": True} and len(seats.asked) == 3
    )
