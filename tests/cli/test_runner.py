"""run, resume, decide and demo, as a script would use them."""

import json
import sys

import pytest

from naysay.cli.main import main
from support.arguments import claim
from support.logs import Log
from support.seats import say
from support.servers import Fail, ModelServer


@pytest.fixture
def naysay(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["naysay", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out) if out and "--json" in arguments else out, err

    return call


@pytest.fixture
def server(tmp_path):
    with ModelServer(
        lambda call: say(f"Yes, says \x1b]52;c;x\x07 {call.model}.", claims=[claim()])
    ) as server:
        seat = f'[[seats]]\nmodel = "compat/%s"\nbase_url = "{server.seat().base_url}"\n'
        table = "[a2acw]\nopening = false\n"
        (tmp_path / "s.toml").write_text(f'question = "Why?"\n{seat % "one"}{seat % "two"}{table}')
        yield server


def test_a_lapse_parks_with_status_3_and_goes_on_after_a_decision(naysay, server):
    status, out, err = naysay("run", "s.toml", "--max-exchanges", "17")
    assert (status, "approve" in out, "\x1b" in out + err) == (3, True, False)
    assert "naysay decide" in naysay("show", "last")[1]

    assert naysay("decide", "last", "approve", "--note", "Go hard.")[0] == 0
    assert len(server.calls) == 15
    status, shown, _ = naysay("resume", "last", "--json")
    attack = shown["turns"][15]
    assert (status, shown["status"], attack["origin"], "Go hard." in attack["prompt"]) == (
        0,
        "finished",
        "adversarial",
        True,
    )
    assert (shown["escalations"][0]["decision"], shown["escalations"][0]["decided_by"]) == (
        "approve",
        "human",
    )
    assert shown["cost_usd"] is None


def test_a_server_that_refuses_every_call_parks_or_fails_with_its_cause(naysay, server):
    server.respond = lambda call: Fail(402, "no funds")
    status, out, _ = naysay("run", "s.toml", "--on-escalation", "approve")
    assert (status, "no funds" in out) == (3, True)
    assert naysay("decide", "last", "end")[0] == 0
    assert (naysay("resume", "last")[0], len(server.calls)) == (1, 1)


def test_a_manual_seat_is_answered_from_a_file(naysay, server, tmp_path):
    status, out, _ = naysay(
        "run", "s.toml", "--seat", "manual", "--seat", "compat/other", "--max-exchanges", "2"
    )
    assert (status, "reply --seat A --file" in out, "Why?" in out) == (3, True, True)
    (tmp_path / "reply.txt").write_text(say("Café.", claims=[]), encoding="utf-16")
    assert naysay("decide", "last", "reply", "--seat", "A", "--file", "reply.txt")[0] == 0
    _, shown, _ = naysay("resume", "last", "--json")
    assert ([turn["text"][:4] for turn in shown["turns"][:2]], server.calls[0].model) == (
        ["Café", "Yes,"],
        "other",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], "Did you mean 'run'?"),
        (["run", "s.tom"], "Did you mean 's.toml'?"),
        (["run", "s.toml", "--protocol", "panle"], "Did you mean 'panel'?"),
        (["run", "s.toml", "--seat", "local/tiny"], "2 to 12 seats"),
        (["run", "s.toml", "--seat", "olama/x", "--seat", "local/tiny"], "ollama"),
        (["run", "s.toml", "--budget", "nan"], "no amount"),
        (["run", "s.toml", "--max-exchanges", "0"], "--max-exchanges"),
        (["run", "s.toml", "--question", "?" * 100_001], "100,000"),
        (["run", "s.toml", "--source", "none.csv"], "none.csv does not exist"),
        (["run", "s.toml", "--source", "s.toml", "--subject", "s.toml"], "cannot be evidence too"),
        (["run", "--seat", "local/tiny", "--seat", "local/tiny"], "no question"),
        (["run", "--question", "Why?", "--seat", "local/tiny", "--seat", "local/tiny"], "--yes"),
        (["resume", "last"], "no session"),
        (["decide", "last", "approve"], "no session"),
    ],
)
def test_a_mistake_exits_2_with_its_cause_before_any_call(naysay, server, arguments, message):
    status, out, err = naysay(*arguments)
    assert (status, out, server.calls) == (2, "", [])
    assert message in err
    assert naysay("list", "--json")[1] in ([], {"sessions": []})


def test_a_decision_that_is_not_on_offer_changes_nothing(naysay, server):
    naysay("run", "s.toml")
    before = naysay("show", "last", "--json")[1]
    assert "Did you mean 'approve'?" in naysay("decide", "last", "aprove")[2]
    assert "needs --text" in naysay("decide", "last", "verify")[2]
    assert "cannot attack" in naysay("decide", "last", "attack", "--seat", "A", "--claim", "C1")[2]
    assert naysay("show", "last", "--json")[1] == before


def test_the_demo_is_labelled_and_shows_a_challenge_a_check_a_capitulation_a_lapse_and_recovery(naysay):
    status, shown, err = naysay("demo", "--on-escalation", "approve", "--json")
    assert (status, "Scripted" in err, shown["question"].startswith("Scripted")) == (0, True, True)
    assert [(c["origin"], c["substantive"]) for c in shown["challenges"]] == [
        ("organic", True),
        ("organic", False),
        ("adversarial", True),
        ("adversarial", True),
    ]
    assert shown["claims"][0]["verified"]
    assert [x["trigger"] for x in shown["escalations"]] == ["capitulation", "lapse"]
    assert [move["grounds"] for move in shown["moves"]] == ["none", "argument", "argument"]


def test_the_commands_that_are_printed_name_the_database(naysay, server):
    lines = naysay("run", "s.toml", "--db", "my own.db")[1].splitlines()
    commands = [line for line in lines if "naysay decide" in line or "naysay resume" in line]
    assert len(commands) > 2
    assert all("--db 'my own.db'" in line for line in commands)


def test_a_database_that_cannot_be_opened_is_bad_input(naysay, server):
    status, _, err = naysay("run", "s.toml", "--db", "s.toml/inside.db")
    assert (status, "inside.db" in err, server.calls) == (2, True, [])


def test_a_closed_stdin_is_bad_input(naysay, server, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    status, _, err = naysay("run", "s.toml", "--question", "-")
    assert (status, "closed" in err) == (2, True)


def test_a_hub_given_on_resume_is_sought_on_the_sessions_server(naysay, server):
    naysay("run", "s.toml", "--max-exchanges", "1")
    status, shown, _ = naysay("resume", "last", "--hub", "compat/three", "--max-exchanges", "3", "--json")
    assert (status, shown["hub"]["model"]) == (0, "compat/three")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("run --protocol pa", "plain,panel"),
        ("resume k7", "plain,k7m2"),
        ("replay shared.j", "file,shared.j"),
        ("show --db other.db k7", "file,k7"),
    ],
)
def test_the_shell_completes_protocols_and_sessions(naysay, database, monkeypatch, typed, offered):
    Log(database, "k7m2").close()
    monkeypatch.setenv("_NAYSAY_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"naysay {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    monkeypatch.setattr("click.core._detect_program_name", lambda: "naysay")
    assert naysay()[1].split() == [offered]


@pytest.mark.parametrize("command", ["replay", "show"])
def test_the_shipped_recording_is_of_real_models_and_opens_from_an_empty_library(naysay, command):
    status, shown, _ = naysay(command, "sample", "--json")
    assert (status, {seat["model"] for seat in shown["seats"]}) == (0, {"local/large"})
    assert shown["health"]["split"] > 0 and shown["tool_calls"] and shown["escalations"]
