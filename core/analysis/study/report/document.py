"""A study's report: the answer first, then the figures behind it, then the runs behind those."""

import json

from naysay.analysis.statistics import RESAMPLES
from naysay.analysis.study.report import sections
from naysay.analysis.study.report.as_json import findings_json, replay_command
from naysay.analysis.study.report.comparisons import Readout
from naysay.analysis.study.report.findings import StudyFindings
from naysay.analysis.study.report.number_formats import VERDICTS, points
from naysay.analysis.study.report.outcome_table import write_outcomes
from naysay.documents.model import Bullets, Document, Fields, Heading, Paragraph, Table
from naysay.text import count_of, one_line

_MISSES_IN_A_TERMINAL = 20
_QUESTIONS = {
    "panel": "Does the panel beat one model on the same budget?",
    "hub": "Does the hub add anything?",
}


def text_of(findings: StudyFindings, format: str) -> str:
    """Render the report as md, html, json or csv."""
    from naysay.documents.html import to_html
    from naysay.documents.markdown import to_markdown

    if format == "json":
        return json.dumps(findings_json(findings), indent=2, allow_nan=False) + "\n"
    if format == "csv":
        return write_outcomes(findings.outcomes)
    return (to_html if format == "html" else to_markdown)(document_of(findings))


def document_of(findings: StudyFindings, terminal: bool = False) -> Document:
    """Build the report. For a terminal the answer comes last, where it stays in view."""
    tasks = len(findings.plan.tasks if findings.plan else findings.arms[0].outcomes)
    name = f"Study {findings.name}" if findings.plan else findings.name
    title = Heading(f"{name}: {count_of(tasks, 'task')}", 1)
    answers: Document = [*map(_answer, findings.readouts)]
    cautions = findings.warnings
    warnings: Document = [Heading("Warnings"), Bullets(cautions)] if cautions else []
    figures = [block for section in sections.IN_ORDER if findings.arms for block in section(findings)]
    body = [*figures, *_misses(findings, terminal), *_method(findings)]
    if terminal:
        return [title, *body, *warnings, *([Heading("Readout"), *answers] if answers else [])]
    return [title, *answers, *warnings, *body]


def _answer(readout: Readout) -> Paragraph:
    difference = readout.difference
    figure = f"{difference.a.name} − {difference.b.name} is {points(difference.estimate)} points"
    because = "no wrong answer reached the hub" if readout.finding == "not_testable" else figure
    finding = readout.finding.replace("_", " ").capitalize()
    return Paragraph(f"{_QUESTIONS[readout.tests]} {finding}: {because}.", strong=True)


def _misses(findings: StudyFindings, terminal: bool) -> Document:
    misses = [each for each in findings.outcomes if each.session and not each.right]
    if not (misses and findings.plan):
        return []
    keys = {task.id: task.expected for task in findings.plan.tasks}
    order = {task: number for number, task in enumerate(keys)}
    misses.sort(key=lambda each: order[each.task])
    said = [
        (each.given or VERDICTS[each.verdict]) + (" (flagged)" if each.flagged else "") for each in misses
    ]
    if not terminal:
        rows = [
            (each.task, each.arm, given, keys[each.task], replay_command(findings, each))
            for each, given in zip(misses, said, strict=True)
        ]
        return [
            Heading("Answers that were not right"),
            Table(("Task", "Condition", "Gave", "Key", "To see why"), rows),
        ]
    # Not a table, whose cells would fold the command that is there to be copied.
    commands = [replay_command(findings, each) for each in misses[:_MISSES_IN_A_TERMINAL]]
    width, lines = max(map(len, commands)), []
    for command, each, given in zip(commands, misses, said, strict=False):
        key = f", not {one_line(keys[each.task], 20)}" if keys[each.task] and each.given else ""
        lines.append(f"{command:{width}}  # {one_line(given, 40)}{key}")
    if len(misses) > len(commands):
        lines.append(f"and {len(misses) - len(commands):,} more, which --format md, html or csv lists.")
    return [Heading("Answers that were not right"), Paragraph("\n".join(lines))]


def _method(findings: StudyFindings) -> Document:
    plan = findings.plan
    seed, resamples = (plan.seed, plan.resamples) if plan else (0, RESAMPLES)
    pairs = [(arm.name, arm.models) for arm in plan.arms] if plan else []
    intervals = (
        f"95%. Wilson for rates; a percentile bootstrap over tasks for differences ({resamples:,} resamples, "
        f"seed {seed}). None is corrected for the number of comparisons."
    )
    pairs.append(("Intervals", intervals))
    if plan:
        pairs.append(("Plan", "Frozen before the first call, with the keys and the catalogue."))
        pairs.append(
            ("Escalations", "Decided by the approve policy. A flagged answer is graded like any other.")
        )
    return [Heading("Method"), Fields(pairs)]
