"""Asks for and records the user's permission to run code without a sandbox."""

import hashlib
from pathlib import Path

from naysay.health import offers
from naysay.paths import config_folder
from naysay.session.actions import CommonAction
from naysay.session.events import EscalationRaised
from naysay.session.state import Check, State
from naysay.session.values import Choice, Offer


def _approval_file(check: Check) -> Path:
    digest = hashlib.sha256(f"{check.body}\0{check.tests}".encode()).hexdigest()
    return config_folder() / "approved-code" / digest


def remember_approval(check: Check) -> None:
    _approval_file(check).parent.mkdir(parents=True, exist_ok=True)
    _approval_file(check).touch()


def approved_here(check: Check) -> bool:
    """Whether the code was approved on this machine. The log alone may come from someone else."""
    return check.approved and _approval_file(check).exists()


def request_approval(state: State, check: Check, why: str) -> EscalationRaised:
    run = Offer("Run it with no sandbox", Choice(CommonAction.RUN_CODE), automatic=False)
    skip = Offer("Leave it not run", Choice(CommonAction.SKIP_CODE))
    code = "\n\n".join(part for part in (check.body, check.tests) if part)
    detail = f"{why} Without it, this code can do whatever you can:\n\n{code}"
    return offers.escalation(
        state, "code", f"Run check {check.id}?", detail, run, (run, skip), about=check.id
    )
