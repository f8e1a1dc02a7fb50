import json
from pathlib import Path

import pytest

from naysay.analysis.study.config.study_file import load_study_file
from naysay.analysis.study.report.document import text_of
from naysay.analysis.study.report.findings import findings_of_study
from naysay.errors import UsageError
from support.reviews import DRAFT, SOUND, WRONG_P, respond
from support.seats import Seats
from support.studies import reported, sit, sums, write_study

# The seats find the first two, miss the third, and report two problems that nobody planted.
FAULTS = [WRONG_P, {"quote": "which is a fall of 50%"}, [SOUND]]


def drafts(**keys):
    Path("draft.md").write_text(DRAFT)
    return [{"id": "ferries", "draft": "draft.md", "faults": FAULTS} | keys]


async def test_a_review_is_scored_by_the_planted_faults_that_it_quotes(database):
    path = write_study(
        drafts(), ["review"], more='[[seats]]\nmodel = "compat/three"\nbase_url = "http://127.0.0.1:1/v1"'
    )
    seats = Seats(respond)
    sitting = await sit(database, path, seats)
    rates = reported(database, sitting)["review"]["review"]
    assert {name: (rate["count"], rate["n"]) for name, rate in rates.items()} == {
        "recall": (2, 3),
        "recall_by_evidence": (2, 3),
        "raised": (2, 3),
        "false_alarms": (2, 4),
        "drafts_with_false_alarm": (1, 1),
        "drafts_with_false_evidence": (0, 1),
    }
    assert "run_python" in seats.asked[0].tools and "FINAL" not in seats.asked[0].prompt
    assert "2 of 3 faults, 2 false alarms" in text_of(findings_of_study(database, sitting.plan.id), "md")


def test_a_changed_draft_is_another_study_and_settings_can_be_swept():
    path = write_study(drafts(), ["review"], more='[sweep]\n"a2acw.max_items" = [2, 4]')
    plan = load_study_file(path)
    assert [arm.spec.settings["max_items"] for arm in plan.arms] == [2, 4]
    Path("draft.md").write_text(DRAFT + "\nMore.\n")
    assert load_study_file(path).id != plan.id


@pytest.mark.parametrize(
    ("keys", "conditions", "message"),
    [
        ({"faults": ["Gulls follow the boats."]}, ["review"], "is not in draft.md"),
        ({"faults": [{"sentence": SOUND}]}, ["review"], "a fault is the sentence"),
        ({"data": ["absent.csv"]}, ["review"], "absent.csv"),
        ({}, ["single"], "takes the condition 'review'"),
    ],
)
def test_a_mistake_is_named_before_any_call(keys, conditions, message):
    with pytest.raises(UsageError, match=message):
        load_study_file(write_study(drafts(**keys), conditions))


def test_a_draft_must_list_its_faults_and_a_review_needs_drafts():
    with pytest.raises(UsageError, match="needs a 'draft'"):
        load_study_file(path := write_study(sums(1), ["review"]))
    Path("tasks.json").write_text(json.dumps([{"draft": "draft.md", "fault": [SOUND]}]))
    with pytest.raises(UsageError, match="no 'faults'"):
        load_study_file(path)
