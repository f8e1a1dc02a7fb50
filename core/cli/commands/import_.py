"""naysay import"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.options import address, database_option, json_option, print_json, read_stdin, tell
from naysay.errors import UsageError
from naysay.text import count_of

if TYPE_CHECKING:
    from naysay.store.import_export import Imported
    from naysay.store.recording import StoredRecording

EXAMPLES = """\b
Examples:
  naysay import shared.jsonl
  gunzip -c shared.jsonl.gz | naysay import -
  naysay import replies/         a folder of Octagon replies
"""


@click.command("import", epilog=EXAMPLES)
@click.argument("path", type=click.Path(readable=False, path_type=Path))
@database_option
@json_option
def command(path: Path, db: Path, as_json: bool) -> None:
    """Add a recording to your sessions. If you already have it, add its new annotations.

    PATH is a jsonl or db export, a folder of Octagon replies, a claim-graph file or a panel pilot record.
    Importing the same thing again adds nothing.
    """
    from naysay.analysis.reports.as_json import session_json
    from naysay.store import import_export
    from naysay.store.database import Database

    warnings: Sequence[str] = ()
    if str(path) == "-":
        recordings = [import_export.jsonl_recording(read_stdin(import_export.MAX_JSONL_BYTES), Path("stdin"))]
    elif import_export.is_recording(path):
        recordings = import_export.read_recordings(path)
    else:
        recordings, warnings = _foreign(path)
    for warning in warnings:
        tell(f"Warning: {warning}")
    with Database(db) as database:
        ids = []
        for recording in recordings:
            imported = import_export.import_recording(database, recording)
            ids.append(imported.id)
            tell(_import_summary(recording, imported, db))
        if as_json:
            print_json(session_json(database.load(ids[-1])) | {"warnings": list(warnings), "imported": ids})
        else:
            click.echo("\n".join(ids))


def _foreign(path: Path) -> "tuple[list[StoredRecording], Sequence[str]]":
    from naysay.protocols import registry
    from naysay.store.recording import converted

    unloaded = ""
    for name in registry.names():
        try:
            protocol = registry.load(name)
        except UsageError as error:
            unloaded += f" {error}"
            continue
        if foreign := protocol.read_foreign(path):
            return [converted(foreign.log, path)], foreign.warnings
    cause = "is empty" if path.is_file() and not path.stat().st_size else "is no recording"
    raise UsageError(
        f"{path} {cause}. naysay imports its own jsonl and db exports, a folder of Octagon replies, "
        f"a claim-graph file or a panel pilot record.{unloaded}"
    )


def _import_summary(recording: "StoredRecording", imported: "Imported", db: Path) -> str:
    added = [
        count_of(n, noun)
        for n, noun in ((imported.events, "event"), (imported.annotations, "annotation"))
        if n
    ]
    if imported.known:
        return f"Session {imported.id} was here already: added {' and '.join(added) or 'nothing'}."
    renamed = f" Another session has the id {recording.id}." if imported.id != recording.id else ""
    withheld = (
        f" Its {' and '.join(recording.state.withheld)} were withheld." if recording.state.withheld else ""
    )
    return (
        f"Imported session {imported.id}, with {' and '.join(added)}.{renamed}{withheld} "
        f"Watch it with: naysay replay {address(imported.id, db)}"
    )
