import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from naysay.errors import StoreError, UsageError
from naysay.session import events as e
from naysay.store import codec
from naysay.store.database import Database
from naysay.store.import_export import write_database
from naysay.store.recording import recording_of
from support.logs import Log
from support.sessions import until


def test_what_is_appended_reads_back_and_folds_to_the_same_state(database):
    log = Log(database).turn("No: 7 × 13.\u2028 \x00", chunks=3).close()
    assert database.read("s1") == log.log
    assert database.read("s1", after=5) == log.log[5:]
    assert database.load("s1") == log.state


def test_the_views_read_with_plain_sqlite(database):
    Log(database).turn("No.", prompt="Well?").close()
    with closing(sqlite3.connect(database.path)) as plain:
        rows = lambda sql: plain.execute(sql).fetchall()  # noqa: E731
        assert rows("SELECT id, question, status, cost_usd FROM sessions") == [
            ("s1", "Is 91 prime?", "finished", 0.01)
        ]
        assert rows("SELECT input_tokens, output_tokens FROM sessions") == [(10, 5)]
        assert rows("SELECT seat, outcome, prompt, text FROM turns") == [
            ("A", "ok", "Be brief.\n\nWell?", "No.")
        ]
        assert rows("SELECT served, prompt, reply FROM calls") == [("tree-2025", "Be brief.\n\nWell?", "No.")]


def test_a_lone_surrogate_does_not_stop_the_log(database):
    Log(database).turn("half \ud83d").close()
    assert database.load("s1").turns["T1"].text == "half \ufffd"


def test_a_session_has_one_driver_and_is_interrupted_without_one(database):
    log = Log(database)
    log.writer.flush().result()
    with Database(database.path) as other:
        assert other.load("s1").status == "running"
        with pytest.raises(UsageError, match="being run elsewhere"):
            other.claim("s1")
        log.close(status=None)
        assert other.load("s1").status == "interrupted"
        other.claim("s1").close()


async def test_sql_sees_that_a_session_has_lost_its_driver(database, tmp_path, monkeypatch):
    def statuses(path=database.path):
        with closing(sqlite3.connect(path)) as plain:
            return dict(plain.execute("SELECT id, status FROM sessions"))

    monkeypatch.setattr("naysay.store.writer.HEARTBEAT_SECONDS", 0.01)
    Log(database, "idle").writer.flush().result()
    Log(database, "dead").close(status=None)
    with database.transaction() as connection:
        connection.execute("UPDATE session_rows SET driven_at = driven_at - 60")
    await until(lambda: statuses() == {"idle": "running", "dead": "interrupted"})
    write_database(recording_of(database, "idle"), tmp_path / "copy.db")
    assert statuses(tmp_path / "copy.db") == {"idle": "interrupted"}


def test_the_claim_of_a_killed_process_is_released(database):
    script = (
        "import sys, pathlib; from naysay.store.database import Database; "
        "d = Database(pathlib.Path(sys.argv[1])); d.claim('s1'); print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", script, database.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert database.driven("s1")
        child.kill()
    assert not database.driven("s1")
    database.claim("s1").close()


def test_a_failed_write_is_kept_and_retried_and_holds_back_no_other_session(database):
    with database.transaction() as connection:
        connection.execute(
            "CREATE TRIGGER refuse BEFORE INSERT ON turn_rows WHEN new.session = 's1' "
            "BEGIN SELECT RAISE(ABORT, 'no room'); END"
        )
    log, other = Log(database), Log(database, "s2")
    log.writer.flush().result()
    log.turn("First.")
    other.turn("Unharmed.").close()
    with pytest.raises(StoreError, match="no room"):
        log.writer.flush().result()
    assert log.writer.error
    assert database.load("s1").turns == {}
    log.turn("Second.")
    with database.transaction() as connection:
        connection.execute("DROP TRIGGER refuse")
    log.close()
    assert log.writer.error is None
    assert (database.read("s1"), database.read("s2")) == (log.log, other.log)
    assert [row["reply"] for row in database.query("SELECT reply FROM calls WHERE session = 's1'")] == [
        "First.",
        "Second.",
    ]


def test_many_connections_create_and_share_one_database(tmp_path):
    def drive(number):
        with Database(tmp_path / "shared.db") as database:
            return Log(database, f"s{number}").turn("Yes.").close().log

    with ThreadPoolExecutor(6) as pool:
        logs = list(pool.map(drive, range(6)))
    with Database(tmp_path / "shared.db") as database:
        assert [database.read(f"s{number}") for number in range(6)] == logs


def test_references_are_ids_prefixes_or_last(database):
    with pytest.raises(UsageError, match="no session yet"):
        database.resolve("last")
    for id, study in [("bcd234", None), ("bcx999", None), ("zzz222", "trial")]:
        Log(database, id, study=study).close()
    assert [database.resolve(text) for text in ("last", "BCD", "zzz222")] == ["bcx999", "bcd234", "zzz222"]
    with pytest.raises(UsageError, match="begins 2 sessions"):
        database.resolve("bc")
    with pytest.raises(UsageError, match="Did you mean 'bcd234'"):
        database.resolve("bdc234")
    with pytest.raises(UsageError, match="no session"):
        database.resolve("%")


def test_unknown_kinds_are_kept_and_newer_versions_refused(database):
    unknown = e.UnknownEvent(kind="from_the_future", version=3, data='{"a":  1.50}')
    Log(database).commit(unknown).close()
    assert database.read("s1")[4].event == unknown
    with database.transaction() as connection:
        connection.execute("UPDATE events SET v = 2 WHERE seq = 1")
    with pytest.raises(UsageError, match="newer release"):
        database.load("s1")


def test_an_older_version_is_upgraded_on_read(monkeypatch):
    monkeypatch.setattr(e.NoteAdded, "VERSION", 2)
    monkeypatch.setitem(codec.UPGRADES, ("note_added", 1), lambda old: {"id": "N1", "text": old["words"]})
    logged = codec.decode(codec.Stored(1, 1, 0.0, "note_added", 1, '{"words": "Slow down."}'))
    assert logged.event == e.NoteAdded(id="N1", text="Slow down.")


@pytest.mark.parametrize(
    ("ours", "change", "message"),
    [(True, "PRAGMA user_version = 99", "newer release"), (False, "CREATE TABLE t (x)", "another program")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(tmp_path, ours, change, message):
    path = tmp_path / "other.db"
    if ours:
        Database(path).close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(change)
    before = path.read_bytes()
    with pytest.raises(UsageError, match=message):
        Database(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary, " * 20)
    with pytest.raises(UsageError, match="not a naysay database"):
        Database(tmp_path / "notes.txt")


def test_reading_creates_no_file(tmp_path):
    with Database(tmp_path / "absent" / "naysay.db", create=False) as database:
        assert database.query("SELECT * FROM sessions") == []
    assert list(tmp_path.iterdir()) == []


def test_a_read_only_database_opens_for_reading(tmp_path, monkeypatch):
    with Database(tmp_path / "kept.db") as database:
        log = Log(database).turn("Kept.").close()
    # Permission bits do not bind the root user, who may be running the tests.
    monkeypatch.setattr("os.access", lambda *arguments, **options: False)
    with Database(tmp_path / "kept.db") as database:
        assert database.load("s1") == log.state
        with pytest.raises(StoreError, match="read-only"), database.transaction() as connection:
            connection.execute("DELETE FROM events")
