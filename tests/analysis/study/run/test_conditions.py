"""Whole studies on scripted seats, whose effects are planted."""

import math
from pathlib import Path

import pytest
from scipy import stats

from naysay.analysis.study.config.plan import Plan
from naysay.analysis.study.config.saved_plan import settled
from naysay.analysis.study.config.study_file import load_study_file
from naysay.engine import launch
from naysay.protocols.panel import catalogue
from naysay.session.values import Reply, Usage
from naysay.store import library, studies
from naysay.store.import_export import open_recording
from support.panels import CHALLENGE, resolve_all, revision
from support.seats import Seats, fail, say
from support.studies import answer, number_of, reported, sit, sums, write_study

FOUR = ["single", "matched", "panel", "panel_no_hub"]


def findings(report):
    return {each["tests"]: each["finding"] for each in report["readout"]}


def share(rate):
    return rate["count"], rate["n"]


def hub_that_corrects(drafted, asks, corrected):
    """Each argument says, from a task's number, whether the draft is right, is questioned, and ends right."""

    def respond(asked):
        number = number_of(asked.prompt)
        if asked.phase == "hub":
            opening = asks(number) and not asked.ordinal
            return say(questions=["Did you carry the thousand?"]) if opening else resolve_all(asked)
        if asked.phase == "reply":
            return say("I looked again.", needs_correction=drafted(number) != corrected(number))
        right = corrected(number) if asked.phase == "correct" else drafted(number)
        return answer(asked.prompt, right, why="The thousand was carried twice.")

    return respond


async def test_a_planted_effect_is_shown(database):
    seats = hub_that_corrects(lambda n: n >= 6, lambda n: n < 6, lambda n: True)
    report = reported(database, await sit(database, write_study(sums(8), FOUR, top="max_samples = 2"), seats))
    assert findings(report) == {"panel": "shown", "hub": "shown"}
    correct = {name: each["correct"] for name, each in report["conditions"].items()}
    assert correct == {"single": 2, "matched": 2, "panel": 8, "panel_no_hub": 2}
    assert len(report["differences"]) == 6


async def test_an_absent_effect_is_not_shown_and_a_shared_wrong_answer_casts_doubt_on_the_key(database):
    path = write_study(sums(4), FOUR, top="max_samples = 2")
    report = reported(
        database, await sit(database, path, lambda a: answer(a.prompt, number_of(a.prompt) != 2))
    )
    assert findings(report) == {"panel": "not_shown", "hub": "not_shown"}
    assert report["suspect_keys"] == ["t2"]
    assert [miss["replay"] for miss in report["misses"]] == [
        f"naysay replay {report['id']}-{condition}-3" for condition in FOUR
    ]
    assert {entry.session for entry in catalogue.entries(database) if entry.kind == "wrong"} == {
        f"{report['id']}-{condition}-3" for condition in FOUR[2:]
    }


async def test_a_hub_with_nothing_to_catch_is_not_testable(database):
    report = reported(
        database, await sit(database, write_study(sums(3), FOUR[2:]), lambda a: answer(a.prompt))
    )
    assert findings(report) == {"hub": "not_testable"}
    assert any(warning.startswith("Ceiling") for warning in report["warnings"])


async def test_the_hubs_rates_count_from_the_answer_that_it_first_saw(database):
    seats = hub_that_corrects(lambda n: n >= 3, lambda n: n in (0, 1, 3, 4, 5), lambda n: n in (0, 4, 5, 6))
    rates = reported(database, await sit(database, write_study(sums(7), ["panel"]), seats))["panel"]["panel"]
    assert {name: share(rate) for name, rate in rates.items()} == {
        "catch": (2, 3),
        "repair": (1, 3),
        "false_alarm": (3, 4),
        "harm": (1, 4),
        "fixed": (0, 3),
        "broke": (0, 4),
        "deadlock": (0, 7),
    }


async def test_what_critique_fixed_and_broke_is_counted_apart_from_the_hub(database):
    def respond(asked):
        number = number_of(asked.prompt)
        if asked.phase == "critique":
            return say("I doubt it.", challenges=[CHALLENGE | {"quote": "I added the two numbers."}])
        if asked.phase == "revise":
            revised = answer(f"What is {number} plus", right=number in (0, 3, 4))
            return revision(revised, "accept", why="The thousand was carried twice.")(asked)
        return answer(asked.prompt, right=number >= 2)

    rates = reported(database, await sit(database, write_study(sums(5), ["panel"]), respond))["panel"][
        "panel"
    ]
    assert [share(rates[name]) for name in ("fixed", "broke", "repair", "harm")] == [
        (1, 2),
        (1, 3),
        (0, 2),
        (0, 3),
    ]


