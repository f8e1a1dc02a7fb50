"""The peer-critique panel: peers draft, critique and revise, and a hub that never writes questions them.

The phases are in `drafting`, `rounds`, `hub` and `release`, in that order.
"""

from naysay.protocols.panel.protocol import Panel

PROTOCOL = Panel()
