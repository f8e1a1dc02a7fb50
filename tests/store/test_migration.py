"""Opening a library that the first release wrote."""

import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from naysay.commands import Extend
from naysay.errors import UsageError
from naysay.store import library
from naysay.store.database import Database
from naysay.store.import_export import Imported, import_recording, read_recordings
from naysay.store.migration import FORMAT
from naysay.store.search import search
from support.seats import say
from support.sessions import resume

GOLDEN = Path(__file__).with_name("golden")
# Exits with no clean-up, as a kill does, before the Nth statement or the commit.
KILLED_AT = """
import itertools, os, sys
from pathlib import Path
from naysay.store.connection import connect, migrate
path, statements = Path(sys.argv[1]), itertools.count(1)
connection = connect(path)
connection.execute("PRAGMA cache_size = 1")
last = int(sys.argv[2])
connection.set_trace_callback(lambda sql: (next(statements) == last or sql == "COMMIT") and os._exit(9))
migrate(connection, path)
"""


@pytest.fixture
def old(tmp_path):
    """The golden library, in the journal mode of a user's."""
    path = Path(shutil.copy(GOLDEN / "format-1.db", tmp_path / "old.db"))
    plain(path, "PRAGMA journal_mode = WAL")
    return path


def plain(path, sql, *parameters):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.row_factory = lambda cursor, row: dict(sqlite3.Row(cursor, row))
        return connection.execute(sql, parameters).fetchall()


def dump(path):
    tables = plain(path, "SELECT name, sql FROM sqlite_master WHERE type = 'table'")
    return [(table, plain(path, f"SELECT * FROM {table['name']}")) for table in tables]


def test_every_view_reads_as_it_did_and_the_log_is_the_same(old):
    names = [row["name"] for row in plain(old, "SELECT name FROM sqlite_master WHERE type = 'view'")]
    before = {name: plain(old, f"SELECT * FROM {name}") for name in [*names, "session_rows", "annotations"]}
    (recording,) = read_recordings(old)
    with Database(old) as database:
        assert database.read(recording.id) == recording.history.log
        assert search(database, "regression mean")
    for name, rows in before.items():
        now = plain(
            old, f"SELECT {', '.join(f'[{column}]' for column in rows[0]) if rows else '*'} FROM {name}"
        )
        assert now == rows, name
    assert before["turns"][0]["prompt"]
    assert plain(old, "PRAGMA user_version") == [{"user_version": FORMAT}]
    assert plain(old, "SELECT DISTINCT v FROM events WHERE kind = 'turn_requested'") == [{"v": 2}]
    assert plain(old, "SELECT * FROM contents")


@pytest.mark.parametrize("packed", sorted(GOLDEN.glob("format-1-*.jsonl.gz")), ids=lambda path: path.name)
def test_every_protocols_prompts_and_replies_are_the_same_to_the_byte(old, packed):
    events = [json.loads(line) for line in gzip.decompress(packed.read_bytes()).splitlines()[1:]]
    with closing(sqlite3.connect(old)) as connection, connection:
        connection.executemany(
            "INSERT INTO events VALUES ('more', :seq, :commit, :at, :kind, :v, :data)",
            [event | {"data": json.dumps(event["data"])} for event in events],
        )
    Database(old).close()
    prompts = [event["data"]["prompt"] for event in events if event["kind"] == "turn_requested"]
    turns = plain(old, "SELECT prompt FROM turns WHERE session = 'more' ORDER BY seq")
    assert [row["prompt"] for row in turns] == [f"{p['system']}\n\n{p['user']}".strip() for p in prompts]
    replies = {
        event["data"]["id"]: event["data"]["reply"]["text"]
        for event in events
        if event["kind"] == "call_ended"
    }
    assert {
        row["id"]: row["reply"] for row in plain(old, "SELECT * FROM calls WHERE session = 'more'")
    } == replies


@pytest.mark.parametrize("statement", [12, 250, 0], ids=["in the schema", "in the events", "at the commit"])
def test_a_killed_migration_leaves_format_1_whole_and_the_next_one_succeeds(old, statement):
    before = dump(old)
    assert subprocess.run([sys.executable, "-c", KILLED_AT, old, str(statement)], check=False).returncode == 9
    assert (plain(old, "PRAGMA user_version"), dump(old)) == ([{"user_version": 1}], before)
    (recording,) = read_recordings(GOLDEN / "format-1.jsonl")
    with Database(old) as database:
        assert database.load(recording.id) == recording.state
    assert plain(old, "PRAGMA integrity_check") == [{"integrity_check": "ok"}]


@pytest.mark.parametrize("name", ["format-1.jsonl", "format-1.db"])
async def test_a_migrated_session_goes_on_and_its_old_export_is_the_same_session(old, name):
    (recording,) = read_recordings(GOLDEN / name)
    with Database(old) as database:
        assert import_recording(database, recording) == Imported(recording.id, 0, 0, known=True)
        more = Extend(max_exchanges=9)
        state = await resume(
            database, recording.id, lambda asked: say("More."), more, on_escalation="approve"
        )
        assert (state.status, state.exchange) == ("finished", 9)
        assert import_recording(database, recording) == Imported(recording.id, 0, 0, known=True)
        assert len(library.sessions(database)) == 1


async def test_a_session_parked_at_an_escalation_resumes(old):
    (recording,) = read_recordings(old)
    parked = next(each for each in recording.history.log if getattr(each.event, "status", "") == "parked")
    plain(old, "DELETE FROM events WHERE seq > ?", recording.history.commit_end(parked.seq))
    with Database(old) as database:
        assert database.load(recording.id).status == "parked"
        state = await resume(database, recording.id, lambda asked: say("More."), on_escalation="approve")
    assert (state.status, state.exchange) == ("finished", 8)


@pytest.mark.parametrize("data", ["{", '{"prompt": 7}', "[]"])
def test_a_damaged_session_is_left_as_it_was_and_the_others_open(old, data):
    plain(old, "INSERT INTO events VALUES ('bad', 1, 1, 0, 'turn_requested', 1, ?)", data)
    with Database(old) as database:
        assert database.load(database.resolve("last")).turns
        with pytest.raises(UsageError, match="damaged at event 1"):
            database.load("bad")
    assert plain(old, "SELECT v, data FROM events WHERE session = 'bad'") == [{"v": 1, "data": data}]


def test_a_read_only_library_is_read_without_being_migrated(old, monkeypatch):
    before = old.read_bytes()
    monkeypatch.setattr("os.access", lambda *arguments, **options: False)
    with Database(old) as database:
        turn = database.load(database.resolve("last")).turns["T1"]
        assert database.query("SELECT prompt FROM turns WHERE id = 'T1'")[0][0] == turn.prompt.text
    assert old.read_bytes() == before
