"""Large content is stored once, and what was sent can be rebuilt from it."""

import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from naysay.analysis.reports import exports
from naysay.errors import UsageError
from naysay.session import events as e
from naysay.session.events import Logged
from naysay.session.parts import Message, Part
from naysay.session.values import Prompt, RecordSpec, Reply, Source
from naysay.store import library
from naysay.store.codec import decode, encode
from naysay.store.contents import extract, hash_of, restore
from naysay.store.database import Database
from naysay.store.forking import fork
from naysay.store.import_export import import_recording, read_recordings
from naysay.store.recording import recording_of
from naysay.store.search import search
from support.logs import Log

TEXT = "Quagga-grade evidence, " + "with a long tail. " * 200
RECORDED = f"{TEXT}\n\n```json\n{{}}\n```\n"


def requested(id, prompt, **keys):
    return e.TurnRequested(
        id=id, seat="A", role="PRIMARY", phase="lead", origin="organic", prompt=prompt, **keys
    )


def with_source(database, id="s1"):
    log = Log(database, id).commit(e.SourceAttached(source=Source("memo.txt", TEXT, "hash")))
    for task in ("First?", "Second?", "Third?"):
        parts = (Part("source", TEXT, ref="memo.txt", before="<s>", after="</s>"), Part("text", task))
        turn = log.state.turns.next_id("T")
        log.commit(e.StepTaken(), requested(turn, Prompt(messages=[Message("user", parts)])))
        log.commit(e.TurnEnded(id=turn, outcome="ok", text="Fine."), e.ResultsRead())
    return log.close("parked")


def copies_in(path):
    return sum(
        file.read_bytes().count(b"Quagga-grade")
        for file in path.parent.glob(f"{path.name}*")
        if file.is_file()
    )


def test_a_source_is_held_once_on_disk_in_exports_and_in_memory(database, colleague, tmp_path):
    log = with_source(database)
    with_source(database, "s2")
    recording = recording_of(database, "s1")
    fork(database, recording, recording.history.last_seq)
    database.query("PRAGMA wal_checkpoint(TRUNCATE)")
    assert copies_in(database.path) == 1
    for format in ("jsonl", "db"):
        exports.save(recording, format, path := tmp_path / f"out.{format}")
        assert copies_in(path) == 1
        (read,) = read_recordings(path)
        import_recording(colleague, read)
        for state in (read.state, recording.state, colleague.load("s1")):
            assert state == log.state
            assert all(
                turn.prompt.parts[0].text is state.sources["memo.txt"].text for turn in state.turns.values()
            )


def test_a_reply_is_held_once_and_can_be_searched(database):
    log = Log(database)
    turn = log.ask()
    log.commit(
        e.CallEnded(id="T1.1", reply=Reply("stop", f"{TEXT}End.\n\n```json\n{{}}\n```")),
        e.TurnEnded(id=turn, outcome="ok", text=f"{TEXT}End."),
    ).close()
    assert database.load("s1") == log.state
    database.query("PRAGMA wal_checkpoint(TRUNCATE)")
    assert copies_in(database.path) == 1
    assert database.query("SELECT text FROM turns")[0][0] == f"{TEXT}End."
    assert [hit.id for hit in search(database, "quagga")] == [turn]
    with database.transaction() as connection:
        connection.execute("INSERT INTO passage_index (passage_index, rank) VALUES ('integrity-check', 1)")


def test_content_is_deleted_with_the_last_session_that_uses_it(database):
    with_source(database)
    branch = fork(database, recording_of(database, "s1"), 7)
    library.delete(database, "s1")
    assert database.load(branch).sources["memo.txt"].text == TEXT
    library.delete(database, branch)
    assert copies_in(database.path) == 0


_TEXTS = st.text(max_size=8) | st.text(min_size=1, max_size=4).map(lambda text: text * 256)
_PARTS = st.builds(
    Part, st.sampled_from(["text", "source", "reasoning"]), _TEXTS, before=_TEXTS, after=_TEXTS
)
_MESSAGES = st.builds(Message, st.sampled_from(["system", "user"]), st.lists(_PARTS, max_size=12).map(tuple))


