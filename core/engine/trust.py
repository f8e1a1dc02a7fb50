"""Asking before a session that came from a file uses a path, command, permission, variable or address."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from naysay.config.models import SeatSpec
from naysay.engine.named_resources import Resource, named_by, of_seat
from naysay.errors import UsageError
from naysay.providers.base import Host
from naysay.session.state import State, fold
from naysay.store import provenance
from naysay.store.database import Database


def unconfirmed(database: Database, state: State) -> list[Resource]:
    """What someone else's events name, and the user has not agreed to. Empty for the user's own session."""
    known = provenance.read(database, state.id)
    if known.own_events is None:
        return []
    own = _named_at(database, state.id, known.own_events)
    return [each for each in named_by(state) if each not in own and each.key not in known.agreed]


async def confirm(database: Database, state: State, host: Host) -> Host:
    """Ask about all that is unconfirmed, and return a host that knows the yes. A no raises `UsageError`."""
    if resources := unconfirmed(database, state):
        if not await host.trust(question(state, resources), yes_agrees(resources)):
            raise refusal(state)
        agree(database, state.id, resources)
    return replace(host, trusted=frozenset(provenance.read(database, state.id).agreed))


def yes_agrees(resources: Iterable[Resource]) -> bool:
    return all(resource.yes_agrees for resource in resources)


def listing(state: State, resources: Sequence[Resource]) -> str:
    # The log wrote these words, so a line break in them must not start a line of the list.
    uses = [each.use if each.use.isprintable() else repr(each.use)[1:-1] for each in resources]
    opening = f"Session {state.id} came from a file, which someone else may have written. Going on would:"
    return "\n".join([opening, *(f"  - {use}" for use in uses)])


def question(state: State, resources: Sequence[Resource]) -> str:
    reads = any(resource.kind == "path" for resource in resources)
    warning = "What is read goes into the log, and to the seats. " if reads else ""
    return f"{listing(state, resources)}\n{warning}Allow that for this session?"


def refusal(state: State) -> UsageError:
    return UsageError(
        f"Nothing was read or sent. To go on with seats of your own: "
        f"naysay fork {state.id} --at {state.seq} --seat LETTER=MODEL"
    )


def agree(database: Database, session_id: str, resources: Iterable[Resource]) -> None:
    """Remember that this session, and later forks of it, may use these."""
    known = provenance.read(database, session_id)
    if known.foreign and (keys := {resource.key for resource in resources}):
        provenance.save(database, session_id, replace(known, agreed=known.agreed | keys))


def agree_to_model(database: Database, session_id: str, model: str) -> None:
    """A script that the user has just named needs no question."""
    agree(database, session_id, of_seat(SeatSpec(model=model), ""))


def agree_to_changes(database: Database, fork: State) -> None:
    """Nor does what the user named in making a fork. A variable may be the log's, at a new address."""
    if fork.forked and provenance.read(database, fork.id).foreign:
        inherited = _named_at(database, fork.id, fork.forked.seq)
        agree(database, fork.id, (r for r in named_by(fork) if r not in inherited and r.kind != "variable"))


def _named_at(database: Database, session_id: str, seq: int) -> list[Resource]:
    return named_by(fold(session_id, database.read(session_id)[:seq])) if seq else []
