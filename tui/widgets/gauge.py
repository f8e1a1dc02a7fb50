"""The health gauge in the side column, and the one line that replaces that column on a small screen."""

from itertools import islice

from rich.text import Text

from naysay.health.score import LABELS
from naysay.session.state import State
from naysay.session.values import PARTS, GaugePart
from naysay.tui.feed import Feed
from naysay.tui.framework.lines import first_fitting, left_and_right, link
from naysay.tui.labels import BAND_TONES, brief, dotted
from naysay.tui.widgets.feed_canvas import FeedCanvas

_BARS = "▁▂▃▄▅▆▇█"
_TREND_OVER = 3
_LABEL_WIDTH = 12


def _score(state: State) -> Text:
    reading = state.health
    if reading.cch is None:
        return Text("CCH –", "muted")
    earlier = next(past.cch for past in state.readings[-1 - _TREND_OVER :] if past.cch is not None)
    trend = "→" if abs(reading.cch - earlier) < 0.005 else "↑" if reading.cch > earlier else "↓"
    return Text(f"CCH {reading.cch:.2f} {trend}", "bold")


def _band(state: State) -> Text:
    band = state.shown_band()
    return Text(band.upper(), BAND_TONES[band]) if band else Text()


def _sparkline(state: State, width: int) -> Text:
    line = Text()
    for reading in state.readings[-width:]:
        if reading.cch is not None:
            line.append(
                _BARS[min(7, int(reading.cch * 8))], BAND_TONES.get(state.shown_band(reading) or "", "muted")
            )
    return line


def _meter(state: State, part: GaugePart, width: int) -> Text:
    """Draw one part's value as a bar from 0 to 1, with its target between brackets."""
    value, name = getattr(state.health, part), Text(f"{LABELS[part]:<{_LABEL_WIDTH}}", "muted")
    if value is None:
        off = part == "evr" and not state.settings.checkable
        why = (
            "nothing to check" if off else "not measured yet" if part in state.start.parts else "not recorded"
        )
        return Text.assemble(name, (why, "muted"))
    low, high = getattr(state.settings.targets, part)
    cells = width - _LABEL_WIDTH - 9
    start = round(low * cells)
    # The bar reaches into the brackets exactly when the value reaches the target.
    filled = min(start, round(value * cells)) if value < low else max(start + 1, round(value * cells))
    bar, tone = Text(), "warning" if value < low else "good"
    for cell in range(cells + 1):
        bar.append("[" * (cell == start) + "]" * (cell == max(start + 1, round(high * cells))), "muted")
        if cell < cells:
            bar.append(*(("━", tone) if cell < filled else ("·", "border")))
    mark = "↓" if value < low else "↑" if value > high else "✓"
    return Text.assemble(name, f"{value:.2f} ", bar, (f" {mark}", tone))


def _since_challenge(state: State) -> Text:
    since, settings = state.health.since_challenge, state.settings
    tone = "bad" if since >= settings.lapse_after else "warning" if since >= settings.nudge_after else "none"
    return Text(f"{since}/{settings.lapse_after}", tone)


def _unverified(state: State) -> int:
    return sum(claim.live and not claim.verified for claim in state.claims.values())


class Gauge(FeedCanvas):
    DEFAULT_CSS = "Gauge { height: 11; }"
    LINK = ("action", "gauge")

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self.roomy = False

    def draw(self, width: int, height: int) -> list[Text]:
        from naysay.health.explain import why

        state, room = self.feed.state, width - 4
        warming = Text("warming up", "muted") if state.health.warming_up else Text()
        counts = {
            "since a challenge": _since_challenge(state) if "cf" in state.start.parts else Text("–"),
            "since a verification": Text(str(state.exchange - state.verified_at)),
            "unverified claims": Text(str(_unverified(state))),
        }
        split = state.health.split
        opening = [] if split is None else [Text(f"{split:.2f}", "warning" if split else "none")]
        rows = [
            *(left_and_right(Text("opening split", "bold"), figure, room) for figure in opening),
            left_and_right(_score(state), _band(state), room),
            left_and_right(_sparkline(state, room - warming.cell_len - bool(warming)), warming, room),
            *(_meter(state, part, room) for part in PARTS),
            *(left_and_right(Text(label, "muted"), count, room) for label, count in counts.items()),
        ]
        if self.roomy:
            rows += islice(Text(brief(why(state), 300), "aside").wrap(self.app.console, room), 5)
        self.styles.height = len(rows) + 2
        return self.framed(Text("Health", "bold"), rows)


class FoldedSide(FeedCanvas):
    DEFAULT_CSS = "FoldedSide { height: 1; }"

    def draw(self, width: int, height: int) -> list[Text]:
        state = self.feed.state
        score = link(
            Text(" ").join(part for part in (_score(state), _band(state)) if part), "action", "gauge"
        )
        warming = Text("warming up", "muted") if state.health.warming_up else None
        since = Text.assemble(("since challenge ", "muted"), _since_challenge(state))
        lapse = since if "cf" in state.start.parts else None
        claims = link(Text.assemble(("unverified ", "muted"), str(_unverified(state))), "action", "claims")
        waiting = sum(question.status in ("queued", "asked") for question in state.questions.values())
        queue = link(Text.assemble(("queue ", "muted"), str(waiting)), "action", "queue")
        forms = (
            dotted(score, _sparkline(state, 12), warming, lapse, claims, queue),
            dotted(score, warming, lapse, claims, queue),
            dotted(score, warming, lapse, claims),
            dotted(score, warming, lapse),
        )
        return [Text.assemble(" ", first_fitting(forms, width - 1))]
