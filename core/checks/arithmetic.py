"""Recomputing a figure that a claim states."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from naysay.checks.expressions import MAX_CHARS, Expression, Unreadable, expression_readings, parse
from naysay.checks.figures import StatedFigure, figure_readings, figures_in, unread_scale
from naysay.checks.notation import GROUP_MARK
from naysay.session.values import CheckResult
from naysay.text import one_line

# What an expression may use without the claim's saying so, as in "1 - 90/120" or "× 100".
_FREE_OPERANDS = (1, 100)


@dataclass(frozen=True)
class _Computation:
    written: str
    expression: Expression
    value: Fraction
    # The result that the check itself gives, as in "90/120 = 75%".
    stated: StatedFigure | None


def check_arithmetic(body: str, claim: str) -> CheckResult:
    """Compare what `body` computes with the claim's figures. It fails only if it fails in every notation."""
    try:
        computations = _computations(body)
    except Unreadable as why:
        return CheckResult("invalid", f"“{one_line(body, 60)}” cannot be checked: {why}.")
    pairs = [(computation, figures) for figures in figure_readings(claim) for computation in computations]
    # The check's operands show which notation the claim is in.
    pairs.sort(key=lambda pair: -_operands_stated(*pair))
    likeliest, *others = (_judge(*pair) for pair in pairs)
    if likeliest.outcome != "passed" and (other := next((r for r in others if r.outcome == "passed"), None)):
        return CheckResult("passed", f"{other.detail}, if the numbers' separators are read the other way")
    return likeliest


def _operands_stated(computation: _Computation, figures: list[StatedFigure]) -> int:
    return sum(any(one.is_operand(operand) for one in figures) for operand in computation.expression.operands)


def _judge(computation: _Computation, figures: list[StatedFigure]) -> CheckResult:
    expression, value, stated = computation.expression, computation.value, computation.stated
    shown = f"{one_line(computation.written, 80)} = {_show(value)}"
    if not figures:
        return CheckResult("invalid", f"{shown}, but the claim states no figure")

    results, from_claim = _apart_from_operands(figures, expression)
    restates = _restates(expression, value, figures)
    if restates and not (from_claim and results):
        return CheckResult("invalid", f"{shown} only restates a figure")
    as_percent = 100 in expression.operands
    if matched := [one for one in (results if restates else figures) if one.matches(value, as_percent)]:
        exact = [figure for figure in results if not (figure.bound or figure.is_year)]
        if exact and all(figure.bound for figure in matched):
            return CheckResult("passed", f"{shown}, which leaves {exact[0].text} unconfirmed")
        return CheckResult("passed", shown, decisive=True)
    if not results:
        return CheckResult("invalid", f"{shown}, but the claim states no result to compare it with")
    if doubt := unread_scale(results, [value]):
        return CheckResult("invalid", f"{shown}, {doubt}")
    unsigned = [one for one in results if one.percent and one.value > 0 and not one.rising]
    if size := next((one for one in unsigned if not one.bound and one.matches(-value, as_percent)), None):
        return CheckResult("invalid", f"{shown}, which is {size.text} if the claim speaks of a fall")

    meant = [figure for figure in results if stated and figure.matches(stated.value, stated.percent)]
    if not meant and from_claim:
        meant = [figure for figure in results if _could_give(expression, value, figure)]
    # A result that is off only in its sign is more often the check's slip than the claim's.
    if meant and not any(figure.matches(-value, as_percent) for figure in meant):
        return CheckResult("failed", f"{shown}, not {_likeliest(meant, expression).text}", decisive=True)
    return CheckResult("failed", f"{shown}, which the claim does not state")


def _computations(body: str) -> list[_Computation]:
    """Return what `body` computes in each notation that can read it, or raise the likeliest one's error."""
    if len(body) > MAX_CHARS:
        raise Unreadable(f"it is longer than {MAX_CHARS:,} characters")
    found, errors = [], []
    for reading in expression_readings(body):
        try:
            found.append(_read(reading))
        except Unreadable as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


def _read(body: str) -> _Computation:
    """Find the computation in a text such as "rate = 90/120 = 75%"."""
    sides = [side.strip() for side in re.split(r"[=≈<>≤≥→\n]+|\\approx|(?<!\d):", body) if side.strip()]
    why = Unreadable("it computes nothing")
    for side in sides:
        try:
            expression = parse(side)
        except Unreadable as error:
            why = error
            continue
        if expression.computes and expression.operands:
            others = [figures_in(other) for other in sides if other is not side]
            stated = next((found[0] for found in reversed(others) if len(found) == 1), None)
            return _Computation(side.replace(GROUP_MARK, ""), expression, expression.value(), stated)
    raise why


def _apart_from_operands(
    figures: list[StatedFigure], expression: Expression
) -> tuple[list[StatedFigure], bool]:
    """The figures that the expression does not start from, and whether it starts only from the claim's."""
    results, from_claim = list(figures), True
    for operand in dict.fromkeys(expression.operands):
        if used := next((figure for figure in results if figure.is_operand(operand)), None):
            results.remove(used)
        elif operand not in _FREE_OPERANDS:
            from_claim = False
    return results, from_claim and len(results) < len(figures)


def _restates(expression: Expression, value: Fraction, figures: list[StatedFigure]) -> bool:
    """Whether one number passes straight through, as in "75 * 1", "0.75 * 100" or "75 + 5 - 5"."""
    for operand in set(expression.operands):
        rescaled = value in (operand * 100, operand / 100) and any(f.is_operand(operand) for f in figures)
        if operand and (value == operand or rescaled):
            doubled = tuple(number * 2 if number == operand else number for number in expression.operands)
            try:
                if expression.value(doubled) == value * 2:
                    return True
            except Unreadable:
                continue
    return False


def _could_give(expression: Expression, value: Fraction, figure: StatedFigure) -> bool:
    return figure.is_near(value) and not figure.is_year and not (figure.percent and expression.only_adds)


def _likeliest(figures: list[StatedFigure], expression: Expression) -> StatedFigure:
    return next((figure for figure in figures if figure.percent and not expression.only_adds), figures[-1])


def _show(value: Fraction) -> str:
    if value.denominator == 1 and abs(value) < 10**24:
        return str(value)
    number = Decimal(value.numerator) / value.denominator
    return (
        f"{float(number):.{6 + min(9, max(0, number.adjusted()))}g}"
        if abs(value) < 1e300
        else f"{number:.6g}"
    )
