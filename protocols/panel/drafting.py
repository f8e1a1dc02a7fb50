"""From the request to a first answer: decompose, bid, draft, pick and assemble.

Each handler runs again when its turns have ended, and then passes failed work on or moves on.
"""

from collections import Counter

from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.panel import draft_split, versions
from naysay.protocols.panel.answer_format import has_form
from naysay.protocols.panel.assignments import first_ok, least_loaded, shuffled_seats, turns_in, untried
from naysay.protocols.panel.facts import PARTS, RequestPart
from naysay.protocols.panel.records import Bid, Final, Number, Pick, Split
from naysay.protocols.panel.settings import panel_settings
from naysay.text import one_line, words

WHOLE_REQUEST = "The whole request"


def decompose(step: Step) -> None:
    state, most = step.state, panel_settings(step.state).max_parts
    asked = turns_in(state, "decompose")
    split = first_ok(asked)
    if most > 1 and not split and (seats := untried(state, asked, shuffled_seats(step, "decompose"))):
        step.ask(seats[0], "decompose", Split, prose=False, role="SPLITTER", most=most)
        return
    given = step.record(split, Split).parts if split else []
    texts = list(dict.fromkeys(text for text in given if words(text)))
    if len(texts) > most:
        # What is past the limit still has to be answered.
        texts[most - 1 :] = ["; ".join(texts[most - 1 :])]
    for number, text in enumerate(texts if len(texts) > 1 else [WHOLE_REQUEST], 1):
        _put(step, RequestPart(id=f"P{number}", text=text))
    step.goto("review" if split else "bid")


def review(step: Step) -> None:
    """Ask another seat for advice on the split.

    The advice is optional, so a failed turn is not reassigned.
    """
    state = step.state
    others = shuffled_seats(step, "review", but=[turn.seat for turn in turns_in(state, "decompose")])
    if others and not turns_in(state, "review"):
        step.ask(others[0], "review", role="REVIEWER", parts=_parts(state))
    else:
        step.goto("bid")


def bid(step: Step) -> None:
    state, parts = step.state, _parts(step.state)
    if seats := untried(state, turns_in(state, "bid"), state.active):
        for letter in seats:
            step.ask(
                letter,
                "bid",
                Bid,
                prose=False,
                role="BIDDER",
                ids={"parts": [part.id for part in parts]},
                with_sources=False,
                parts=parts,
                advice=first_ok(turns_in(state, "review")),
            )
        return
    _award(step)
    step.goto("draft")


def _award(step: Step) -> None:
    """Assign the parts to bidders: the least loaded first, then by preference. Model names play no part."""
    state, load = step.state, Counter[str]()
    wanted = {
        turn.seat: [id.upper() for id in step.record(turn, Bid).parts]
        for turn in turns_in(state, "bid")
        if turn.ok
    }
    # Rival drafts need a third seat to choose between them.
    most = 2 if len(state.active) > 2 else 1
    unbid = []
    for part in _parts(state):
        bidders = [letter for letter in shuffled_seats(step, part.id) if part.id in wanted.get(letter, ())]
        bidders.sort(key=lambda letter: (load[letter], wanted[letter].index(part.id)))
        if bidders:
            _assign(step, part, bidders[:most], load)
        else:
            unbid.append(part)
    for part in unbid:
        _assign(step, part, least_loaded(load, shuffled_seats(step, part.id))[:1], load)


def _assign(step: Step, part: RequestPart, drafters: list[str], load: Counter[str]) -> None:
    load.update(drafters)
    _put(step, part.model_copy(update={"drafters": tuple(drafters)}))


def draft(step: Step) -> None:
    state, parts = step.state, _parts(step.state)
    load = Counter(turn.seat for turn in turns_in(state, "draft"))
    wanted: list[tuple[RequestPart, str]] = []
    for part in parts:
        asked = turns_in(state, "draft", part.id)
        if first_ok(asked):
            continue
        spare = least_loaded(load, untried(state, asked, shuffled_seats(step, part.id)))[:1]
        seats = untried(state, asked, part.drafters) or spare
        if not seats:
            step.fail(f"No seat could draft {part.id}", one_line(part.text))
            return
        load.update(seats)
        wanted += [(part, letter) for letter in seats]
    advice = first_ok(turns_in(state, "review"))
    for part, letter in wanted:
        step.ask(
            letter,
            "draft",
            content=True,
            blind=True,
            role="DRAFTER",
            about=part.id,
            shown=[advice.id] if advice else [],
            part=part,
            parts=parts,
            advice=advice,
            form=versions.required_form(state),
            tests=panel_settings(state).tests,
        )
    if not wanted:
        draft_split.record(step)
        step.goto("pick")


