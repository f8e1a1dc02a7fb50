import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from naysay.cli.main import cli
from naysay.errors import UsageError
from naysay.session import events as e
from naysay.session.values import Source
from naysay.store.database import Database
from support.logs import Log


def naysay(*arguments):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def refused(message, *arguments):
    with pytest.raises(UsageError, match=message):
        naysay(*arguments)


@pytest.fixture
def session(tmp_path):
    with Database(tmp_path / "naysay.db") as database:
        log = Log(database, "bcd234", question="Is [/x] \x1b[2J91 prime?").turn(
            "No, it is \x1b]0;t\x07composite."
        )
        challenge = {"problem": "Why?", "evidence": "", "passed_gate": True, "gate_reason": ""}
        log.commit(
            e.SourceAttached(source=Source("primes.txt", "Eighty-nine, ninety-seven.", "hash")),
            e.ChallengeMade(id="X1", seat="B", target="T1", origin="organic", **challenge),
        )
        return log.close()


def test_reading_an_empty_library_creates_nothing(tmp_path):
    assert "no session yet" in naysay("list").stderr
    assert (
        json.loads(naysay("search", "x", "--json").stdout)
        == json.loads(naysay("list", "--json").stdout)
        == []
    )
    refused("no session yet", "show", "last")
    refused("does not exist", "import", "absent.jsonl")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "command",
    ["list", "show", "show --full", "show --json", "search composite", "search prime --json"]
    + [f"export last --format {format}" for format in ("md", "html", "csv", "jsonl")],
)
def test_no_command_prints_what_a_terminal_would_act_on(session, command):
    output = CliRunner().invoke(cli, command.split(), color=True, catch_exceptions=False).stdout
    assert "bcd234" in output
    assert not any(sequence in output for sequence in ("\x1b[2J", "\x1b]", "\x07"))


def test_show_json_keeps_its_promised_keys(session):
    shown = json.loads(naysay("show", "bcd", "--json").stdout)
    promised = {
        "": "id protocol question status seats exchanges calls usage cost_usd health turns claims challenges "
        "questions escalations result",
        "usage": "input_tokens output_tokens",
        "health": "cch cch_raw afr cf evr fdi band since_challenge",
        "seats": "letter model lab",
        "turns": "seq seat role phase origin outcome prompt text",
        "challenges": "id seat target problem evidence origin substantive reason",
    }
    for name, keys in promised.items():
        part = shown.get(name, shown)
        assert set(keys.split()) <= set(part[0] if isinstance(part, list) else part)
    assert (shown["cost_usd"], shown["turns"][0]["prompt"]) == (0.01, "Be brief.\n\nAnswer.")


def test_search_takes_any_text(session):
    assert "turn T1 by A" in naysay("search", "COMPOSITE", "no,").stdout
    for text in ["-x", '"', "what's", "a AND", "*", " "]:
        naysay("search", text)


def test_an_export_never_overwrites_unasked_nor_ever_the_database(session, tmp_path):
    Path("report.html").write_text("Mine.")
    refused("exists", "export", "last", "-o", "report.html")
    assert Path("report.html").read_text() == "Mine."
    naysay("export", "last", "-o", "report.html", "--force")
    assert Path("report.html").read_text("utf-8").startswith("<!DOCTYPE html>")
    Path("link.db").symlink_to("naysay.db")
    for name in ("naysay.db", "link.db", "naysay.db-wal"):
        refused("the database itself", "export", "last", "--format", "db", "-o", name, "--force")
    refused("folder absent does not exist", "export", "last", "-o", "absent/report.md")
    assert not list(tmp_path.glob(".naysay-*"))


@pytest.mark.parametrize("command", ["import", "show", "export last -o"])
def test_a_name_that_no_file_can_have_is_the_users_mistake(session, command):
    refused("cannot be (read|written)", *command.split(), "a" * 300 + ".jsonl")


def test_a_mistaken_export_names_the_nearest_spelling(session):
    refused("Did you mean 'jsonl'", "export", "last", "--format", "json")
    refused("Did you mean 'sources'", "export", "last", "--withhold", "source")


def test_an_export_says_what_it_holds_and_can_withhold_it(session):
    whole, withheld = (
        naysay("export", "last", "-f", "jsonl", *more) for more in ([], ["--withhold", "sources"])
    )
    assert "holds 1 source (primes.txt)" in whole.stderr
    assert "Replies may still quote" in withheld.stderr
    assert ("Eighty-nine" in whole.stdout, "Eighty-nine" in withheld.stdout) == (True, False)


@pytest.mark.parametrize("format", ["jsonl", "db"])
def test_an_annotated_session_travels_to_another_library(session, format):
    naysay("annotate", "last", "t1", "--tag", "terse", "--bookmark", "--author", "reader")
    naysay("annotate", "last", "X1", "--not-substantive", "--comment", "Only asks.", "--author", "reader")
    naysay("export", "last", "-o", f"out.{format}")
    imported = json.loads(naysay("import", f"out.{format}", "--db", "other.db", "--json").stdout)
    assert json.loads(naysay("show", "--json").stdout).items() <= imported.items()
    assert "added nothing" in naysay("import", f"out.{format}", "--db", "other.db").stderr
    assert (
        "| X1 | ruling | reader | not substantive: Only asks. |"
        in naysay("export", "last", "--db", "other.db").stdout
    )
    refused("no challenge 'T1'", "annotate", "last", "T1", "--substantive")


@pytest.mark.parametrize(("content", "message"), [(b"", "is empty"), (b"Dear diary", "is no recording")])
def test_importing_what_is_no_recording_changes_nothing(tmp_path, content, message):
    Path("file.jsonl").write_bytes(content)
    refused(message, "import", "file.jsonl")
    assert not (tmp_path / "naysay.db").exists()


def test_delete_needs_agreement(session):
    refused("Add --yes", "delete", "bcd")
    assert "bcd234" in naysay("list").stdout
    naysay("delete", "bcd", "--yes")
    assert naysay("list").stdout == ""
