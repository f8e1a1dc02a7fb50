"""The one engine that the screen, the CLI and the Python API all drive."""

from naysay.session.engine.budget import Purse
from naysay.session.engine.engine import Engine
from naysay.session.engine.policy import policy
from naysay.session.engine.session import Session

__all__ = ["Engine", "Purse", "Session", "policy"]
