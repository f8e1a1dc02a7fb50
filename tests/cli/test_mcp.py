"""`naysay mcp`, driven by the official client."""

import asyncio
import os
import shlex
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from naysay.cli.mcp_server.limits import Limits
from naysay.cli.mcp_server.server import build_server
from naysay.cli.mcp_server.sessions import Sessions
from naysay.paths import config_path
from support.commands import NAYSAY, naysay
from support.seats import say
from support.servers import ModelServer
from support.sessions import run, session_spec, until
from support.streams import Say

REPLY = say("It holds.", claims=[], challenges=[])
PRICE = "price = { input = 0, output = 1000 }\nmax_tokens = 100\n"


def seats(server, more=""):
    return "".join(
        f'[[seats]]\nmodel = "compat/{name}"\nbase_url = "{server.url}/v1"\n{more}' for name in "ab"
    )


def write_file(server, top="", more="", table="max_exchanges = 2"):
    Path("s.toml").write_text(
        f"{top}\n{seats(server, more)}[a2acw]\nopening = false\nsecond_reader = false\n{table}"
    )


@asynccontextmanager
async def connected(database, file=Path("s.toml")):
    """In this process, which is quicker."""
    limits = Limits(file, None, None)
    sessions = Sessions(database, limits.budget_usd, yes=False)
    try:
        async with Client(build_server(limits, sessions)) as client:
            yield client
    finally:
        await sessions.aclose()


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content or result.content[0].text


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_the_official_client_drives_a_session_from_start_to_report(database):
    gate = asyncio.Event()
    async with ModelServer(lambda call: Say(REPLY, gate=gate)) as server:
        write_file(server)
        Path("data.txt").write_text("91 is 7 times 13.")
        program = StdioServerParameters(
            command=NAYSAY[0], args=[*NAYSAY[1:], "mcp", "s.toml"], env=dict(os.environ)
        )
        async with Client(program) as client:
            tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            assert list(tools) == [
                "start_session",
                "wait_for_session",
                "add_note",
                "get_report",
                "check_draft",
            ]
            assert list(tools["start_session"]["properties"]) == ["question", "protocol", "draft", "sources"]
            assert "anyOf" not in str(tools)
            id = (await ask(client, "start_session", question="Is 91 prime?", sources=["data.txt"]))["id"]
            await until(lambda: server.calls)
            assert (await ask(client, "wait_for_session", id=id, seconds=0.05))["status"] == "running"
            await ask(client, "add_note", id=id, text="Try dividing by seven.")
            gate.set()
            done = await ask(client, "wait_for_session", id=id)
            report = await ask(client, "get_report", id=id)
            assert "has ended" in await refusal(client, "add_note", id=id, text="Too late.")
    state = database.load(id)
    assert (done["status"], done["result"], done["cost_usd"]) == ("finished", state.result, None)
    assert "Is 91 prime?" in report and "convening agent's note" in report
    assert "7 times 13" in str(server.calls[0].body)
    assert "Try dividing by seven." in str(server.calls[1].body) and state.notes["N1"].by == "agent"


async def test_the_budget_is_one_total_and_the_file_is_read_once(database):
    async with ModelServer(lambda call: Say(REPLY, output_tokens=100)) as server:
        write_file(server, "budget_usd = 0.35", PRICE)
        async with connected(database) as client:
            write_file(server, "budget_usd = 100", PRICE)
            ends = []
            for _ in range(2):
                id = (await ask(client, "start_session", question="Well?", budget_usd=100))["id"]
                ends.append(await ask(client, "wait_for_session", id=id))
    assert [end["status"] for end in ends] == ["finished", "parked"]
    assert ends[1]["waiting_on"][0]["trigger"] == "budget" and len(server.calls) == 3


