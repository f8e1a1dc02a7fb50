"""The claim graph, after Perdura: seats add to one shared graph, and work goes where it is most contested."""

from naysay.protocols.claims.protocol import Claims

PROTOCOL = Claims()
