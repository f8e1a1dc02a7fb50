"""naysay search"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.options import database_option, json_option, print_json, tell
from naysay.text import one_line, printable

if TYPE_CHECKING:
    from naysay.store.search import Hit

EXAMPLES = """\b
Examples:
  naysay search regression mean        both words, in one passage
  naysay search '"speed cameras"'      that phrase
"""


@click.command("search", epilog=EXAMPLES, context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=50,
    show_default=True,
    metavar="N",
    help="The most matches to show.",
)
@click.option("--all", "study_runs", is_flag=True, help="Search the runs of studies too.")
@database_option
@json_option
def command(words: tuple[str, ...], limit: int, study_runs: bool, db: Path, as_json: bool) -> None:
    """Find words in questions, turns, claims, challenges, notes and annotations.

    Case is ignored, and a word also matches inside a longer one.
    """
    from naysay.store import library
    from naysay.store.database import Database
    from naysay.store.search import search

    text = " ".join(words)
    with Database(db, create=False) as database:
        found = search(database, text, limit=limit + 1, study_runs=study_runs)
        questions = {entry.id: entry.question for entry in library.sessions(database, study_runs=study_runs)}
    hits = found[:limit]
    if as_json:
        print_json([asdict(hit) for hit in hits])
    elif not hits:
        tell(f"Nothing in {db} matches '{one_line(text, 60)}'.")
    else:
        for session in dict.fromkeys(hit.session for hit in hits):
            click.secho(f"{session}  {printable(one_line(questions.get(session, ''), 70))}", bold=True)
            for hit in sorted((hit for hit in hits if hit.session == session), key=lambda hit: hit.seq):
                click.echo(f"  {click.style(_place(hit), dim=True)}\n    {_marked(hit)}")
    if len(found) > limit:
        tell(f"These are the latest {limit} matches. Add a word, or raise --limit.")


def _place(hit: "Hit") -> str:
    name = {"session": "the question", "annotation": "annotation"}.get(hit.kind, f"{hit.kind} {hit.id}")
    return printable(f"{name}{f' by {hit.seat}' if hit.seat else ''}, event {hit.seq}")


def _marked(hit: "Hit") -> str:
    text, parts, done = printable(hit.snippet), [], 0
    for start, end in hit.spans:
        if start >= done:
            parts += [text[done:start], click.style(text[start:end], reverse=True)]
            done = end
    return "".join(parts) + text[done:]
