"""Explain the gauge's numbers and list the evidence behind each."""

from collections import Counter

from naysay.documents.model import Block, Bullets, Document, Fields, Heading, Paragraph, Table
from naysay.health import gauge, score
from naysay.health.positions import summary
from naysay.session.state import Escalation, State, positions
from naysay.session.values import PARTS, GaugePart
from naysay.text import count_of, one_line

NOMINAL = (
    "The bands' cut-offs are nominal. The gauge measures how the seats argue, not whether they are right."
)
_NO_BANDS = "This protocol supplies too few of the four parts for a band."
_LOW: dict[GaugePart, str] = {
    "afr": "few ambiguities are raised",
    "cf": "few exchanges challenge anything",
    "evr": "too few claims are verified",
    "fdi": "the seats' wording is alike",
}
_HIGH: dict[GaugePart, str] = {
    "afr": "many exchanges raise an ambiguity",
    "fdi": "the seats' wording is far apart",
}
_ADVICE: dict[GaugePart, str] = {
    "afr": "ask the seats which terms of the question can be read in two ways",
    "cf": "have a seat attack a claim",
    "evr": "attach a source, verify a claim yourself, or mark the question as having nothing to check",
    "fdi": "replace a seat with a model from another lab, or give it a persona",
}


def why(state: State) -> str:
    """Return the main reason that the band is not higher, in one line."""
    reading, settings = state.health, state.settings
    if reading.cch is None:
        return "too little to measure yet"
    if reading.band == "warning" and reading.cch >= settings.caution_from:
        return f"no challenge for {count_of(reading.since_challenge, 'exchange')}"
    losses = _losses(state)
    if not losses:
        return "every part is on target" if settings.checkable else "on target, with nothing to check"
    part = max(losses, key=losses.__getitem__)
    if part == "evr" and not reading.evr:
        return "nothing is verified"
    return _LOW[part] if _is_low(state, part) else _HIGH[part]


def explain(state: State) -> Document:
    reading = state.health
    if not state.exchanges:
        return [*_split(state), Paragraph("CCH starts with the first exchange."), *escalation_log(state)]
    score_words = "No CCH" if reading.cch is None else f"CCH {reading.cch:.2f}"
    headline = ", ".join(filter(None, (score_words, state.shown_band())))
    size = min(state.exchange, state.settings.window)
    span = (
        f"Over the last {count_of(size, 'exchange')}{', and still warming up' if reading.warming_up else ''}."
    )
    raw = "" if reading.cch_raw is None else f" The published sum, cch_raw, is {reading.cch_raw:.4f}."
    advice = [
        f"{score.LABELS[part].capitalize()}, by up to {loss:.2f}: {_ADVICE[part]}."
        for part, loss in sorted(_losses(state).items(), key=lambda item: -item[1])
        if _is_low(state, part)
    ]
    return [
        *_split(state),
        Paragraph(f"{headline}: {why(state)}.", strong=True),
        Paragraph(f"{span}{raw} {NOMINAL if state.has_bands else _NO_BANDS}"),
        Table(("Part", "Value", "Target", "Score"), [_part_row(state, part) for part in PARTS]),
        *((Heading("What would raise it"), Bullets(advice)) if advice else ()),
        Heading("Behind each number"),
        Fields([(score.LABELS[part].capitalize(), _evidence(state, part)) for part in PARTS]),
        *heatmap(state),
        *challenges_by_kind(state),
        *escalation_log(state),
    ]


def _split(state: State) -> Document:
    if state.health.split is None:
        return []
    camps = "; ".join(
        f"{', '.join(seats)} said “{one_line(state.positions[id].text, 80)}”"
        for id, seats in positions.opening_camps(state).items()
    )
    return [
        Paragraph(f"Opening split {state.health.split:.2f}. {summary(state)}", strong=True),
        Paragraph(
            f"Before they saw each other, {camps}. The split is the share of seats outside the largest "
            "camp. On public debates it warned of a wrong answer, and CCH did not."
        ),
    ]


def _losses(state: State) -> dict[GaugePart, float]:
    """Return how much each off-target part lowers the CCH."""
    settings = state.settings
    values = {part: value for part in PARTS if (value := getattr(state.health, part)) is not None}
    total = sum(getattr(settings.weights, part) for part in values) or 1
    losses = {
        part: getattr(settings.weights, part) * (1 - score.part_score(part, value, settings)) / total
        for part, value in values.items()
    }
    return {part: loss for part, loss in losses.items() if loss > 0}


