import json
import os
import sqlite3
from contextlib import closing
from threading import Thread

import pytest

from naysay.errors import UsageError
from naysay.session import events as e
from naysay.store.annotations import Annotation, annotate, annotations_of
from naysay.store.import_export import (
    Imported,
    import_recording,
    open_recording,
    read_recordings,
    write_database,
)
from naysay.store.jsonl import to_jsonl
from naysay.store.recording import converted, recording_of
from naysay.store.redaction import withhold
from support.logs import Log

FUTURE = e.UnknownEvent(kind="from_the_future", version=3, data='{"a":  1.50}')


@pytest.fixture
def recording(database):
    Log(database).turn("Non: 7 × 13.\u2028\x9b 平均", chunks=2).commit(FUTURE).close()
    annotate(database, "s1", Annotation(kind="comment", target="T1", seq=6, author="first", text="Right."))
    return recording_of(database, "s1")


def export(recording, path):
    if path.suffix == ".db":
        write_database(recording, path)
    else:
        path.write_bytes(to_jsonl(recording).encode())
    return path


def take_in(database, path):
    (recording,) = read_recordings(path)
    return import_recording(database, recording)


@pytest.mark.parametrize("name", ["out.jsonl", "out.db"])
def test_export_then_import_gives_an_equal_session_and_twice_adds_nothing(
    database, colleague, recording, tmp_path, name
):
    path = export(recording, tmp_path / name)
    assert take_in(colleague, path) == Imported("s1", len(recording.stored), 1, known=False)
    assert take_in(colleague, path) == Imported("s1", 0, 0, known=True)
    copy = recording_of(colleague, "s1")
    assert (copy.history.log, copy.state, copy.annotations) == (
        recording.history.log,
        recording.state,
        recording.annotations,
    )
    for view in ("sessions", "seats", "turns", "calls"):
        ours, theirs = (
            list(map(tuple, each.query(f"SELECT * FROM {view}"))) for each in (database, colleague)
        )
        assert ours == theirs
    assert list(tmp_path.glob("out*")) == [path]


def test_a_file_replays_without_being_imported(colleague, recording, tmp_path):
    path = export(recording, tmp_path / "out.jsonl")
    assert open_recording(str(path), colleague).state == recording.state
    assert not colleague.holds("s1")
    with pytest.raises(UsageError, match=r"Did you mean 'out\.jsonl'"):
        open_recording(str(tmp_path / "otu.jsonl"), colleague)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_json_lines_can_come_through_a_pipe(recording, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=export, args=(recording, pipe), daemon=True).start()
    assert read_recordings(pipe)[0].state == recording.state


def test_a_longer_copy_extends_the_session_and_a_shorter_one_changes_nothing(database, colleague, tmp_path):
    log = Log(database).turn("One.")
    log.writer.flush().result()
    early = export(recording_of(database, "s1"), tmp_path / "early.jsonl")
    log.turn("Two.").close()
    late = export(recording_of(database, "s1"), tmp_path / "late.jsonl")
    take_in(colleague, early)
    assert colleague.load("s1").status == "interrupted"
    assert take_in(colleague, late).known
    assert take_in(colleague, early).events == 0
    assert colleague.load("s1") == log.state
    assert [row["reply"] for row in colleague.query("SELECT reply FROM calls")] == ["One.", "Two."]


def test_another_session_with_the_same_id_gets_a_new_one_once(colleague, recording):
    theirs = Log(colleague, question="Something else?").close()
    assert [import_recording(colleague, recording).id for _ in range(2)] == ["s1-2", "s1-2"]
    assert colleague.read("s1") == theirs.log


def test_a_conversion_is_known_again_though_it_is_dated_anew(database, tmp_path):
    log = Log(imported_from="replies").turn("One.").close().log
    first = import_recording(database, converted(log, tmp_path))
    again = import_recording(database, converted([each._replace(at=each.at + 9) for each in log], tmp_path))
    assert again == Imported(first.id, 0, 0, known=True)


