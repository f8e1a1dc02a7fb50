"""A run is cited, and ruled on, in the ways that models write."""

import pytest

from support.arguments import claim, prose
from support.reading import read_session
from support.seats import say
from support.tools import FALL, TABLE, calling, needs_sandbox

FELL = "Crashes fell by 25%."


@needs_sandbox
@pytest.mark.parametrize(
    ("record", "named"),
    [
        ({"claims": [claim(FELL, run="u1, which I ran above")]}, "check 1"),
        ({"claims": [claim(FELL)], "checks": [{"claim": "C1", "run": "U1"}]}, "U1"),
        ({"claims": [claim(FELL)], "checks": [{"claim": "C1", "kind": "tool", "body": "U1 (above)"}]}, "K1"),
    ],
)
async def test_it_verifies_its_claim_with_no_follow_up_call(database, tmp_path, record, named):
    def reply(asked):
        records = {"primary": record, "observer": {"check_rulings": [{"check": named, "ruling": "supports"}]}}
        return say(prose(asked), **({} if asked.ordinal else records.get(asked.phase, {})))

    (tmp_path / "crashes.csv").write_text(TABLE)
    state = await read_session(database, calling(FALL, then=reply), sources=[str(tmp_path / "crashes.csv")])
    assert (state.checks["K1"].run, state.claims["C1"].verified) == ("U1", True)
    assert not any(turn.ignored for turn in state.turns.values())
    assert all(call.purpose == "prose" for call in state.calls.values())
