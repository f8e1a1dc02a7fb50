"""A study's findings as JSON. Every rate is a fraction, and what is unknown is null."""

import shlex
from dataclasses import asdict
from typing import Any

from naysay.analysis.statistics import Estimate
from naysay.analysis.study.report.findings import StudyFindings
from naysay.analysis.study.report.measures import ArmResults, Rate
from naysay.analysis.study.report.number_formats import VERDICTS
from naysay.analysis.study.run.outcomes import Outcome


def replay_command(findings: StudyFindings, outcome: Outcome) -> str:
    elsewhere = f" --db {shlex.quote(str(findings.database))}" if findings.database else ""
    return f"naysay replay {outcome.session}{elsewhere}"


def findings_json(findings: StudyFindings) -> dict[str, Any]:
    plan = findings.plan
    keys = {task.id: task.expected for task in plan.tasks} if plan else {}
    return {
        "id": plan and plan.id,
        "runs_left": findings.runs_left,
        "conditions": {arm.name: _condition(arm) for arm in findings.arms},
        "differences": [
            {"a": each.a.name, "b": each.b.name, **_estimate("mean", each.estimate)}
            | {"n": len(each.tasks), "better": each.better, "worse": each.worse}
            for each in findings.differences
        ],
        "readout": [
            {
                "tests": each.tests,
                "a": each.difference.a.name,
                "b": each.difference.b.name,
                "finding": each.finding,
            }
            for each in findings.readouts
        ],
        "matched": {
            each.arm: {"panel": each.panel, "unit": each.unit, "ratio": each.ratio, "samples": each.samples}
            for each in findings.matches
        },
        "panel": {
            arm.name: {name: _rate(rate, rate.estimate) for name, rate in vars(rates).items()}
            for arm in findings.arms
            if (rates := arm.panel)
        },
        "review": {
            arm.name: {name: _rate(rate, rate.estimate) for name, rate in vars(scored).items()}
            for arm in findings.arms
            if (scored := arm.review)
        },
        "gauge": {
            arm.name: {
                each.name: {"wrong": each.wrong, "right": each.right, **_estimate("auc", each.auc)}
                for each in signals
            }
            for arm in findings.arms
            if (signals := arm.signals)
        },
        "errors_by_split": {
            arm.name: [{"split": split, **_rate(rate, rate.estimate)} for split, rate in errors.items()]
            for arm in findings.arms
            if (errors := arm.errors_by_split)
        },
        "audit": {
            name: {measure: _rate(rate, rate.exact) for measure, rate in vars(found).items()}
            | {"j": _estimate("value", found.j)}
            for name, found in findings.detections.items()
        },
        "warnings": findings.warnings,
        "suspect_keys": findings.suspect_keys,
        "misses": [
            {"task": each.task, "condition": each.arm, "verdict": each.verdict, "given": each.given}
            | {"expected": keys[each.task], "session": each.session, "replay": replay_command(findings, each)}
            for each in findings.outcomes
            if each.session and not each.right
        ],
    }


def _condition(arm: ArmResults) -> dict[str, Any]:
    verdicts, per_item = arm.verdicts, arm.per_item
    return {
        "n": len(arm.outcomes),
        "correct": verdicts["right"],
        **_estimate("accuracy", arm.accuracy),
        **{verdict: verdicts[verdict] for verdict in VERDICTS if verdict != "right"},
        "flagged": arm.flagged,
        "per_item": per_item and asdict(per_item),
        "by_type": {type: _rate(rate, rate.estimate) for type, rate in arm.by_type.items()},
    }


def _rate(rate: Rate, estimate: Estimate | None) -> dict[str, Any]:
    return {"count": rate.hits, "n": rate.n, **_estimate("value", estimate)}


def _estimate(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    figures = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
    return dict(zip((name, "low", "high"), figures, strict=True))
