"""naysay doctor"""

import shutil
import textwrap
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.options import database_option, json_option, print_json
from naysay.text import count_of, printable

if TYPE_CHECKING:
    from naysay.cli.diagnosis import Diagnosis

EXAMPLES = """\b
Examples:
  naysay doctor
  naysay doctor --models       with every model that your keys and servers offer
  naysay doctor --json | jq '.findings[] | select(.status == "problem")'
"""
_HEADINGS = {
    "keys": "Keys",
    "servers": "Servers",
    "agents": "Coding agents",
    "local": "Built-in models",
    "machine": "This machine",
}
_MARKS = {"ok": "✓", "absent": "·", "problem": "✗"}
_MODELS_SHOWN = 4
_NAME_WIDTH = 14


@click.command("doctor", epilog=EXAMPLES)
@click.option("--models", "all_models", is_flag=True, help="List every model, not only the first few.")
@database_option
@json_option
@click.pass_context
def command(ctx: click.Context, all_models: bool, db: Path, as_json: bool) -> None:
    """Check your set-up: API keys, servers, agents, the sandbox and the database.

    It shows no key and makes no paid call. The exit status is 1 if something that you set up does not work.
    """
    from naysay.cli.diagnosis import diagnose

    findings = diagnose(db)
    problems = sum(finding.status == "problem" for finding in findings)
    if as_json:
        print_json({"ok": not problems, "findings": [asdict(finding) for finding in findings]})
    else:
        for area, group in groupby(findings, key=lambda finding: finding.area):
            click.echo(_HEADINGS[area])
            for finding in group:
                click.echo(_lines(finding, all_models))
            click.echo()
        click.echo(f"{count_of(problems, 'problem')}, marked ✗." if problems else "No problems.")
    ctx.exit(1 if problems else 0)


def _lines(finding: "Diagnosis", all_models: bool) -> str:
    start = f"  {_MARKS[finding.status]} {finding.name:{_NAME_WIDTH}} "
    indent = " " * len(start)
    lines = textwrap.wrap(
        f"{finding.detail} {finding.advice or ''}",
        max(40, shutil.get_terminal_size((120, 0)).columns - len(start) - 1),
        break_long_words=False,
        break_on_hyphens=False,
    )
    shown = finding.models if all_models else finding.models[:_MODELS_SHOWN]
    lines += shown
    if hidden := len(finding.models) - len(shown):
        lines.append(f"and {hidden:,} more, listed with --models")
    return printable(start + f"\n{indent}".join(lines))
