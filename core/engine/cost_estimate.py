"""What the user is told before the first paid call."""

from statistics import fmean
from typing import NamedTuple

from naysay.config.models import SeatSpec
from naysay.engine.source_fit import fit_warnings
from naysay.literature.addresses import recipients
from naysay.protocols.kit import window
from naysay.protocols.kit.images import fit_images
from naysay.protocols.kit.runs import tools_for
from naysay.providers.catalog.prices import cost_of, dearest_sibling
from naysay.providers.catalog.seat_validation import destination
from naysay.session.state import State
from naysay.session.values import Usage
from naysay.text import sum_of_money


class _Habits(NamedTuple):
    """How the seats behave, at one end of the estimate. These are guesses, so the briefing gives a range."""

    # Tokens in a turn.
    reply: int
    thinking: int
    # The further calls in a turn that has tools.
    tool_rounds: float
    # The share of what repeats in a prompt that the provider's cache serves.
    cache_hits: float


_LOW, _HIGH = _Habits(350, 0, 0, 1), _Habits(900, 1500, 0.5, 0.5)
# Tokens of instructions that repeat in every prompt, and of a task, which does not.
_INSTRUCTIONS, _TASK = 400, 800
# Old turns are dropped in blocks, so a prompt holds about this many at most.
_EARLIER_TURNS = 32
_GIVE_A_PRICE = "Give it a price in the session file."


def briefing(state: State, turns: int | None) -> list[str]:
    seats = [seat for seat in state.seats.values() if seat.active]
    lines = ["Scripted seats: their replies come from a file, not from a model."] if state.scripted else []
    lines += [f"{source.name}: {note}" for source in state.sources.values() for note in source.notes]
    lines += fit_warnings(state)
    priced = [seat for seat in seats if seat.spec.price and (seat.spec.price.input or seat.spec.price.output)]
    unpriced = unpriced_warning(state)
    budget = (
        f"The budget is {sum_of_money(state.budget_usd)}."
        if state.budget_usd
        else "There is no budget; --budget sets one."
    )

    if priced:
        # With no end in sight, the figure is for one turn among the first few rounds.
        count = turns or 4 * len(seats)
        low, high = (
            sum(_turn_cost(state, seat.spec, habits, count, len(seats)) for seat in priced) / len(seats)
            for habits in (_LOW, _HIGH)
        )
        cost = f"{_dollars(low)} to {_dollars(high)} a turn"
        if turns:
            cost = f"{_dollars(low * turns)} to {_dollars(high * turns)} for {turns} turns"
        lines.append(f"Estimated cost: {cost}{', besides the unpriced seats' if unpriced else ''}. {budget}")
    elif not unpriced and not state.scripted:
        lines.append("Estimated cost: $0.")
    if unpriced:
        lines.append(unpriced)

    specs = [seat.spec for seat in seats] + ([state.settings.embedder] if state.settings.embedder else [])
    if receivers := dict.fromkeys(destination(spec) for spec in specs if not spec.backend.scripted):
        sent = f"The question and {', '.join(state.sources)} go" if state.sources else "The question goes"
        lines.append(f"{sent} to: {', '.join(receivers)}.")
    return lines + _tool_recipients(state)


def _tool_recipients(state: State) -> list[str]:
    lines = []
    if literature := state.settings.literature:
        asked = " You approve each search first." if state.sources and literature != "unasked" else ""
        lines.append(f"The seats' literature searches and look-ups go to: {recipients()}.{asked}")
    if servers := [f"{each.name} ({each.url or 'a local program'})" for each in state.settings.mcp]:
        lines.append(f"The seats' MCP calls go to: {', '.join(servers)}.")
    if (
        lines
        and state.toolbox.tools
        and not any(tools_for(state, seat, True) for seat in state.seats.values())
    ):
        lines.append("No seat is offered tools, though. A small model gets them only from a `tools` list.")
    return lines


def unpriced_warning(state: State) -> str | None:
    specs = {seat.letter: seat.spec for seat in state.seats.values() if seat.active}
    specs |= {"the embedder": state.settings.embedder} if state.settings.embedder else {}
    if not (unpriced := ", ".join(f"{who} ({spec.model})" for who, spec in specs.items() if not spec.price)):
        return None
    if not state.budget_usd:
        return f"No price is known for {unpriced}. The cost will be unknown. {_GIVE_A_PRICE}"
    siblings = {who: dearest_sibling(spec.model) for who, spec in specs.items() if not spec.price}
    sentences = [
        f"The budget holds {who} at the price of its dearest sibling, {sibling[0]} "
        f"(${sibling[1].input:g} in and ${sibling[1].output:g} out for a million tokens)."
        for who, sibling in siblings.items()
        if sibling
    ]
    if not all(siblings.values()):
        sentences.append(f"The budget cannot hold {'any other' if sentences else 'an'} unpriced seat.")
    return f"No price is known for {unpriced}. {' '.join(sentences)} {_GIVE_A_PRICE}"


def _dollars(amount: float) -> str:
    return f"${amount:.{2 if amount >= 0.1 else 4}f}"


def _turn_cost(state: State, seat: SeatSpec, habits: _Habits, turns: int, seats: int) -> float:
    """The mean cost of this seat's turns, in a session of `turns` whose history grows with each."""
    texts = [state.question, *(source.digest or source.text for source in state.sources.values())]
    material, room = _INSTRUCTIONS + sum(map(len, texts)) // 4, max(0, window.room(seat) - _TASK)
    material += fit_images(list(state.sources.values()), seat).tokens
    cap = window.reply_tokens(seat)
    reply = min(cap, habits.reply)
    wrote = min(cap, reply + (0 if seat.effort == "none" else habits.thinking))
    has_tools = () not in (seat.tools, state.settings.tools) and not window.is_small(seat)
    further_calls = (seat.record == "followup") + (habits.tool_rounds if has_tools else 0)

    def steady(turn: int) -> int:
        return min(room, material + reply * min(turn, _EARLIER_TURNS)) if turn >= 0 else 0

    def cost(size: int, repeated: int, output: int) -> float:
        hits = int(repeated * habits.cache_hits)
        usage = Usage(size + _TASK, output, cache_read_tokens=hits, cache_write_tokens=size - hits)
        return cost_of(seat, usage, None) or 0

    # The seat last spoke a round ago, so that much of its prompt is in the cache.
    return fmean(
        cost(steady(turn), steady(turn - seats), wrote)
        + further_calls * cost(steady(turn), steady(turn), reply // 2)
        for turn in range(0, turns, 1 + turns // 100)
    )
