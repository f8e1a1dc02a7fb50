"""A2ACW's own actions. Their values are stored in logs and typed on the command line."""

from enum import StrEnum


class A2ACWAction(StrEnum):
    # Choose one reading of an ambiguity.
    SETTLE = "settle"

    # Rulings on a deadlocked claim.
    CONTEST = "contest"
    UPHOLD = "uphold"
    REFUTE = "refute"

    # Answers to a capitulation: argue the lost position, or rule that it is the winning one reworded.
    DEFEND = "defend"
    MERGE = "merge"

    # Answers to the list of claims that was drawn from a draft.
    ACCEPT_DOCKET = "docket"
    EDIT_DOCKET = "edit"
    PICK = "pick"
    ACCEPT_AND_AUDIT = "audit"

    # The second step of the vocabulary audit. `settings.AuditName` names the audits themselves.
    PRIOR_ART = "prior_art"
