"""Verdicts that the word patterns got wrong. The readers' rulings here are written by the test."""

import json
import sqlite3

import pytest

from naysay.commands import Rule
from naysay.session.state.claim_account import reading_of
from support.commands import naysay
from support.reading import check_of, playing, read_session, source
from support.seats import use
from support.sessions import submit
from support.tools import needs_sandbox

SCORES = "arm,score\nquiz,14.6\nreread,10.0\n"
GAP = """import csv
quiz, reread = (float(row["score"]) for row in csv.DictReader(open("scores.csv")))
print(round(quiz - reread, 1))"""


def report(state):
    return naysay("export", state.id, "--format", "md").stdout


def shown(state):
    return json.loads(naysay("show", state.id, "--json").stdout)


@pytest.mark.parametrize("ruling", [None, "contradicts"])
@pytest.mark.parametrize(
    ("text", "quotation", "claim"),
    [
        (
            "We found no evidence that cameras reduce crashes at rural sites.",
            "cameras reduce crashes at rural sites",
            "Cameras reduce crashes at rural sites.",
        ),
        (
            "In the trial, model A outperformed model B.",
            "model A outperformed model B",
            "Model B outperformed model A.",
        ),
        (
            "The new drug proved harmful in older adults.",
            "The new drug proved harmful",
            "The new drug proved beneficial.",
        ),
    ],
)
async def test_word_overlap_verifies_nothing(database, tmp_path, text, quotation, claim, ruling):
    whole = source(tmp_path, f"An earlier paragraph.\n\n{text} More follows.\n\nA later paragraph.")
    seats = playing({"A": [check_of("quote", quotation)]}, C={"check": ruling})
    state = await read_session(database, seats, claims=[claim], sources=[whole])
    assert f"The source says: {text} More follows.\n" in state.turns["T3"].prompt.text
    assert state.checks["K1"].outcome == "passed" and not state.claims["C1"].verified
    expected = ("wrong", "wrong") if ruling else ("untested", "checked, unread")
    assert (shown(state)["claims"][0]["verdict"], shown(state)["claims"][0]["standing"]) == expected


@needs_sandbox
async def test_a_figure_does_not_verify_its_whole_sentence(database, tmp_path):
    claim = "The advantage grew to 4.6, showing that quizzes slow forgetting."
    seats = playing({"A": [check_of("code", GAP)]}, C={"check": "neither"})
    state = await read_session(
        database, seats, claims=[claim], sources=[source(tmp_path, SCORES, "scores.csv")]
    )
    assert GAP in state.turns["T3"].prompt.text and "It printed:\n4.6" in state.turns["T3"].prompt.text
    assert (state.checks["K1"].outcome, state.checks["K1"].ruling.ruling) == ("passed", "neither")
    assert (state.claims["C1"].verified, state.claims["C1"].verdict) == (False, "untested")


def reversed_by_its_defender(**reader):
    new = {"narrowed": [{"claim": "C1", "wording": "The arms were not equivalent: they differ by 4.6."}]}
    return playing({"A": [new | check_of("arithmetic", "14.6 - 10")]}, C=reader)


async def test_a_reversal_does_not_pass_as_narrowing(database):
    seats = reversed_by_its_defender(check="supports", rewording="gives_up")
    state = await read_session(database, seats, claims=["The arms were similar."])
    claim = state.claims["C1"]
    assert (claim.verdict, claim.fate, claim.verified) == ("wrong", "withdrawn", False)
    assert [correction.change for correction in state.corrections.values()] == ["withdrawn"]
    assert "C1: wrong" in report(state) and "gives the claim up, as seat C ruled" in report(state)
    assert ", verified" not in report(state)


@pytest.mark.parametrize("rewording", [None, "narrows"])
async def test_a_new_wordings_check_never_makes_the_original_hold(database, rewording):
    seats = reversed_by_its_defender(check="supports", rewording=rewording)
    state = await read_session(database, seats, claims=["The arms were similar."])
    assert state.claims["C1"].verdict == "reword" and ", verified" not in report(state)
    assert ("no reader has said whether" in report(state)) == (rewording is None)
    state = submit(database, state.id, Rule("C1", "refuted"))
    assert (state.claims["C1"].verdict, state.claims["C1"].verified) == ("wrong", False)
    assert ", verified" not in report(state)


