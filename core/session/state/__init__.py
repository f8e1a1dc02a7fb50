"""The state of a session, and the one fold that makes it from events."""

from naysay.session.state.fold import apply, fold
from naysay.session.state.items import (
    Ambiguity,
    Call,
    Challenge,
    ChallengeRuling,
    Check,
    Claim,
    Correction,
    Escalation,
    Flag,
    Holding,
    Note,
    Question,
    Seat,
    Spend,
    StatedPosition,
    Stream,
    ToolCall,
    Turn,
)
from naysay.session.state.state import State

__all__ = [
    "Ambiguity",
    "Call",
    "Challenge",
    "ChallengeRuling",
    "Check",
    "Claim",
    "Correction",
    "Escalation",
    "Flag",
    "Holding",
    "Note",
    "Question",
    "Seat",
    "Spend",
    "State",
    "StatedPosition",
    "Stream",
    "ToolCall",
    "Turn",
    "apply",
    "fold",
]
