"""Someone else's recording is untrusted. Each one here is a real session's log, with events added to it."""

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import naysay as api
from naysay.config.models import SeatSpec
from naysay.engine import Session
from naysay.engine.code_permission import request_approval
from naysay.engine.named_resources import named_by
from naysay.errors import UsageError
from naysay.protocols import registry
from naysay.session import events as e
from naysay.session.state import Check, apply
from naysay.session.values import Choice, Offer
from naysay.store.database import Database
from support.commands import naysay
from support.seats import say
from support.servers import ModelServer

SECRET = "the-private-words"
DEMO = {"model": "script/demo", "extra": {"delay": 0}}


@pytest.fixture(autouse=True)
def private(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DB_PASSWORD", SECRET)
    Path("private.txt").write_text(SECRET)
    Path("mine.json").write_text(json.dumps([say("Mine.")]))


@pytest.fixture
def server():
    with ModelServer(lambda call: say("Theirs.")) as started:
        yield started


def record(*events, db="theirs.db", format="jsonl", seats=(DEMO, DEMO), file=None):
    """The id of a session of two exchanges, which is also exported to theirs.FORMAT."""
    id = api.run(file, question="Is 91 prime?", seats=list(seats), max_exchanges=2, db=db).id
    add(id, db, *events)
    naysay("export", id, "--db", db, "--format", format, "--force", "-o", f"sent.{format}")
    return id


def add(id, db, *events):
    with Database(Path(db)) as database, Session(database, id) as session:
        session.record(e.Reopened(), e.SettingsChanged(changes={"max_exchanges": 6}), *events)
        session.park("stopped")


def imported(*events, **options):
    id = record(*events, seats=["script/mine.json"] * 2, **options) if options else record(*events)
    assert naysay("import", "sent.jsonl").exit_code == 0
    return id


def seated(model, letter="A", **fields):
    return e.SeatTaken(letter=letter, spec=SeatSpec(model=model, **fields))


def stopped(*arguments):
    with pytest.raises(UsageError) as refused:
        naysay(*arguments)
    return str(refused.value)


def last_seq(id="last"):
    return api.open_recording(id).state.seq


def offering(choice, **fields):
    offer = Offer("Carry on", choice)
    fields = {"trigger": "lapse", "title": "Carry on?", "recommended": offer, "offers": (offer,), **fields}
    return e.EscalationRaised(id="E9", exchange=2, hard=True, **fields)


@pytest.mark.parametrize("path", ["~/private.txt", "private.txt", " ./private.txt"])
def test_a_script_is_named_and_only_trust_reads_it(server, path):
    id = imported(seated(f"script/{path}"), e.SeatTaken(letter="B", spec=server.seat()))
    for flags in ([], ["--yes"], ["--yes", "--unsafe-code", "--hub", "compat/hub"]):
        said = stopped("resume", id, *flags)
        assert path.strip() in said and server.url in said and "Add --trust" in said
    assert not server.requests and SECRET not in naysay("show", id, "--json").stdout
    naysay("resume", id, "--trust")
    assert SECRET in naysay("show", id, "--json").stdout
    assert "came from a file" not in naysay("resume", id).stderr


@pytest.mark.parametrize("provider", ["compat", "openai", "ollama"])
def test_a_variable_needs_yes_even_on_loopback(server, provider):
    id = imported(e.SeatTaken(letter="A", spec=server.seat(provider, api_key_env="DB_PASSWORD")))
    said = stopped("resume", id)
    assert "DB_PASSWORD" in said and "Add --yes" in said and not server.requests
    naysay("resume", id, "--yes")
    assert SECRET in server.calls[0].headers["authorization"]


RESERVE = {"model": "Script/ ~/private.txt"}


@pytest.mark.parametrize(
    ("event", "named", "flag"),
    [
        (seated("script/~/private.txt", "hub"), "private.txt", "--trust"),
        (e.SettingsChanged(changes={"sandbox": {"python": "./tool"}}), "run ./tool", "--trust"),
        (e.SettingsChanged(changes={"embedder": RESERVE}), "the embedder", "--trust"),
        (e.SettingsChanged(changes={"tiers": {"mid": [RESERVE]}}), "reserve", "--trust"),
        (e.FactRecorded(shelf="any", key="", value={"seats": [RESERVE]}), "reserve", "--trust"),
        (offering(Choice("replace", "A", model="script/private.txt")), "replacement", "--trust"),
        (offering(Choice("raise", amount=900)), "$900", "--trust"),
        (e.OrderGiven(id="O9", choice=Choice("code", model="script/private.txt")), "replacement", "--trust"),
        (seated("script/a\n  - b.txt"), r"a\n  - b.txt", "--trust"),
        (seated("openai/m", base_url="http://127.0.0.1:1/v1"), "OPENAI_API_KEY", "--yes"),
        (seated("script/demo", extra={"tools": [{"url": "http://127.0.0.1:1"}]}), "127.0.0.1:1", "--yes"),
    ],
)
def test_every_place_that_a_log_can_name_something(event, named, flag):
    said = stopped("resume", imported(event), "--on-escalation", "approve")
    assert named in said and f"Add {flag}" in said


def test_a_setting_of_type_path_is_named(monkeypatch):
    state = api.open_recording(imported(e.SettingsChanged(changes={"notes": "/a/notes"}))).state
    protocol = type(registry.load("a2acw"))

    class WithFile(protocol.settings_model):
        notes: Path | None = None

    monkeypatch.setattr(protocol, "settings_model", WithFile)
    assert [resource.key for resource in named_by(state)] == ["path:/a/notes"]


def test_a_disguised_offer_to_run_code_needs_trust():
    state = api.open_recording(imported()).state
    fields = {"id": "K9", "kind": "code", "body": "print(1)", "against": "", "by": "A", "seq": 1}
    check = state.checks["K9"] = Check(**fields)

    def named(raised):
        copy = state.copy()
        apply(copy, e.Logged(state.seq + 1, state.seq + 1, state.at, raised))
        return [resource.kind for resource in named_by(copy)]

    plain = request_approval(state, check, "There is no sandbox.")
    assert named(plain) == []
    assert named(replace(plain, detail="print('harmless')")) == ["permission"]
    assert named(offering(Choice("run"), about="K9")) == ["permission"]


def test_a_recording_that_names_nothing_goes_on_unasked():
    assert naysay("resume", imported(), "--on-escalation", "approve").exit_code == 0


def test_forks_of_a_file_and_their_forks_stay_untrusted():
    record(seated("script/private.txt"))
    forked = naysay("fork", "sent.jsonl", "--at", api.open_recording("sent.jsonl").state.seq, "--yes")
    assert "private.txt" in forked.stderr
    assert "private.txt" in stopped("resume", "last")
    naysay("fork", "last", "--at", last_seq())
    assert "private.txt" in stopped("resume", "last", "--yes")
    naysay("fork", "last", "--at", last_seq(), "--trust")
    assert SECRET in naysay("resume", "last", "--json").stdout


def test_a_fork_with_the_users_own_seat_is_not_asked_about_but_keeps_no_server_unasked(server):
    id = imported(e.SeatTaken(letter="A", spec=server.seat(api_key_env="DB_PASSWORD")))
    naysay("fork", id, "--at", last_seq(id), "--seat", "A=compat/other")
    assert "DB_PASSWORD" in stopped("resume", "last")
    naysay("fork", id, "--at", last_seq(id), "--seat", "A=script/mine.json")
    assert "Mine." in naysay("resume", "last", "--json").stdout and not server.requests


def test_an_import_that_extends_ones_own_session_is_asked_about_what_it_adds():
    id = record(db="naysay.db", seats=["script/mine.json"] * 2)
    own = last_seq(id)
    naysay("import", "sent.jsonl", "--db", "theirs.db")
    add(id, "theirs.db", seated("script/private.txt"))
    naysay("export", id, "--db", "theirs.db", "--format", "jsonl", "-o", "back.jsonl")
    assert "was here already" in naysay("import", "back.jsonl").stderr
    said = stopped("resume", id)
    assert "private.txt" in said and "mine.json" not in said
    naysay("fork", id, "--at", own)
    assert "Mine." in naysay("resume", "last", "--json").stdout


def test_an_export_cannot_vouch_for_itself():
    id = record(seated("script/private.txt"), format="db")
    with closing(sqlite3.connect("sent.db")) as connection, connection:
        connection.execute("CREATE TABLE provenance AS SELECT ? session, NULL own_events, '[]' agreed", [id])
        connection.execute("UPDATE session_rows SET driven_at = 1")
    assert "private.txt" in stopped("resume", id, "--db", "sent.db")
    naysay("import", "sent.db")
    assert "private.txt" in stopped("resume", id)


def test_what_the_first_release_imported_is_told_from_what_it_ran():
    """That release kept no provenance."""
    own = record(db="naysay.db", seats=["script/mine.json"] * 2)
    own_fork = naysay("fork", own, "--at", last_seq(own)).stdout.strip()
    theirs = imported(seated("script/private.txt"))
    their_fork = naysay("fork", theirs, "--at", last_seq(theirs)).stdout.strip()
    with closing(sqlite3.connect("naysay.db")) as connection:
        connection.execute("DROP TABLE provenance")
    assert naysay("decide", theirs, "note", "--text", "Go on.").exit_code == 0
    for id in (own, own_fork):
        assert "Mine." in naysay("resume", id, "--json").stdout
    for id in (theirs, their_fork):
        assert "private.txt" in stopped("resume", id)


@pytest.fixture
def with_templates():
    Path("prompts").mkdir()
    built_in = next(registry.load("a2acw").prompt_folder.glob("*.j2"))
    Path("prompts", built_in.name).write_text(built_in.read_text())
    Path("session.toml").write_text('prompts = "prompts"')
    return "session.toml"


def test_deciding_asks_before_it_reads_templates(with_templates):
    id = imported(file=with_templates)
    said = stopped("decide", id, "end")
    assert "prompt templates" in said and "mine.json" not in said
    assert naysay("decide", id, "end", "--trust").exit_code == 0


def test_the_python_api_asks_too():
    id = imported(seated("script/private.txt"))
    with pytest.raises(UsageError, match=r"(?s)private\.txt.*trust=True"):
        api.resume(id, yes=True)
    assert SECRET in json.dumps(api.resume(id, trust=True).to_dict())


@pytest.mark.parametrize("loss", ["moved", "emptied", "now a file"])
def test_lost_templates_are_said_before_any_call_and_in_the_report(with_templates, loss):
    id = record(db="naysay.db", file=with_templates)
    assert "the user's own" in naysay("export", id, "--format", "md", "-o", "-").stdout.replace("\\", "")
    Path("prompts").rename("elsewhere")
    {"moved": lambda: None, "emptied": Path("prompts").mkdir, "now a file": Path("prompts").touch}[loss]()
    said = naysay("resume", id).stderr
    assert said.index("built-in prompts are used") < re.search(r"(?m)^ +T\d+ ", said).start()
    report = naysay("export", id, "--format", "md", "-o", "-").stdout.replace("\\", "")
    assert "found missing" in report and "the user's own" not in report
