"""What a protocol's roles mean to the gauge, the escalations and the screen."""

from dataclasses import dataclass

# The role stored with a challenge that the human makes, under every protocol.
HUMAN_ROLE = "COORDINATOR"


@dataclass(frozen=True, kw_only=True)
class Roles:
    """Declared by a protocol, in its own role names. A role that is not named here is only a label."""

    # The screen lists this role first. Its last turn is attacked when no claim is left unchallenged.
    lead: str | None = None
    # Seats in these roles are preferred when an attack is ordered.
    attackers: tuple[str, ...] = ()
    # Seats in these roles are not expected to challenge, so a lapse does not nudge them.
    never_nudged: tuple[str, ...] = ()
    # The seat in this role is the second reader of whatever it may read.
    reader: str | None = None
    # Escalations offer `rotate`, which the protocol's `act` must carry out.
    rotate: bool = False
    # The role that the screen shows for the human, if any.
    human: str | None = None
