"""Manual seats. The engine waits for a pasted reply, so there is nothing to prepare or to call."""

from naysay.providers.base import Driver


class ManualDriver(Driver):
    """It keeps every default."""