@settings(derandomize=True, max_examples=12, deadline=None, database=None)
@given(st.lists(_MESSAGES, min_size=1, max_size=3))
@example([Message("user", (Part("text", '\xa0\r{"$text":"x"}\0 7\u3000'),))])
def test_the_views_give_a_prompt_to_the_byte_with_plain_sqlite(tmp_path_factory, messages):
    prompt, path = Prompt(messages=messages), tmp_path_factory.mktemp("views") / "views.db"
    reply = Reply("stop", parts=[Part("reasoning", "Hm."), Part("text", "1"), Part("text", RECORDED)])
    with Database(path) as database:
        log = Log(database).commit(requested("T1", prompt))
        log.commit(
            e.CallStarted(id="T1.1", turn="T1", purpose="prose", model="m"),
            e.CallEnded(id="T1.1", reply=reply),
        )
        log.commit(
            e.CallStarted(id="T1.2", turn="T1", purpose="record", model="m", prompt=Prompt("", TEXT))
        ).close()
        assert database.read("s1") == log.log
    with closing(sqlite3.connect(path)) as plain:
        assert plain.execute("SELECT prompt FROM turns").fetchall() == [(prompt.text,)]
        calls = plain.execute("SELECT prompt, reply, reasoning FROM calls ORDER BY id").fetchall()
        assert calls == [(prompt.text, "1" + RECORDED, "Hm."), (TEXT.strip(), None, None)]


@pytest.mark.parametrize(
    "data",
    [{"$text": hash_of(TEXT)}, {"$json": 1}, {"$parts": "x", "b": 2}, {"a": [{"$text": {"$text": ""}}]}],
)
def test_data_that_looks_like_a_reference_stays_data(data):
    prompt = Prompt(messages=[Message("user", (Part("text", TEXT, opaque=data),))])
    logged = Logged(1, 1, 0.0, requested("T1", prompt, record_spec=RecordSpec("r", data, "")))
    assert decode(encode(logged)) == logged


def test_a_lone_surrogate_in_large_content_is_replaced(database):
    Log(database).turn("Fine.", prompt=TEXT + "\ud800").close()
    assert database.load("s1").turns["T1"].prompt.user == TEXT + "\ufffd"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda line: line.replace("Quagga", "Zebra"), "does not match its hash"),
        (
            lambda line: json.dumps({"content": {"hash": hash_of(TEXT), "text": 7}}),
            r"event 5 \(source_attached\)",
        ),
        (lambda line: "", "content that is missing"),
        (lambda line: '{"content": 7}', "damaged at line 6"),
    ],
)
def test_an_export_whose_content_was_changed_or_lost_is_refused(database, tmp_path, change, message):
    with_source(database)
    lines = exports.as_text(recording_of(database, "s1"), "jsonl").split("\n")
    (tmp_path / "bad.jsonl").write_text(
        "\n".join(change(line) if "Quagga" in line else line for line in lines)
    )
    with pytest.raises(UsageError, match=message):
        read_recordings(tmp_path / "bad.jsonl")


def test_an_export_cut_inside_its_content_is_cut_short(database, tmp_path):
    with_source(database)
    whole = exports.as_text(recording_of(database, "s1"), "jsonl")
    (tmp_path / "cut.jsonl").write_text(whole[: whole.index("Quagga") + 50])
    with pytest.raises(UsageError, match="cut short"):
        read_recordings(tmp_path / "cut.jsonl")


def test_schemas_that_differ_only_in_their_ids_share_one_content():
    def asking(*ids):
        fields = {"target": {"enum": list(ids)}, "none": {"enum": []}, "verdict": {"enum": ["accept"]}}
        return {"schema": {"properties": fields, "description": 'Not a list: "enum":["C9"]'}}

    contents = {}
    for value in (asking("C1"), asking("C1", "X12"), asking()):
        assert restore(json.dumps(extract(value, contents)), contents) == value
    assert len(contents) == 1