async def test_a_deadlocked_answer_is_graded_and_flagged_and_deadlock_is_scored_as_a_warning(database):
    def respond(asked):
        number = number_of(asked.prompt)
        return answer(asked.prompt, number >= 2, ready=number > 2, objection="The sum is not shown.")

    report = reported(database, await sit(database, write_study(sums(6), ["panel"]), respond))
    assert (report["conditions"]["panel"]["correct"], report["conditions"]["panel"]["flagged"]) == (4, 3)
    assert report["gauge"]["panel"]["deadlock"]["auc"] == 0.875
    assert {row[0] for row in database.query("SELECT decided_by FROM escalations WHERE hard")} == {"policy"}


async def test_no_key_or_hidden_test_reaches_a_prompt_or_a_runs_log(database):
    code = {
        "function": "f",
        "visible_tests": ["assert f(1) == 2"],
        "hidden_tests": ["assert f(4242) == 8484"],
    }
    tasks = [{"prompt": "What is 1 plus 1000?", "expected": 987654}, {"prompt": "Write f.", **code}]

    def respond(asked):
        if "Write f." in asked.prompt:
            return answer("What is 1 plus json").replace("FINAL: 1001", "```python\ndef f(x): return 2\n```")
        return answer(asked.prompt)

    seats = Seats(respond)
    for seed in (1, 2):  # The second study's hub has the catalogue of the first.
        top = f"seed = {seed}\nmax_samples = 2"
        sitting = await sit(
            database, write_study(tasks, [*FOUR, "a2acw"], "[a2acw]\nmax_exchanges = 2", top=top), seats
        )
        assert [outcome.verdict for outcome in sitting.outcomes.values()] == ["wrong"] * 10
    seen = "".join(asked.prompt for asked in seats.asked) + str(
        list(map(tuple, database.query("SELECT data FROM events")))
    )
    assert "assert f(1) == 2" in seen and "987654" not in seen and "f(4242)" not in seen


async def test_the_plan_and_the_catalogue_are_frozen_before_the_first_call(database, monkeypatch):
    await sit(database, write_study(sums(1), ["panel"]), lambda a: answer(a.prompt, right=False))
    frozen, handed, start = set(), [], launch.start
    monkeypatch.setattr(
        launch, "start", lambda *args, **keys: handed.append(keys["memory"]) or start(*args, **keys)
    )

    def respond(asked):
        frozen.add(studies.plan_of(database, studies.ids(database)[0]))
        return answer(asked.prompt, right=False)

    seats = Seats(respond)
    await sit(database, write_study(sums(3), ["panel"], top="parallel = 1"), seats)
    (plan,) = map(Plan.model_validate_json, frozen)
    assert [task.expected for task in plan.tasks] == ["1000", "1001", "1002"] and plan.arms[0].memory
    assert handed == [plan.arms[0].memory] * 3 and handed[0] != catalogue.recall(database)


@pytest.mark.parametrize(("saved_by_first_release", "expected"), [(True, False), (False, None)])
def test_a_study_of_the_first_release_goes_on_without_a_second_reader(
    database, saved_by_first_release, expected
):
    asked = load_study_file(write_study(sums(1), ["panel"]))
    plan = settled(database, asked)
    if saved_by_first_release:
        del plan.arms[0].spec.settings["second_reader"]
    studies.save_plan(database, plan.id, plan.model_dump_json())
    assert settled(database, asked).arms[0].spec.settings["second_reader"] is expected


async def test_runs_are_recordings_that_do_not_bury_the_users_own(database):
    sitting = await sit(database, write_study(sums(3), ["single"]), lambda a: answer(a.prompt))
    assert not library.sessions(database) and library.runs_by_study(database) == {sitting.plan.id: 3}
    assert "FINAL: 1002" in open_recording(f"{sitting.plan.id}-single-3", database).state.result["answer"]


