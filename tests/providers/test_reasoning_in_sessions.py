"""A seat's reasoning is recorded apart and reaches no other seat, however its reply arrives."""

import json
from pathlib import Path

import pytest

from naysay.commands import PasteReply
from naysay.config.models import SeatSpec
from support.seats import say
from support.servers import Raw, Say
from support.sessions import resume, run, session_spec


@pytest.mark.parametrize("way", ["streamed", "whole", "scripted", "manual"])
@pytest.mark.parametrize(
    "reasoned",
    ["<thought>My doubts.</thought>", "<|channel>thought\nMy doubts.<channel|>", "My doubts.</think>"],
)
async def test_reasoning_is_in_no_other_seats_prompt(database, gateway, server, way, reasoned):
    text = reasoned + say("It seems so.")
    whole = Raw({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})
    server.respond = lambda call: whole if way == "whole" else Say(list(text))
    Path("seat.toml").write_text(f"[[replies]]\ntext = {json.dumps(text)}")
    models = {"scripted": f"script/{Path('seat.toml').absolute()}", "manual": "manual/me"}
    seat = SeatSpec(model=models[way]) if way in models else server.seat()
    state = await run(database, session_spec(seats=[seat] * 2, max_exchanges=2, second_reader=False), gateway)
    if way == "manual":
        state = await resume(database, state.id, gateway, PasteReply(state.awaiting_paste[0].seat, text))
    first, second, *_ = state.turns.values()
    assert (first.text, first.reasoning.strip()) == ("It seems so.", "My doubts.")
    assert "It seems so." in second.prompt.text and "My doubts" not in second.prompt.text
