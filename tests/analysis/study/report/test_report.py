import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from naysay.errors import UsageError
from naysay.store import library
from support.studies import answer, number_of, sit, study, sums, write_study

# The pilot's published counts: how many of 64 tasks each condition missed.
MISSED = {"single": 8, "matched": 2, "panel": 0, "panel_no_hub": 0}


def table(missed, separator=",", words=("0", "1"), tasks=64):
    rows = [(f"t{n}", name, words[n >= count]) for name, count in missed.items() for n in range(tasks)]
    return "".join(separator.join(row) + "\n" for row in [("task", "condition", "correct"), *rows])


def report(text, *flags, encoding="utf-8"):
    Path("outcomes.csv").write_bytes(text.encode(encoding))
    return study("report", "outcomes.csv", *flags).stdout


def test_the_published_table_comes_out():
    shown = report(table(MISSED))
    for figures in ("87.5% [77.2, 93.5]", "96.9% [89.3, 99.1]", "100.0% [94.3, 100.0]", "+3.1 [0.0, 7.8]"):
        assert figures in shown
    found = json.loads(report(table(MISSED), "--json"))
    difference = next(each for each in found["differences"] if (each["a"], each["b"]) == ("panel", "single"))
    assert difference["mean"] == 0.125
    assert (difference["low"], difference["high"]) == pytest.approx((3 / 64, 14 / 64), abs=1.01 / 64)
    assert [each["finding"] for each in found["readout"]] == ["not_shown", "not_testable"]
    assert found["warnings"][0].startswith("Ceiling")


def test_a_panel_that_does_worse_is_refuted_at_its_own_point_of_a_sweep():
    missed = {"matched[k=1]": 0, "matched[k=2]": 20, "panel[k=1]": 20, "panel[k=2]": 20}
    found = json.loads(report(table(missed), "--json"))["readout"]
    assert {(each["a"], each["b"]): each["finding"] for each in found} == {
        ("panel[k=1]", "matched[k=1]"): "refuted",
        ("panel[k=2]", "matched[k=2]"): "not_shown",
    }


def test_a_finding_that_rests_on_a_few_tasks_says_so():
    assert "differ on only 5 tasks" in report(table({"matched": 25, "panel": 20}))
    assert "differ on only" not in report(table({"matched": 26, "panel": 20}))


def test_a_floor_is_warned_of():
    assert "Floor: single, panel" in report(table({"single": 63, "panel": 60}))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (table(MISSED, ";", ("FALSE", "TRUE")), "utf-8-sig"),
        ("Pilot results\n\n" + table(MISSED, "\t", ("no", "Yes")).replace("\n", "\r\n\r\n"), "utf-16"),
        (table(MISSED, ";", ("0,0", "1,00E+00")).upper().replace("PANEL_NO_HUB", "Panel no hub"), "cp1252"),
    ],
    ids=["semicolons", "title", "capitals"],
)
def test_outcomes_read_as_spreadsheets_save_them(text, encoding):
    assert report(text, "--json", encoding=encoding) == report(table(MISSED), "--json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("task,condition,correct\na,x,1\na,y,0\nb,x,1\n", "task 'b' is unpaired: it has no row for y"),
        ("task,condition,correct\na,x,1\na,X,0\n", "lines 2 and 3 both give task 'a'"),
        ("task,condition,correct\na,x,0.5\n", "line 2: 'correct' is '0.5'"),
        ("task,condition,correct\na,x,1\nb,x,\n", "line 3: 'correct' is ''"),
        ("task,condition,score\na,x,1\n", "no column 'correct'"),
        ("task,condition,correct\n", "no rows"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(text, cause):
    with pytest.raises(UsageError, match=cause):
        report(text)


@pytest.fixture
async def finished(database):
    tasks = sums(4)
    tasks[0]["id"] = "=<script>[/bold]"
    path = write_study(tasks, ["single", "matched", "panel"], top="max_samples = 2")
    return await sit(database, path, lambda a: answer(a.prompt, number_of(a.prompt) > (a.model == "solo")))


def test_every_form_of_the_report_leads_from_a_wrong_answer_to_its_replay(finished):
    for flags in ([], ["--json"], ["--format", "md"], ["--format", "html"]):
        shown = study("report", finished.plan.id[:4], *flags).stdout.replace("\\", "")
        assert f"naysay replay {finished.plan.id}-panel-1" in shown


def test_the_html_has_well_formed_plots_and_runs_nothing(finished):
    study("report", "-o", "report.html")
    page = Path("report.html").read_text("utf-8")
    plots = [ElementTree.fromstring(svg) for svg in re.findall(r"<svg.*?</svg>", page)]
    assert [plot.get("aria-label") for plot in plots] == [
        "Accuracy",
        "Differences",
        "Accuracy by tokens per item",
        "AUC",
    ]
    assert "<script" not in page


def test_a_studys_csv_reports_the_same_figures(finished):
    study("report", "-o", "outcomes.csv")
    whole, bare = (json.loads(study("report", each, "--json").stdout) for each in ("last", "outcomes.csv"))
    assert bare["differences"] == whole["differences"] and "\n=" not in Path("outcomes.csv").read_text()


def test_grades_can_be_made_again_from_the_log(finished, database):
    before = study("report", "--json").stdout
    with database.transaction() as connection:
        connection.execute("DELETE FROM study_grades")
    assert study("report", "--json").stdout == before


def test_an_unfinished_study_says_so_and_compares_only_whole_pairs(finished, database):
    library.delete(database, f"{finished.plan.id}-panel-4")
    found = json.loads(study("report", "--json").stdout)
    assert found["runs_left"] == 1 and found["warnings"][0].startswith("Unfinished")
    assert [each["n"] for each in found["differences"]] == [3, 3, 4]
    assert "11/12" in study("list").stdout
