"""naysay graph"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from naysay.cli.options import complete_session, database_option, json_option, print_json, tell

if TYPE_CHECKING:
    from naysay.protocols.claims.graph import Graph

EXAMPLES = """\b
Examples:
  naysay graph last
  naysay graph k7m2 --semantic blake2b     the same, as a control
  naysay graph graph.json --json
  naysay graph --controls --seed 7         the synthetic controls alone
"""


@click.command("graph", epilog=EXAMPLES)
@click.argument("reference", metavar="[ID|FILE]", default="last", shell_complete=complete_session)
@click.option(
    "--semantic",
    type=click.Choice(["simhash", "blake2b"], case_sensitive=False),
    default="simhash",
    show_default=True,
    help="How a text is fingerprinted. blake2b ignores similarity, so it serves as a control.",
)
@click.option(
    "--controls",
    "controls_only",
    is_flag=True,
    help="Run the experiments on made-up graphs with a known answer.",
)
@click.option("--seed", type=int, default=1, show_default=True, help="Makes those made-up graphs repeatable.")
@database_option
@json_option
def command(reference: str, semantic: str, controls_only: bool, seed: int, db: Path, as_json: bool) -> None:
    """Test whether the wording of a claim graph's claims predicts disagreement. No model is called."""
    from naysay.documents.model import Document, Heading, Paragraph
    from naysay.documents.terminal import show
    from naysay.protocols.claims.experiments.controls import controls
    from naysay.protocols.claims.experiments.evaluation import Evaluation, controls_document, controls_json
    from naysay.protocols.claims.hashes import FINGERPRINTS

    fingerprint = FINGERPRINTS[semantic]
    data: dict[str, Any] = {"semantic": semantic}
    document: Document = []
    if not controls_only:
        name, graph, scripted = _open(reference, db)
        evaluation = Evaluation(graph, fingerprint)
        data |= {"id": name, "scripted": scripted} | evaluation.as_json()
        label = [Paragraph("Scripted seats wrote this graph, and no model.", strong=True)] if scripted else []
        document = [Heading(f"Claim graph {name}, by {semantic}"), *label, *evaluation.as_document()]
    found = controls(seed, fingerprint)
    if as_json:
        print_json(data | {"controls": controls_json(found, seed)})
    else:
        show(document + controls_document(found, seed))


def _open(reference: str, db: Path) -> "tuple[str, Graph, bool]":
    """Open a graph file or session. Return its name, its graph, and whether scripted seats wrote it."""
    from naysay.protocols.claims import graph_file
    from naysay.protocols.claims.continuation import session_graph
    from naysay.store.database import Database
    from naysay.store.import_export import open_recording

    if file := graph_file.read(Path(reference)):
        for warning in file.warnings:
            tell(f"Warning: {warning}")
        return Path(reference).name, file.graph, False
    with Database(db, create=False) as database:
        state = open_recording(reference, database).state
    return state.id, session_graph(state), state.scripted
