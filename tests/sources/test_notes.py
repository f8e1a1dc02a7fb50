"""A source's settings and notes, from the session file to the seats, the sandbox and the report."""

import json
import sys
from pathlib import Path

import pytest

import naysay
from naysay.analysis.study.tasks.task_file import load_tasks
from naysay.checks import sandbox
from naysay.cli.main import main
from naysay.config.session_spec import build_spec
from naysay.errors import UsageError
from naysay.sources import read_source
from support.seats import say
from support.servers import ModelServer


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["naysay", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return call


@pytest.fixture
def session():
    with ModelServer(lambda call: say("Yes.", claims=[])) as server:

        def write(sources="[]"):
            seat = f'[[seats]]\nmodel = "compat/m"\nbase_url = "{server.seat().base_url}"\n'
            Path("s.toml").write_text(
                f'question = "Why?"\nmax_exchanges = 1\nsources = {sources}\n{seat * 2}'
            )
            return "s.toml"

        yield write


def test_notes_are_told_first_and_kept_unless_the_source_is_withheld(cli, session):
    Path("d.tsv").write_bytes("Marker title\nKöln\tn\nx\t1,5\n".encode("cp1252"))
    status, out, err = cli("run", session('["d.tsv"]'), "--headless", "--json")
    shown = json.loads(out)
    notes = shown["sources"][0]["notes"]
    assert status == 0 and len(notes) == 4 and "cp1252" in notes[0]
    assert err.splitlines()[1:5] == [f"d.tsv: {note}" for note in notes]
    assert "tab-separated" in shown["turns"][0]["prompt"]

    cli("export", "last", "-o", "report.md")
    assert "Marker title" in Path("report.md").read_text()
    cli("export", "last", "-o", "shared.jsonl", "--withhold", "sources")
    assert "Marker title" not in Path("shared.jsonl").read_text()


def test_a_source_may_be_a_table_of_settings(cli, session):
    Path("a.txt").write_bytes("n:3\nгород:число\nМосква:1.200\n".encode("cp1251"))
    Path("b.md").write_bytes("Αθήνα".encode("cp1253"))
    file = session(
        '[{path = "a.txt", encoding = "cp1251", separator = ":", decimal = ",", header_row = 2}, "b.md"]'
    )
    assert build_spec(Path(file)).sources == [str(Path(name).absolute()) for name in ("a.txt", "b.md")]
    prompt = json.loads(cli("run", file, "--encoding", "cp1253", "--json")[1])["turns"][0]["prompt"]
    assert "город,число\nМосква,1200" in prompt and "Αθήνα" in prompt


def test_the_api_takes_paths_and_tables(session):
    Path("a.csv").write_text("id;chosen\n1;1,2\n")
    Path("b.md").write_text("Text.")
    recording = naysay.run(session(), sources=[{"path": Path("a.csv"), "decimal": "."}, "b.md"])
    assert [source.text for source in recording.state.sources.values()] == ['id,chosen\n1,"1,2"\n', "Text."]


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ('encoding = "klingon"', "no known encoding"),
        ('encoding = "base64"', "no known encoding"),
        ('separator = ";;"', "one character"),
        ('decimal = ";"', "cannot be ';'"),
        ("header_row = -1", "header_row"),
        ('seperator = ";"', "Did you mean 'separator'"),
    ],
)
def test_a_wrong_setting_is_refused_at_its_line(session, setting, says):
    with pytest.raises(UsageError, match=f"line 3: .*{says}"):
        build_spec(Path(session(f'[{{path = "a.csv", {setting}}}]')))


@pytest.mark.parametrize(
    ("name", "saved", "opened"),
    [("plain.tsv", "\t", "\t"), ("plain.csv", ",", ","), ("semi.csv", ";", ","), ("A.PSV", "|", "|")],
)
def test_code_opens_a_table_with_the_separator_that_its_name_promises(name, saved, opened):
    Path(name).write_text(f'site{saved}n\n"Elm, north"{saved}3\n')
    code = f"import csv\nprint(list(csv.DictReader(open({name!r}), delimiter={opened!r})))"
    run = sandbox.run_code(code, sources=[read_source(Path(name))], unsafe=True)
    assert run.stdout == "[{'site': 'Elm, north', 'n': '3'}]\n"


def test_a_stray_quotation_mark_gives_no_task_anothers_key():
    Path("t.tsv").write_text('id\tprompt\texpected\na\t"Pipe?\t1\nb\tValve?\t2\nc\tIs it 12"\t3\n')
    tasks = load_tasks(Path("t.tsv"), (notes := []).append)
    assert [(task.id, task.expected) for task in tasks] == [("a", "1"), ("b", "2"), ("c", "3")]
    assert "kept as text: line 2" in notes[-1]


def test_json_tasks_may_be_pasted_with_their_fence():
    Path("t.json").write_text('```json\n[{"prompt": "One?", "expected": 1}]\n```\n')
    assert [task.prompt for task in load_tasks(Path("t.json"))] == ["One?"]
