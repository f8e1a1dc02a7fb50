"""The human overrules anyone."""

import json

import pytest

import naysay as api
from naysay.commands import Rule
from naysay.errors import UsageError
from support.commands import naysay
from support.reading import check_of, playing, read_session
from support.sessions import submit

CLAIM = "Of 120 crashes 30 went, a fall of 25%."


async def misread(database, claim=CLAIM):
    seats = playing({"A": [check_of("arithmetic", "30/120")]}, C={"check": "contradicts"})
    return await read_session(database, seats, claims=[claim])


async def test_decide_overrules_a_reader_after_the_end_and_the_result_follows(database):
    state = await misread(database)
    assert state.result["claims"][0]["verdict"] == "wrong"
    said = naysay(
        "decide", state.id, "rule", "--on", "k1", "--text", "Supports", "--note", "It adds up.", "--json"
    )
    data = json.loads(said.stdout)
    assert [data["checks"][0][key] for key in ("ruling", "ruled_by", "reason")] == [
        "supports",
        "human",
        "It adds up.",
    ]
    assert (data["result"]["claims"][0]["verdict"], data["status"]) == ("holds", "finished")
    assert [correction["change"] for correction in data["corrections"]] == ["refuted", "reinstated"]


@pytest.mark.parametrize("verdict", ["holds", "reword", "wrong", "disputed", "untested"])
async def test_the_api_gives_any_verdict(database, verdict):
    state = await misread(database)
    assert api.rule(state.id, "C1", verdict).state.claims["C1"].verdict == verdict


async def test_the_human_overrules_a_rewording_and_can_bring_back_the_original_words(database):
    seats = playing(
        {"A": [{"narrowed": [{"claim": "C1", "wording": "Crashes fell."}]}]}, C={"rewording": "gives up"}
    )
    state = await read_session(database, seats, claims=[CLAIM])
    assert state.claims["C1"].verdict == "wrong"
    assert submit(database, state.id, Rule("C1", "narrows")).claims["C1"].verdict == "reword"
    restored = submit(database, state.id, Rule("C1", "holds")).claims["C1"]
    assert (restored.verdict, restored.current_text) == ("holds", CLAIM)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (Rule("K9", "supports"), "There is no check, challenge or claim 'K9'"),
        (Rule("K1", "wrong"), "Choose from: supports, contradicts, neither"),
        (Rule("K1", "supports"), "did not pass"),
        (Rule("C1", "narrows"), "Choose from: holds"),
    ],
)
async def test_a_ruling_that_does_not_fit_is_refused_and_changes_nothing(database, command, message):
    state = await misread(database, "Of 120 crashes 30 went, a fall of 40%.")
    with pytest.raises(UsageError, match=message):
        submit(database, state.id, command)
    assert database.load(state.id).seq == state.seq
