"""The lapse rule: when nobody challenges for a while, nudge the seats, and then call the human.

Both limits count exchanges since the last substantive challenge, leaving out blind ones. The rule applies
only to protocols whose records can hold a challenge.
"""

from naysay.health import offers
from naysay.health.gauge import since_challenge
from naysay.session.events import EscalationRaised, Nudged
from naysay.session.roles import Roles
from naysay.session.state import State
from naysay.text import count_of


def nudge(state: State, roles: Roles) -> Nudged | None:
    """Nudge the seats after `nudge_after` exchanges, and again every `lapse_after` while the lapse lasts."""
    if not _has_lapsed(state, state.settings.nudge_after):
        return None
    nudged = state.nudged_at is not None and state.nudged_at >= state.challenged_at
    if nudged and state.sighted_since(state.nudged_at or 0) < state.settings.lapse_after:
        return None
    return Nudged(
        seats=tuple(s.letter for s in state.roster if s.active and s.role not in roles.never_nudged)
    )


def escalation(state: State, roles: Roles) -> EscalationRaised | None:
    """Call the human every `lapse_after` exchanges without a challenge."""
    if not _has_lapsed(state, state.settings.lapse_after):
        return None
    last = state.last_escalation("lapse")
    if last and state.sighted_since(last.exchange) < state.settings.lapse_after:
        return None
    title = f"No substantive challenge for {count_of(since_challenge(state), 'exchange')}"
    return offers.call_for_attack(state, roles, "lapse", title)


def _has_lapsed(state: State, exchanges: int) -> bool:
    return "cf" in state.start.parts and since_challenge(state) >= exchanges
