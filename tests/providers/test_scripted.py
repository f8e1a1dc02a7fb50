from pathlib import Path

import pytest

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from support.calls import SCHEMA, ask, ready

SCRIPT = """
delay = 0.001
[[replies]]
text = "First of all."
reasoning = "Hm."
record = { vote = "yes" }
[[replies]]
text = "Second."
[[replies]]
seat = "b"
text = "From B."
[[replies]]
origin = "adversarial"
text = "Attack."
[[replies]]
seat = "B"
phase = "closing"
text = "B closes."
"""


def scripted(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return SeatSpec(model=f"script/{Path(name).absolute()}")


@pytest.mark.parametrize(
    ("where", "text"),
    [
        ({"ordinal": 1}, "Second."),
        ({"ordinal": 7}, "Second."),
        ({"seat": "B"}, "From B."),
        ({"seat": "B", "origin": "adversarial"}, "Attack."),
        ({"seat": "B", "origin": "adversarial", "phase": "closing"}, "B closes."),
    ],
)
async def test_the_most_specific_replies_are_taken_in_turn(gateway, where, text):
    assert (await ask(gateway, scripted("s.toml", SCRIPT), **where)).text == text


async def test_prose_streams_with_its_record_and_claims_no_usage(gateway):
    streamed = []
    reply = await ask(gateway, scripted("s.toml", SCRIPT), streamed=streamed)
    assert reply.text == 'First of all.\n\n```json\n{"vote": "yes"}\n```'
    assert streamed[:3] == [("", "Hm."), ("First ", ""), ("of ", "")]
    assert (reply.ending, reply.usage, reply.cost_usd, reply.served) == ("stop", None, 0, "script")


async def test_a_call_for_the_record_gets_the_record_alone(gateway):
    assert (await ask(gateway, scripted("s.toml", SCRIPT), schema=SCHEMA)).text == '{"vote": "yes"}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.txt", "One\r\n--- \r\nZwölf\r\n---\r\n"),
        ("s.JSON", '["One", {"Text": "Zwölf"}]'),
        ("s.jsonl", '"One"\r\n\r\n"Zwölf"'),
        ("s.toml", 'Replies = ["One", "Zwölf"]'),
    ],
)
async def test_the_simple_forms_read_alike(gateway, name, text, encoding):
    assert (await ask(gateway, scripted(name, text, encoding), ordinal=1)).text == "Zwölf"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.toml", '[[replies]]\ntext = "a"\n[[replies]]\ntxet = "b"', "reply 2: .*Did you mean 'text'"),
        ("s.toml", '[[reply]]\ntext = "a"', "Did you mean 'replies'"),
        ("s.toml", "[[replies]\n", "line 1.*not valid TOML"),
        ("s.json", "[3]", "reply 1: it must be a text"),
        ("s.json", '[{"record": []}]', "reply 1: record"),
        ("s.json", "[" * 100_000, "not valid JSON"),
        ("s.txt", "\n---\n", "no list of replies"),
    ],
    ids=range(7),
)
async def test_a_mistake_in_a_script_is_placed(gateway, name, text, message):
    with pytest.raises(UsageError, match=message):
        await ready(gateway, scripted(name, text))


async def test_a_script_that_is_not_there_is_named(gateway):
    with pytest.raises(UsageError, match="no script or file called 'nowhere'"):
        await ready(gateway, SeatSpec(model="script/nowhere"))


async def test_a_turn_that_the_script_does_not_cover_fails_for_good(gateway):
    reply = await ask(gateway, scripted("s.json", '[{"phase": "closing", "text": "Bye"}]'))
    assert (reply.ending, reply.fault.retryable) == ("error", False)
    assert "phase 'exchange'" in reply.fault.message
