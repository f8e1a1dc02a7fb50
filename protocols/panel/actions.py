"""The panel's own actions. Their values are stored in logs and typed on the command line."""

from enum import StrEnum


class PanelAction(StrEnum):
    NEXT_TIER = "tier"
    SHIP = "ship"
    MORE_ROUNDS = "rounds"
    MORE_QUESTIONS = "questions"
    STRIKE_CHECKS = "strike"
