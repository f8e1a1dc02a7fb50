"""A small table, seats that use tools on it, and a tool with an effect outside the session."""

import asyncio
import json

import pytest

from naysay.checks import sandbox
from naysay.session.values import ToolResult, ToolSpec
from naysay.tools import toolbox
from naysay.tools.base import Approval, Opened, Tool, Toolset
from support.arguments import agree
from support.seats import use
from support.sessions import session_spec

needs_sandbox = pytest.mark.skipif(not sandbox.available(), reason="needs the sandbox")

TABLE = "site,before,after\nQuarry Lane,70,50\nMill Road,50,40\n"
FALL = """\
import csv
rows = list(csv.DictReader(open("crashes.csv")))
before, after = (sum(int(row[name]) for row in rows) for name in ("before", "after"))
print((before - after) / before)"""
SEARCH = ("search_sources", {"query": "quarry"})


def spec_with_table(folder, *arguments, **keys):
    (folder / "crashes.csv").write_text(TABLE)
    return session_spec(*arguments, sources=[str(folder / "crashes.csv")], **keys)


def calling(*calls, then=agree, seat="A"):
    """The seat makes the calls together in its first turn of each phase. `then` gives every other reply."""

    def respond(asked):
        first = asked.seat == seat and asked.ordinal == 0 and asked.tools and not asked.results
        return use(*calls) if first else then(asked)

    return respond


class Letters(Tool, Toolset):
    """Like an MCP server's tool, it is not safe to repeat. `sent` lists every start."""

    spec = ToolSpec("send", "Send a letter.", {"type": "object", "properties": {}})
    repeatable = reads_sources = False
    timeout_seconds = 5
    asks = hangs = False
    sent = None

    async def open(self, context):
        return Opened([self])

    def parse(self, arguments):
        return arguments

    def approval(self, arguments, seat):
        return Approval(f"Let seat {seat} send it?", json.dumps(arguments)) if self.asks else None

    async def run(self, arguments):
        self.sent.append(arguments)
        while self.hangs:
            await asyncio.sleep(0.005)
        return ToolResult("ok", f"Sent to {arguments['to']}.")


def install_letters(monkeypatch, **attributes):
    monkeypatch.setattr(toolbox, "TOOLSETS", [*toolbox.TOOLSETS, "support.tools:Letters"])
    for name, value in {"sent": [], **attributes}.items():
        monkeypatch.setattr(Letters, name, value)
    return Letters.sent
