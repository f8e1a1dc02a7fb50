"""When the gauge calls the human, under every protocol. The lapse rule is in `lapse.py`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from naysay.health import lapse, offers, score, stands
from naysay.session.events import EscalationRaised, Event
from naysay.session.roles import Roles
from naysay.session.state import State
from naysay.session.values import PARTS


def due(state: State, roles: Roles) -> Iterator[Event]:
    """Yield the escalations and nudges that are due. Apply each event before asking for the next."""
    enforced = state.settings.health == "enforce"
    for rule in (lapse.escalation, _low_score, _homogenised, _warning, _drift):
        if raised := rule(state, roles):
            yield raised if enforced else replace(raised, hard=False, offers=())
    if enforced and not state.blocking and (nudge := lapse.nudge(state, roles)):
        yield nudge


def _low_score(state: State, roles: Roles) -> EscalationRaised | None:
    """Escalate when the CCH is below `warning_from`, at most once in `quiet_for` exchanges."""
    reading, settings = state.health, state.settings
    if reading.warming_up or reading.cch is None or reading.cch >= settings.warning_from:
        return None
    earlier = (state.last_escalation("health"), state.last_escalation("lapse"))
    if any(last and state.exchange - last.exchange < settings.quiet_for for last in earlier):
        return None
    report = _describe_low_parts(state) if reading.cch < settings.report_below else ""
    title = f"The argument's health (CCH) is {reading.cch:.2f}, below {settings.warning_from:.2f}"
    return offers.call_for_attack(state, roles, "health", title, report)


def _homogenised(state: State, roles: Roles) -> EscalationRaised | None:
    """Note that the seats' wording is alike. With `homogenised_stops`, stop once for each roster."""
    fdi, settings = state.health.fdi, state.settings
    if fdi is None or fdi >= settings.homogenised_below or state.exchange - state.roster_at < settings.window:
        return None
    last = state.last_escalation("homogenised")
    if last and state.exchange - last.exchange < settings.window:
        return None
    choices = offers.interventions(state, roles)
    pair = min(state.health.distances, key=state.health.distances.__getitem__)
    return offers.escalation(
        state,
        "homogenised",
        f"The seats sound alike: wording gap (FDI) is {fdi:.2f}, below {settings.homogenised_below:.2f}",
        f"{pair[0]} and {pair[1]} are closest. Consider replacing a seat with a model from another lab.",
        offers.ROTATE if offers.ROTATE in choices else offers.GO_ON,
        choices,
        stands.on_answer(state),
        question="Are these independent views, or one view several times?",
        hard=settings.homogenised_stops and (last is None or last.exchange <= state.roster_at),
    )


def _warning(state: State, roles: Roles) -> EscalationRaised | None:
    """Warn once each time the CCH falls below `caution_from`."""
    reading, floor = state.health, state.settings.caution_from
    if reading.warming_up or reading.cch is None or reading.cch >= floor:
        return None
    last = state.last_escalation("warning", "cch")
    if last and last.seq > state.recovered_seq:
        return None
    title = f"CCH fell to {reading.cch:.2f}, below {floor:.2f}"
    return offers.escalation(state, "warning", title, _describe_low_parts(state), about="cch", hard=False)


def _drift(state: State, roles: Roles) -> EscalationRaised | None:
    """Warn when the window's drift flags pass the limit, and again only after they drop back within it."""
    size, limit = state.settings.window, state.settings.drift_flags
    recent = takewhile(lambda flag: flag.exchange > state.exchange - 2 * size, state.flags.newest_first())
    flags = [flag for flag in recent if flag.mode == "drift"]
    if len(flags) <= limit:
        return None
    last = state.last_escalation("warning", "drift")
    for index, flag in enumerate(flags):
        before = sum(older.exchange >= flag.exchange - size for older in flags[index + 1 :])
        if before == limit and flag.exchange > state.exchange - size and (not last or flag.seq > last.seq):
            title = f"Drift was flagged {limit + 1} times"
            return offers.escalation(state, "warning", title, flag.reason, about="drift", hard=False)
    return None


def _describe_low_parts(state: State) -> str:
    broken = []
    for part in PARTS:
        value, (low, _) = getattr(state.health, part), getattr(state.settings.targets, part)
        if value is not None and value < low:
            held = next(
                (r.exchange for r in reversed(state.readings) if (getattr(r, part) or 0) >= low), None
            )
            when = f"last on target at exchange {held}" if held else "never on target"
            broken.append(f"{part.upper()} ({score.NAMES[part]}) is {value:.2f}, under {low:.2f}, {when}.")
    return " ".join(broken)
