"""naysay mcp"""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from naysay.cli.options import budget_option, database_option, roster_option, tell, yes_option
from naysay.errors import UsageError, install_advice

EXAMPLES = """\b
Examples:
  claude mcp add naysay -- naysay mcp seats.toml
  codex mcp add naysay -- naysay mcp --roster frontier --budget 5
"""


@click.command("mcp", epilog=EXAMPLES)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@roster_option
@budget_option
@yes_option
@database_option
def command(file: Path | None, roster: str | None, budget: float | None, yes: bool, db: Path) -> None:
    """Let your own agent start sessions, over the Model Context Protocol (MCP).

    Seats and the budget come from the session file FILE or your config, never from the agent. The budget is
    one total for all of the server's sessions. The agent can name only files inside the current folder.
    """
    if not find_spec("mcp"):
        raise UsageError(f"naysay mcp needs the MCP SDK. {install_advice('mcp')}")
    import asyncio

    from naysay.cli.mcp_server.limits import Limits

    limits = Limits(file, roster, budget)
    # It still serves: check_draft needs no seats, and a host shows a tool's error more plainly than a crash.
    if problem := limits.problem():
        tell(f"No session can start. {problem}")
    if sys.stdin.isatty():
        tell("Serving MCP on stdin and stdout. A host usually starts this: see naysay mcp --help.")

    from naysay.cli.mcp_server.server import serve
    from naysay.cli.mcp_server.sessions import Sessions
    from naysay.store.database import Database

    with Database(db) as database:
        asyncio.run(serve(limits, Sessions(database, limits.budget_usd, yes)))
    sys.exit(2 if problem else 0)
