"""What holds for the recording of any protocol, run through the real engine."""

import pytest

from naysay.analysis.reports import exports
from naysay.analysis.reports.as_json import session_json
from naysay.commands import AddNote, AttachSource
from naysay.engine import policy
from naysay.session.values import Source
from naysay.store import history
from naysay.store.database import Database
from naysay.store.forking import fork
from naysay.store.import_export import import_recording, read_recordings
from naysay.store.recording import recording_of
from naysay.store.redaction import withhold
from support.scenarios import NAMES, scenario
from support.sessions import resume, start


@pytest.mark.parametrize("name", NAMES)
async def test_a_recording_replays_travels_forks_and_withholds(name, database, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "CHECKPOINT_EVENTS", 16)
    played = scenario(name)
    engine = await start(database, played.spec(tmp_path), played.respond)
    live = []
    engine.subscribe(lambda commit: live.append(engine.state.copy()))
    engine.submit(AttachSource(Source("private.txt", "The zqsource is </source> zqsource.", "hash")))
    engine.submit(AddNote("Mind the zqnote."))
    final = await engine.run(decide=policy("approve"))
    recording = recording_of(database, final.id)

    assert all(recording.history.state_at(state.seq) == state for state in live)

    views = ["sessions", "seats", "turns", "calls", "claims", "challenges", "checks", "escalations", "health"]
    for format in ("jsonl", "db"):
        exports.save(recording, format, tmp_path / f"out.{format}")
        with Database(tmp_path / f"from-{format}.db") as other:
            import_recording(other, *read_recordings(tmp_path / f"out.{format}"))
            assert other.load(final.id) == final
            for view in views:
                ours, theirs = (
                    set(map(tuple, db.query(f"SELECT * FROM {view}"))) for db in (database, other)
                )
                assert ours == theirs

    assert any("zqnote" in turn["prompt"] for turn in session_json(final)["turns"])
    withheld = withhold(recording, ["sources", "notes"])
    for format in ("jsonl", "html", "md", "csv"):
        text = exports.as_text(withheld, format)
        assert final.id in text
        assert "zqsource" not in text
        assert "zqnote" not in text

    branch = await resume(
        database, fork(database, recording, final.seq // 2), played.respond, on_escalation="approve"
    )
    assert branch.status == final.status
    assert [turn.prompt for turn in branch.turns.values()] == [turn.prompt for turn in final.turns.values()]
