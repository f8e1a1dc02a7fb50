"""naysay artifacts"""

from pathlib import Path

import click

from naysay.cli.options import complete_session, database_option, json_option, print_json, tell
from naysay.errors import UsageError
from naysay.text import count_of, printable

EXAMPLES = """\b
Examples:
  naysay artifacts last
  naysay artifacts k7m2 -o builds/
"""


@click.command("artifacts", epilog=EXAMPLES)
@click.argument("reference", metavar="ID|FILE", shell_complete=complete_session)
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, readable=False, path_type=Path),
    help="The folder to write in. Default: ID-artifacts.",
)
@click.option("--force", "--yes", "-y", is_flag=True, help="Replace files that exist.")
@database_option
@json_option
def command(reference: str, output: Path | None, force: bool, db: Path, as_json: bool) -> None:
    """Save the program that each seat designed in an Octagon session.

    Each reply is saved as Markdown, with its code beside it. Files are named after the seat.
    """
    from naysay.protocols.octagon.artifact_files import artifact_files
    from naysay.store.database import Database
    from naysay.store.import_export import open_recording

    with Database(db, create=False) as database:
        state = open_recording(reference, database).state
    if state.protocol != "octagon":
        raise UsageError(f"Session {state.id} is no Octagon, so it has no artifacts. Try: naysay export")
    folder = (output or Path(f"{state.id}-artifacts")).expanduser()
    files = {folder / name: text for name, text in artifact_files(state).items()}
    if not files:
        raise UsageError(f"No seat of session {state.id} has answered round 3, so there is no artifact yet.")
    try:
        _write(folder, files, force)
    except OSError as error:
        raise UsageError(
            f"{error.filename} cannot be written: {error.strerror}. Choose another -o."
        ) from None
    if as_json:
        print_json({"id": state.id, "files": [str(path) for path in files]})
    else:
        click.echo(printable("\n".join(map(str, files))))
    tell(f"Wrote {count_of(len(files), 'file')}. Models wrote this code: read it before you run it.")


def _write(folder: Path, files: dict[Path, str], force: bool) -> None:
    if not force and (taken := next((path for path in files if path.exists() or path.is_symlink()), None)):
        raise UsageError(f"{taken} exists, so nothing was written. Choose another folder, or add --force.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        # Writing through a link would leave the folder.
        path.unlink(missing_ok=True)
        path.write_text(text, encoding="utf-8")
