"""Replies for A2ACW seats. Each has words of its own, so that the seats do not read as alike."""

import re
from random import Random

from support.seats import say


def prose(asked):
    random = Random(f"{asked.seat}{asked.phase}{asked.ordinal}")
    own = ("".join(random.choices("bcdfghklmnprstv", k=6)) for _ in range(12))
    return f"On the evidence so far: {' '.join(own)}."


def claim(text="The cameras caused the fall.", confidence="high", **keys):
    return {"text": text, "confidence": confidence, **keys}


def challenge(target, asked=None):
    """A substantive one. With `asked` it is unlike every other."""
    problem = prose(asked) if asked else "The sites were picked after their worst year."
    return {"target": target, "problem": problem, "evidence": "Extreme counts regress to the mean."}


def targets(asked):
    """The ids that the prompt lets this seat challenge."""
    offered = re.search(r'"target": (.*?), "problem"', asked.prompt)
    return re.findall(r"C\d+", offered[1]) if offered else []


def agree(asked):
    return say(prose(asked), claims=[claim()] if asked.role == "PRIMARY" else [])


def argue(asked):
    """A healthy session: claims are checked and challenged, and terms are forked."""
    if asked.role == "PRIMARY":
        checked = claim("Crashes fell by 25%.", arithmetic="(120 - 90) / 120")
        return say(
            prose(asked), claims=[checked], forks=[{"readings": ["all crashes", "injuries"], "chosen": 1}]
        )
    return say(prose(asked), challenges=[challenge(target, asked) for target in targets(asked)[-1:]])


def triggers(state, hard=None):
    return [(x.trigger, x.exchange) for x in state.escalations.values() if hard in (None, x.hard)]