@pytest.mark.parametrize("withheld", [[], ["notes"]])
def test_annotations_come_home_with_their_authors(database, colleague, recording, tmp_path, withheld):
    take_in(colleague, export(withhold(recording, withheld), tmp_path / "out.jsonl"))
    annotate(colleague, "s1", Annotation(kind="comment", target="T1", seq=6, author="second", text="Right."))
    back = export(recording_of(colleague, "s1"), tmp_path / "back.db")
    assert take_in(database, back) == Imported("s1", 0, 1, known=True)
    assert [annotation.author for annotation in annotations_of(database, "s1")] == ["first", "second"]
    assert database.load("s1") == recording.state


def test_json_lines_cut_anywhere_are_refused(recording, tmp_path):
    whole = to_jsonl(recording).encode()
    line_ends = [place + 1 for place, byte in enumerate(whole[:-1]) if byte == ord("\n")]
    for length in [*range(30, len(whole) - 1, 41), *line_ends, whole.index("平".encode()) + 1]:
        (tmp_path / "cut.jsonl").write_bytes(whole[:length])
        with pytest.raises(UsageError, match="cut short"):
            read_recordings(tmp_path / "cut.jsonl")


def test_a_database_cut_anywhere_is_refused(recording, tmp_path):
    whole = export(recording, tmp_path / "out.db").read_bytes()
    for length in (200, 4096, len(whole) // 2, len(whole) - 4096, len(whole) - 1):
        (tmp_path / "cut.db").write_bytes(whole[:length])
        with pytest.raises(UsageError, match="cut short"):
            read_recordings(tmp_path / "cut.db")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format":2', '"format":3', "newer release"),
        ('"session_started","v":1', '"session_started","v":2', "newer release"),
        ('"id":"s1"', '"id":"../s1"', "no valid id"),
        ('"seq":3,', '"seq":4,', "event 3 is missing"),
        ('"outcome":"ok"', '"outcome":"great"', r"event 11 \(turn_ended\): outcome"),
        ('"seat":"A"', '"seat":"Z"', "event 6 .* does not follow"),
        ('"at":1700000000.1', '"at":NaN', "time"),
        ('{"seq":2,', '{"seq":2', "line 3"),
        ('"kind":"comment"', '"kind":"scribble"', "line 17"),
        ('"settings":{}', '"settings":{"a":' + "[" * 70 + "]" * 70 + "}", "limit of 64"),
        ('"settings":{}', '"settings":{"a":' + "[" * 7000 + "]" * 7000 + "}", "limit of 64"),
        ('"cost_usd":0.01', '"cost_usd":NaN', "event 10 .* not finite"),
        ('"cost_usd":0.01', '"cost_usd":1e999', "event 10 .* not finite"),
    ],
    ids=lambda value: value[:24],
)
def test_a_damaged_or_newer_file_is_refused_with_its_cause(recording, tmp_path, old, new, message):
    (tmp_path / "bad.jsonl").write_bytes(to_jsonl(recording).replace(old, new, 1).encode())
    with pytest.raises(UsageError, match=message):
        read_recordings(tmp_path / "bad.jsonl")


@pytest.mark.parametrize(
    "change",
    ["UPDATE events SET at = 'noon'", "UPDATE events SET data = '{' WHERE v = 3", "DROP TABLE events"],
)
def test_a_damaged_database_is_refused(recording, tmp_path, change):
    path = export(recording, tmp_path / "out.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(change)
    with pytest.raises(UsageError, match=r"out\.db"):
        read_recordings(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_that_another_program_rewrote_still_read(recording, tmp_path, encoding):
    lines = [json.dumps(json.loads(line), sort_keys=True) for line in to_jsonl(recording).splitlines()]
    (tmp_path / "out.jsonl").write_bytes("\r\n\r\n".join(lines).encode(encoding))
    assert read_recordings(tmp_path / "out.jsonl")[0].state == recording.state
