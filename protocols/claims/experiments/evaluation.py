"""All that `naysay graph` finds, as JSON and as a document."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from naysay.documents.model import Document, Fields, Heading, Paragraph, Table
from naysay.protocols.claims.experiments import hypotheses, probes
from naysay.protocols.claims.experiments.controls import SHUFFLES, Control
from naysay.protocols.claims.experiments.measurement import Measurement
from naysay.protocols.claims.graph import Graph
from naysay.protocols.claims.hashes import Fingerprint
from naysay.protocols.claims.report import track_table
from naysay.protocols.claims.track_record import track_summary
from naysay.text import count_of

_TITLES = {
    "1": "1. Does scatter foretell a contradiction? (AUC)",
    "2": "2. Does nearness to good outcomes follow the track record? (r)",
    "3": "3. Does scatter order questions as contradictions do? (share of pairs)",
}
_MEASURES = {
    "simhash": "AUC of simhash bits",
    "blake2b": "AUC of blake2b bits",
    "confidence": "AUC of confidence gap",
    "distance": "AUC of distance",
    "stance": "AUC of stance score",
}
_SELECTORS = {
    "stance": "Recall, stance selector",
    "hamming": "Recall, Hamming selector",
    "band": "In the Hamming band",
}


@dataclass(frozen=True)
class ExperimentResult:
    """An experiment's main measurement, and its variants that treat adversarial turns the other way."""

    main: Measurement
    others: Mapping[str, Measurement]

    def as_json(self) -> dict[str, Any]:
        return self.main.as_json() | {name: other.as_json() for name, other in self.others.items()}

    def as_fields(self) -> Fields:
        labelled = {"result": self.main, **self.others}
        return Fields(
            [(name.replace("_", " ").capitalize(), _describe(each)) for name, each in labelled.items()]
        )


class Evaluation:
    def __init__(self, graph: Graph, fingerprint: Fingerprint) -> None:
        self.graph = graph
        self.experiments = {
            "1": ExperimentResult(
                hypotheses.foresight(graph, fingerprint),
                {"with_adversarial": hypotheses.foresight(graph, fingerprint, adversarial=True)},
            ),
            "2": ExperimentResult(
                hypotheses.reliability(graph, fingerprint),
                {"without_adversarial": hypotheses.reliability(graph, fingerprint, adversarial=False)},
            ),
            "3": ExperimentResult(hypotheses.order(graph, fingerprint), {}),
        }
        self.anchoring = ExperimentResult(
            probes.anchoring(graph), {"without_adversarial": probes.anchoring(graph, adversarial=False)}
        )
        self.collisions = probes.collisions(graph, fingerprint)

    def as_json(self) -> dict[str, Any]:
        return {
            "nodes": len(self.graph.nodes),
            "edges": len(self.graph.edges),
            "experiments": {name: reading.as_json() for name, reading in self.experiments.items()},
            "anchoring": self.anchoring.as_json(),
            "collision": {
                origin: {
                    part: {name: finding.as_json() for name, finding in findings.items()}
                    for part, findings in vars(collisions).items()
                }
                for origin, collisions in self.collisions.items()
            },
            "track_records": track_summary(self.graph),
        }

    def as_document(self) -> Document:
        sizes = {"question": self.graph.questions, "node": self.graph.nodes, "edge": self.graph.edges}
        document: Document = [
            Paragraph(", ".join(count_of(len(each), noun) for noun, each in sizes.items()) + ".")
        ]
        for name, reading in self.experiments.items():
            document += [Heading(_TITLES[name], 3), reading.as_fields()]
        anchoring = "Anchoring: how much more often is a claim below 0.7 confidence challenged?"
        document += [Heading(anchoring, 3), self.anchoring.as_fields()]
        for origin, collisions in self.collisions.items():
            which = "organic and audit" if origin == "organic" else origin
            document += [
                Heading(f"Collisions: {which} contradictions against other pairs", 3),
                _collision_fields(collisions),
            ]
        tracks = track_table(self.graph)
        return document + ([Heading("Track records", 3), tracks] if tracks.rows else [])


def _collision_fields(collisions: probes.Collisions) -> Fields:
    if (stance := collisions.recall["stance"]).missing:
        return Fields([("Result", _describe(stance))])
    pairs = [(_MEASURES[name], _describe(finding)) for name, finding in collisions.auc.items()]
    return Fields(
        pairs + [(_SELECTORS[name], _describe(finding)) for name, finding in collisions.recall.items()]
    )


def _describe(finding: Measurement) -> str:
    if finding.value is None:
        return f"insufficient_data: {finding.missing}"
    interval = f" [{finding.interval[0]:.2f}, {finding.interval[1]:.2f}]" if finding.interval else ""
    verdict = f", {finding.status} (bar {finding.bar})" if finding.bar else ""
    counts = ", ".join(f"{count:,} {name}" for name, count in finding.counts.items())
    return f"{finding.value:.3f}{interval}{verdict}; n = {finding.n:,}: {counts}"


def controls_json(found: Mapping[str, Control], seed: int) -> dict[str, Any]:
    each = {name: vars(control) | {"planted": control.planted.as_json()} for name, control in found.items()}
    return {"synthetic": True, "seed": seed, "experiments": each}


def controls_document(found: Mapping[str, Control], seed: int) -> Document:
    rows = [
        [
            name,
            _score(control.planted.value),
            control.planted.status,
            str(control.planted.n),
            _score(control.shuffled),
            f"{control.chance:g}",
        ]
        for name, control in found.items()
    ]
    return [
        Heading(f"Synthetic controls (seed {seed})", 3),
        Table(["Experiment", "Planted", "Verdict", "n", f"Mean of {SHUFFLES} shuffles", "Chance"], rows),
        Paragraph("These graphs are generated. They test the experiments, and say nothing of any model."),
    ]


def _score(value: float | None) -> str:
    return "none" if value is None else f"{value:.3f}"
