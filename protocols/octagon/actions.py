"""The Octagon's own actions. Their values are stored in logs and typed on the command line."""

from enum import StrEnum


class OctagonAction(StrEnum):
    # Available at any time.
    CORRECT = "correct"
    CODE = "code"
    CONSENSUS = "consensus"

    # Answers to a drafted synthesis.
    REDRAFT = "redraft"
    EDIT = "edit"
    WRITE = "write"
