"""What a protocol is written with. The names here are public: docs/architecture.md shows their use."""

from naysay.config.models import Settings
from naysay.protocols.kit.prompt import Earlier
from naysay.protocols.kit.protocol import Foreign, Opening, Protocol
from naysay.protocols.kit.records import Record
from naysay.protocols.kit.settings import settings_of
from naysay.protocols.kit.shelf import Shelf
from naysay.protocols.kit.step import Step
from naysay.session.actions import CommonAction
from naysay.session.roles import Roles
from naysay.session.state import State, Turn
from naysay.session.values import Choice, Offer

__all__ = [
    "Choice",
    "CommonAction",
    "Earlier",
    "Foreign",
    "Offer",
    "Opening",
    "Protocol",
    "Record",
    "Roles",
    "Settings",
    "Shelf",
    "State",
    "Step",
    "Turn",
    "settings_of",
]
