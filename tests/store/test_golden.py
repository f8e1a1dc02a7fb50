"""Recordings as each released format wrote them. `golden/make.py` made them."""

import gzip
import json
from pathlib import Path

import pytest

from naysay.analysis.reports.as_json import session_json
from naysay.analysis.reports.exports import as_text
from naysay.commands import Extend
from naysay.protocols import registry
from naysay.session.events import UnknownEvent
from naysay.store.import_export import import_recording, read_recordings
from naysay.store.migration import FORMAT
from support.seats import say
from support.sessions import resume

GOLDEN = Path(__file__).with_name("golden")
NAMES = [f"format-{number}.{form}" for number in range(1, FORMAT + 1) for form in ("jsonl", "db")]


def narrowed(now, then):
    """Without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: narrowed(now[key], then[key]) for key in then}
    return [narrowed(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


@pytest.mark.parametrize("name", NAMES)
async def test_a_golden_recording_reads_as_it_did_and_can_go_on(database, name):
    (recording,) = read_recordings(GOLDEN / name)
    assert not any(isinstance(logged.event, UnknownEvent) for logged in recording.history.log)
    then = json.loads((GOLDEN / name).with_suffix(".json").read_text("utf-8"))
    id = import_recording(database, recording).id
    assert narrowed(session_json(database.load(id)), then) == then
    assert [annotation.author for annotation in recording.annotations] == ["reader"]
    state = await resume(
        database, id, lambda asked: say("More."), Extend(max_exchanges=9), on_escalation="approve"
    )
    assert (state.status, state.exchange) == ("finished", 9)


@pytest.mark.parametrize(
    "packed", sorted(GOLDEN.glob("*.jsonl.gz")), ids=lambda path: path.name.split(".")[0]
)
def test_each_protocols_golden_recording_gives_the_result_that_it_gave(packed, tmp_path):
    (tmp_path / "golden.jsonl").write_bytes(gzip.decompress(packed.read_bytes()))
    (recording,) = read_recordings(tmp_path / "golden.jsonl")
    then = json.loads(gzip.decompress(packed.with_name(packed.name.replace(".jsonl", ".json")).read_bytes()))
    state = recording.state
    assert narrowed(session_json(state), then) == then
    result = json.loads(json.dumps(registry.load(state.protocol).result(state)))
    assert narrowed(result, then["result"]) == then["result"]
    assert state.id in as_text(recording, "html")
