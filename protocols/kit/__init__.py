"""The public API for writing a protocol. docs/reference/kit.md is its reference."""

from naysay.config.models import SeatSpec, SessionSpec, Settings
from naysay.documents.model import (
    Block,
    Bullets,
    Card,
    Code,
    Document,
    Fields,
    Figure,
    Fold,
    Heading,
    Link,
    Paragraph,
    Prose,
    Table,
)
from naysay.errors import UsageError
from naysay.health.challenge_gate import GateResult
from naysay.protocols.kit.prompt import Earlier
from naysay.protocols.kit.protocol import Foreign, Opening, Protocol
from naysay.protocols.kit.quoting import Traced
from naysay.protocols.kit.reading import CheckRuling, ReaderRecord, RewordingRuling
from naysay.protocols.kit.records import Ids, Record
from naysay.protocols.kit.settings import settings_of
from naysay.protocols.kit.shelf import Shelf
from naysay.protocols.kit.step import Step
from naysay.protocols.kit.templates import Templates
from naysay.session.actions import CommonAction
from naysay.session.events import Event, Logged
from naysay.session.parts import Part
from naysay.session.roles import Roles
from naysay.session.state import Challenge, Check, Claim, Escalation, Question, Seat, State, Turn
from naysay.session.values import (
    HUB,
    HUMAN,
    Bearing,
    CheckKind,
    Choice,
    Confidence,
    GaugePart,
    Offer,
    Origin,
    Position,
    Rewording,
    Stakes,
)
from naysay.store.database import Database

__all__ = [
    "HUB",
    "HUMAN",
    "Bearing",
    "Block",
    "Bullets",
    "Card",
    "Challenge",
    "Check",
    "CheckKind",
    "CheckRuling",
    "Choice",
    "Claim",
    "Code",
    "CommonAction",
    "Confidence",
    "Database",
    "Document",
    "Earlier",
    "Escalation",
    "Event",
    "Fields",
    "Figure",
    "Fold",
    "Foreign",
    "GateResult",
    "GaugePart",
    "Heading",
    "Ids",
    "Link",
    "Logged",
    "Offer",
    "Opening",
    "Origin",
    "Paragraph",
    "Part",
    "Position",
    "Prose",
    "Protocol",
    "Question",
    "ReaderRecord",
    "Record",
    "Rewording",
    "RewordingRuling",
    "Roles",
    "Seat",
    "SeatSpec",
    "SessionSpec",
    "Settings",
    "Shelf",
    "Stakes",
    "State",
    "Step",
    "Table",
    "Templates",
    "Traced",
    "Turn",
    "UsageError",
    "settings_of",
]
