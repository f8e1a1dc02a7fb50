"""The claim graph's own actions. Their values are stored in logs and typed on the command line."""

from enum import StrEnum


class GraphAction(StrEnum):
    # Available at any time.
    CLAIM = "claim"
    LINK = "link"
    DECIDE = "decide"
    RESOLVE = "resolve"
    ADMIT = "admit"

    # Answers to a proposed decision.
    ADOPT = "adopt"
    AMEND = "amend"
