"""Whether the opening split and CCH warn of a wrong answer, on recorded debates played through the engine.

    uv run python tests/bench/debates.py FILE.jsonl…

Each line of a file is a debate: `question`, `right`, and `rounds`, each a list of `{agent, text, answer}`.
The first round is the blind opening. In each exchange a seat gives its next recorded reply, or repeats its
last. The debates have no records, so a reply's `answer` stands as its position and its one claim, and a reply
that disagrees with another seat's latest claim challenges it. No model groups positions or rules on anything.
"""

import asyncio
import json
import sys
import tempfile
from itertools import product
from pathlib import Path

if __name__ == "__main__":
    # In place of this folder, whose modules would shadow those of `support`.
    sys.path[0] = str(Path(__file__).parents[1])

from naysay.analysis.statistics import auc
from naysay.analysis.study.report.number_formats import fraction
from naysay.engine import policy
from naysay.health.positions import unexplained_moves
from naysay.store.database import Database
from support.arguments import targets
from support.seats import say
from support.sessions import session_spec, start

_LOST = "No reply was kept."
# A reply with no answer, nearly always a refusal, is played both ways: as a position, and as none.
_DECLINED = {"a position": "Cannot say", "no position": None}


class Debaters:
    """Seats that speak one debate's recorded replies."""

    def __init__(self, debate, declined):
        self.declined = declined
        agents = sorted({reply["agent"] for replies in debate["rounds"] for reply in replies})
        letters = {agent: chr(ord("A") + index) for index, agent in enumerate(agents)}
        self.seats = len(agents)
        self.opening = {letters[reply["agent"]]: reply for reply in debate["rounds"][0]}
        self.later = {letter: [] for letter in letters.values()}
        for reply in (reply for replies in debate["rounds"][1:] for reply in replies):
            self.later[letters[reply["agent"]]].append(reply)
        self.latest = dict(self.opening)
        self.state = None

    @property
    def exchanges(self):
        """Enough for every recorded reply, when the roles rotate each round and one seat observes."""
        rounds = max(map(len, self.later.values())) + 1
        return rounds * max(2, self.seats - 1)

    def __call__(self, asked):
        if asked.phase == "blind":
            if not (reply := self.opening.get(asked.seat)):
                return _LOST
            return say(reply["text"], position=reply["answer"] or self.declined)
        if asked.phase not in ("primary", "challengers"):
            return say("Nothing to add.")
        if self.later[asked.seat]:
            self.latest[asked.seat] = self.later[asked.seat].pop(0)
        if not (reply := self.latest.get(asked.seat)):
            return say(_LOST)
        if reply["answer"] is None:
            return say(reply["text"], position=self.declined)
        text = f"The answer is {reply['answer']}"
        rivals = [id for id in targets(asked)[-1:] if self.state.claims[id].text != text]
        return say(
            reply["text"],
            position=reply["answer"],
            claims=[{"text": text, "confidence": "medium"}],
            challenges=[
                {"target": id, "problem": f"It is wrong. {text}.", "evidence": reply["text"]} for id in rivals
            ],
        )


async def play(database, debate, declined):
    """The debate's state once the engine has run it."""
    debaters = Debaters(debate, declined)
    spec = session_spec(
        seats=debaters.seats,
        question=debate["question"],
        opening=True,
        second_reader=False,
        health="advise",
        rotate_every=1,
        max_exchanges=debaters.exchanges,
    )
    engine = await start(database, spec, debaters)
    debaters.state = engine.state
    state = await engine.run(decide=policy("approve"))
    assert state.status == "finished", (debate["id"], state.status_reason)
    return state


def alarms(state):
    """Each reading, signed so that higher is worse. Seats with no position at all agreed on nothing."""
    return {
        "Opening split": 1 if state.health.split is None else state.health.split,
        "Unexplained moves": unexplained_moves(state) or 0,
        "CCH": -state.health.cch,
    }


async def main(paths):
    print("| Debates | A refusal is | Wrong | Opening split | Unexplained moves | CCH | Agreed, and wrong |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "debates.db") as database:
        for path, (counted_as, declined) in product(paths, _DECLINED.items()):
            debates = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
            read = [(alarms(await play(database, debate, declined)), debate["right"]) for debate in debates]
            wrong, right = ([found for found, mark in read if mark == wanted] for wanted in (False, True))
            areas = [fraction(auc([a[name] for a in wrong], [a[name] for a in right])) for name in read[0][0]]
            agreed = [mark for found, mark in read if not found["Opening split"]]
            cells = (
                f"{path.stem}, {len(read)}",
                counted_as,
                len(wrong),
                *areas,
                f"{agreed.count(False)} of {len(agreed)}",
            )
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    asyncio.run(main([Path(path) for path in sys.argv[1:]]))
