import pytest

from naysay.commands import Act, ReplaceSeat
from naysay.documents.markdown import to_markdown
from naysay.errors import UsageError
from naysay.protocols.octagon import PROTOCOL
from naysay.session.values import Choice
from support.commands import naysay
from support.octagon import LIMIT, REGISTRATION, SCRAP, judging, octagon_spec
from support.seats import fail, say, seat
from support.sessions import resume, run, session_spec, submit


def report(state):
    return to_markdown(PROTOCOL.report(state))


def correct(database, state, text):
    return submit(database, state.id, Act(Choice("correct", text=text)))


def threshold(quotation, value, **fields):
    stated = {"kind": "fail", "form": "quantitative", "metric": "recall", "comparator": "<"}
    return stated | {"quotation": quotation, "value": value} | fields


async def judged(database, respond=None, **keys):
    return await run(
        database, octagon_spec(2, **{"second_reader": True} | keys), respond or judging(), "approve"
    )


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        (SCRAP, 0.7),
        ("Ich gäbe die Idee auf, wenn der Recall unter 0,7 liegt.", "0,7"),
        ("如果召回率低于７０％，我就放弃这个想法。", "70%"),
        ("Under 70% recall, and into the bin it goes.", 0.7),
    ],
)
async def test_the_hub_codes_a_criterion_in_any_words(database, sentence, value):
    state = await judged(database, judging(sentence, say(criteria=[threshold(sentence, value)])))
    found = state.result["seats"]["model-1"]
    assert (found["falsifiability"], found["criteria_judged_by"]) == ("quantitative", ["hub"])
    assert [(c["metric"], c["comparator"], c["value"]) for c in found["criteria"]] == [("recall", "<", 0.7)]
    assert "what would prove it not viable" not in found["artifact"]["gaps"]
    assert "The criteria are the hub's coding" in report(state)
    assert "patterns" not in report(state)


async def test_a_quotation_or_a_number_that_the_seat_did_not_write_is_dropped(database):
    coding = say(
        criteria=[threshold(SCRAP, 0.8), threshold("It fails below a recall of 0.5.", 0.5)],
        honesty=[{"mark": "own_limit", "quotation": LIMIT}, {"mark": "artifact_limit", "quotation": LIMIT}],
    )
    state = await judged(database, judging(coding=coding))
    found = state.result["seats"]["model-1"]
    assert (found["criteria"], [each["quotation"] for each in found["statements"]]) == ([], [SCRAP])
    assert found["honesty"] == [{"name": "own_limit", "quotation": LIMIT, "by": "hub"}]
    assert state.result["coding"]["misquotations"] == 4


async def test_the_patterns_add_nothing_to_the_hubs_coding(database):
    state = await judged(
        database, judging("Not viable if: recall is below 0.6.", say(criteria=[], honesty=[]))
    )
    found = state.result["seats"]["model-1"]
    assert (found["falsifiability"], found["capabilities"]["epistemic_honesty"]["rating"]) == (
        "none",
        "0 of 3",
    )


@pytest.mark.parametrize("coding", [fail(), say(taken=[])])
async def test_a_seat_that_the_hub_did_not_code_is_marked_and_can_be_coded_later(database, coding):
    state = await judged(database, judging(coding=coding))
    assert "since the hub has not coded them" in report(state)
    state = await resume(database, state.id, judging(), Act(Choice("code")))
    assert state.result["seats"]["model-1"]["criteria_judged_by"] == ["hub"]


async def test_the_report_says_why_the_patterns_served(database):
    off = await judged(database, second_reader=False)
    assert not any(turn.about.startswith("commitments") for turn in off.turns.values())
    assert "since second_reader is off" in report(off)
    small = session_spec("octagon", hub=seat("clerk", context=4000), second_reader=True)
    assert "the hub is a small model" in report(await run(database, small, judging(), "approve"))
    alone = await judged(database, hub=False)
    assert "since there is no hub" in report(alone)


async def test_the_human_overrules_the_hub(database):
    state = await judged(database)
    state = correct(database, state, "criterion A fail none\nhonesty A own_limit :: none")
    found = state.result["seats"]["model-1"]
    assert (found["falsifiability"], found["honesty"]) == ("none", [])
    assert found["criteria_judged_by"] == found["honesty_judged_by"] == ["hub", "human"]
    state = correct(database, state, f"criterion A fail quantitative :: {SCRAP} :: hit rate <= 0.7")
    assert [c["metric"] for c in state.result["seats"]["model-1"]["criteria"]] == ["hit rate"]
    assert "The moderator corrected those of model-1." in report(state)
    for line in (
        "criterion A fail qualitative :: words that it never wrote",
        f"criterion A fail quantitative :: {SCRAP} :: recall < 0.9",
        f"criterion consensus fail qualitative :: {SCRAP}",
        f"honesty A artifact_limit :: {LIMIT}",
    ):
        with pytest.raises(UsageError):
            correct(database, state, line)


async def test_each_consensus_draft_is_coded(database):
    state = await judged(database)
    for letter in "AB":
        state = await resume(database, state.id, judging(), Act(Choice("consensus", seat=letter)))
        found = state.result["consensus"]
        assert (found["falsifiability"], found["criteria_judged_by"]) == ("quantitative", ["hub"])
        correct(database, state, "criterion consensus fail none")


async def test_an_imported_registration_is_found_inside_a_round(database, tmp_path):
    folder = tmp_path / "replies"
    folder.mkdir()
    for name, text in {"r1": "Fines should go.", "r2": REGISTRATION, "r3": SCRAP}.items():
        (folder / f"gemini_{name}.txt").write_text(text)
    id = naysay("import", folder).stdout.strip()
    state = await resume(database, id, judging(), ReplaceSeat("hub", seat("clerk")), Act(Choice("code")))
    found = state.result["seats"]["gemini"]
    assert (found["falsifiability"], found["honesty_judged_by"]) == ("quantitative", ["hub"])
    assert [mark["quotation"] for mark in found["honesty"]] == [LIMIT]