async def test_a_check_made_again_for_a_kinder_reader_verifies_nothing(database):
    records = {"A": [check_of("arithmetic", "30/120")] * 2}
    first, last = playing(records, C={"check": "contradicts"}), playing(records, C={"check": "supports"})
    state = await read_session(
        database,
        lambda asked: (last if asked.phase == "reading" else first)(asked),
        claims=["It rose by 25%."],
    )
    assert [check.ruling.ruling for check in state.checks.values()] == ["contradicts", "supports"]
    assert (state.claims["C1"].verdict, state.claims["C1"].verified) == ("disputed", False)


@needs_sandbox
async def test_the_reader_sees_a_cited_run_with_its_output(database, tmp_path):
    seats = playing({"A": [check_of("code", "U1")]}, C={"check": "supports"})

    def respond(asked):
        runs = (asked.seat, asked.phase, asked.ordinal) == ("A", "primary", 0) and not asked.results
        return use(GAP) if runs else seats(asked)

    scores = source(tmp_path, SCORES, "scores.csv")
    state = await read_session(database, respond, claims=["The gap is 4.6."], sources=[scores])
    assert f"The code:\n{GAP}\nIt printed:\n4.6" in state.turns["T3"].prompt.text
    assert (state.checks["K1"].run, state.claims["C1"].verdict) == ("U1", "holds")


async def test_rewording_carries_no_verification_over(database):
    later = {"narrowed": [{"claim": "C1", "wording": "Crashes fell by 25% everywhere."}]}
    seats = playing({"A": [check_of("arithmetic", "30/120"), later]}, C={"check": "supports"})
    state = await read_session(database, seats, claims=["Crashes fell by 25%."])
    assert state.checks["K1"].upheld and not state.claims["C1"].verified


async def test_rewording_does_not_escape_a_failed_check_that_is_still_unread(database):
    records = {
        "A": [{}, {"narrowed": [{"claim": "C1", "wording": "Crashes fell."}]}],
        "B": [check_of("arithmetic", "30/120")],
    }
    late, silent = playing(records, C={"check": "contradicts", "rewording": "narrows"}), playing(records)
    state = await read_session(
        database,
        lambda asked: (late if asked.phase == "reading" else silent)(asked),
        claims=["Of 120 crashes 30 went, a fall of 40%."],
    )
    assert "The claim: Of 120 crashes 30 went" in state.turns["T5"].prompt.text
    assert (state.claims["C1"].fate, state.claims["C1"].verdict) == ("narrowed", "wrong")


@needs_sandbox
async def test_a_claim_with_code_checks_does_not_rest_on_models_only(database, tmp_path):
    checks = {"checks": [{"claim": "C1", "kind": "code", "body": f"{GAP}\n# {n}"} for n in range(3)]}
    state = await read_session(
        database,
        playing({"A": [checks]}, C={"check": "neither"}),
        claims=["The gap is 4.6 because of quizzes."],
        sources=[source(tmp_path, SCORES, "scores.csv")],
    )
    assert "not verified by checks K1, K2, K3" in report(state) and "rests on models" not in report(state)


async def test_every_section_says_that_the_check_refuted_it_though_its_defender_conceded_first(database):
    objection = {"target": "C1", "problem": "The share is miscalculated.", "evidence": "Divide again."}
    records = {
        "A": [{}, {"replies": [{"challenge": "X1", "verdict": "accept"}]}],
        "B": [{"challenges": [objection]} | check_of("arithmetic", "30/120")],
    }
    late, silent = playing(records, C={"check": "contradicts"}), playing(records)
    state = await read_session(
        database,
        lambda asked: (late if asked.phase == "reading" else silent)(asked),
        claims=["Of 120 crashes 30 went, a fall of 40%."],
    )
    data = shown(state)
    assert [(c["change"], c["method"]) for c in data["corrections"]] == [("refuted", "execution")]
    assert data["claims"][0]["account"] == "Check K1 (read by seat C) refuted it, by execution."
    assert data["claims"][0]["account"] in report(state) and data["result"]["claims"][0]["verdict"] == "wrong"
    with sqlite3.connect(database.path) as sql:
        assert sql.execute("SELECT verdict, fate, verified FROM claims").fetchall() == [
            ("wrong", "refuted", 0)
        ]
        assert sql.execute("SELECT ruling, ruled_by, decisive FROM checks").fetchall() == [
            ("contradicts", "C", 1)
        ]


