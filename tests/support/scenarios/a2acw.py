"""Four seats and a hub: a check, a challenge, a follow-up call, a rotation, a lapse and its attack."""

from support.arguments import agree, argue, prose
from support.seats import say, seat
from support.sessions import session_spec


def spec(folder):
    seats = [seat("one"), seat("two", record="followup"), seat("three"), seat("four")]
    return session_spec(
        seats=seats, hub=seat("hub"), max_exchanges=8, rotate_every=1, nudge_after=2, lapse_after=3
    )


def respond(asked):
    if asked.role == "HUB":
        return say(prose(asked), questions=["What did other junctions do?"])
    first_round = asked.ordinal == 0 and (asked.seat, asked.role) in (("A", "PRIMARY"), ("B", "CHALLENGER"))
    return argue(asked) if first_round or asked.phase == "attack" else agree(asked)
