"""What the user is told before the first paid call."""

from naysay.engine.source_fit import fit_warnings
from naysay.literature.addresses import recipients
from naysay.protocols.kit import window
from naysay.protocols.kit.images import fit_images
from naysay.providers.catalog.seat_validation import destination
from naysay.session.state import Seat, State

# A typical turn's tokens besides the question and sources. They are guesses, and the briefing says "about".
_TURN_INPUT, _TURN_OUTPUT = 3000, 700


def briefing(state: State, turns: int | None) -> list[str]:
    seats = [seat for seat in state.seats.values() if seat.active]
    lines = ["Scripted seats: their replies come from a file, not from a model."] if state.scripted else []
    lines += [f"{source.name}: {note}" for source in state.sources.values() for note in source.notes]
    lines += fit_warnings(state)
    priced = [seat for seat in seats if seat.spec.price and (seat.spec.price.input or seat.spec.price.output)]
    unpriced = unpriced_warning(state)
    budget = (
        f"The budget is ${state.budget_usd:g}."
        if state.budget_usd
        else "There is no budget; --budget sets one."
    )

    if priced:
        a_turn = sum(_turn_cost(state, seat) for seat in priced) / len(seats)
        cost = f"${a_turn * turns:.2f} for {turns} turns" if turns else f"${a_turn:.4f} a turn"
        lines.append(
            f"Estimated cost: about {cost}{', besides the unpriced seats' if unpriced else ''}. {budget}"
        )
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
    return lines


def unpriced_warning(state: State) -> str | None:
    specs = {seat.letter: seat.spec for seat in state.seats.values() if seat.active}
    specs |= {"the embedder": state.settings.embedder} if state.settings.embedder else {}
    if not (unpriced := ", ".join(f"{who} ({spec.model})" for who, spec in specs.items() if not spec.price)):
        return None
    consequence = (
        "The budget cannot hold an unpriced seat" if state.budget_usd else "The cost will be unknown"
    )
    return f"No price is known for {unpriced}. {consequence}: give it a price in the session file."


def _turn_cost(state: State, seat: Seat) -> float:
    spec = seat.spec
    material = len(state.question) + sum(
        len(source.digest or source.text) for source in state.sources.values()
    )
    images = fit_images(list(state.sources.values()), spec).tokens
    read = min(window.room(spec), _TURN_INPUT + material // 4 + images) * (
        2 if spec.record == "followup" else 1
    )
    wrote = min(window.reply_tokens(spec), _TURN_OUTPUT)
    return (read * spec.price.input + wrote * spec.price.output) / 1e6 if spec.price else 0.0
