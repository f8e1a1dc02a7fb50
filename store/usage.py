"""Token totals for views and reports. A count that a server did not report is unknown, not 0."""

from collections.abc import Iterable

from naysay.session.state import Call, Spend, State, Turn


def uncounted(state: State, turns: Iterable[Turn]) -> bool:
    """Whether any complete reply in these turns came without a token count."""
    calls = (state.calls[id] for turn in turns for id in turn.calls)
    return bool(state.start.imported_from) or any(map(_uncounted, calls))


def _uncounted(call: Call) -> bool:
    reply = call.reply
    whole = reply is not None and reply.ending in ("stop", "length") and reply.usage is None
    return whole and not call.model.startswith("script/")


def tokens_of(state: State, turns: Iterable[Turn]) -> dict[str, int | None]:
    turns = list(turns)
    known = not uncounted(state, turns)
    return {
        name: sum(getattr(turn.ledger, name) for turn in turns) if known else None
        for name in ("input_tokens", "output_tokens")
    }


def token_labels(state: State, ledger: Spend, turns: Iterable[Turn]) -> list[str]:
    """Tokens in and out, for a table."""
    counts = [f"{count:,}" for count in (ledger.input_tokens, ledger.output_tokens)]
    if uncounted(state, turns):
        return ["unknown" if count == "0" else f"{count} + unknown" for count in counts]
    return counts


def turns_of(state: State, seat: str) -> list[Turn]:
    return [turn for turn in state.turns.values() if turn.seat == seat]
