"""The moderator's rulings, which overrule any reader, seat or pattern."""

from collections.abc import Collection
from typing import cast, get_args

from naysay.commands import Rule
from naysay.engine.arguments import find
from naysay.errors import UsageError
from naysay.protocols.kit import Step
from naysay.session import events as e
from naysay.session.state import Challenge, Check, Claim
from naysay.session.values import HUMAN, Bearing, Fate, Rewording
from naysay.text import storable

_FATE_OF_VERDICT: dict[str, Fate] = {
    "holds": "stands",
    "reword": "narrowed",
    "wrong": "refuted",
    "disputed": "contested",
    "untested": "untested",
}


def rule(step: Step, command: Rule) -> None:
    state = step.state
    items: dict[str, Check | Challenge | Claim] = {**state.checks, **state.challenges, **state.claims}
    item, reason = find(items, "check, challenge or claim", command.id), storable(command.reason)
    word = "_".join(command.ruling.casefold().replace("-", " ").split())
    if isinstance(item, Check):
        _rule_on_check(step, item, word, reason)
    elif isinstance(item, Claim):
        _rule_on_claim(step, item, word, reason)
    else:
        _require(item.id, word, ("substantive", "not_substantive"))
        step.emit(e.ChallengeRuled(id=item.id, by=HUMAN, substantive=word == "substantive", reason=reason))


def _require(id: str, word: str, options: Collection[str]) -> None:
    if word not in options:
        raise UsageError(f"'{word}' is no ruling on {id}. Choose from: {', '.join(options)}.")


def _rule_on_check(step: Step, check: Check, word: str, reason: str) -> None:
    _require(check.id, word, get_args(Bearing))
    if not check.readable:
        raise UsageError(
            f"{check.id} shows no evidence on a claim, so there is nothing to rule on. "
            "Rule on the claim, or verify it with a source of your own."
        )
    if word == "supports" and not check.can_verify:
        raise UsageError(
            f"{check.id} did not pass, so it can verify nothing. Rule 'neither' to set it aside, or verify "
            f"{check.claim} with a source of your own."
        )
    step.emit(e.CheckRuled(id=check.id, by=HUMAN, ruling=cast(Bearing, word), reason=reason))


def _rule_on_claim(step: Step, claim: Claim, word: str, reason: str) -> None:
    on_wording = get_args(Rewording) if claim.wording else ()
    on_claim = tuple(_FATE_OF_VERDICT) if claim.verdict else get_args(Fate)
    if word in on_wording:
        step.emit(e.RewordingRuled(id=claim.id, by=HUMAN, ruling=cast(Rewording, word), reason=reason))
        return
    if word not in get_args(Fate):
        _require(claim.id, word, (*on_claim, *on_wording))
    if claim.verdict and claim.wording and word in ("holds", "untested"):
        # A verdict is on the original words, so they come back.
        step.emit(e.ClaimRevised(id=claim.id, by=HUMAN, wording=claim.text))
    fate = _FATE_OF_VERDICT.get(word, cast(Fate, word))
    step.emit(e.ClaimRuled(id=claim.id, fate=fate, reason=reason, by=HUMAN))
