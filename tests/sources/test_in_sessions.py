"""Figures, sheets and long drafts, from the file to the seats and the report."""

import json
import sqlite3
from contextlib import closing

from naysay.analysis.reports.as_json import session_json
from naysay.commands import End
from naysay.engine import launch
from naysay.providers.base import Host
from support.commands import naysay
from support.office import PICTURE, docx_of, image_of, in_base64, paragraph, xlsx_of
from support.seats import Seats, say, seat
from support.servers import Fail, ModelServer
from support.sessions import session_spec

FIGURE = image_of(size=(400, 300))


def test_a_figure_goes_to_seats_that_can_see_is_stored_once_and_is_withheld_with_its_source(saved, tmp_path):
    def respond(call):
        rejects = call.model == "rejects" and "image_url" in json.dumps(call.body)
        return Fail(400, "This model does not support image input") if rejects else say("Yes.", claims=[])

    saved("d.docx", docx_of(paragraph("Fares fell in winter.", PICTURE), picture=FIGURE))
    db, data = tmp_path / "n.db", in_base64(FIGURE)
    with ModelServer(respond) as server:
        seats = "".join(
            f'[[seats]]\nmodel = "compat/{model}"\nbase_url = "{server.seat().base_url}"\n{more}\n'
            for model, more in (("sees", ""), ("blind", "images = false"), ("rejects", ""))
        )
        file = saved("s.toml", f'question = "Why?"\nmax_exchanges = 3\nsources = ["d.docx"]\n{seats}')
        result = naysay("run", file, "--db", db, "--json", "--on-escalation", "approve")
    sent = {m: [json.dumps(c.body) for c in server.calls if c.model == m] for m in ("sees", "blind")}
    assert sum(data in body for body in sent["sees"]) > 1
    assert not any(data in body for body in sent["blind"])
    assert "d.docx has 1 figure that you cannot see" in sent["blind"][0]

    shown = json.loads(result.stdout)
    [letter] = [each["letter"] for each in shown["seats"] if each["model"] == "compat/sees"]
    assert shown["sources"][0]["images"] == [{"name": "image 1", "seen_by": [letter]}]
    naysay("export", "last", "--db", db, "-o", report := tmp_path / "r.md")
    assert f"d.docx, image 1: seen by seat {letter}, and not by seats" in report.read_text()
    with closing(sqlite3.connect(db)) as connection:
        assert "".join(connection.iterdump()).count(data) == 1
    naysay("export", "last", "--db", db, "-o", shared := tmp_path / "s.jsonl", "--withhold", "sources")
    assert data not in shared.read_text() and "image 1" not in shared.read_text()


async def test_a_draft_that_will_not_fit_a_seat_is_flagged_before_any_call(database, saved):
    draft = saved("long.md", "Fares fell in every harbour along the coast.\n\n" * 1500)
    book = saved("b.xlsx", xlsx_of({"one": [["n"], [1]], "two": [["n"], [2]]}))
    seats = [seat("narrow", context=8000), seat("wide", context=200_000)]
    spec = session_spec(seats=seats, subject=[str(draft)], sources=[str(book)])
    started = await launch.start(database, spec, Seats(lambda asked: say("Yes.")), Host())
    state = started.engine.state
    calls_before = len(state.calls)
    started.engine.submit(End())
    await started.engine.run()
    [warning] = [line for line in started.briefing if "will not fit" in line]
    named = [each.spec.model for letter, each in state.seats.items() if f"seat {letter}" in warning]
    assert warning.startswith("long.md") and named == [seats[0].model] and calls_before == 0
    assert [s["name"] for s in session_json(state)["sources"]] == [
        "long.md",
        "b.xlsx.one.csv",
        "b.xlsx.two.csv",
    ]


def test_a_figure_that_is_attached_and_also_in_the_draft_is_sent_once(saved, tmp_path):
    saved("fig.png", FIGURE)
    saved("d.md", "Fares fell.\n\n![Figure 1](fig.png)\n")
    with ModelServer(lambda call: say("Yes.", claims=[])) as server:
        seats = 2 * f'[[seats]]\nmodel = "compat/sees"\nbase_url = "{server.seat().base_url}"\n'
        file = saved(
            "s.toml", f'question = "Why?"\nmax_exchanges = 2\nsources = ["fig.png", "d.md"]\n{seats}'
        )
        result = naysay("run", file, "--db", tmp_path / "n.db", "--json", "--on-escalation", "approve")
    assert max(json.dumps(call.body).count(in_base64(FIGURE)) for call in server.calls) == 1
    assert "The sources have 1 figure." in result.stderr
    sources = json.loads(result.stdout)["sources"]
    assert [source["images"][0]["seen_by"] for source in sources] == [["A", "B"]] * 2
