"""naysay run"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from naysay.cli.options import (
    budget_option,
    effort_option,
    hub_option,
    literature_options,
    max_exchanges_option,
    max_tokens_option,
    read_input,
    roster_option,
    seat_option,
    seed_option,
)
from naysay.cli.runner import RunnerOptions, drive, previewed_spec, runner_options
from naysay.limits import MAX_QUESTION_CHARS

if TYPE_CHECKING:
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.store.database import Database

EXAMPLES = """\b
Examples:
  naysay run --question "Is 91 prime?" --seat local/small --seat local/small
  naysay run session.toml --budget 2
  naysay run --subject draft.pdf --source data.csv --roster frontier
  naysay run session.toml --headless --on-escalation approve --json

\b
Exit status: 0 finished, 1 failed, 2 bad input, 3 parked for you.
"""


def _protocols(ctx: click.Context, param: click.Parameter, begun: str) -> list[str]:
    from naysay.protocols import registry

    return [name for name in registry.names() if name.startswith(begun)]


@click.command("run", epilog=EXAMPLES)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--protocol",
    metavar="NAME",
    shell_complete=_protocols,
    help="a2acw (the default), panel, octagon or claims.",
)
@click.option("--question", help="What the seats deliberate. Give - to read it from stdin.")
@seat_option
@hub_option
@roster_option
@click.option(
    "--source",
    "sources",
    multiple=True,
    type=click.Path(),
    help="A document, table or folder to use as evidence. Can be repeated.",
)
@click.option(
    "--subject",
    multiple=True,
    type=click.Path(),
    help="A draft whose claims are to be tested. Can be repeated.",
)
@click.option(
    "--encoding", metavar="NAME", help="The sources' encoding, such as cp932. Detected if not given."
)
@click.option("--claim", "claims", multiple=True, help="A claim of yours, to be tested. Can be repeated.")
@click.option("--own-answer", metavar="TEXT", help="Note your answer first. The seats never see it.")
@seed_option
@effort_option
@max_tokens_option
@budget_option
@max_exchanges_option
@literature_options
@runner_options
def command(
    options: RunnerOptions,
    file: Path | None,
    question: str | None,
    claims: tuple[str, ...],
    budget: float | None,
    max_exchanges: int | None,
    literature: bool | str | None,
    **flags: Any,
) -> None:
    """Start a session, from flags or a session file. Flags override the file."""
    if question == "-":
        question = read_input("-", 4 * MAX_QUESTION_CHARS + 8)

    async def opener(database: "Database", models: "Models", host: "Host") -> "Launch":
        settings = {"max_exchanges": max_exchanges, "literature": literature}
        spec = await previewed_spec(
            host, file, question=question, claims=list(claims), budget_usd=budget, settings=settings, **flags
        )
        from naysay.engine import launch

        return await launch.start(database, spec, models, host)

    drive(options, opener)