async def test_what_is_not_an_answer_is_counted_apart_from_wrong(database):
    replies = [
        "FINAL: 1000",
        "FINAL: 7",
        "It depends on what you mean by that.",
        Reply("refused", cost_usd=0),
        Reply("length", "FINAL: 1004", cost_usd=0),
        fail("request"),
        "When you add them you get 1006 in all.",
    ]

    def respond(asked):
        number = number_of(asked.prompt)
        return say(final=1006) if (asked.phase, number) == ("final", 6) else replies[number]

    single = reported(database, await sit(database, write_study(sums(7), ["single"]), respond))["conditions"][
        "single"
    ]
    counts = [
        single[name] for name in ("n", "correct", "wrong", "no_answer", "refused", "truncated", "failed")
    ]
    assert counts == [7, 2, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(("price", "unit"), [("", "tokens"), ("price = {input = 1, output = 5}", "dollars")])
async def test_matched_spends_what_the_panel_spent_on_each_type_of_task(database, price, unit):
    tasks = sums(4)
    for task in tasks[2:]:
        task |= {"type": "long", "prompt": task["prompt"] + " Take care." * 300}
    path = write_study(tasks, ["matched", "panel"], seat_keys=price)
    matched = reported(database, await sit(database, path, lambda a: answer(a.prompt)))["matched"]["matched"]
    assert matched["unit"] == unit and matched["ratio"] == pytest.approx(1, abs=0.1)
    assert matched["samples"]["math"] > matched["samples"]["long"] > 1


async def test_a2acw_is_graded_on_its_conclusion(database):
    path = write_study(sums(2), ["a2acw"], "[a2acw]\nmax_exchanges = 4")
    sitting = await sit(
        database, path, lambda a: answer(a.prompt, (a.phase == "closing") == bool(number_of(a.prompt)))
    )
    assert {each.task: each.verdict for each in sitting.outcomes.values()} == {"t0": "wrong", "t1": "right"}
    assert reported(database, sitting)["gauge"]["a2acw"]["cch"]["auc"] is not None


async def test_the_audit_reports_sensitivity_specificity_and_j_for_the_model_and_for_people(database):
    path = write_study([], [])
    rows = [
        f"Claim {n};{'Reparameterization' if n < 4 else 'DISCOVERY'};{'discovery' * (n > 1)}"
        for n in range(13)
    ]
    Path("tasks.json").unlink()
    Path("items.csv").write_text("\n".join(["Claim;Label;People", *rows]))
    path.write_text(path.read_text().replace("tasks.json", "items.csv"))
    seats = Seats(
        lambda a: "I cannot say." if "Claim 3" in a.prompt else say("Known.", verdict="Reparametrization")
    )
    audit = reported(database, await sit(database, path, seats))["audit"]

    assert [share(audit[arm][rate]) for arm in audit for rate in ("sensitivity", "specificity")] == [
        (3, 4),
        (0, 9),
        (0, 2),
        (9, 9),
    ]
    found, cleared = (stats.binomtest(*counts).proportion_ci() for counts in ((3, 4), (0, 9)))
    model = audit["audit"]
    assert (model["sensitivity"]["low"], model["sensitivity"]["high"]) == pytest.approx(found)
    assert round(model["specificity"]["high"], 2) == 0.34
    assert model["j"] == pytest.approx(
        {"value": -0.25, "low": found.low - 1, "high": -0.25 + math.hypot(found.high - 0.75, cleared.high)}
    )
    assert {asked.origin for asked in seats.asked} == {"audit"}
    first_prompts = {
        a.prompt.replace("Claim 0", "Claim 9")
        for a in seats.asked
        if "Claim 0" in a.prompt or "Claim 9" in a.prompt
    }
    assert len(first_prompts) == 1, "an item's label must not show in its prompt"


@pytest.mark.parametrize("silent", ["two", None])
async def test_tokens_that_one_seat_left_unreported_are_warned_of(database, silent):
    def respond(asked):
        return Reply("stop", answer(asked.prompt), usage=None if asked.model == silent else Usage(10, 5))

    report = reported(database, await sit(database, write_study(sums(2), ["single", "panel"]), respond))
    warned = [warning for warning in report["warnings"] if "reported no tokens" in warning]
    assert ["2 runs of panel" in warning for warning in warned] == ([True] if silent else [])
