"""A2ACW: rotating roles that keep models challenging each other, and a human for when they stop."""

from naysay.protocols.a2acw.protocol import A2ACW

PROTOCOL = A2ACW()
