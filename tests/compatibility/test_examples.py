"""The first release's examples, as it shipped them, still load and run."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import naysay
from naysay.providers import scripted
from support import commands
from support.examples import install_plugin, load, load_toml_example, without_delay

FIRST_RELEASE = Path(__file__).with_name("first_release")
MANUAL = FIRST_RELEASE / "manual"
FILES = sorted(path for path in FIRST_RELEASE.glob("examples/*/*.toml") if path.name != "pyproject.toml")


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_session_or_study_file_loads(path):
    assert load(path)


@pytest.mark.parametrize("path", sorted(MANUAL.glob("*.toml")), ids=lambda path: path.stem)
def test_a_toml_example_of_the_manual_loads(path, tmp_path):
    assert load_toml_example(path.read_text(), tmp_path)


def test_the_script_example_loads():
    assert len(scripted.load(str(MANUAL / "reference-providers-1.json")).replies) == 2


def test_the_python_example_runs_and_the_sql_examples_read_its_session(capsys, monkeypatch, tmp_path):
    without_delay(monkeypatch)
    exec((MANUAL / "python-1.py").read_text(), {})
    assert re.search(r"^\[\('C1', '\w+'\)", capsys.readouterr().out, re.M)
    shown = json.loads(commands.naysay("show", "last", "--json").stdout)
    assert shown == json.loads(json.dumps(naysay.open_recording().to_dict()))
    with closing(sqlite3.connect(tmp_path / "naysay.db")) as connection:
        rows = {path.stem: connection.execute(path.read_text()).fetchall() for path in MANUAL.glob("*.sql")}
    assert rows["recordings-1"][0][0] == "script/demo"


def test_the_example_plugin_runs_parks_resumes_and_exports(monkeypatch, tmp_path):
    install_plugin(FIRST_RELEASE / "examples" / "plugin", tmp_path, monkeypatch)
    reply = {"text": "Not prime.", "record": {"vote": "no", "reason": "It is 7 × 13."}}
    (tmp_path / "votes.json").write_text(json.dumps({"replies": [reply]}))
    parked = naysay.run(protocol="poll", question="Is 91 prime?", seats=["script/votes.json"] * 2)
    assert parked.state.waiting_on[0].title == "The count is {'no': 2}"

    answers = iter([naysay.commands.AddNote("Look again."), naysay.Choice("continue"), "approve"])
    done = naysay.resume(parked.id, on_escalation=lambda state: next(answers))
    assert (done.state.status, done.state.result, len(done.state.claims)) == ("finished", {"no": 2}, 4)
    assert "Look again." in done.state.turns["T3"].prompt.user
    assert "Not prime." in commands.naysay("export", done.id, "--format", "md").stdout
