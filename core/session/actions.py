"""The names of the actions that answer an escalation, or that the human orders.

`Choice.action` is stored as a plain string. These enums compare equal to their strings, so `Choice("attack")`
and `Choice(CommonAction.ATTACK)` are the same choice. Each protocol lists its own actions in `actions.py`.
"""

from enum import StrEnum


class CommonAction(StrEnum):
    """Actions that mean the same under every protocol."""

    # Take the escalation's recommended offer.
    APPROVE = "approve"
    DISMISS = "dismiss"
    CONTINUE = "continue"
    END = "end"
    # Order a seat to attack a claim or a turn.
    ATTACK = "attack"
    # Challenge a claim in the human's own words.
    CHALLENGE = "challenge"
    # Verify a claim with the human's own source.
    VERIFY = "verify"
    # Give a seat another model.
    REPLACE = "replace"
    # Repeat the failed turns.
    RETRY = "retry"
    RAISE_BUDGET = "raise"
    # Run a check's code without a sandbox.
    RUN_CODE = "run"
    SKIP_CODE = "skip"
    # Move the roles on. The protocol carries it out, and it is offered only if its `Roles` rotate.
    ROTATE = "rotate"
