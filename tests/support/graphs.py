"""Small claim graphs, and seats that play the claim graph's four kinds of turn."""

import re

from naysay.protocols.claims.graph import Edge, Graph, Node
from support.seats import say
from support.sessions import session_spec

SEEDS = [f"What drives the cost of {topic}?" for topic in ("rail", "wheat", "steel", "rent", "care", "fuel")]


def node(id, text="", by="A", **fields):
    """Its type follows from its id's letter."""
    type = {"S": "question", "C": "claim", "D": "decision", "N": "evidence", "R": "rejected"}[id[0]]
    return Node(
        id=id, type=type, text=text or f"Text of {id}.", created_by="user" if id[0] == "S" else by, **fields
    )


def edge(written, by="A", **fields):
    src, type, dst = written.split()
    return Edge(id=written, type=type, src=src, dst=dst, created_by=by, **fields)


def graph(nodes, *edges):
    return Graph(nodes, [edge(each) if isinstance(each, str) else each for each in edges])


def claims_spec(seats=2, **keys):
    return session_spec("claims", seats, **keys)


def only_organic(turns, seats=2, **keys):
    """No special turn but the last turn's resolution."""
    return claims_spec(
        seats, turns=turns, **{"adversarial_every": 0, "audit_every": 0, "resolve_every": 0} | keys
    )


def claim(text, ref="n1", **fields):
    return {"ref": ref, "type": "claim", "text": text, "confidence": 0.8} | fields


def link(written, **fields):
    src, type, dst = written.split()
    return {"type": type, "src": src, "dst": dst} | fields


def claims_shown(asked):
    return re.findall(r"(?m)^(C\d+)(?: \(claim|:)", asked.prompt)


def workers(**by_kind):
    """Every organic turn makes a claim and raises a question. A keyword gives that kind's own reply."""

    def respond(asked):
        if (own := by_kind.get(asked.phase)) is not None:
            return own(asked) if callable(own) else own
        mark, shown = f"{'ABCDEFGHIJKL'.index(asked.seat)}{asked.ordinal:03}", claims_shown(asked)
        match asked.phase:
            case "organic":
                question = {"ref": "n2", "type": "question", "text": f"What lies behind factor {mark}?"}
                return say(
                    "One factor stands out.", new_nodes=[claim(f"Factor {mark} raises the cost."), question]
                )
            case "adversarial":
                target = re.search(r"your target is (\S+)\.", asked.prompt)[1]
                attack = link(f"n1 contradicts {target}", reason="The series turns two years too early.")
                text = f"Survey {mark} of region{mark} found prices flat for period{mark}."
                return say(
                    "The timing is wrong.", new_nodes=[claim(text, confidence=0.6)], new_edges=[attack]
                )
            case "audit":
                # A list of claims, unlike a list of pairs, may start with two that are linked.
                shown = [shown[0], shown[-1]] if "Any two of these" in asked.prompt else shown
                clash = link(f"{shown[1]} contradicts {shown[0]}", reason="Only one can be the main cause.")
                return say("The first pair clashes.", new_edges=[clash])
        return say(
            "This is where the weight lies.",
            new_nodes=[
                {"ref": "d", "type": "decision", "text": f"Act on finding {mark}.", "confidence": 0.7}
            ],
            new_edges=[link(f"d depends_on {shown[0]}")],
            supersedes=[{"old": id, "new": "d"} for id in shown[1:2]],
        )

    return respond
