"""The one account of a claim, in words, that every screen and report gives."""

from naysay.session.events import CheckRuled, RewordingRuled
from naysay.session.state.fates import bearing, checks_of_wording, refuting_checks, supporting_checks
from naysay.session.state.items import Challenge, Check, Claim
from naysay.session.state.state import State
from naysay.session.values import HUB, HUMAN, PATTERNS

UNREAD = "checked, unread"
_RULINGS = {
    "supports": "supports the claim",
    "contradicts": "contradicts the claim",
    "neither": "neither supports nor contradicts the claim",
    "narrows": "narrows the claim",
    "gives_up": "gives the claim up",
}


def standing(claim: Claim) -> list[str]:
    """A claim's label: the verdict on the human's claim or the fate of a seat's, and then its evidence."""
    word: str = claim.verdict or claim.fate
    if word == "narrowed" and claim.unread_rewording:
        word = "reworded"
    # A verdict is on the original words, and a new wording's check says nothing for those.
    if claim.verified and word in ("holds", "stands", "untested", "narrowed", "reworded"):
        return ["verified"] if word == "untested" else [word, "verified"]
    if claim.unread and claim.live and not (claim.verdict and claim.wording):
        return [UNREAD] if word == "untested" else [word, UNREAD]
    return [word]


def label(claim: Claim) -> str:
    return ", ".join(standing(claim))


def account(state: State, claim: Claim) -> str:
    """Why the claim stands as it does, and on what evidence."""
    return " ".join(filter(None, (_cause(state, claim), evidence(state, claim))))


def _cause(state: State, claim: Claim) -> str:
    said = []
    if claim.wording:
        if first := refuting_checks(state, claim, original=True):
            said.append(f"Check {_cited(state, first[0])} contradicts the original words.")
        if ruling := claim.rewording:
            said.append(f"The new wording {_RULINGS[ruling.ruling]}, {_as_ruled_by(ruling.by)}.")
        elif claim.unread_rewording:
            said.append("It was reworded, and no reader has said whether that narrows it or gives it up.")
        else:
            said.append("It was reworded.")
    it = "the new wording" if claim.wording else "it"
    if claim.ruled == claim.fate:
        ruler = {HUMAN: "You", "policy": "The approve policy"}.get(claim.ruled_by, _name(claim.ruled_by))
        said.append(f"{ruler[:1].upper()}{ruler[1:]} ruled {it} {claim.fate}.")
    elif refuting := refuting_checks(state, claim):
        verb = "refuted" if claim.fate == "refuted" else "contradicts"
        check = min(refuting, key=lambda check: check.kind == "quote")
        how = "reading" if check.kind == "quote" else "execution"
        said.append(f"Check {_cited(state, check)} {verb} {it}, by {how}.")
    elif claim.withdrawn:
        said.append("Its defender gave it up.")
    elif claim.fate == "refuted":
        said.append(f"Its defender accepted a challenge. No check refuted {it}.")
    elif claim.fate == "contested":
        failed = [c.id for c in _unread(state, claim) if c.outcome == "failed"]
        said.append(f"Check {failed[0]} failed." if failed else f"An objection to {it} is unresolved.")
    elif claim.fate == "stands":
        said.append("It survived a substantive challenge.")
    elif claim.fate == "untested" and claim.challenges:
        last = state.challenges[claim.challenges[-1]]
        why = last.ruling.reason.rstrip(".。") or "it was ruled not substantive"
        said.append(f"No challenge to it counted ({last.id}: {why}).")
    elif claim.fate == "untested":
        tried = claim.checks or claim.verified
        said.append(
            "Nobody challenged it." if tried else "Nobody challenged it, so this says nothing for it."
        )
    return " ".join(said)


def evidence(state: State, claim: Claim) -> str:
    """What a live claim's present wording rests on."""
    if not claim.live:
        return ""
    subject = "The new wording" if claim.wording else "It"
    if claim.source:
        return f"{subject} is verified by your source: {claim.source}."
    if supporting := supporting_checks(state, claim):
        how = "verified" if claim.verified else "also supported"
        return f"{subject} is {how} by check {_cited(state, supporting[0])}."
    if unread := _unread(state, claim):
        return f"{subject} is {UNREAD}: no second reader has ruled on {_ids(unread)}."
    made = [c for c in checks_of_wording(state, claim) if c.outcome not in ("running", "struck")]
    if made:
        return f"{subject} is not verified by {_ids(made)}."
    if claim.wording and claim.checks:
        return "No check was made of the new wording."
    return f"{subject} rests on models only."


def _unread(state: State, claim: Claim) -> list[Check]:
    return [c for c in checks_of_wording(state, claim) if c.readable and bearing(state, c) is None]


def _ids(checks: list[Check]) -> str:
    return f"check{'s' if len(checks) > 1 else ''} {', '.join(check.id for check in checks)}"


def _name(who: str) -> str:
    return {HUMAN: "you", HUB: "the hub"}.get(who, f"seat {who}")


def _as_ruled_by(who: str) -> str:
    return f"as {_name(who)} ruled"


def _cited(state: State, check: Check) -> str:
    if not check.ruling:
        return check.id
    same = ", which is the same model as its author" if same_model(state, check) else ""
    return f"{check.id} (read by {_name(check.ruling.by)}{same})"


def same_model(state: State, check: Check) -> bool:
    """Whether the check's reader is the model that wrote the check or its claim, in another seat or not."""
    if not (check.ruling and check.ruling.turn and check.claim):
        return False
    authored = [turn for turn in (check.turn, state.claims[check.claim].turn) if turn]
    return state.turns[check.ruling.turn].model in {state.turns[turn].model for turn in authored}


def reading_of(state: State, check: Check) -> str:
    """The ruling on a check, with who made it and why. Empty if there is nothing to read."""
    if ruling := check.ruling:
        same = " Reader and author are one model." if same_model(state, check) else ""
        reason = f": {ruling.reason.rstrip('.。')}" if ruling.reason else ""
        idle = ruling.ruling == "supports" and not check.can_verify
        but = " That verifies nothing, since the check did not pass." if idle else ""
        return f"It {_RULINGS[ruling.ruling]}, {_as_ruled_by(ruling.by)}{reason}.{but}{same}"
    if not (check.readable and state.settings.second_reader):
        return ""
    uncounted = (
        f" The ruling “{each.ruling}” by {_name(each.by)} does not count, since it favours its own side."
        for each in check.rulings
    )
    return f"Unread.{''.join(uncounted)}"


def ruler_of(challenge: Challenge) -> str:
    """Who ruled on a challenge. The patterns' reading is marked as provisional."""
    by = challenge.ruling.by
    return f"{PATTERNS}, provisional" if by == PATTERNS else by


def ruling_label(ruling: CheckRuled | RewordingRuled) -> str:
    """A ruling in a few words, for the turn that made it."""
    subject = ruling.id if isinstance(ruling, CheckRuled) else f"the new wording of {ruling.id}"
    return f"{subject} {_RULINGS[ruling.ruling]}{'' if ruling.counts else ' (does not count: its own side)'}"
