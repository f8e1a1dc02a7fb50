"""Leave to run code where there is no sandbox."""

import hashlib
from pathlib import Path

from naysay.health import offers
from naysay.paths import config_folder
from naysay.session.actions import CommonAction
from naysay.session.events import EscalationRaised
from naysay.session.state import Check, State
from naysay.session.values import Choice, Offer


def _mark(check: Check) -> Path:
    digest = hashlib.sha256(f"{check.body}\0{check.tests}".encode()).hexdigest()
    return config_folder() / "approved-code" / digest


def remember_approval(check: Check) -> None:
    _mark(check).parent.mkdir(parents=True, exist_ok=True)
    _mark(check).touch()


def approved_here(check: Check) -> bool:
    """The log's word is not enough: a recording may come from someone else."""
    return check.approved and _mark(check).exists()


def request_approval(state: State, check: Check, why: str) -> EscalationRaised:
    run = Offer("Run it with no sandbox", Choice(CommonAction.RUN_CODE), automatic=False)
    skip = Offer("Leave it not run", Choice(CommonAction.SKIP_CODE))
    code = "\n\n".join(part for part in (check.body, check.tests) if part)
    detail = f"{why} Without it, this code can do whatever you can:\n\n{code}"
    return offers.escalation(
        state, "code", f"Run check {check.id}?", detail, run, (run, skip), about=check.id
    )
