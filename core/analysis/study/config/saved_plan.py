"""Save a plan once, before the first call. A resumed study works from that copy."""

from naysay.analysis.study.config.plan import Arm, Plan
from naysay.protocols import registry
from naysay.store import studies
from naysay.store.database import Database


def settled(database: Database, asked: Plan) -> Plan:
    """Return the saved plan, or the one to save. Only the budget and the pace come from `asked` again."""
    if asked.id not in studies.ids(database):
        return asked.model_copy(update={"arms": tuple(_pinned(database, arm) for arm in asked.arms)})
    frozen = Plan.load(database, asked.id)
    arms = tuple(
        old.model_copy(update={"spec": old.spec.model_copy(update={"seats": new.seats, "hub": new.hub})})
        for old, new in zip(frozen.arms, (arm.spec for arm in asked.arms), strict=True)
    )
    return frozen.model_copy(
        update={"arms": arms, "budget_usd": asked.budget_usd or frozen.budget_usd, "parallel": asked.parallel}
    )


def _pinned(database: Database, arm: Arm) -> Arm:
    """Add the current catalogue to the arm, and write out every default so that an upgrade changes none."""
    protocol = registry.load(arm.spec.protocol)
    settings = protocol.settings_model.model_validate(arm.spec.settings)
    spec = arm.spec.model_copy(update={"settings": settings.model_dump(mode="json")})
    return arm.model_copy(update={"spec": spec, "memory": protocol.recall(database, settings)})
