"""Short labels, marks and colours for a session's things. A colour always comes with a word or mark."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from naysay.documents.emphasis import without_emphasis
from naysay.documents.unicode_maths import with_unicode_maths
from naysay.session.state.claim_account import UNREAD, standing
from naysay.session.values import GATE, HUB, HUMAN, PATTERNS, REPEATS
from naysay.text import one_line, printable

if TYPE_CHECKING:
    from naysay.session.state import Challenge, Check, Claim, Question, State

BAND_TONES = {"healthy": "good", "caution": "caution", "warning": "warning", "critical": "bad"}
# By a word of a claim's standing, or of a ruling on a check.
STANDING_TONES = {
    word: tone
    for tone, words in {
        "good": ("holds", "stands", "verified", "supports"),
        "caution": ("reword", "reworded", "narrowed"),
        "warning": ("disputed", "contested"),
        "bad": ("wrong", "refuted", "contradicts"),
    }.items()
    for word in words
}
# By the tone of a claim's standing.
_CLAIM_MARKS = {"good": "●", "caution": "≈", "warning": "!", "bad": "✗"}
_CHECKS = {
    "passed": ("✓", "good"),
    "failed": ("✗", "bad"),
    "ran": ("·", "muted"),
    "invalid": ("!", "warning"),
    "running": ("…", "muted"),
}
_QUESTIONS = {
    "queued": ("○", "muted"),
    "asked": ("●", "accent"),
    "answered": ("◐", "accent"),
    "resolved": ("✓", "good"),
    "open": ("!", "warning"),
    "dropped": ("✗", "muted"),
}

LEGEND: tuple[tuple[str, str], ...] = (
    ("◆", "a claim, with its confidence; ✓ verified is by a check and its reader, or by you"),
    ("◉ ⇄", "a seat's first position, and a move to another, with its grounds"),
    ("▲ △", "a challenge that counts, and one that does not; provisional means that no reader has ruled"),
    ("● ≈ ! ✗ ○", "on the docket: holds (✓ if verified), reword, disputed, wrong, untested"),
    ("↩ ✎ ▌", "a reply to a challenge or question, a new wording, and your own words"),
    ("C3 X2 K1", "an id has the colour of the seat that made it; select one to see what it refers to"),
    ("§", "a second reader's ruling on a challenge, a check or a new wording"),
    ("≠ ⚑ ? ✂", "an ambiguity, a flag, a question, and what a prompt left out"),
    ("»", "a tool call that ran, with a line of its result; it is neither pass nor fail"),
    ("● ◌ ↻ ✗", "a seat that is speaking, queued, retrying, or failed"),
    (
        "CCH",
        "the health of the argument, from 0 to 1; it does not say who is right, and its bands are nominal",
    ),
    ("ambiguities", "the share of exchanges that raise one (AFR)"),
    ("challenges", "the share of exchanges with a substantive one (CF)"),
    ("verified", "the share of claims that are (EVR)"),
    ("wording gap", "how far the seats' wording differs (FDI)"),
    ("opening split", "the share of seats outside the largest camp, before any saw another's answer"),
    ("━━[━·]··", "a part's value from 0 to 1, with its target in brackets"),
)


def brief(text: str, width: int = 200) -> str:
    """Shorten untrusted text to one line, with control characters removed."""
    return printable(one_line(text, width))


def brief_statement(text: str, width: int = 200) -> str:
    """`brief`, for a claim or the like, with readable formulas and no stars for emphasis."""
    return brief(with_unicode_maths(without_emphasis(text)), width)


def who(seat: str | None) -> str:
    """Return a seat's display name: its letter, "you", "hub" or "all"."""
    return {HUMAN: "you", HUB: "hub", None: "all"}.get(seat, brief(seat or ""))


def whose(seat: str) -> str:
    return {HUMAN: "your", HUB: "the hub's"}.get(seat, f"{who(seat)}'s")


