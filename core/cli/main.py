"""The `naysay` command. A subcommand's module is loaded only when it is used."""

import gc
import importlib
import os
import pkgutil
import sys
from pathlib import Path

import click

from naysay.cli import commands
from naysay.cli.options import database_option
from naysay.errors import NaysayError, UsageError, suggest
from naysay.text import printable

EXAMPLES = """\b
Examples:
  naysay                 choose a question and seats on screen
  naysay demo            a scripted session, with no download
  naysay run --question "Is 91 prime?" --seat local/small --seat local/small
  naysay review draft.docx data.xlsx
  naysay replay last
"""


class Commands(click.Group):
    def _modules(self) -> dict[str, str]:
        # A trailing underscore keeps a module's name off Python's keywords.
        return {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        modules = self._modules()
        if cmd_name in modules:
            command: click.Command = importlib.import_module(
                f"{commands.__name__}.{modules[cmd_name]}"
            ).command
            # Click would cut the sentence off at the end of its line.
            command.short_help = command.get_short_help_str(limit=200)
            return command
        if ctx.resilient_parsing:
            return None
        raise click.UsageError(f"There is no command '{cmd_name}'. {suggest(cmd_name, modules)}", ctx)


@click.group(
    "naysay",
    cls=Commands,
    invoke_without_command=True,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="naysay")
@database_option
@click.pass_context
def cli(ctx: click.Context, db: Path) -> None:
    """Have several language models argue over a question or a draft, while you moderate.

    Each model holds a seat. A session that needs your decision stops with an escalation, and one that
    you leave is parked until you resume it. Where a command takes ID, give a session's id or `last`.
    """
    ctx.obj = db
    if ctx.invoked_subcommand is None:
        from naysay.cli.open_tui import browse, has_terminal

        if has_terminal():
            from naysay.tui.home.start import StartScreen

            browse(db, StartScreen)
        else:
            click.echo(ctx.get_help())


def main() -> None:
    # httpx would import its own command line, with Pygments, wherever click and rich are installed.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # By default Python looks for cycles every 700 objects, which takes a tenth of a session's CPU.
    gc.set_threshold(20_000, 20, 50)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        cli()
    except NaysayError as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except Exception as error:
        if os.environ.get("NAYSAY_DEBUG"):
            raise
        click.echo(
            f"Error: naysay hit a fault of its own ({type(error).__name__}: {printable(str(error))}). "
            "What was logged is safe. Run again with NAYSAY_DEBUG=1, and report the trace.",
            err=True,
        )
        sys.exit(1)
