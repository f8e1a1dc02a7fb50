"""A loop that is parked between rounds goes on from the log with the very request that it would have sent."""

import json
import re

import pytest

from naysay.providers.gateway import Gateway
from support.calls import KEY
from support.seats import say
from support.servers import KEY_VARIABLE, ModelServer, Say
from support.sessions import resume, run, start
from support.tools import SEARCH, spec_with_table


def respond(call):
    if call.tools and len(call.results) < 4:
        return Say("Looking.", reasoning="Where is it?", calls=[SEARCH, ("guess", {})])
    return Say(say("It fell."))


def bodies(calls):
    """Without the random ids that naysay gives calls where their provider gave none."""
    return [re.sub(r'id": "[0-9a-f]{9}"', "", json.dumps(call.body)) for call in calls]


@pytest.mark.parametrize(
    ("provider", "api"),
    [("compat", None), ("compat", "responses"), ("anthropic", None), ("gemini", None), ("ollama", None)],
)
async def test_a_resumed_loop_sends_what_an_unbroken_one_does(database, tmp_path, monkeypatch, provider, api):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    gateway = Gateway()
    async with ModelServer(respond) as server:
        seat = server.seat(provider, api=api, context=32_768, record="inline")
        spec = spec_with_table(tmp_path, seats=[seat] * 2, max_exchanges=1)
        await run(database, spec, gateway)
        unbroken = server.calls[:]
        server.calls.clear()

        engine = await start(database, spec, gateway)
        engine.subscribe(lambda commit: len(engine.state.tool_calls) == 4 and engine.park())
        await engine.run()
        state = await resume(database, engine.state.id, gateway)
        await gateway.aclose()

    assert [call.status for call in state.tool_calls.values()] == ["ok", "error"] * 2
    assert bodies(server.calls) == bodies(unbroken)
    assert "Quarry Lane" in unbroken[2].results[2]