def seat_style(seat: str) -> str:
    return f"seat.{seat}"


def seat_name(state: State, letter: str) -> str:
    return f"{who(letter)} {brief(state.seats[letter].spec.label)}"


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(max(0, seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes:02}:{rest:02}"


def confidence(claim: Claim) -> str:
    return f"{claim.confidence:.2f}" if isinstance(claim.confidence, float | int) else claim.confidence or ""


def dotted(*parts: str | Text | None) -> Text:
    """Join the non-empty parts with dots."""
    return Text().join(
        piece
        for index, part in enumerate(part for part in parts if part)
        for piece in (Text(" · " if index else "", "muted"), Text(part) if isinstance(part, str) else part)
    )


def claim_standing(claim: Claim) -> Text:
    """Return a claim's confidence, evidence, and verdict or fate, short enough for a narrow pane."""
    words = [word for word in reversed(standing(claim)) if word != "untested" or claim.verdict]
    first, *rest = [
        Text("✓ verified" if word == "verified" else word, STANDING_TONES.get(word, "muted"))
        for word in words
    ] or [Text("unverified")]
    if len(words) == 1 and words[0] not in ("verified", UNREAD):
        return dotted(Text(confidence(claim), "muted"), first)
    return dotted(Text(" ").join(filter(None, (Text(confidence(claim), "muted"), first))), *rest)


def claim_mark(claim: Claim) -> Text:
    tone = _claim_tone(claim)
    # A tick is for evidence alone. A claim can hold on the word of models.
    if tone == "good" and claim.verified:
        return Text("✓", tone)
    return Text("–" if standing(claim)[0] == "withdrawn" else _CLAIM_MARKS.get(tone, "○"), tone)


def claim_label(claim: Claim, short: bool = False) -> Text:
    """Return the words of `claim_account.label` in their colour. The `short` form is the first of them."""
    words = standing(claim)
    return Text(words[0].rpartition(" ")[2] if short else ", ".join(words), _claim_tone(claim))


def _claim_tone(claim: Claim) -> str:
    return next((STANDING_TONES[word] for word in standing(claim) if word in STANDING_TONES), "muted")


def challenge_standing(challenge: Challenge) -> Text:
    by, _, reason = challenge.ruling
    if by == GATE and reason.startswith(REPEATS):
        return Text(reason.removeprefix("it "), "muted")
    provisional = Text("provisional", "muted") if by == PATTERNS else None
    if not challenge.substantive:
        said = "not substantive" if by in (GATE, PATTERNS) else f"struck by {who(by)}"
        return dotted(Text(said, "muted"), provisional)
    tone = "warning" if challenge.status in ("open", "contested") else "muted"
    return dotted(Text(challenge.status, tone), provisional)


def challenge_mark(challenge: Challenge) -> Text:
    return Text("▲", "warning") if challenge.substantive else Text("△", "muted")


def check_mark(check: Check) -> Text:
    if check.ruling and not (check.upheld and check.ruling.ruling == "supports"):
        return Text(*_CHECKS["failed"]) if check.upheld else Text("–", "muted")
    return Text(*_CHECKS.get(check.outcome, ("–", "muted")))


def check_standing(state: State, check: Check) -> Text:
    """Return a check's outcome, and the ruling on it."""
    outcome = check.outcome.replace("_", " ")
    if ruling := check.ruling:
        said = Text(f"{ruling.ruling} ({who(ruling.by)})", STANDING_TONES.get(ruling.ruling, "muted"))
        return dotted(outcome, said)
    unread = Text("unread", "muted") if check.readable and state.settings.second_reader else None
    return dotted(Text(outcome, check_mark(check).style), unread)


def check_line(state: State, check: Check) -> Text:
    head = Text.assemble(f"{check.id} ", check_standing(state, check))
    return dotted(head, brief(check.result.detail if check.result else ""))


def question_mark(question: Question) -> Text:
    return Text(*_QUESTIONS[question.status])
