"""The state of a session, and the one fold that makes it from events."""

from naysay.session.state.fold import apply, fold
from naysay.session.state.items import (
    Call,
    Challenge,
    Check,
    Claim,
    Correction,
    Escalation,
    Flag,
    Fork,
    Ledger,
    Note,
    Question,
    Ruling,
    Seat,
    Stream,
    Turn,
)
from naysay.session.state.state import State

__all__ = [
    "Call",
    "Challenge",
    "Check",
    "Claim",
    "Correction",
    "Escalation",
    "Flag",
    "Fork",
    "Ledger",
    "Note",
    "Question",
    "Ruling",
    "Seat",
    "State",
    "Stream",
    "Turn",
    "apply",
    "fold",
]
