"""A marker in every part of a draft and a workbook is in no export, whatever the seats did with them."""

import re

import pytest

import naysay
from naysay.analysis.reports import exports
from naysay.store.database import Database
from naysay.store.import_export import import_recording, read_recordings
from naysay.store.recording import recording_of
from naysay.store.redaction import withhold
from naysay.store.search import search
from support import office
from support.commands import naysay as cli
from support.seats import say
from support.servers import KEY_VARIABLE, Fail, ModelServer, Say
from support.streams import SIGNATURE
from support.tools import needs_sandbox

QUOTED = "Delays fell on every route"
CRASH = "import glob; float(open(glob.glob('*.csv')[0]).read())"
CALLS = [
    ("run_python", {"code": CRASH}),
    ("search_sources", {"query": "delays"}),
    ("read_source", {"name": "draft.docx", "section": "no such heading"}),
]


def files(folder, marker):
    def section(number):
        heading = office.paragraph(f"Part {number} of {marker}", style="Heading1")
        return heading + office.paragraph(f"Boat {number} of {marker} sailed. " * 60)

    found = office.paragraph(f"{QUOTED}, above all at {marker}, t(28) = 1.10, p < .001.")
    (folder / "draft.docx").write_bytes(office.docx_of(section(0), found, *map(section, range(1, 30))))
    sheets = {
        "Data": [[f"Title {marker}"], [], ["port", marker], [marker, 3], ["b", 4]],
        "More": [[marker], [1]],
    }
    (folder / "book.xlsx").write_bytes(office.xlsx_of(sheets, hidden=["More"]))
    (folder / "plot.png").write_bytes(office.image_of())
    return [folder / name for name in ("draft.docx", "book.xlsx", "plot.png")]


def seats(marker):
    def respond(call):
        if call.model == "echo":
            return Fail(422, f"Invalid input: …Boat 3 of {marker} sailed…")
        if call.tools and not call.results:
            return Say("", reasoning="I should look.", calls=CALLS)
        checks = dict.fromkeys(re.findall(r"check (K\d+)", str(call.messages)))
        return say(
            f"Reply {call.number}.\nFINAL: 3",
            position="the weather" if call.model == "m" else "the timetable",
            claims=[{"text": "Delays fell.", "confidence": "high", "quote": QUOTED, "quotation": QUOTED}],
            checks=[{"claim": "C1", "kind": "code", "body": "U1"}],
            check_rulings=[{"check": id, "ruling": "supports"} for id in checks],
        )

    return respond


@needs_sandbox
@pytest.mark.parametrize(("how", "marker"), [("debate", "Zqjxxzq"), ("review", "Qzzjxqjzx")])
def test_no_tool_reader_place_or_error_carries_it_out(tmp_path, monkeypatch, how, marker):
    monkeypatch.setenv(KEY_VARIABLE, "key")
    folder = tmp_path
    draft, *data = files(folder, marker)
    with ModelServer(seats(marker)) as server:
        keys = {"context": 14_000, "max_tokens": 500, "check_model": False}
        options = {
            "seats": [
                server.seat("anthropic", **keys),
                server.seat("compat", "n", tools=[], **keys),
                server.seat("compat", "o", tools=[], **keys),
                server.seat("compat", "echo", **keys),
            ],
            "max_exchanges": 3,
            "on_escalation": "approve",
            "yes": True,
            "db": folder / "library.db",
        }
        if how == "review":
            id = naysay.review(draft, *data, **options).id
        else:
            id = naysay.run(question="Why did delays fall?", sources=[draft, *data], **options).id
        assert cli("ask", id, "Why?", "--seat", "B", "--headless", "--db", options["db"]).exit_code == 0
    with Database(options["db"]) as database, Database(folder / "theirs.db") as theirs:
        whole = recording_of(database, id)
        secrets = [marker, SIGNATURE, whole.state.sources["plot.png"].images[0].data[40:120]]
        assert all(secret in exports.as_text(whole, "jsonl") for secret in secrets)
        assert all(marker in call.output for call in whole.state.tool_calls.values())
        copy = withhold(whole, ["sources"])
        for format in ("jsonl", "db", "html", "md", "csv"):
            exports.save(copy, format, folder / f"out.{format}")
            written = (folder / f"out.{format}").read_text("latin-1")
            assert [each for each in secrets if each in written] == [], format
        import_recording(theirs, *read_recordings(folder / "out.jsonl"))
        assert search(theirs, marker) == []
    assert [turn.text for turn in copy.state.turns.values()] == [t.text for t in whole.state.turns.values()]
