"""The one engine that the screen, the CLI and the Python API all drive."""

from naysay.engine.budget import SharedBudget
from naysay.engine.engine import Engine
from naysay.engine.headless_policy import policy
from naysay.engine.session import Session

__all__ = ["Engine", "Session", "SharedBudget", "policy"]
