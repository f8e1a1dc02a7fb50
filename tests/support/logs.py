"""Logs written event by event, for tests of the store and of what reads it."""

from naysay.config.models import SeatSpec
from naysay.session import events as e
from naysay.session.events import Logged
from naysay.session.state import State, apply
from naysay.session.values import Prompt, Reply, Usage


class Log:
    """A two-seat session that has begun. With a database, it is claimed and written there."""

    def __init__(self, database=None, id="s1", question="Is 91 prime?", **start):
        self.state, self.log, self.commits = State(id=id), [], 0
        self.writer = database.claim(id) if database else None
        start = {"protocol": "a2acw", "seed": 1, "settings": {}} | start
        self.commit(
            e.SessionStarted(question=question, **start),
            e.SeatTaken(letter="A", spec=SeatSpec(model="compat/ash", lab="acme")),
            e.SeatTaken(letter="B", spec=SeatSpec(model="compat/birch", lab="zenith")),
            e.StatusChanged(status="running"),
        )

    def commit(self, *events):
        self.commits += 1
        at = 1_700_000_000 + self.commits / 10
        commit = [Logged(self.state.seq + n, self.commits, at, event) for n, event in enumerate(events, 1)]
        for logged in commit:
            apply(self.state, logged)
        self.log += commit
        if self.writer:
            self.writer.append(commit, self.state)
        return self

    def ask(self, seat="A", prompt="Answer."):
        id = self.state.turns.next_id("T")
        self.commit(
            e.StepTaken(),
            e.TurnRequested(
                id=id,
                seat=seat,
                role="PRIMARY",
                phase="lead",
                origin="organic",
                prompt=Prompt("Be brief.", prompt),
                content=True,
            ),
        )
        model = self.state.seats[seat].spec.model
        self.commit(e.CallStarted(id=f"{id}.1", turn=id, purpose="prose", model=model))
        return id

    def turn(self, text, seat="A", prompt="Answer.", chunks=1):
        id = self.ask(seat, prompt)
        size = -(-len(text) // chunks) or 1
        for start in range(0, len(text), size):
            self.commit(e.TextStreamed(turn=id, text=text[start : start + size]))
        reply = Reply("stop", text, usage=Usage(10, 5), cost_usd=0.01, served="tree-2025")
        self.commit(e.CallEnded(id=f"{id}.1", reply=reply), e.TurnEnded(id=id, outcome="ok", text=text))
        return self.commit(e.ResultsRead(), e.ExchangeCounted(turn=id))

    def close(self, status="finished"):
        if status:
            self.commit(e.StatusChanged(status=status))
        if self.writer:
            self.writer.close()
        return self