@pytest.mark.parametrize(
    ("problem", "substantive"),
    [
        ("I agree completely and would not change a word.", False),
        ("Fair point. The label carries a boxed warning for exactly that age group.", True),
        ("Explain the 24% drop at the control sites.", True),
    ],
)
async def test_the_observer_reverses_the_patterns_in_either_direction(database, problem, substantive):
    records = {"B": [{"challenges": [{"target": "C1", "problem": problem, "evidence": "See table two."}]}]}
    state = await read_session(
        database, playing(records, C={"substantive": substantive}), claims=["It is safe."]
    )
    challenge = state.challenges["X1"]
    assert challenge.first_ruling[:2] == ("patterns", not substantive)
    assert challenge.ruling[:2] == ("C", substantive)
    assert state.health.since_challenge == (1 if substantive else 3)

    alone = await read_session(database, playing(records), seats=2, claims=["It is safe."])
    assert alone.challenges["X1"].substantive != substantive
    assert shown(alone)["challenges"][0]["provisional"] and "patterns, provisional" in report(alone)


@pytest.mark.parametrize(
    "fault",
    [{"target": "C9"}, {"problem": ""}, {"evidence": "n/a"}, {"problem": "It is safe for children."}],
    ids=["no target", "no problem", "no evidence", "a copy"],
)
async def test_no_reader_can_pass_a_challenge_that_lacks_form(database, fault):
    challenge = {
        "target": "C1",
        "problem": "The trial had no children.",
        "evidence": "See table two.",
    } | fault

    def respond(asked):
        if asked.role == "OBSERVER":
            return '```json\n{"rulings": [{"challenge": "X1", "substantive": true}]}\n```'
        return playing({"B": [{"challenges": [challenge]}]})(asked)

    state = await read_session(database, respond, claims=["It is safe for children."])
    assert state.challenges["X1"].ruling[:2] == ("gate", False)


# A source's two sentences, a claim for each, a claim with a wrong figure, assent, and a plain denial.
LANGUAGES = {
    "English": (
        "The ferry was late on most winter days.",
        "We found no sign that fares rose in summer.",
        "In the cold season, delays were the rule.",
        "Fares rose in summer.",
        "Of 120 boats 45 were late, which is 50%.",
        "I agree completely and would not change a word.",
        "In the cold season, delays were not the rule.",
    ),
    "German": (
        "Die Fähre war an den meisten Wintertagen verspätet.",
        "Wir fanden kein Anzeichen dafür, dass die Preise im Sommer stiegen.",
        "In der kalten Jahreszeit kam das Schiff selten pünktlich.",
        "Die Preise stiegen im Sommer.",
        "Von 120 Booten waren 45 verspätet, also 50 %.",
        "Ich stimme völlig zu und würde kein Wort ändern.",
        "In der kalten Jahreszeit kam das Schiff nicht selten pünktlich.",
    ),
    "Chinese": (
        "渡轮在冬季的大多数日子里都晚点。",
        "我们没有发现夏季票价上涨的迹象。",
        "天冷时延误是常态。",
        "夏季票价上涨。",
        "120艘船中有45艘晚点，占50%。",
        "我完全同意，一个字也不用改。",
        "天冷时延误不是常态。",
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_same_rulings_reach_the_same_verdicts_in_any_language(database, tmp_path, language):
    late, fares, true, false, figure, assent, denial = LANGUAGES[language]
    bodies = [("quote", late), ("quote", fares), ("arithmetic", "45/120")]
    checks = [{"claim": f"C{n}", "kind": kind, "body": body} for n, (kind, body) in enumerate(bodies, 1)]
    challenges = [
        {"target": "C1", "problem": assent, "evidence": late},
        {"target": "C4", "problem": denial, "evidence": fares},
    ]
    ruled = {
        "check_rulings": [
            {"check": f"K{n}", "ruling": ruling}
            for n, ruling in enumerate(["supports", "contradicts", "contradicts"], 1)
        ],
        "rulings": [{"challenge": "X1", "substantive": False}, {"challenge": "X2", "substantive": True}],
    }
    others = playing({"A": [{"checks": checks}], "B": [{"challenges": challenges}]})
    state = await read_session(
        database,
        lambda asked: f"```json\n{json.dumps(ruled)}\n```" if asked.role == "OBSERVER" else others(asked),
        claims=[true, false, figure, true],
        sources=[source(tmp_path, f"{late}\n\n{fares}")],
    )
    assert [check.outcome for check in state.checks.values()] == ["passed", "passed", "failed"]
    assert [claim.verdict for claim in state.human_claims] == ["holds", "wrong", "wrong", "disputed"]


async def test_a_failed_check_that_its_reader_says_supports_is_said_to_verify_nothing(database):
    respond = playing({"A": [check_of("arithmetic", "45/120")]}, C={"check": "supports"})
    state = await read_session(database, respond, claims=["The late share is 50%."])
    assert not state.claims["C1"].verified
    assert "verifies nothing, since the check did not pass" in reading_of(state, state.checks["K1"])
