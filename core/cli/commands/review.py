"""naysay review"""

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
    roster_option,
    seat_option,
    seed_option,
)
from naysay.cli.runner import RunnerOptions, drive, previewed_spec, runner_options

if TYPE_CHECKING:
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.store.database import Database

EXAMPLES = """\b
Examples:
  naysay review draft.docx data.xlsx --roster frontier --budget 5
  naysay review paper/main.tex results/ --literature
  naysay review draft.pdf --headless --on-escalation approve --json
  naysay export last -o review.html

\b
Exit status: 0 finished, 1 failed, 2 bad input, 3 parked for you.
"""


@click.command("review", epilog=EXAMPLES)
@click.argument("draft", type=click.Path())
@click.argument("data", nargs=-1, type=click.Path())
@seat_option
@hub_option
@roster_option
@click.option(
    "--session", "file", type=click.Path(path_type=Path), help="A session file, for its seats and settings."
)
@click.option(
    "--source",
    "sources",
    multiple=True,
    type=click.Path(),
    help="Another file of evidence, like DATA. Can be repeated.",
)
@click.option("--question", help="What the seats should look at most.")
@click.option("--claim", "claims", multiple=True, help="A claim of yours, to be tested too. Can be repeated.")
@click.option(
    "--max-items",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many of the points raised are ticked for trial at first. Default: 15.",
)
@click.option("--encoding", metavar="NAME", help="The files' encoding, such as cp932. Detected if not given.")
@seed_option
@effort_option
@max_tokens_option
@budget_option
@max_exchanges_option
@literature_options
@runner_options
def command(
    options: RunnerOptions,
    draft: str,
    data: tuple[str, ...],
    file: Path | None,
    sources: tuple[str, ...],
    claims: tuple[str, ...],
    budget: float | None,
    **flags: Any,
) -> None:
    """Review a draft against its data, and report what to fix.

    It checks the draft with no model, has every seat read it alone, lets you tick what they raised, and
    puts each ticked item on trial. DATA are tables, documents or folders that serve as evidence.
    """
    settings = {name: flags.pop(name) for name in ("max_items", "max_exchanges", "literature")}

    async def opener(database: "Database", models: "Models", host: "Host") -> "Launch":
        spec = await previewed_spec(
            host,
            file,
            subject=[draft],
            sources=[*data, *sources],
            claims=list(claims),
            budget_usd=budget,
            settings=settings,
            **flags,
        )
        from naysay.config.session_spec import as_review
        from naysay.engine import launch

        return await launch.start(database, as_review(spec), models, host)

    drive(options, opener)
