"""The one list of what a log names outside itself: paths, commands, permissions, variables and addresses.

Anything new that a log can make naysay read, run, allow or contact needs a finder in `FINDERS`, or a line
in `of_seat`. `naysay.engine.trust` then asks before someone else's log uses it. Finding reads no file that
the log names.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from naysay.config.models import SeatSpec
from naysay.engine.code_permission import request_approval
from naysay.literature.addresses import recipients
from naysay.protocols import registry
from naysay.providers.agents.recipes import command_of
from naysay.providers.auth.command_consent import command_line
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.scripted import ships_with_naysay
from naysay.session.state import State

ResourceKind = Literal["path", "command", "permission", "variable", "address"]


@dataclass(frozen=True)
class Resource:
    kind: ResourceKind
    # What an agreement covers, exactly. If this changes, the user is asked again.
    value: str
    # What naysay would do, such as "read /a/b as the replies of seat A".
    use: str = field(compare=False)
    # A decision or a protocol's step can use it, with no model call.
    offline: bool = field(default=False, compare=False)

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.value}"

    @property
    def yes_agrees(self) -> bool:
        """Whether `--yes` is enough. Otherwise it takes `--trust`."""
        return self.kind in ("variable", "address")


def named_by(state: State) -> list[Resource]:
    """All that going on from this state could use, now or after an escalation."""
    return list(dict.fromkeys(resource for finder in FINDERS for resource in finder(state)))


def of_seat(spec: SeatSpec, who: str) -> Iterator[Resource]:
    # As `complete` will read it, so that another spelling hides nothing.
    provider, name = spec.provider.strip().casefold(), spec.model_id.strip()
    if SeatSpec(model=provider).backend.scripted and not ships_with_naysay(name):
        yield _path(name, f"as the replies of {who}")
    if SeatSpec(model=provider).backend.agent:
        yield from _of_agent(spec.model_copy(update={"model": f"{provider}/{name}"}), who)
    address = spec.base_url or f"{provider}'s usual address"
    if spec.base_url:
        usual = PRESETS[provider].keys if provider in PRESETS and not spec.api_key_env else ()
        key = f", with the key in {' or '.join(usual)} if that is set" if usual else ""
        yield Resource("address", f"{provider} {address}", f"send the prompts of {who} to {address}{key}")
    if variable := spec.api_key_env:
        yield Resource("variable", f"{variable} {address}", f"send the value of {variable} to {address}")
    for value in _walk(spec.extra):
        if isinstance(value, str) and "://" in value:
            yield Resource("address", value, f"give the provider of {who} the address {value}")


def _of_agent(spec: SeatSpec, who: str) -> Iterator[Resource]:
    line = command_line(command_of(spec))
    # The log writes the prompts, so an agent that may act on them needs trust even with its usual command.
    if spec.command or not spec.confined:
        yield Resource("command", line, f"run {line} as the agent of {who}")
    if spec.agent_tools:
        yield Resource("permission", f"agent_tools {line}", f"let the agent of {who} keep its own tools")


def _path(written: str, purpose: str, offline: bool = False) -> Resource:
    # Not pathlib's, which raises for an unknown user. `..` stays, since it may follow a link.
    full = str(PurePath(os.getcwd(), os.path.expanduser(written)))  # noqa: PTH109, PTH111
    shown = written if written == full else f"{written} ({full})"
    return Resource("path", full, f"read {shown} {purpose}", offline)


def _walk(value: Any) -> Iterator[Any]:
    """The value and everything inside it."""
    yield value
    if isinstance(value, BaseModel | dict):
        value = list(dict(value).values())
    if isinstance(value, list | tuple):
        for inner in value:
            yield from _walk(inner)


def _seats(state: State) -> Iterator[Resource]:
    """Those that sit out too, since they can come back."""
    for letter, seat in state.seats.items():
        yield from of_seat(seat.spec, f"seat {letter}")
    if state.settings.embedder:
        yield from of_seat(state.settings.embedder, "the embedder")


def _reserves(state: State) -> Iterator[Resource]:
    """Seats that a protocol holds in its settings or its facts, such as a panel's higher tiers."""
    facts = [fact.value for shelf in state.shelves.values() for fact in shelf.values()]
    for value in _walk([state.table, facts]):
        if isinstance(value, dict) and isinstance(value.get("model"), str):
            with suppress(ValidationError):
                yield from of_seat(SeatSpec.model_validate(value), "a reserve seat")