def pick(step: Step) -> None:
    state = step.state
    load = Counter(turn.seat for turn in turns_in(state, "pick"))
    for part in [part for part in _parts(state) if not part.kept]:
        drafts, asked = _rivals(state, part), turns_in(state, "pick", part.id)
        judges = untried(state, asked, shuffled_seats(step, part.id, but=[turn.seat for turn in drafts]))
        step.random(f"order of {part.id}").shuffle(drafts)
        if judged := first_ok(asked):
            # The order in which this judge saw them is the end of its turn's `shown`.
            _keep(step, part, judged.shown[-2:][step.record(judged, Pick).draft - 1])
        elif len(drafts) == 1 or not judges:
            _keep(step, part, drafts[0].id)
        else:
            judge = least_loaded(load, judges)[0]
            load[judge] += 1
            shown = [turn.id for turn in drafts]
            step.ask(
                judge,
                "pick",
                Pick,
                prose=False,
                role="JUDGE",
                about=part.id,
                shown=shown,
                part=part,
                drafts=drafts,
            )
    if not state.busy:
        step.goto("assemble")


def _rivals(state: State, part: RequestPart) -> list[Turn]:
    """Return a part's drafts. If it is the whole answer, prefer those that have the required form."""
    drafts = [turn for turn in turns_in(state, "draft", part.id) if turn.ok]
    whole = PARTS.count(state) == 1
    return [turn for turn in drafts if whole and has_form(turn.text, versions.required_form(state))] or drafts


def assemble(step: Step) -> None:
    state = step.state
    if _assembled(state):
        step.goto("conclude")
        return
    kept = [(part, state.turns[part.kept]) for part in _parts(state) if part.kept]
    credit = Counter(turn.seat for _, turn in kept)
    seats = sorted(shuffled_seats(step, "assemble"), key=lambda letter: -credit[letter])
    if not (seats := untried(state, turns_in(state, "assemble"), seats)):
        step.fail("No seat could assemble the answer")
        return
    step.ask(
        seats[0],
        "assemble",
        content=True,
        role="AUTHOR",
        shown=[turn.id for _, turn in kept],
        kept=kept,
        form=versions.required_form(state),
        tests=panel_settings(state).tests,
    )


def conclude(step: Step) -> None:
    """Adopt the assembled answer, first asking once for its FINAL line if that is missing."""
    state, form = step.state, versions.required_form(step.state)
    turn = _assembled(state)
    assert turn
    text, asked = turn.text, turns_in(state, "conclude")
    if form in ("final", "number") and not has_form(text, form):
        if untried(state, asked, [turn.seat]):
            record = Number if form == "number" else Final
            step.ask(turn.seat, "conclude", record, prose=False, role="AUTHOR", shown=[turn.id], answer=text)
            return
        if stated := first_ok(asked):
            text += f"\n\nFINAL: {one_line(step.record(stated, Final).final, 500).removesuffix('.0')}"
    versions.adopt(step, turn, text, "assembled")
    step.goto("critique", round=1)


def _assembled(state: State) -> Turn | None:
    """Return the turn with the whole answer. With a single part, that is the kept draft."""
    parts = _parts(state)
    if len(parts) == 1 and parts[0].kept:
        return state.turns[parts[0].kept]
    return first_ok(turns_in(state, "assemble"))


def _parts(state: State) -> list[RequestPart]:
    return list(PARTS.all(state).values())


def _keep(step: Step, part: RequestPart, turn: str) -> None:
    _put(step, part.model_copy(update={"kept": turn}))


def _put(step: Step, part: RequestPart) -> None:
    PARTS.put(step, part, part.id)
