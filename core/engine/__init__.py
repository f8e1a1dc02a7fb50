"""The one engine that the screen, the CLI and the Python API all drive."""

from naysay.engine.budget import Purse
from naysay.engine.engine import Engine
from naysay.engine.headless_policy import policy
from naysay.engine.session import Session

__all__ = ["Engine", "Purse", "Session", "policy"]