async def test_hosted_seats_need_a_budget_which_the_config_may_give(database):
    async with ModelServer(lambda call: REPLY) as server:
        config_path().parent.mkdir()
        for text, said in (("", "No seats"), (seats(server).replace("compat", "openai"), "need a budget")):
            config_path().write_text(text)
            async with connected(database, None) as client:
                assert said in await refusal(client, "start_session", question="Well?")
        assert not server.requests
        config_path().write_text(f"budget_usd = 3\n{seats(server, PRICE)}")
        async with connected(database, None) as client:
            id = (await ask(client, "start_session", question="Well?", protocol="Panel"))["id"]
    state = database.load(id)
    assert (state.protocol, state.budget_usd) == ("panel", 3) and state.status != "running"


async def test_an_escalation_parks_the_session_for_the_person(database):
    async with ModelServer(lambda call: REPLY) as server:
        write_file(server, table="max_exchanges = 6\nnudge_after = 1\nlapse_after = 2")
        async with connected(database) as client:
            id = (await ask(client, "start_session", question="Well?"))["id"]
            parked = await ask(client, "wait_for_session", id=id)
            assert parked["status"] == "parked" and parked["waiting_on"][0]["trigger"] == "lapse"
            assert shlex.split(parked["command"]) == ["naysay", "resume", id, "--db", str(database.path)]
            await ask(client, "add_note", id=id, text="Go on.")
            assert (await ask(client, "wait_for_session", id=id))["waiting_on"] == parked["waiting_on"]
            calls = len(server.calls)
            naysay("decide", id, "dismiss")
            await ask(client, "wait_for_session", id=id)
            assert len(server.calls) > calls


@pytest.mark.parametrize(
    "path", ["../outside.txt", "{root}/outside.txt", "link.txt", ".env", "~/outside.txt", "a\0b", "a" * 300]
)
async def test_paths_stay_inside_the_folder(database, tmp_path, monkeypatch, path):
    (tmp_path / "outside.txt").write_text("Private.")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("link.txt").symlink_to(tmp_path / "outside.txt")
    Path(".env").write_text("KEY=1")
    path = path.format(root=tmp_path)
    async with ModelServer() as server:
        write_file(server)
        async with connected(database) as client:
            said = [
                await refusal(client, "check_draft", draft=path),
                await refusal(client, "start_session", question="Well?", draft=path),
                await refusal(client, "start_session", question="Well?", sources=[path]),
            ]
    assert all(any(why in each for why in ("is outside", "is hidden", "as a path")) for each in said)
    assert not server.requests


async def test_a_draft_is_checked_with_no_seats_and_other_sessions_stay_private(database):
    own = await run(database, session_spec(max_exchanges=1), lambda asked: REPLY)
    Path("draft.md").write_text("The groups differed, t(28) = 1.20, p = .003.")
    async with connected(database, None) as client:
        (finding,) = (await ask(client, "check_draft", draft="draft.md"))["findings"]
        assert "t(28)" in finding["quote"]
        for id in (own.id, "last"):
            assert "no session" in await refusal(client, "get_report", id=id)
            assert "no session" in await refusal(client, "wait_for_session", id=id)


async def test_a_link_or_an_include_brings_nothing_in_from_outside(database, tmp_path, monkeypatch):
    (tmp_path / "outside.tex").write_text("Private, t(28) = 1.20, p = .003.")
    (tmp_path / "work/paper").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    Path("paper/link.tex").symlink_to(tmp_path / "outside.tex")
    Path("paper/main.tex").write_text("\\documentclass{article}\nPublic.")
    async with ModelServer(lambda call: REPLY) as server:
        write_file(server)
        async with connected(database) as client:
            assert not (await ask(client, "check_draft", draft="paper"))["findings"]
            for target in ("../../outside", "link"):
                Path("paper/other.tex").write_text(f"Text. \\input{{{target}}}")
                assert "is outside" in await refusal(client, "check_draft", draft="paper/other.tex")
            id = (await ask(client, "start_session", question="", draft="paper/main.tex"))["id"]
    (source,) = database.load(id).sources.values()
    assert source.role == "subject" and "Public" in source.text and "Private" not in source.text
