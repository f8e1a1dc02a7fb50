"""Any protocol that gives an answer is a condition."""

from pathlib import Path

import pytest

from naysay.analysis.study.config.study_file import load_study_file
from naysay.errors import UsageError
from support.arguments import prose
from support.examples import install_plugin
from support.plugins import install
from support.seats import Seats, say
from support.studies import answer, number_of, reported, sit, sums, verdicts, write_study

ROOT = Path(__file__).parents[4]


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    install(tmp_path, monkeypatch, relay="support.relay:PROTOCOL", broken="gone:P")


async def test_a_plugin_is_graded_and_compared_with_its_own_table_and_sweep(database):
    def respond(asked):
        return answer(asked.prompt, right=asked.phase == "lap" or number_of(asked.prompt) == 0)

    path = write_study(sums(2), ["single", "Relay"], "[relay]\nhub_budget = 1\n[sweep]\nrelay.laps = [1, 2]")
    run = await sit(database, path, respond)
    assert [(condition, verdict) for _, condition, verdict, *_ in verdicts(database)] == [
        *[("relay[relay.laps=1]", "right")] * 2,
        *[("relay[relay.laps=2]", "right")] * 2,
        ("single", "right"),
        ("single", "wrong"),
    ]
    state = database.load(f"{run.plan.id}-relay2-1")
    assert (state.round, state.settings.hub_budget, state.hub.spec.model) == (2, 1, "compat/hub")
    assert set(reported(database, run)["conditions"]) == {
        "single",
        "relay[relay.laps=1]",
        "relay[relay.laps=2]",
    }


@pytest.mark.parametrize(
    ("says", "expected", "verdict"),
    [
        ("0", 0, "right"),
        ("7", 0, "wrong"),
        ('"the Isle of Man"', "the Isle of Man", "right"),
        ("[3, 4]", [3, 4], "right"),
        ('"12 or 13"', 12, "no_answer"),
    ],
)
async def test_a_plugin_may_give_the_answer_alone(database, says, expected, verdict):
    tasks = [{"id": "t", "prompt": "Which?", "expected": expected}]
    await sit(database, write_study(tasks, ["relay"], f"[relay]\nsays = {says}"), lambda asked: "Hm.")
    assert verdicts(database)[0][2] == verdict


async def test_a_result_with_no_answer_stops_the_study_at_its_first_run(database, tmp_path, monkeypatch):
    install_plugin(ROOT / "tests/compatibility/first_release/examples/plugin", tmp_path, monkeypatch)
    tasks = [{"id": key, "prompt": f"Is it {key}?", "expected": key} for key in ("yes", "no")]
    seats = Seats(lambda asked: say("Yes.", vote="yes", reason="It is so."))
    with pytest.raises(UsageError, match=r"poll protocol gives no answer.*Add that key"):
        await sit(database, write_study(tasks, ["poll"], top="parallel = 1"), seats)
    assert len(seats.asked) == 2

    # The example of today gives an answer, so the same study goes on and grades the first run from its log.
    install_plugin(ROOT / "examples" / "plugin", tmp_path / "upgraded", monkeypatch)
    await sit(database, Path("study.toml"), seats)
    assert len(seats.asked) == 2 * len(tasks)
    assert [row[2:4] for row in verdicts(database)] == [("right", "yes"), ("wrong", "yes")]


async def test_the_claim_graph_is_graded_on_its_decision(database):
    def respond(asked):
        if asked.role == "RESOLVER":
            node, edge = (
                {"type": "decision", "text": "The answer is 1000."},
                {"type": "depends_on", "dst": "C1"},
            )
        else:
            node, edge = {"type": "claim", "text": prose(asked)[:200]}, {"type": "answers", "dst": "S1"}
        return say("So.", new_nodes=[{"ref": "n", **node}], new_edges=[{"src": "n", **edge}])

    await sit(database, write_study(sums(1), ["claims"], "[claims]\nturns = 12"), respond)
    assert verdicts(database)[0][2:4] == ("right", "1000")


async def test_the_protocol_in_the_kit_reference_is_graded(database, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "reference" / "kit.md").read_text(encoding="utf-8")
    Path("prompts").mkdir()
    Path("prompts/vote.j2").write_text("Vote.")
    Path("majority_plugin.py").write_text(page.partition("```py\n")[2].partition("```")[0])
    install(tmp_path / "more", monkeypatch, majority="majority_plugin:PROTOCOL")
    monkeypatch.syspath_prepend(tmp_path)
    await sit(database, write_study(sums(2), ["majority"]), lambda asked: say("So.", answer="1001"))
    assert [row[2] for row in verdicts(database)] == ["wrong", "right"]


@pytest.mark.parametrize(
    ("conditions", "more", "message"),
    [
        (["octagon"], "", "line 2.*no single answer"),
        (["relai"], "", "Did you mean 'relay'"),
        (["relay"], "[relay]\nlapz = 2", "Did you mean 'laps'"),
        (["broken"], "", "cannot be loaded"),
    ],
)
def test_mistakes_are_named_before_any_call(conditions, more, message):
    with pytest.raises(UsageError, match=message):
        load_study_file(write_study(sums(1), conditions, more))
