"""Arithmetic as models write it, evaluated exactly where it can be, and within bounds."""

import ast
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from naysay.checks.notation import plain_digits, readings
from naysay.checks.number_words import ALL_SCALES

MAX_CHARS = 1000
_MAX_BITS = 3000
_MAX_COUNT = 1000


class Unreadable(Exception):
    """An expression cannot be parsed or evaluated. The message says why."""


def _power(base: Fraction, exponent: Fraction) -> Fraction | float:
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bits * abs(exponent) <= _MAX_BITS:
        return base ** int(exponent)
    return math.pow(base, exponent)


def _counting(function: Callable[..., int]) -> Callable[..., int]:
    def bounded(*numbers: Fraction) -> int:
        if any(number.denominator != 1 for number in numbers):
            raise ValueError
        if max(numbers) > _MAX_COUNT:
            raise OverflowError
        return function(*map(int, numbers))

    return bounded


_CONSTANTS = {"pi": math.pi, "e": math.e}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log2", "log10", "floor", "ceil")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan")},
    **{name: _counting(getattr(math, name)) for name in ("factorial", "comb", "perm")},
    "ln": math.log,
    "abs": abs,
    "min": min,
    "max": max,
    "pow": _power,
    "sum": lambda *numbers: sum(numbers),
    "mean": lambda *numbers: sum(numbers) / len(numbers),
    "round": lambda number, places=0: round(number, max(-30, min(30, int(places)))),
}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SYMBOLS = str.maketrans(
    {
        "×": "*",
        "·": "*",
        "⋅": "*",
        "÷": "/",
        "−": "-",
        "–": "-",
        "²": "**2",
        "³": "**3",
        "^": "**",
        "π": " pi",
        ";": ",",
    }
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | dict.fromkeys("$€£¥`\\\u202f\u2009", "")
)
_ARGUMENT = r"\s*(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\d)"
_FRACTION = re.compile(rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}")
_LATEX = (
    (r"\\(times|cdot)", "*"),
    (r"\\div", "/"),
    (r"\\(left|right|[,;()\[\]])|\\text\{[^{}]*\}|\b(math|np)\.", ""),
)
_WORDED = (
    (r"^([a-z]+,? )*(is|are|gives|equals|so|compute|calculate) (?=[\d(])|^print(?=\()", ""),
    (r"(?<=[\d)%])\s*(?:x|times|of|von)\s*(?=[\d(.])", "*"),
    (r"\bdivided by\b", "/"),
    (r"\bplus\b", "+"),
    (r"\bminus\b", "-"),
    (r"\bmod\b", " % "),
    (r"\s?\bper ?cent\b", "%"),
    (r"√\s*([\d.]+)", r"sqrt(\1)"),
    (r"√", "sqrt"),
    (r"(\d+)!", r"factorial(\1)"),
)
_SCALE = "|".join(sorted(ALL_SCALES, key=len, reverse=True))
_CALL_WITH_LIST = re.compile(r"(?:min|max|sum|mean|pow|comb|perm|round|log)\s*\(", re.IGNORECASE)
_NUMBER = re.compile(
    rf"(?<![\w.])((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{{1,3}})?)(?:\s*({_SCALE}))?(\s?%(?!\s*[\d(]))?"
    # A unit, as in "16 eggs - 3 eggs".
    r"(?: (?!pi\b)[a-z]{2,}\b(?!\s*\())?"
)


@dataclass(frozen=True)
class Expression:
    tree: ast.expr
    # Its numbers, in order. The tree names them _0, _1 and so on.
    operands: tuple[Fraction, ...]

    @property
    def computes(self) -> bool:
        return any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(self.tree))

    @property
    def only_adds(self) -> bool:
        return not any(isinstance(node, ast.Div | ast.Mult | ast.Call) for node in ast.walk(self.tree))

    def value(self, operands: tuple[Fraction, ...] | None = None) -> Fraction:
        names = {f"_{index}": number for index, number in enumerate(operands or self.operands)}
        try:
            return _evaluate(self.tree, names | {name: Fraction(x) for name, x in _CONSTANTS.items()})
        except ZeroDivisionError:
            raise Unreadable("it divides by zero") from None
        except (OverflowError, RecursionError):
            raise Unreadable("it is too large to compute") from None
        except (ValueError, TypeError):
            raise Unreadable("a function in it has no value there") from None


def expression_readings(text: str) -> list[str]:
    """Return each way to read an expression's numbers, the likeliest first, ready for `parse`."""
    # Here a raised dot multiplies, and a per cent sign between numbers is a remainder.
    text = "%".join(map(plain_digits, text.replace("·", "*").split("%")))
    text = re.sub(r"(?<=\d)\\,(?=\d{3})", "", text)
    found = readings(text)
    calls = _CALL_WITH_LIST.search(text)
    if calls and ";" not in text:
        # A comma most likely separates the function's arguments.
        return list(dict.fromkeys([text, *found]))
    # Outside a function's brackets, "(1,5)" can only be a number.
    return found if calls else list(dict.fromkeys(re.sub(r"(?<=\d);(?=\d)", ".", one) for one in found))


def parse(text: str) -> Expression:
    while _FRACTION.search(text):
        text = _FRACTION.sub(r"(\1/\2)", text)
    for pattern, replacement in _LATEX:
        text = re.sub(pattern, replacement, text)
    text = " ".join(text.lower().translate(_SYMBOLS).split()).rstrip(".")
    for pattern, replacement in _WORDED:
        text = re.sub(pattern, replacement, text)
    operands: list[Fraction] = []

    def name(number: re.Match[str]) -> str:
        operands.append(Fraction(number[1]) * ALL_SCALES.get(number[2], 1) / (100 if number[3] else 1))
        return f"_{len(operands) - 1} "

    text = re.sub(r"(_\d+ |\))\s*(?=[(a-z])", r"\1*", _NUMBER.sub(name, text))
    try:
        return Expression(ast.parse(text.strip(), mode="eval").body, tuple(operands))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unreadable("it is not an arithmetic expression") from None


def _evaluate(node: ast.expr, names: dict[str, Fraction]) -> Fraction:
    arguments: list[ast.expr]
    match node:
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            function, arguments = _OPERATORS[type(op)], [left, right]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            function, arguments = _OPERATORS[type(sign)], [operand]
        case ast.Call(func=ast.Name(id=name), args=given, keywords=[]) if name in _FUNCTIONS:
            function = _FUNCTIONS[name]
            arguments = given[0].elts if len(given) == 1 and isinstance(given[0], ast.Tuple) else given
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)):
            raise Unreadable(f"'{name}' is no number or known function")
        case _:
            raise Unreadable("it is not an arithmetic expression")
    value = Fraction(function(*(_evaluate(argument, names) for argument in arguments)))
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > _MAX_BITS:
        return Fraction(float(value))
    return value