def _is_low(state: State, part: GaugePart) -> bool:
    return bool(getattr(state.health, part) < getattr(state.settings.targets, part)[0])


def _part_row(state: State, part: GaugePart) -> tuple[str, ...]:
    value, (low, high) = getattr(state.health, part), getattr(state.settings.targets, part)
    name, target = f"{score.NAMES[part].capitalize()} ({part.upper()})", f"{low:.2f}–{high:.2f}"
    if value is None:
        return name, "left out", target, ""
    return name, f"{value:.2f}", target, f"{score.part_score(part, value, state.settings):.2f}"


def _evidence(state: State, part: GaugePart) -> str:
    turns = gauge.window(state)
    if part not in state.start.parts:
        return "This protocol's records cannot supply it."
    if part == "afr":
        return _tally(
            [f"{t.id} ({', '.join(t.forks)})" for t in turns if t.forks], len(turns), "exchanges raise one"
        )
    if part == "cf":
        counted = {
            t.id: [id for id in t.challenges if state.challenges[id].counts] for t in turns if not t.blind
        }
        found = [f"{turn} ({', '.join(ids)})" for turn, ids in counted.items() if ids]
        return _tally(found, len(counted), "exchanges challenge")
    if part == "evr":
        if not state.settings.checkable:
            return "Left out: the question is marked as having nothing to check."
        claims = gauge.window_claims(state)
        return _tally([claim.id for claim in claims if claim.verified], len(claims), "claims are verified")
    pairs = count_of(len(state.health.distances), "pair")
    if state.health.distance_by == "embeddings":
        return f"The mean distance of {pairs} of seats, by embeddings."
    why_words = ", as the embedder failed" if state.settings.embedder and state.health.distances else ""
    return f"The mean distance of {pairs} of seats, by words{why_words}. It shows wording, not stance."


def _tally(found: list[str], total: int, what: str) -> str:
    return f"{len(found)} of {total} {what}{': ' if found else ''}{', '.join(found)}."


def heatmap(state: State) -> Document:
    pairs = state.health.distances
    letters = sorted({letter for pair in pairs for letter in pair})
    heat = [[None, *(pairs.get("".join(sorted(a + b))) for b in letters)] for a in letters]
    rows = [
        [letter, *("·" if value is None else f"{value:.2f}" for value in row[1:])]
        for letter, row in zip(letters, heat, strict=True)
    ]
    return [Heading("Divergence by pair"), Table(("", *letters), rows, heat)] if pairs else []


def challenges_by_kind(state: State) -> Document:
    """Tabulate challenges by role and origin, since an ordered one means less than a volunteered one."""
    made = Counter((challenge.role, challenge.origin) for challenge in state.challenges.values())
    stood = Counter((c.role, c.origin) for c in state.challenges.values() if c.substantive)
    rows = [(*kind, str(count), str(stood[kind])) for kind, count in sorted(made.items())]
    table: Block = Table(("Role", "Origin", "Made", "Substantive"), rows)
    return [Heading("Challenges by role and origin"), table] if rows else []


def escalation_log(state: State) -> Document:
    entries = [(f"{x.id} {x.trigger}", _describe_escalation(state, x)) for x in state.escalations.values()]
    return [Heading("Escalation log"), Fields(entries)] if entries else []


def _describe_escalation(state: State, escalation: Escalation) -> str:
    told = f"Exchange {escalation.exchange}: {escalation.title}."
    if not escalation.hard:
        return f"{told} Soft, for review."
    if escalation.choice is None:
        return f"{told} It waits."
    note = f" (“{one_line(escalation.note)}”)" if escalation.note else ""
    decision = f"{escalation.choice.action}{note}"
    told += f" Decided by the {escalation.decided_by} in {escalation.seconds or 0:.0f} s: {decision}."
    return f"{told} {challenges_after(state, escalation)}".strip()


def challenges_after(state: State, escalation: Escalation) -> str:
    """Say whether seats challenged again after the gauge raised this escalation."""
    if escalation.trigger not in ("lapse", "health", "homogenised"):
        return ""
    later = [c for c in state.challenges.values() if c.seq > escalation.seq and c.counts]
    if not later:
        return "No challenge has come since."
    unordered = sum(challenge.origin == "organic" for challenge in later)
    return f"Challenges came back at exchange {later[0].exchange}: {len(later)} since, {unordered} unordered."
