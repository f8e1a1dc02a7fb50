"""Judging code: by its tests, or by what it computes from the attached data."""

import ast
import re
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import replace

from naysay.checks.figures import StatedFigure, compare, figures_in, unread_scale
from naysay.checks.sandbox import Execution, run_code
from naysay.checks.syntax import parsed
from naysay.config.models import Sandbox
from naysay.session.state.items import Check, ToolCall
from naysay.session.values import CheckResult, Source
from naysay.text import one_line

_OUTPUT_CHARS = 8000
_FENCED = re.compile(r"^[ \t]*```(?:python3?|py)?[ \t]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE | re.I)
_ROUNDS = re.compile(r"round\(|\.\d[fg%]")
_BARE_FIGURE = re.compile(r"\s*[-+]?[\d.,]+(?:e[-+]?\d+)?\s*%?\s*")
_VERDICT = re.compile(r"(?:^|[:=?,]\s*|\d\s+)(true|false)\W*$", re.IGNORECASE)

# Parsing a model's code would print warnings about its escapes over the screen.
warnings.filterwarnings("ignore", module="<unknown>")


def check_code(check: Check, sources: Sequence[Source], sandbox: Sandbox, unsafe: bool) -> CheckResult:
    code, tests = unfenced(check.body), unfenced(check.tests or "")
    if flaw := flaw_in_tests(tests) if tests else None:
        return CheckResult("invalid", f"The tests {flaw}.")
    if not (code or tests):
        return CheckResult("invalid", "There is no code to run.")
    run = run_code(code, tests or None, sources, sandbox, unsafe or check.approved)
    if run.ending == "not_run":
        return CheckResult("not_run", run.problem)
    return _judged(check, run, code, tests, sources)


def check_cited_run(check: Check, call: ToolCall | None, sources: Sequence[Source]) -> CheckResult:
    """Judge a run's logged output as if the check had printed it."""
    if not (call and call.result and check.body):
        return CheckResult("invalid", f"There is no finished run {check.run} that it can cite.")
    if call.tool != "run_python":
        return CheckResult("invalid", f"{call.id} is no run of Python. To cite a source, quote it.")
    read = tuple(source for source in sources if source.name in call.result.data)
    if call.status == "ok":
        run = Execution("completed", stdout=call.output, read=read)
    else:
        run = Execution("crashed", one_line(call.output.rpartition("\n")[2], 200), stderr=call.output)
    return _judged(check, run, unfenced(check.body), "", sources)


def _judged(check: Check, run: Execution, code: str, tests: str, sources: Sequence[Source]) -> CheckResult:
    result = _by_tests(run) if tests else _by_output(run, code, check.against)
    if check.run and result.outcome == "passed" and not result.decisive:
        # The run was not written to test this claim, so only a reader can say that it does.
        result = replace(result, outcome="ran")

    has_data = any(source.form == "table" and source.role == "evidence" for source in sources)
    needs_data = not tests or (has_data and check.claim is not None)
    if result.decisive and needs_data and not any(source.role == "evidence" for source in run.read):
        result = replace(result, detail=f"{result.detail}, but the code read no data", decisive=False)
    elif result.decisive and not tests and _prints_a_constant(code):
        result = replace(result, detail=f"{result.detail}, but the code did not compute it", decisive=False)
    ignores_data = has_data and needs_data and not any(source.role == "evidence" for source in run.read)
    describes_data = result.outcome == "ran" and bool(run.read)
    constant = not (tests or describes_data) and _prints_a_constant(code)
    result = replace(result, no_evidence=ignores_data or constant)
    output = "\n".join(_clipped(text) for text in (run.stdout, run.stderr) if text.strip())
    return replace(result, output=output, data={source.name: source.sha256 for source in run.read})


def _by_tests(run: Execution) -> CheckResult:
    if run.ending == "completed":
        return CheckResult("passed", "The tests passed", decisive=True)
    if run.ending == "untested":
        return CheckResult("invalid", f"The tests could not run: {run.problem}")
    return CheckResult("failed", f"The tests did not pass: {run.problem}", decisive=True)


def _by_output(run: Execution, code: str, claim: str) -> CheckResult:
    """Judge the claim by the last line printed: True, False, or a figure to compare with its own."""
    if run.ending != "completed":
        lacks = run.problem.startswith("ModuleNotFoundError")
        advice = (
            ". Use pandas, NumPy, SciPy and the standard library, or name an environment in `sandbox.python`."
            if lacks
            else ""
        )
        return CheckResult("invalid", f"The code did not finish: {run.problem}{advice}")
    line = run.stdout.strip().rpartition("\n")[2][-1000:]
    shown = f"Printed “{one_line(line, 80)}”"
    if verdict := _VERDICT.search(line):
        return CheckResult("passed" if verdict[1].lower() == "true" else "failed", shown, decisive=True)
    printed, stated = figures_in(line), figures_in(claim)
    described = CheckResult("ran", f"Printed “{one_line(run.stdout[:1000], 80)}”")
    if not printed:
        if figures_in(run.stdout[-2000:]):
            return described
        return CheckResult("invalid", "The code's last line of output has no figure, True or False.")
    if not all(figure.is_year for figure in printed):
        printed = [figure for figure in printed if not figure.is_year]
        stated = [figure for figure in stated if not figure.is_year]
    if not stated:
        return CheckResult("passed", f"{shown}, but the claim states no figure to compare it with")

    comparison = compare(stated, printed)
    if comparison.confirmed and comparison.doubted:
        return CheckResult("passed", f"{shown}, which leaves {comparison.doubted[-1].text} unconfirmed")
    if not comparison.confirmed:
        if not _gives_one_figure(run.stdout):
            return described
        if doubt := unread_scale(stated, [figure.value for figure in printed]):
            return CheckResult("invalid", f"{shown}, {doubt}")
        if _ROUNDS.search(code) and any(_rounds_to(one, other) for one in stated for other in printed):
            return CheckResult("invalid", f"{shown}, which is rounded further than the claim's figure")
        return CheckResult("failed", f"{shown}, not {' or '.join(f.text for f in stated[:3])}", decisive=True)
    return CheckResult("passed", shown, decisive=True)


def _gives_one_figure(output: str) -> bool:
    """Whether the output has just one figure, or closes with one on a line of its own.

    Other output, such as a table of counts, describes the data, and so cannot fail a claim.
    """
    bare = [bool(_BARE_FIGURE.fullmatch(line)) for line in output.strip().splitlines()[-2:]]
    return bare == [False, True] or sum(not figure.is_year for figure in figures_in(output[-2000:])) <= 1


def _rounds_to(claimed: StatedFigure, printed: StatedFigure) -> bool:
    return printed.matches(claimed.value, claimed.percent)


def unfenced(text: str) -> str:
    blocks = _FENCED.findall(text) if parsed(text) is None else []
    return "\n".join(textwrap.dedent(block) for block in blocks or [text]).strip()


def flaw_in_tests(tests: str) -> str | None:
    tree = parsed(tests)
    if tree is None:
        return "are not valid Python"
    for node in ast.walk(tree):
        match node:
            case ast.Assert(test=test) if _has_names(test):
                return None
            case ast.Raise():
                return None
            case ast.Attribute(attr=name) if name.startswith("assert"):
                return None
    return "assert nothing about the code"


def _has_names(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Name) for part in ast.walk(node))


def _prints_a_constant(code: str) -> bool:
    tree = parsed(code)
    match tree.body if tree else []:
        case [*_, ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=arguments))]:
            return not any(map(_has_names, arguments))
        case [*_, ast.Expr(value=value)]:
            return not _has_names(value)
    return False


def _clipped(text: str) -> str:
    half = _OUTPUT_CHARS // 2
    return (text if len(text) <= _OUTPUT_CHARS else f"{text[:half]}\n[…]\n{text[-half:]}").rstrip()