def _replacements(state: State) -> Iterator[Resource]:
    """Models that a waiting offer, or an order not yet carried out, would seat."""
    offers = [offer for waiting in state.waiting_on for offer in (waiting.recommended, *waiting.offers)]
    for choice in (*(offer.choice for offer in offers if offer), *state.orders.values()):
        if choice.model:
            yield from of_seat(SeatSpec(model=choice.model), "a replacement seat")


def _settings(state: State) -> Iterator[Resource]:
    if state.start.prompts:
        yield _path(state.start.prompts, "for prompt templates", offline=True)
    if python := state.settings.sandbox.python:
        yield Resource("command", python, f"run {python} as the Python of code checks")
    # A protocol marks a setting that names a file by giving it the type `Path`.
    with suppress(ValidationError):
        for value in _walk(registry.load(state.protocol).settings_model.model_validate(state.table)):
            if isinstance(value, PurePath):
                yield _path(str(value), f"for a setting of {state.protocol}", offline=True)


def _literature(state: State) -> Iterator[Resource]:
    if choice := state.settings.literature:
        how = ", without asking you" if choice == "unasked" else ""
        yield Resource(
            "permission", f"literature {choice}", f"send the seats' queries to {recipients()}{how}"
        )


def _mcp_servers(state: State) -> Iterator[Resource]:
    for server in state.settings.mcp:
        who = f"the MCP server '{server.name}'"
        if server.command:
            line = command_line(server.argv, server.shown_env)
            yield Resource("command", line, f"run {line} as {who}")
        else:
            yield Resource("address", f"mcp {server.url}", f"connect to {server.url} as {who}")
        for variable in server.variables:
            use = f"send the value of {variable} to {server.place}"
            yield Resource("variable", f"{variable} {server.place}", use)
        for tool in server.allow:
            yield Resource(
                "permission", f"{tool!r} {server.place}", f"let seats call {tool} on {who} unasked"
            )


def _unsandboxed_code(state: State) -> Iterator[Resource]:
    """Offers to run code with no sandbox, unless they are the plain question that naysay itself asks.

    A log's own record of an approval needs no entry: `code_permission` never takes its word.
    """
    for waiting in state.waiting_on:
        check = state.checks.get(waiting.about)
        offers = [offer for offer in (waiting.recommended, *waiting.offers) if offer]
        if check and any(offer.choice.action == "run" for offer in offers):
            asked = request_approval(state, check, "")
            shown = (waiting.title, waiting.recommended, waiting.offers, waiting.detail[-len(asked.detail) :])
            if shown != (asked.title, asked.recommended, asked.offers, asked.detail):
                code = "\n".join(filter(None, (check.body, check.tests)))
                yield Resource("permission", code, f"run check {check.id} with no sandbox: {code}", True)


def _automatic_spending(state: State) -> Iterator[Resource]:
    """naysay never lets a policy raise the budget, but a log could recommend it as safe to approve."""
    for offer in filter(None, (waiting.recommended for waiting in state.waiting_on)):
        if offer.automatic and offer.choice.action == "raise":
            use = f"let `approve` raise the budget to ${offer.choice.amount}"
            yield Resource("permission", use, use, offline=True)


FINDERS: list[Callable[[State], Iterable[Resource]]] = [
    _seats,
    _reserves,
    _replacements,
    _settings,
    _literature,
    _mcp_servers,
    _unsandboxed_code,
    _automatic_spending,
]
