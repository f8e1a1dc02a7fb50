import csv
import io

from naysay.analysis.reports.as_json import session_json
from naysay.analysis.reports.exports import as_text
from naysay.session.values import Reply, Usage
from naysay.store.recording import recording_of
from support.seats import fail, say
from support.sessions import run, session_spec


async def test_tokens_that_a_server_did_not_report_are_unknown_in_every_form(database):
    replies = {
        "A": Reply("stop", say("Yes."), usage=Usage(10, 5)),
        "B": Reply("stop", say("Quite.")),
        "C": fail("quota"),
    }
    state = await run(database, session_spec(seats=3, max_exchanges=3), lambda asked: replies[asked.seat])
    by_seat = [10 * state.seats["A"].ledger.calls, None, 0]
    shown, recording = session_json(state), recording_of(database, state.id)
    assert [seat["input_tokens"] for seat in shown["seats"]] == by_seat
    assert shown["usage"] == {"input_tokens": None, "output_tokens": None}

    def column(view):
        return [row[0] for row in database.query(f"SELECT input_tokens FROM {view}")]

    assert (column("seats ORDER BY letter"), column("sessions")) == (by_seat, [None])
    assert column("turns ORDER BY seq LIMIT 3") == [10, None, 0]
    rows = list(csv.DictReader(io.StringIO(as_text(recording, "csv"))))
    assert [row["input_tokens"] for row in rows[:3]] == ["10", "", "0"]
    assert "| unknown | unknown |" in as_text(recording, "md")
    assert f"| {by_seat[0]} + unknown |" in as_text(recording, "md")
