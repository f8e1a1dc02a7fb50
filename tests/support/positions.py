"""A2ACW seats that take positions."""

from support.arguments import prose
from support.seats import say
from support.sessions import session_spec


def opened(seats=3, max_exchanges=4, **keys):
    return session_spec(seats=seats, opening=True, max_exchanges=max_exchanges, **keys)


def seats(openings, **records):
    """`openings` gives each seat's blind answer. A key such as `B_challengers` gives that seat's records in
    that phase, one a turn, and a key such as `grouping` any seat's."""

    def respond(asked):
        if asked.phase == "blind":
            answer = openings[ord(asked.seat) - ord("A")]
            text = f"Alone, {asked.seat} thinks so."
            return text if answer is None else say(text, position=answer, confidence="high")
        given = records.get(f"{asked.seat}_{asked.phase}") or records.get(asked.phase, [])
        return say(prose(asked), **(given[asked.ordinal] if asked.ordinal < len(given) else {}))

    return respond


def moves(state):
    return [
        (h.seat, h.previous, h.position, h.exchange, h.grounds) for h in state.holdings.values() if h.is_move
    ]


def capitulations(state):
    return [(x.about, x.hard) for x in state.escalations.values() if x.trigger == "capitulation"]
