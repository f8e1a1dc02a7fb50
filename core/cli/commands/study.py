"""`naysay study`: make tasks, run them under several conditions, and report what differs."""

import json
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.options import database_option, json_option, print_json, tell, yes_option
from naysay.errors import UsageError, suggest
from naysay.formats.atomic_write import write_text

if TYPE_CHECKING:
    from naysay.analysis.study.report.findings import StudyFindings

PAUSED = 3
_FORMATS = {"md": "md", "markdown": "md", "html": "html", "htm": "html", "json": "json", "csv": "csv"}
_output_option = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file to write. Default: stdout.",
)
_force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")
_unsafe_option = click.option(
    "--unsafe-code",
    is_flag=True,
    help="Where there is no sandbox, run the models' code with access to your files.",
)


@click.group(
    "study",
    epilog="""\b
Examples:
  naysay study tasks --count 30 --seed 1 -o tasks.json
  naysay study run study.toml
  naysay study report last -o report.html
""",
)
def command() -> None:
    """Find out whether deliberation earns its cost, on your models and tasks."""


@command.command(
    epilog="""\b
Examples:
  naysay study tasks --count 30 --seed 1 -o tasks.json
  naysay study tasks --count 100 --type math --type data --difficulty hard
"""
)
@click.option("--count", type=click.IntRange(1, 5000), default=30, show_default=True, help="How many tasks.")
@click.option("--seed", type=int, help="The same seed gives the same tasks. Default: a fresh one.")
@click.option(
    "--difficulty",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    default="medium",
    show_default=True,
)
@click.option(
    "--type",
    "types",
    type=click.Choice(["math", "data", "code"], case_sensitive=False),
    multiple=True,
    help="The type of task. Can be repeated. Default: all three.",
)
@_output_option
@_force_option
@json_option
@database_option
def tasks(
    count: int,
    seed: int | None,
    difficulty: str,
    types: tuple[str, ...],
    output: Path | None,
    force: bool,
    **_: object,
) -> None:
    """Write fresh tasks as JSON, each with a right answer that is computed."""
    import secrets

    from naysay.analysis.study.tasks.generator import generate

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    document = {"seed": seed, "difficulty": difficulty, "tasks": generate(count, seed, difficulty, types)}
    _write_output(json.dumps(document, indent=2) + "\n", output, force)


@command.command(
    epilog="""\b
Examples:
  naysay study run study.toml           shows the estimated cost, and asks
  naysay study run study.toml --yes     run it again to continue where it stopped
  naysay study run last --budget 20
  naysay study run study.toml --scheduler tcp://127.0.0.1:8786
"""
)
@click.argument("reference", metavar="FILE|ID")
@click.option("--budget", type=click.FloatRange(0, min_open=True), help="Dollars for the whole study.")
@click.option(
    "--parallel",
    type=click.IntRange(1, 256),
    help="How many runs go on at once. Default: 8, or 1 on built-in models.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the sessions on this Dask cluster.")
@_unsafe_option
@yes_option
@json_option
@database_option
def run(
    reference: str,
    budget: float | None,
    parallel: int | None,
    scheduler: str | None,
    unsafe_code: bool,
    yes: bool,
    as_json: bool,
    db: Path,
) -> None:
    """Run a study, or go on with one. It exits with 3 if it pauses."""
    import asyncio

    from naysay.analysis.study.config.plan import Plan
    from naysay.analysis.study.config.saved_plan import settled
    from naysay.analysis.study.config.study_file import load_study_file
    from naysay.cli.study_progress import sit
    from naysay.store import studies
    from naysay.store.database import Database

    if budget is not None and not math.isfinite(budget):
        raise UsageError("--budget must be a number of dollars.")
    asked = load_study_file(Path(reference).expanduser(), tell) if _is_file(reference) else None
    with Database(db, create=asked is not None or db.exists()) as database:
        plan = (
            settled(database, asked) if asked else Plan.load(database, studies.resolve(database, reference))
        )
        plan = plan.model_copy(
            update={"budget_usd": budget or plan.budget_usd, "parallel": parallel or plan.parallel}
        )
        whole = asyncio.run(sit(database, plan, scheduler, unsafe_code, yes))
        begun = plan.id in studies.ids(database)
    if begun and (whole or as_json):
        _show(_findings(plan.id, db, unsafe_code), "json" if as_json else None, None, False)
    if not whole:
        raise SystemExit(PAUSED)


@command.command(
    epilog="""\b
Examples:
  naysay study report last
  naysay study report last -o report.html
  naysay study report outcomes.csv --json     columns: task, condition, correct
"""
)
@click.argument("reference", metavar="ID|CSV", default="last")
@click.option(
    "--format", help="md, html, json or csv. Default: the output's suffix, or tables for the terminal."
)
@_output_option
@_force_option
@_unsafe_option
@json_option
@database_option
def report(
    reference: str,
    format: str | None,
    output: Path | None,
    force: bool,
    unsafe_code: bool,
    as_json: bool,
    db: Path,
) -> None:
    """Report on a study, finished or not, or on a table of outcomes. It calls no model."""
    named = "json" if as_json else format or (output and output.suffix.lstrip(".")) or (output and "md")
    if named and named.casefold() not in _FORMATS:
        raise UsageError(f"There is no format '{named}'. {suggest(named, _FORMATS.values())}")
    _show(_findings(reference, db, unsafe_code), _FORMATS[named.casefold()] if named else None, output, force)


@command.command("list", epilog="\b\nExample:\n  naysay study list\n")
@json_option
@database_option
def list_studies(as_json: bool, db: Path) -> None:
    """List your studies, newest first."""
    from naysay.analysis.study.listing import listing, listing_document
    from naysay.documents import terminal
    from naysay.store.database import Database

    with Database(db, create=False) as database:
        entries = listing(database)
    if as_json:
        print_json([entry._asdict() for entry in entries])
    else:
        terminal.show(listing_document(entries))


def _is_file(reference: str) -> bool:
    """Whether the reference is a path. A study's id has no dot or slash."""
    return not reference.isalnum() or os.path.isfile(reference)  # noqa: PTH113 (pathlib's raises for a long name)


def _findings(reference: str, db: Path, unsafe_code: bool) -> "StudyFindings":
    from naysay.analysis.study.report.findings import findings_of_study, findings_of_table
    from naysay.store import studies
    from naysay.store.database import Database

    if _is_file(reference):
        return findings_of_table(Path(reference).expanduser(), tell)
    with Database(db, create=False) as database:
        return findings_of_study(database, studies.resolve(database, reference), unsafe_code)


def _show(findings: "StudyFindings", format: str | None, output: Path | None, force: bool) -> None:
    from naysay.analysis.study.report.document import document_of, text_of
    from naysay.documents import terminal

    if format is None:
        terminal.show(document_of(findings, terminal=True))
    else:
        _write_output(text_of(findings, format), output, force)


def _write_output(text: str, output: Path | None, force: bool) -> None:
    if output is None or str(output) in ("-", "/dev/stdout"):
        click.echo(text.encode(errors="replace"), nl=False)
        return
    output = output.expanduser()
    if output.exists() and not force:
        raise UsageError(f"{output} exists, and was left as it is. Choose another name, or add --force.")
    write_text(output, text)
    tell(f"Wrote {output}")
