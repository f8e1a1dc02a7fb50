"""A plugin for tests, with roles of its own. The proposer's last reply is its answer."""

from typing import ClassVar

from naysay.protocols.kit import Protocol, Roles, Settings, Step, settings_of


class RelaySettings(Settings):
    laps: int = 1
    # Given in place of the lead's reply.
    says: int | str | list[int] | None = None


def lap(step: Step) -> None:
    state = step.state
    if state.round == settings_of(state, RelaySettings).laps:
        step.finish()
        return
    step.goto("lap", state.round + 1)
    for seat in state.active:
        step.ask(seat, "speak", content=True)


class Relay(Protocol):
    name = "relay"
    settings_model = RelaySettings
    phases: ClassVar = {"lap": lap}
    parts = ("cf",)
    roles = Roles(lead="PROPOSER", attackers=("OPPONENT",), never_nudged=("JUDGE",), human="CHAIR")

    def begin(self, step, opening):
        step.assign_roles(dict(zip(step.state.active, ("JUDGE", "PROPOSER", "OPPONENT"), strict=False)))

    def result(self, state):
        replies = [turn.text for turn in state.turns.values() if turn.ok and turn.role == "PROPOSER"]
        says = settings_of(state, RelaySettings).says
        return {"answer": next(reversed(replies), None) if says is None else says}


PROTOCOL = Relay()
