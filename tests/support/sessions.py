"""Running sessions through the real engine and SQLite. The CLI sees the `database` fixture too."""

import asyncio

from naysay.config.models import SessionSpec
from naysay.engine import Session, launch, policy
from naysay.providers.base import Host
from support.seats import Seats, seat

QUESTION = "Did the speed cameras cause the fall in crashes?"


def session_spec(protocol="a2acw", seats=2, question=QUESTION, seed=1, **keys):
    """`seats` is a number or a list. A key that a session lacks goes in the protocol's table."""
    if isinstance(seats, int):
        seats = [seat(f"model-{number}") for number in range(1, seats + 1)]
    settings = {key: keys.pop(key) for key in list(keys) if key not in SessionSpec.model_fields}
    if protocol == "a2acw":
        # Most tests count turns from the first PRIMARY's.
        settings.setdefault("opening", False)
    if protocol in ("a2acw", "panel"):
        # Most tests' seats never rule on a check.
        settings.setdefault("second_reader", False)
    return SessionSpec(
        protocol=protocol, seats=seats, question=question, seed=seed, settings=settings, **keys
    )


def _models(seats):
    return Seats(seats) if callable(seats) else seats


async def start(database, spec, seats):
    """An engine that has not run yet. `seats` is a function for `Seats`, or any `Models`."""
    return (await launch.start(database, spec, _models(seats), Host())).engine


async def run(database, spec, seats, on_escalation="park"):
    engine = await start(database, spec, seats)
    return await engine.run(decide=policy(on_escalation))


async def _trust(question, yes_agrees):
    return True


async def resume(database, session_id, seats, *commands, on_escalation="park"):
    """As with `--trust`, since a copied or imported log names its seats' addresses."""
    engine = (await launch.resume(database, session_id, _models(seats), Host(trust=_trust), commands)).engine
    return await engine.run(decide=policy(on_escalation))


def submit(database, session_id, *commands):
    """Carry out commands on a session that nobody drives, and give its state."""
    with Session(database, session_id) as session:
        for command in commands:
            session.submit(command)
    return session.state


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.005)
