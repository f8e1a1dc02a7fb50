"""naysay annotate"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.options import complete_session, database_option, json_option, print_json
from naysay.errors import UsageError, suggest

if TYPE_CHECKING:
    from naysay.session.state import State

EXAMPLES = """\b
Examples:
  naysay annotate last                   list them
  naysay annotate last T4 --tag sycophancy --comment "Gives way with no new evidence."
  naysay annotate last X2 --not-substantive --comment "It restates the question."
"""


@click.command("annotate", epilog=EXAMPLES)
@click.argument("reference", metavar="ID", shell_complete=complete_session)
@click.argument("target", metavar="[TURN|CHALLENGE]", required=False)
@click.option("--bookmark", is_flag=True, help="Bookmark the turn or item that you name.")
@click.option("--tag", "tags", multiple=True, help="Give it a tag. Can be repeated.")
@click.option("--comment", default="", help="A comment, or the reason for a ruling.")
@click.option(
    "--substantive/--not-substantive", default=None, help="Say whether a challenge really disputes its claim."
)
@click.option("--author", help="The name to sign with. Default: NAYSAY_AUTHOR, or your login name.")
@database_option
@json_option
def command(
    reference: str,
    target: str | None,
    bookmark: bool,
    tags: tuple[str, ...],
    comment: str,
    substantive: bool | None,
    author: str | None,
    db: Path,
    as_json: bool,
) -> None:
    """Bookmark, tag or comment on part of a session. The recording itself never changes."""
    from naysay.analysis.reports import findings
    from naysay.documents.model import Paragraph
    from naysay.documents.terminal import show
    from naysay.store import annotations
    from naysay.store.database import Database

    wanted: list[tuple[annotations.AnnotationKind, str]] = [
        ("tag", tag.strip()) for tag in tags if tag.strip()
    ]
    if bookmark:
        wanted.append(("bookmark", ""))
    if substantive is not None or comment.strip():
        wanted.append(("comment" if substantive is None else "ruling", comment.strip()))
    if bool(wanted) != bool(target):
        raise UsageError("Name a turn or a challenge, and give --bookmark, --tag, --comment or a ruling.")
    with Database(db, create=False) as database:
        session_id = database.resolve(reference)
        if target:
            id, seq = _place(database.load(session_id), target, ruling=substantive is not None)
            for kind, text in wanted:
                annotation = annotations.Annotation(
                    kind=kind,
                    target=id,
                    seq=seq,
                    author=author or annotations.default_author(),
                    text=text,
                    substantive=substantive if kind == "ruling" else None,
                )
                annotations.annotate(database, session_id, annotation)
        held = annotations.annotations_of(database, session_id)
    if as_json:
        print_json([asdict(annotation) for annotation in held])
    else:
        show(findings.annotations(held)[-1:] or [Paragraph(f"Session {session_id} has no annotations.")])


def _place(state: "State", target: str, ruling: bool) -> tuple[str, int]:
    places = {id: challenge.seq for id, challenge in state.challenges.items()}
    if not ruling:
        places |= {id: turn.seq for id, turn in state.turns.items()}
    for id, seq in places.items():
        if id.casefold() == target.casefold():
            return id, seq
    kind = "challenge" if ruling else "turn or challenge"
    raise UsageError(f"Session {state.id} has no {kind} '{target}'. {suggest(target, places)}")
