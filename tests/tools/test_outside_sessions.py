"""Seats on a loopback server use the literature and a real MCP server, through the command line."""

import json
import sys
from pathlib import Path

import pytest

from naysay.errors import UsageError
from support.commands import naysay
from support.literature import invented, recorded
from support.mcp_server import __file__ as faulty_server
from support.seats import say
from support.servers import ModelServer, Raw
from support.streams import Say

REPLY = say("It is so.", claims=[{"text": "It is so.", "confidence": "high"}])
TIME = f'[[mcp]]\nname = "time"\ncommand = {json.dumps([sys.executable, "-m", "mcp_server_time"])}\n'
ECHO = f'[[mcp]]\nname = "lab"\ncommand = {json.dumps([sys.executable, "-IS", faulty_server])}\n'
SEARCH = ("search_literature", {"query": "chemistry tools"})


@pytest.fixture
def seats():
    """The session's first turn makes the calls in `seats.wanted`."""

    def respond(call):
        return Say("", calls=server.wanted) if call.number == 0 and server.wanted else Say(REPLY)

    with ModelServer(respond) as server:
        yield server


def run(seats, settings, calls, *flags):
    seats.wanted = calls
    seat = f'[[seats]]\nmodel = "compat/m"\nbase_url = "{seats.url}/v1"\n'
    table = "[a2acw]\nopening = false\nsecond_reader = false\nmax_exchanges = 1\n"
    Path("s.toml").write_text(f'question = "Is it new?"\n{settings}\n{table}{seat}{seat}')
    Path("draft.md").write_text("A private draft.")
    return naysay("run", "s.toml", "--on-escalation", "approve", "--json", *flags)


def calls_of(result):
    return json.loads(result.stdout)["tool_calls"]


def test_literature_is_off_by_default(seats, literature_services):
    (call,) = calls_of(run(seats, "", [SEARCH], "--source", "draft.md"))
    assert call["status"] == "error" and not literature_services.requests
    assert not {"search_literature", "look_up_work"} & set(seats.calls[0].tools)


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ("literature = true", ()),
        ("", ("--literature",)),
        ('literature = "unasked"', ("--source", "draft.md")),
        ("", ("--literature-unasked", "--source", "draft.md")),
    ],
)
def test_a_seat_reads_what_a_search_found(seats, literature_services, settings, flags):
    literature_services.replies = {"OpenAlex": recorded("openalex-search-title"), "arXiv": Raw(b"", 503)}
    result = run(seats, settings, [SEARCH], *flags)
    (read,) = seats.calls[1].results
    assert "doi:10.1038/s42256-024-00832-8" in read and "not checked: arXiv" in read
    assert all(name in result.stderr for name in ("OpenAlex", "Crossref", "arXiv"))


@pytest.mark.parametrize(("action", "status", "sent"), [("approve", "ok", 3), ("skip", "declined", 0)])
def test_with_a_file_attached_a_search_waits_for_a_person(seats, literature_services, action, status, sent):
    result = run(seats, "literature = true", [SEARCH], "--source", "draft.md")
    assert result.exit_code == 3 and not literature_services.requests
    assert "chemistry tools" in naysay("show", "last").stdout
    naysay("decide", "last", action)
    (call,) = calls_of(naysay("resume", "last", "--on-escalation", "approve", "--json"))
    assert (call["status"], len(literature_services.requests)) == (status, sent)


def test_the_user_is_told_when_no_seat_can_search(seats):
    assert "No seat is offered tools" in run(seats, "literature = true\ntools = []", []).stderr


def test_a_look_up_takes_only_an_identifier_and_never_waits(seats, literature_services):
    literature_services.records = [invented("10.5555/a", "A title", update="retraction")]
    literature_services.replies["arXiv"] = Raw(b"", 500)
    wanted = [
        {"doi": "https://doi.org/10.5555/A"},
        {"id": "A private draft."},
        {"id": "1605.08386"},
        {"id": "10.5555/b"},
    ]
    result = run(
        seats, "literature = true", [("look_up_work", each) for each in wanted], "--source", "draft.md"
    )
    retracted, refused, failed, absent = (call["output"] for call in calls_of(result))
    assert (
        "RETRACTED" in retracted
        and "only a DOI" in refused
        and "not checked" in failed
        and "not found" in absent
    )
    assert "private" not in str(literature_services.requests)


def test_a_real_mcp_server_serves_a_seat(seats):
    convert = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    calls = [("convert_time", convert), ("convert_time", convert | {"time": "noon"}), ("convert_time", {})]
    good, bad, empty = calls_of(run(seats, f'{TIME}allow = ["convert_time"]', calls, "--yes"))
    assert (
        good["status"] == "ok" and "21:00:00+09:00" in good["output"] and "21:00" in seats.calls[1].results[0]
    )
    assert bad["status"] == empty["status"] == "error" and "source_timezone" in empty["output"]
    assert "get_current_time" in seats.calls[0].tools


def test_a_command_needs_consent_once_and_each_call_needs_a_person(seats):
    echo = [("echo", {"text": "hello"})]
    with pytest.raises(UsageError, match="Add --yes"):
        run(seats, ECHO, echo)
    assert not seats.calls
    parked = run(seats, ECHO, echo, "--yes")
    assert parked.exit_code == 3 and calls_of(parked)[0]["status"] == "waiting"
    assert naysay("resume", "last", "--on-escalation", "approve").exit_code == 3
    naysay("decide", "last", "approve")
    (call,) = calls_of(naysay("resume", "last", "--on-escalation", "approve", "--json"))
    assert (call["status"], call["output"]) == ("ok", "hello")


def test_a_dead_server_does_not_stop_the_session(seats):
    settings = 'tools = ["its_tool"]\n[[mcp]]\nname = "gone"\ncommand = "no-such-program"'
    result = run(seats, settings, [], "--yes")
    assert result.exit_code == 0 and "no-such-program" in result.stderr


@pytest.mark.parametrize("settings", ['literature = "unasked"', ECHO], ids=["literature", "mcp"])
def test_an_imported_log_needs_trust(seats, literature_services, monkeypatch, settings):
    run(seats, settings, [], "--yes")
    naysay("export", "last", "-o", "log.jsonl")
    monkeypatch.setenv("NAYSAY_DB", "other.db")
    monkeypatch.setenv("NAYSAY_CONFIG", "other")
    naysay("import", "log.jsonl")
    resume = ("resume", "last", "--max-exchanges", "2", "--on-escalation", "approve")
    with pytest.raises(UsageError, match="Add --trust"):
        naysay(*resume, "--yes")
    assert naysay(*resume, "--trust").exit_code == 0
