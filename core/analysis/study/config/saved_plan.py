"""Save a plan once, before the first call. A resumed study works from that copy."""

from typing import Any

from naysay.analysis.study.config.plan import Arm, Plan
from naysay.config.models import SessionSpec
from naysay.engine.defaults import decided_at_start
from naysay.protocols import registry
from naysay.store import studies
from naysay.store.database import Database


def settled(database: Database, asked: Plan) -> Plan:
    """Return the saved plan, or the one to save. Only the budget and the pace come from `asked` again."""
    if asked.id not in studies.ids(database):
        return asked.model_copy(update={"arms": tuple(_pinned(database, arm) for arm in asked.arms)})
    frozen = Plan.load(database, asked.id)
    arms = tuple(
        old.model_copy(update={"spec": old.spec.model_copy(update=_continued(old, new))})
        for old, new in zip(frozen.arms, (arm.spec for arm in asked.arms), strict=True)
    )
    return frozen.model_copy(
        update={"arms": arms, "budget_usd": asked.budget_usd or frozen.budget_usd, "parallel": asked.parallel}
    )


def _continued(old: Arm, new: SessionSpec) -> dict[str, Any]:
    """What changes in a saved arm. One that the first release saved goes on under that release's rules."""
    absent = dict.fromkeys(decided_at_start(registry.load(old.spec.protocol)), False)
    return {"seats": new.seats, "hub": new.hub, "settings": absent | old.spec.settings}


def _pinned(database: Database, arm: Arm) -> Arm:
    """Add the current catalogue to the arm, and write out every default so that an upgrade changes none."""
    protocol = registry.load(arm.spec.protocol)
    settings = protocol.settings_model.model_validate(arm.spec.settings)
    spec = arm.spec.model_copy(update={"settings": settings.model_dump(mode="json")})
    return arm.model_copy(update={"spec": spec, "memory": protocol.recall(database, settings)})
