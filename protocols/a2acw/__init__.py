"""A2ACW: seats challenge each other in rotating roles, and the human is called when they stop."""

from naysay.protocols.a2acw.protocol import A2ACW

PROTOCOL = A2ACW()
