import asyncio
import json
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from naysay.config.models import Settings
from naysay.config.session_spec import build_spec
from naysay.errors import UsageError
from naysay.providers.base import Host
from naysay.tools.base import ToolContext, ToolError
from naysay.tools.mcp.schemas import portable_parameters
from naysay.tools.mcp.toolset import McpTools, offered_names
from support import mcp_server
from support.servers import ModelServer, Raw

FAULTY = {"name": "faulty", "command": [sys.executable, "-IS", mcp_server.__file__]}


async def agree(question):
    return True


@asynccontextmanager
async def opened(*servers):
    toolset = McpTools()
    try:
        offer = await toolset.open(ToolContext(Settings(mcp=servers), [], Host(agree)))
        yield {tool.spec.name: tool for tool in offer.tools}, offer.warnings
    finally:
        await toolset.aclose()


def all_end(pids):
    def running(pid):
        state = subprocess.run(["cat", f"/proc/{pid}/stat"], capture_output=True, text=True).stdout
        return bool(state) and state.rpartition(") ")[2][0] != "Z"

    deadline = time.monotonic() + 20
    while any(map(running, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(running, pids))


@pytest.mark.parametrize(("name", "why"), [("die", "stopped: out of paper"), ("flood", "more than 8 MB")])
async def test_a_server_that_fails_ends_the_call_and_serves_the_next(name, why, capfd):
    async with opened(FAULTY) as (tools, _):
        with pytest.raises(ToolError, match=why):
            await tools[name].run({})
        assert (await tools["echo"].run({"text": "back"})).output == "back"
    assert capfd.readouterr() == ("", "")


async def test_a_slow_call_ends_and_a_stuck_server_is_stopped_with_its_children():
    async with opened(FAULTY | {"timeout": 1.5}) as (tools, _):
        pids = (await tools["pids"].run({})).output.split()
        with pytest.raises(ToolError, match=r"did not answer in 1\.5 s"):
            await tools["sleep"].run({})
    assert all_end(pids)


def test_no_server_outlives_a_killed_naysay():
    program = f"""
import asyncio
from naysay.config.mcp_servers import McpServer
from naysay.tools.mcp.connection import Connection
async def main():
    connection = Connection(McpServer(**{FAULTY!r}), {{}})
    print((await connection.call("pids", {{}})).output, flush=True)
    await connection.call("sleep", {{}})
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as naysay:
        pids = naysay.stdout.readline().split()
        time.sleep(0.2)
        naysay.kill()
    assert len(pids) == 2 and all_end(pids)


async def test_a_server_that_cannot_start_is_a_warning(closed_address):
    silent = {"name": "silent", "command": ["sh", "-c", "cat >/dev/null"], "timeout": 0.3}
    servers = [
        {"name": "absent", "command": "no-such-program"},
        {"name": "down", "url": closed_address},
        silent,
    ]
    async with opened(*servers, FAULTY | {"allow": ["eco"]}) as (tools, warnings):
        for words in (
            "No such file or directory: 'no-such-program'",
            "'down' could not be reached",
            "did not answer",
            "'echo'?",
        ):
            assert words in "\n".join(warnings)
        assert "image content" in (await tools["picture"].run({})).output


async def test_a_command_gets_only_the_variables_that_it_names(monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", "other")
    monkeypatch.setenv("LAB_TOKEN", "a-token-of-some-length")
    async with opened(FAULTY | {"env": ["LAB_TOKEN"]}) as (tools, _):
        other, own = [
            (await tools["variable"].run({"text": name})).output for name in ("OTHER_API_KEY", "LAB_TOKEN")
        ]
    assert other == "unset" and own not in ("unset", "a-token-of-some-length")


async def test_a_url_is_reached_with_its_token(monkeypatch):
    monkeypatch.setenv("LAB_TOKEN", "token")
    server = ModelServer(
        lambda call: Raw(mcp_server.reply_to(call.body)) if "id" in call.body else Raw(b"", 202)
    )
    async with (
        server,
        opened({"name": "lab", "url": f"{server.url}/mcp", "api_key_env": "LAB_TOKEN"}) as (tools, _),
    ):
        assert (await tools["lab_run_python"].run({"text": "hello"})).output == "hello"
        assert server.calls[-1].headers["authorization"] == "Bearer token"
        await server.vanish()
        with pytest.raises(ToolError, match="could not be reached"):
            await asyncio.wait_for(tools["echo"].run({}), 20)


async def test_without_the_extra_one_line_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(UsageError, match=r"^.*uv tool install --force '\.\[mcp\]'.*$"):
        async with opened(FAULTY):
            pass


def test_names_are_distinct_and_valid_for_every_provider():
    listed = [
        ("a", "find"),
        ("b c", "find"),
        ("a", "a_find"),
        ("read", "source"),
        ("a", "source"),
        ("a", "1.x"),
    ]
    assert offered_names(listed) == ["a_find", "b_c_find", "a_find_2", "read_source_2", "a_source", "_1_x"]


def test_a_schema_loses_what_gemini_rejects_and_keeps_its_meaning():
    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/Node"}}, "additionalProperties": False}
    properties = {
        "tree": {"allOf": [{"$ref": "#/$defs/Node"}], "description": "A tree"},
        "limit": {"anyOf": [{"type": "null"}, {"type": "integer", "minimum": 1}], "default": 5},
        "mode": {"const": "fast"},
        "level": {"enum": [1, 2]},
        "title": {"type": ["array", "null"]},
        "anything": True,
    }
    plain = portable_parameters(
        {"$defs": {"Node": node}, "properties": properties, "required": ["mode", "gone"]}
    )
    assert not any(word in json.dumps(plain) for word in ("$", "Of", "additional", "const", "null"))
    assert (
        plain["required"] == ["mode"] and plain["properties"].pop("tree")["properties"]["next"]["properties"]
    )
    assert plain["properties"] == {
        "limit": {"type": "integer", "description": "(default: 5; minimum: 1)"},
        "mode": {"type": "string", "enum": ["fast"]},
        "level": {"type": "integer", "description": "(enum: [1, 2])"},
        "title": {"type": "array", "items": {"type": "string"}},
        "anything": {"type": "string"},
    }


def test_a_command_in_a_session_file_is_split_and_finds_its_script(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "my server.py").touch()
    (folder / "s.toml").write_text(
        '[[mcp]]\nname = "a"\ncommand = "python \'my server.py\'"\nargs = ["-v"]\nallow = "x"'
    )
    (server,) = Settings(**build_spec(folder / "s.toml").settings).mcp
    assert server.argv == ["python", str(folder / "my server.py"), "-v"] and server.allow == ("x",)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('[[mcp]]\nname = "a"', "either a command or a url"),
        ('[[mcp]]\nname = "a"\ncommand = "x"\nurl = "http://h"', "either a command or a url"),
        ('[[mcp]]\ncommand = "x"', "'mcp.name' is missing"),
        ('[[mcp]]\nname = "a"\ncommand = 5', "'mcp.command' .*the program and its arguments"),
        ('[[mcp]]\nname = "a"\ncommand = "x \'y"', "closing quotation"),
        ('[[mcp]]\nname = "a"\nurl = "ftp://h"', "write an address"),
        ('[[mcp]]\nname = "a"\nurl = "https://h/mcp?apiKey=SECRET"', "api_key_env"),
        ('[[mcp]]\nname = "a"\ncommand = "x"\nenv = {TOKEN = "SECRET"}', "names of variables"),
        ('[[mcp]]\nname = "a"\ncommand = "x"\n' * 2, "two servers are named 'a'"),
        ('literature = "yes please"', 'must be true, false or "unasked"'),
    ],
)
def test_a_mistake_is_named_with_its_line(text, why):
    Path("s.toml").write_text(text)
    with pytest.raises(UsageError, match=rf"s.toml, line \d+: .*{why}") as raised:
        build_spec(Path("s.toml"))
    assert "SECRET" not in str(raised.value)
