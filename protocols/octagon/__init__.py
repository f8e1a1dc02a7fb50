"""Blind rounds whose independence the log can show."""

from naysay.protocols.octagon.protocol import Octagon

PROTOCOL = Octagon()
