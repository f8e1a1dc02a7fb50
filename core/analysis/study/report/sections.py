"""The tables and plots of a study's report. A section with nothing to say is left out."""

from naysay.analysis.study.report import plots
from naysay.analysis.study.report.findings import StudyFindings
from naysay.analysis.study.report.measures import Rate, Signal
from naysay.analysis.study.report.number_formats import VERDICTS, dollars, fraction, percent, points
from naysay.documents.model import Document, Figure, Heading, Paragraph, Table

_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_PANEL_RATES = {
    "catch": "Catch: wrong, and sent back",
    "repair": "Repair: wrong, and ended right",
    "false_alarm": "False alarm: right, and sent back",
    "harm": "Harm: right, and ended wrong",
    "fixed": "Critique fixed a wrong answer",
    "broke": "Critique broke a right answer",
    "deadlock": "Deadlock",
}
_REVIEW_RATES = {
    "recall": "Recall: planted faults reported",
    "recall_by_evidence": "Planted faults shown by evidence",
    "raised": "Planted faults raised, upheld or not",
    "false_alarms": "False alarms, of the problems reported",
    "drafts_with_false_alarm": "Drafts with a false alarm",
    "drafts_with_false_evidence": "Drafts with one said to be shown by evidence",
}
_SIGNAL_NAMES = {"split": "opening split", "unexplained_moves": "unexplained moves", "deadlock": "deadlock"}
_NOT_MEASURED = "–"


def accuracy(findings: StudyFindings) -> Document:
    arms = findings.arms
    counts = [
        {VERDICTS[kind]: count for kind, count in arm.verdicts.items()} | {"flagged": arm.flagged}
        for arm in arms
    ]
    kinds = [
        kind
        for kind in (*VERDICTS.values(), "flagged")
        if kind == "wrong" or (kind != "right" and any(own.get(kind) for own in counts))
    ]
    rows = [
        (
            arm.name,
            f"{own.get('right', 0)}/{len(arm.outcomes)}",
            percent(arm.accuracy),
            *(str(own.get(kind, 0)) for kind in kinds),
        )
        for arm, own in zip(arms, counts, strict=True)
    ]
    plot = plots.intervals("Accuracy", [(arm.name, arm.accuracy) for arm in arms], _QUARTERS, "{:.0%}".format)
    document: Document = [
        Heading("Accuracy"),
        Table(("Condition", "Right", "Accuracy", *map(str.capitalize, kinds)), rows),
        Figure(plot, "Accuracy, with 95% Wilson intervals."),
    ]
    by_type = [arm.by_type for arm in arms]
    types = list(dict.fromkeys(type for own in by_type for type in own))
    if len(types) > 1:
        names, shares = (
            [arm.name for arm in arms],
            [[_share(own.get(t, Rate(0, 0))) for t in types] for own in by_type],
        )
        # The longer list runs down the page.
        if len(types) > len(arms):
            table = Table(("Task type", *names), list(zip(types, *shares, strict=True)))
        else:
            table = Table(
                ("By task type", *types), [(name, *own) for name, own in zip(names, shares, strict=True)]
            )
        document.append(table)
    return document


def differences(findings: StudyFindings) -> Document:
    if not findings.differences:
        return []
    named = [(f"{each.a.name} − {each.b.name}", each.estimate) for each in findings.differences]
    rows = [
        (name, points(each.estimate), str(each.better), str(each.worse), str(len(each.tasks)))
        for (name, _), each in zip(named, findings.differences, strict=True)
    ]
    plot = plots.intervals(
        "Differences", named, plots.around_zero(named), lambda tick: f"{100 * tick:.0f}", null=0
    )
    return [
        Heading("Paired differences"),
        Table(("Comparison", "Points", "Better", "Worse", "Pairs"), rows),
        Figure(
            plot, "Differences in accuracy, in points. A grey interval holds zero, and shows no difference."
        ),
    ]


def cost(findings: StudyFindings) -> Document:
    spent = [(arm, item) for arm in findings.arms if (item := arm.per_item)]
    if not spent:
        return []
    rows = [
        (arm.name, f"{item.tokens:,.0f}", dollars(item.cost_usd), f"{item.seconds:,.1f}")
        for arm, item in spent
    ]
    document: Document = [
        Heading("Cost per item"),
        Table(("Condition", "Tokens", "Dollars", "Seconds"), rows),
    ]
    for match in findings.matches:
        samples = ", ".join(f"{k} for {type}" for type, k in match.samples.items())
        said = f"Samples a task in {match.arm}: {samples}."
        if match.ratio is not None:
            said += f" It spent {match.ratio:.2f} times the {match.unit} of {match.panel}."
        document.append(Paragraph(said))
    if len(spent) > 1 and all(item.tokens for _, item in spent):
        if all(item.cost_usd for _, item in spent):
            marks = [(arm.name, item.cost_usd or 0, arm.accuracy) for arm, item in spent]
            plot = plots.accuracy_by_spend(
                marks, "dollars", lambda tick: f"${tick:.8f}".rstrip("0").rstrip(".")
            )
        else:
            marks = [(arm.name, item.tokens, arm.accuracy) for arm, item in spent]
            plot = plots.accuracy_by_spend(marks, "tokens", "{:,.0f}".format)
        document.append(Figure(plot, "What the spend buys. Higher and further left is better."))
    return document


