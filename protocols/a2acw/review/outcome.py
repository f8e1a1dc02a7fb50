"""What became of each item of a review, and on what basis. The report, its JSON and studies all read this."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from naysay.protocols.a2acw.review import first_read, fixes, items
from naysay.protocols.a2acw.review.items import Item
from naysay.protocols.a2acw.review.records import Fix
from naysay.protocols.kit import HUMAN, Check, Claim, State
from naysay.protocols.kit.runs import cited_run
from naysay.session.state import ToolCall
from naysay.session.state.fates import refuting_checks, strongest_objection, supporting_checks
from naysay.store.redaction import GAP
from naysay.text import count_of

Group = Literal["shown", "opinion", "held", "untested"]


@dataclass(frozen=True)
class Row:
    item: Item
    claim: Claim | None
    group: Group
    verdict: str
    # The author's words. Without a `place` they were not found in the draft.
    quote: str
    problem: str
    right_figure: str
    wording: str
    checks: list[Check]
    # Runs that a first read cited, and that no check has taken up.
    runs: list[ToolCall]
    # The checks that decide it: those that contradict it, or else those that bear it out.
    deciding: list[Check]

    @property
    def to_fix(self) -> bool:
        return self.group in ("shown", "opinion")


def rows(state: State) -> list[Row]:
    """A row for each item: first the faults that evidence showed, each group in the docket's order."""
    written = fixes.written(state)
    made = [_row(state, item, written) for item in items.with_own_claims(state)]
    return sorted(made, key=lambda row: ("shown", "opinion", "held", "untested").index(row.group))


def _row(state: State, item: Item, written: dict[str, Fix]) -> Row:
    claim = state.claims.get(item.entry.claim or "")
    fix = written.get(claim.id if claim else item.id) or Fix(claim="")
    checks = [
        check
        for check in state.checks.values()
        if claim and claim.id in (check.claim, check.about.partition(":")[2]) and check.struck is None
    ]
    cited = dict.fromkeys(cited_run(point.run) or "" for point in item.points)
    taken_up = {check.run for check in checks}
    group, deciding = _group(state, item, claim)
    problem, figure, wording = item.problem, "", ""
    if item.finding:
        figure, wording = item.finding.expected, fix.wording or item.said("wording")
    elif claim and group in ("shown", "opinion"):
        objection = strongest_objection(state, claim)
        problem = (
            fix.problem or (objection and objection.problem) or problem or _no_objection(claim, deciding)
        )
        figure = fix.right_figure or item.said("right_figure")
        wording = fix.wording or claim.wording or item.said("wording")
    quote = item.quotation
    if "sources" in state.withheld:
        # Seats wrote these, but they repeat the draft's sentence and a check's output.
        quote, figure, wording = (text and GAP for text in (quote, figure, wording))
        problem = f"A {item.kind} failed a check with no model." if item.finding else problem
    return Row(
        item,
        claim,
        group,
        "wrong" if item.finding and group == "shown" else (claim and claim.verdict) or "untested",
        quote,
        problem,
        figure,
        wording,
        checks,
        [state.tool_calls[id] for id in cited if id in state.tool_calls and id not in taken_up],
        deciding,
    )


def _group(state: State, item: Item, claim: Claim | None) -> tuple[Group, list[Check]]:
    if claim is None:
        return "shown" if item.finding and item.entry.ticked else "untested", []
    if claim.verdict in fixes.FAULTY:
        # Only a check of the author's own words shows a fault in them.
        against = refuting_checks(state, claim, original=True)
        return "shown" if against and claim.verdict != "disputed" else "opinion", against
    if claim.verdict == "holds":
        return "held", supporting_checks(state, claim)
    return "untested", []


def _no_objection(claim: Claim, deciding: list[Check]) -> str:
    return f"A check contradicts this: {claim.text}" if deciding else f"This did not stand: {claim.text}"


def figure_is_traced(row: Row) -> bool:
    """Whether a check printed each figure of the right figure that is not the draft's own."""
    from naysay.checks.figures import figures_in

    if row.item.finding:
        return True
    # A misquotation's figures are only its author's.
    checks = [check for check in row.checks if (check.kind, check.outcome) != ("quote", "failed")]
    results = [check.result for check in checks if check.result and not check.result.no_evidence]
    printed = [figure.value for r in results for figure in figures_in(r.output or r.detail)]
    given = figures_in(row.right_figure)
    found = [any(figure.matches(value) for value in printed) for figure in given]
    own = {figure.value for figure in figures_in(row.quote)}
    return any(found) and all(hit or figure.value in own for hit, figure in zip(found, given, strict=True))


def headline(state: State, all_rows: list[Row]) -> str:
    """The one sentence that opens the report."""
    shown, opinions, held, untested = (
        sum(row.group == group for row in all_rows) for group in ("shown", "opinion", "held", "untested")
    )
    ended = state.over or state.ending
    so_far = "" if ended else " so far"
    rest = f", and {count_of(untested, 'point')} went untested" if untested and ended else ""
    if not shown + opinions:
        if not held:
            return f"No fault was established{so_far}, but no claim was shown to hold either."
        return f"Nothing to fix was found{so_far}: {count_of(held, 'claim')} held{rest}."
    judged = any(row.claim and row.claim.ruled_by == HUMAN for row in all_rows if row.group == "opinion")
    opinion = "judgement" if judged else "models' opinion"
    if shown and opinions:
        basis = f"evidence showed {shown}, and {opinions} {'rests' if opinions == 1 else 'rest'} on {opinion}"
    else:
        them = "it" if shown + opinions == 1 else "each"
        basis = f"evidence showed {them}" if shown else f"{them} rests on {opinion}, not on evidence"
    return f"The draft has {count_of(shown + opinions, 'problem')} to fix{so_far}: {basis}."


def as_json(state: State) -> dict[str, Any]:
    all_rows, checks = rows(state), state.draft_checks
    return {
        "summary": headline(state, all_rows),
        "problems": [_row_json(row) for row in all_rows if row.to_fix],
        "held": [_row_json(row) for row in all_rows if row.group == "held"],
        "untested": [_row_json(row) for row in all_rows if row.group == "untested"],
        "docket": [
            _item_json(item) | {"ticked": item.entry.ticked, "points": [p.model_dump() for p in item.points]}
            for item in items.on_docket(state)
        ],
        "findings": [asdict(finding) for finding in checks.findings] if checks else [],
        "remarks": [*(checks.remarks if checks else ()), *first_read.gaps(state)],
    }


def _item_json(item: Item) -> dict[str, Any]:
    names = ("id", "kind", "text", "problem", "place", "raised_by")
    return {name: getattr(item, name) for name in names} | {
        "severity": item.severity or None,
        "claim": item.entry.claim,
    }


def _row_json(row: Row) -> dict[str, Any]:
    is_evidence = row.group == "shown" or (row.group == "held" and bool(row.claim and row.claim.verified))
    return _item_json(row.item) | {
        "verdict": row.verdict,
        "basis": None if row.group == "untested" else "evidence" if is_evidence else "opinion",
        "quote": row.quote,
        "problem": row.problem,
        "right_figure": row.right_figure or None,
        "right_figure_traced": figure_is_traced(row) if row.right_figure else None,
        "wording": row.wording or None,
        "checks": [check.id for check in row.checks],
        "runs": [*(check.run for check in row.checks if check.run), *(run.id for run in row.runs)],
    }
