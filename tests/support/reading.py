"""Short A2ACW sessions with a second reader."""

import re

from support.arguments import prose
from support.seats import say
from support.sessions import run, session_spec


def offered(asked, key):
    """The ids that the record's instruction offers for `check`, `claim` (a rewording) or `challenge`."""
    following = "substantive" if key == "challenge" else "ruling"
    found = re.search(rf'\{{"{key}": ([^,]*), "{following}"', asked.prompt)
    return re.findall(r"[A-Z]\d+", found[1]) if found else []


def rulings(asked, check=None, rewording=None, substantive=None):
    """A record with the same ruling on everything of each kind that is on offer."""
    record = {}
    if check:
        record["check_rulings"] = [
            {"check": id, "ruling": check, "reason": "I read it"} for id in offered(asked, "check")
        ]
    if rewording:
        record["rewordings"] = [{"claim": id, "ruling": rewording} for id in offered(asked, "claim")]
    if substantive is not None:
        record["rulings"] = [
            {"challenge": id, "substantive": substantive} for id in offered(asked, "challenge")
        ]
    return record


def playing(records, **readers):
    """Seats that give `records[letter]` in their exchanges, in order, and rule as `readers[letter]` says."""

    def respond(asked):
        own = (
            records.get(asked.seat, [])[asked.ordinal :] if asked.phase in ("primary", "challengers") else []
        )
        return say(prose(asked), **(own[0] if own else {}), **rulings(asked, **readers.get(asked.seat, {})))

    return respond


async def read_session(database, respond, seats=3, max_exchanges=3, **keys):
    """With three seats and three exchanges the turns are A, B, the OBSERVER C, A, and the closing."""
    spec = session_spec(seats=seats, max_exchanges=max_exchanges, second_reader=True, health="advise", **keys)
    return await run(database, spec, respond, "approve")


def source(folder, text, name="source.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return str(folder / name)


def check_of(kind, body, claim="C1"):
    return {"checks": [{"claim": claim, "kind": kind, "body": body}]}