def panel(findings: StudyFindings) -> Document:
    arms = {arm.name: rates for arm in findings.arms if (rates := arm.panel)}
    if not arms:
        return []
    rows = [
        (label, name, f"{rate.hits}/{rate.n}", percent(rate.estimate) if rate.estimate else _NOT_MEASURED)
        for measure, label in _PANEL_RATES.items()
        for name, rates in arms.items()
        for rate in [getattr(rates, measure)]
        if rates.catch.n + rates.harm.n or measure in ("fixed", "broke", "deadlock")
    ]
    return [
        Heading("The hub and the critique"),
        Table(("Measure", "Condition", "Count", "Rate"), rows),
        Paragraph(
            "The hub's rates go by the answer as it first saw it. "
            "Any question or failed check sends one back."
        ),
    ]


def review(findings: StudyFindings) -> Document:
    rows = [
        (label, arm.name, _share(rate), percent(rate.estimate) if rate.estimate else _NOT_MEASURED)
        for measure, label in _REVIEW_RATES.items()
        for arm in findings.arms
        if arm.review
        for rate in [getattr(arm.review, measure)]
    ]
    if not rows:
        return []
    return [
        Heading("Planted faults"),
        Table(("Measure", "Condition", "Count", "Rate"), rows),
        Paragraph(
            "A problem finds a fault if it quotes that passage, whatever its reason. Any other problem is a "
            "false alarm, even a real one that nobody planted. The intervals treat faults as independent, so "
            "they are too narrow where drafts differ. A review counts as right if it has every fault and "
            "no false alarm."
        ),
    ]


def gauge(findings: StudyFindings) -> Document:
    signals = [(arm.name, signal) for arm in findings.arms for signal in arm.signals]
    if not signals:
        return []
    rows = [
        (
            name,
            _name(each),
            fraction(each.auc) if each.auc else _NOT_MEASURED,
            f"{each.wrong}/{each.wrong + each.right}",
            _reads(each),
        )
        for name, each in signals
    ]
    document: Document = [
        Heading("Is the gauge worth trusting?"),
        Table(("Condition", "Signal", "AUC", "Wrong", "Reads as"), rows),
        Paragraph(
            "The AUC is the chance that a wrong answer's run looked worse than a right one's: a wider split, "
            "more moves with no grounds, a lower score, or a deadlock. "
            "0.5 is chance. The intervals are Newcombe's."
        ),
    ]
    if measured := [(f"{name}: {_name(each)}", each.auc) for name, each in signals if each.auc]:
        plot = plots.intervals("AUC", measured, _QUARTERS, "{:g}".format, null=0.5)
        document.append(
            Figure(plot, "Each signal as a warning of a wrong answer. A grey interval holds 0.5.")
        )
    return document


def errors_by_split(findings: StudyFindings) -> Document:
    rows = [
        (arm.name, f"{split:.2f}" if split else "none", _share(rate), percent(estimate))
        for arm in findings.arms
        for split, rate in arm.errors_by_split.items()
        if (estimate := rate.estimate)
    ]
    if not rows:
        return []
    return [
        Heading("Error rate by opening split"),
        Table(("Condition", "Opening split", "Wrong", "Error rate"), rows),
        Paragraph(
            "The split is the share of seats outside the largest camp, before any saw another's answer."
        ),
    ]


def audit(findings: StudyFindings) -> Document:
    if not findings.detections:
        return []
    rows, js = [], []
    for name, found in findings.detections.items():
        rates = (found.sensitivity, found.specificity)
        cells = [f"{_share(rate)}  {fraction(rate.exact)}" if rate.exact else _NOT_MEASURED for rate in rates]
        rows.append((name, *cells, fraction(found.j) if found.j else _NOT_MEASURED))
        js += [(name, found.j)] if found.j else []
    document: Document = [
        Heading("The audit"),
        Table(("Condition", "Sensitivity", "Specificity", "Youden's J"), rows),
        Paragraph(
            "Sensitivity is the share of reparametrisations called so, and specificity that of discoveries. "
            "An auditor that finds prior art for everything has J = 0. The intervals are Clopper–Pearson's, "
            "and J's combines the two."
        ),
    ]
    if js:
        plot = plots.intervals("Youden's J", js, (-1, -0.5, 0, 0.5, 1), "{:g}".format, null=0)
        document.append(Figure(plot, "Youden's J. A grey interval holds zero: no better than guessing."))
    return document


def _share(rate: Rate) -> str:
    return f"{rate.hits}/{rate.n}" if rate.n else _NOT_MEASURED


def _name(signal: Signal) -> str:
    return _SIGNAL_NAMES.get(signal.name, signal.name.upper())


def _reads(signal: Signal) -> str:
    if signal.auc and not signal.varied:
        return "never varied"
    if signal.auc:
        return "warns" if signal.auc.low > 0.5 else "misleads" if signal.auc.high < 0.5 else "not shown"
    if signal.wrong or signal.right:
        return "none was right" if signal.wrong else "none was wrong"
    return "not measured"


IN_ORDER = (review, audit, accuracy, differences, cost, panel, gauge, errors_by_split)
