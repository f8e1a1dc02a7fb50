from pathlib import Path

import pytest

from naysay.analysis.study.config.study_file import load_study_file
from naysay.errors import UsageError
from support.studies import sums, write_study

ALL = ["single", "matched", "panel", "panel_no_hub", "a2acw"]
SEATS = 'seats = ["local/tiny", "local/small"]\n'


def plan_of(text):
    write_study(sums(3), [])
    Path("study.toml").write_text(f'tasks = "tasks.json"\n{text}')
    return load_study_file(Path("study.toml"))


def test_a_sweep_repeats_only_the_conditions_that_it_bears_on():
    plan = load_study_file(
        write_study(sums(2), ALL, "[sweep]\nhub_budget = [0, 4]\nsingle.temperature = [0.5]")
    )
    arms = {arm.name: arm for arm in plan.arms}
    assert list(arms) == [
        "single[single.temperature=0.5]",
        "matched[hub_budget=0,single.temperature=0.5]",
        "matched[hub_budget=4,single.temperature=0.5]",
        "panel[hub_budget=0]",
        "panel[hub_budget=4]",
        "panel_no_hub",
        "a2acw",
    ]
    assert arms["panel[hub_budget=4]"].spec.settings == {"max_parts": 1, "max_rounds": 1, "hub_budget": 4}
    assert plan.arms[2].spec.seats[0].temperature == 0.5 and arms["panel_no_hub"].spec.hub is None
    assert plan.partner(plan.arms[2], "panel").name == "panel[hub_budget=4]"
    assert len({run.session for run in plan.runs}) == 14


def test_the_defaults_follow_from_the_seats():
    assert [arm.name for arm in plan_of('single = "local/tiny"').arms] == ["single"]
    assert [arm.name for arm in plan_of(SEATS).arms] == ALL[:3]
    assert [arm.name for arm in plan_of(SEATS + 'hub = "local/small"').arms] == ALL[:4]
    plan = plan_of('limit = 2\nseats = ["local/tiny", {model = "local/small", tier = "frontier"}]')
    assert plan.arms[0].spec.seats[0].model == "local/small" and len(plan.tasks) == 2


def test_the_budget_and_the_pace_do_not_make_another_study_but_the_design_does():
    same = plan_of('single = {model = "local/tiny"}').id
    assert plan_of('budget_usd = 3\nparallel = 2\nsingle = {model = "local/tiny", retries = 1}').id == same
    assert plan_of('single = {model = "local/tiny", temperature = 1}').id != same
    assert plan_of('seed = 4\nsingle = "local/tiny"').id != same


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no model"),
        (SEATS + 'conditions = ["pannel"]', "line 3.*Did you mean 'panel'"),
        (SEATS + 'conditions = ["single", "matched"]', "line 3.*Add 'panel'"),
        (SEATS + 'conditions = ["panel", "panel_no_hub"]', r"Without a \[hub\]"),
        (SEATS + 'conditions = ["audit"]', "'t0' is not"),
        ('single = "local/tiny"\nconditions = ["panel"]', "two or more"),
        ('single = "manual/me"', "nobody is there"),
        (SEATS + "[panel]\nmax_round = 2", "line 4.*Did you mean 'max_rounds'"),
        (SEATS + "[sweep]\nhub_budgett = [1, 2]", "Did you mean 'hub_budget'"),
        (SEATS + "[sweep]\nmax_rounds = 2", "must be a list"),
        (SEATS + "[sweep]\nmax_rounds = [0, 1]", "line 3.*max_rounds"),
        (SEATS + "[sweep]\nmax_rounds = [1, 1]", "twice"),
        (SEATS + "[sweep]\nhub_budget = [1, 2]", "no condition uses 'hub_budget'"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, cause):
    with pytest.raises(UsageError, match=cause):
        plan_of(text)


@pytest.mark.parametrize(("name", "runs"), [("study.toml", 16), ("audit.toml", 8)])
def test_the_examples_load(name, runs):
    assert len(load_study_file(Path(__file__).parents[4] / "examples/study" / name).runs) == runs
