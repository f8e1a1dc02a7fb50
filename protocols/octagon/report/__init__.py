"""The Octagon's report: what was found, then what each seat committed to."""

from naysay.documents.model import Document
from naysay.protocols.kit import State
from naysay.protocols.octagon.analysis.findings import Findings
from naysay.protocols.octagon.report import overview, positions, seats


def report_of(state: State) -> Document:
    findings = Findings(state)
    coded = (
        positions.convergence,
        positions.concerns,
        positions.withheld,
        positions.divergence,
        positions.contributions,
        positions.matrix,
        positions.audit,
    )
    sections = (
        overview.summary,
        *(coded if findings.coded else (positions.withheld,)),
        seats.outcome,
        seats.artifacts,
        seats.criteria,
        seats.capability_table,
        seats.registrations,
        overview.syntheses,
        positions.quotations,
    )
    return [block for section in sections for block in section(findings)]
