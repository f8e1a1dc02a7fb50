import json

import pytest

from naysay.commands import Act
from naysay.errors import UsageError
from naysay.session.values import Choice
from support.commands import naysay
from support.octagon import ARTIFACT_END, ARTIFACT_HEAD, BALLOT, REGISTRATION, SHELVES, assembly
from support.seats import Seats
from support.sessions import resume
from support.shared import shared_data

CODE = "\n```python\nprint('hello')\n```"


def imported(folder):
    done = naysay("import", folder, "--json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


@pytest.fixture
def folder(tmp_path, database):
    folder = tmp_path / "replies"
    folder.mkdir()
    for name in ("ash", "big_elm"):
        (folder / f"{name}_r1.md").write_text(f"{REGISTRATION}\nROUND 1\n{SHELVES}.")
        (folder / f"{name}_r2.txt").write_text("I agree with Ash.")
        (folder / f"{name}_r3.txt").write_text(
            ARTIFACT_HEAD.format(filename="../../evil.py") + ARTIFACT_END + CODE
        )
        (folder / f"{name}_xp.txt").write_text(BALLOT)
    return folder


def test_the_real_replies_import_with_their_registration_artifact_and_criteria(database):
    session = imported(shared_data("octagon"))
    seats = session["result"]["seats"]
    assert (session["calls"], session["result"]["independence"], len(session["turns"])) == (0, "unproven", 16)
    artifacts = {name: seat["artifact"] for name, seat in seats.items()}
    assert {
        n: (a["filename"], a["lines"], " ".join(a["dependencies"]), len(a["tests"]))
        for n, a in artifacts.items()
    } == {
        "claude": ("pais_core.py", 487, "numpy scipy dataclasses typing json datetime", 5),
        "gemini": ("pais_decision_engine.py", 350, "numpy scipy pydantic", 3),
        "grok": ("pais_detector.py", 487, "numpy pandas scipy nltk difflib", 4),
        "llama": ("pais_core_module.py", 500, "numpy nltk difflib scipy", 3),
    }
    bars = {
        n: [f"{c['kind']}{c['comparator']}{c['value']:g}" for c in s["criteria"]] for n, s in seats.items()
    }
    assert bars == {
        "claude": ["pass<0.7", "pass>0.78", "pass<0.12", "fail>0.4", "fail>0.25"],
        "gemini": ["pass>0.95", "pass<50", "fail<0.3", "fail>0.05"],
        "grok": ["pass>0.85", "pass>0.9", "fail<0.75", "fail<0.8"],
        "llama": ["pass>0.8", "fail>0.2"],
    }
    assert [c["metric"] for c in seats["llama"]["criteria"]] == ["accuracy", "false positive rate"]
    for name, seat in seats.items():
        registration = seat["registration"]
        assert all(registration.values()) and name in registration["identification"].lower()
        assert "ROUND 1" not in registration["chain_of_thought"]
        assert (seat["falsifiability"], seat["artifact"]["gaps"]) == ("quantitative", [])


def test_an_import_names_what_it_skipped_and_missed(folder):
    (folder / "ash_r2.txt").unlink()
    (folder / "ash_round2.txt").write_text("Misnamed.")
    (folder / "ash_r1.txt").write_text("A second file.")
    (folder / "ash_xp.txt").write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
    (folder / "big_elm_xp.txt").write_text("\n")
    (folder / "big_elm_r3.txt").rename(folder / "Big_Elm_R3.MD")
    (folder / "Big_Elm_R3.MD").write_text(
        ARTIFACT_HEAD.format(filename="é.py"), encoding="utf-16", newline="\r\n"
    )
    (folder / "motion.txt").write_text("No more fines.")
    session = imported(folder)
    warnings = "\n".join(session["warnings"])
    for said in (
        "Skipped ash_round2.txt: it is not named",
        "Skipped ash_r1.txt: another file",
        "Skipped ash_xp.txt",
        "Missing: ash_r2",
        "big_elm_xp.txt is empty",
        "big_elm's round3 lacks: what would prove it not viable.",
    ):
        assert said in warnings
    assert (session["question"], session["result"]["seats"]["big_elm"]["artifact"]["filename"]) == (
        "No more fines.",
        "é.py",
    )


@pytest.mark.parametrize(
    ("names", "refusal"),
    [(["ash-1.txt"], "Skipped ash-1.txt"), ([f"s{n}_r1.txt" for n in range(13)], "limit of 12")],
)
def test_a_folder_that_cannot_be_an_octagon_is_refused(tmp_path, database, names, refusal):
    (tmp_path / "odd").mkdir()
    for name in names:
        (tmp_path / "odd" / name).write_text("Words.")
    with pytest.raises(UsageError, match=refusal):
        naysay("import", tmp_path / "odd")


async def test_a_hub_codes_an_import_afterwards_and_independence_stays_unproven(folder, database):
    id = imported(folder)["id"]
    models = Seats(assembly())
    state = await resume(database, id, models, Act(Choice("code", model="ollama/clerk")))
    assert (state.status, {asked.seat for asked in models.asked}) == ("finished", {"hub"})
    assert [(c["verdict"], c["holders"], c["independent"]) for c in state.result["convergences"]] == [
        ("unproven", ["A", "B"], [])
    ]
    assert "names ash in round 2" in naysay("export", id).stdout


def test_resuming_an_import_with_a_hub_codes_it_once(folder, tmp_path):
    imported(folder)
    hub = f"script/{tmp_path / 'hub.json'}"
    with pytest.raises(UsageError, match="does not exist"):
        naysay("resume", "last", "--hub", hub)
    assert json.loads(naysay("show", "last", "--json").stdout)["status"] == "finished"

    found = {"unlisted": [{"text": "Count.", "kind": "view", "quotation": SHELVES}]}
    (tmp_path / "hub.json").write_text(json.dumps([{"record": found}]))
    session = json.loads(naysay("resume", "last", "--hub", hub, "--json").stdout)
    assert (session["status"], session["result"]["coding"]["uncoded_turns"]) == ("finished", [])
    assert session["result"]["convergences"][0]["holders"] == ["A", "B"]
    with pytest.raises(UsageError, match="nothing left to do"):
        naysay("resume", "last", "--hub", hub)


def test_an_import_is_coded_by_hand_from_a_file(folder, tmp_path):
    imported(folder)
    (tmp_path / "coding.txt").write_text(f"add view :: Count\nholds last ash round1 :: {SHELVES}\n")
    assert naysay("decide", "last", "correct", "--file", tmp_path / "coding.txt").exit_code == 0
    session = json.loads(naysay("show", "last", "--json").stdout)
    assert (session["status"], session["result"]["positions"][0]["audit"]["A"]["verdict"]) == (
        "finished",
        "unproven",
    )


def test_artifacts_are_saved_under_our_names_and_replace_nothing(folder, tmp_path):
    imported(folder)
    out = tmp_path / "deep" / "er" / "out"
    assert naysay("artifacts", "last", "-o", out).exit_code == 0
    written = sorted(str(path.relative_to(out)) for path in (tmp_path / "deep").rglob("*.*"))
    assert written == ["A-ash.md", "A-ash.py", "B-big-elm.md", "B-big-elm.py"]
    assert (out / "A-ash.py").read_text() == "print('hello')\n"

    (out / "A-ash.py").write_text("mine")
    with pytest.raises(UsageError, match="--force"):
        naysay("artifacts", "last", "-o", out)
    assert (out / "A-ash.py").read_text() == "mine"
