"""A session's turns as CSV, one a row."""

import csv
import io

from naysay.session.state import State
from naysay.store.usage import tokens_of
from naysay.text import printable

_OF_TURN = ("id", "seq", "exchange", "round", "seat", "model", "role", "phase", "origin", "outcome", "reason")
_OF_LEDGER = ("input_tokens", "output_tokens", "cost_usd")
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def inert_cell(value: object) -> object:
    """Make a cell safe for a spreadsheet, so that its text is never run as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    # A spreadsheet takes a cell that begins with an apostrophe for text.
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith("\t") else text


def to_csv(state: State) -> str:
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(output).writerow(["session", *_OF_TURN, *_OF_LEDGER, "text"])
    for turn in state.turns.values():
        values = [
            *(getattr(turn, name) for name in _OF_TURN),
            *tokens_of(state, [turn]).values(),
            turn.ledger.cost_usd,
        ]
        writer.writerow(map(inert_cell, [state.id, *values, turn.text]))
    return output.getvalue()
