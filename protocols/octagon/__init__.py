"""The Octagon protocol: blind rounds, with an audit of what each seat reached by itself."""

from naysay.protocols.octagon.protocol import Octagon

PROTOCOL = Octagon()
