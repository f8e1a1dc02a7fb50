"""A review's blind opening: each seat reads the whole draft alone, and lists claims, faults and omissions."""

from pydantic import BaseModel

from naysay.protocols.a2acw import visible_turns
from naysay.protocols.a2acw.blind_opening import PHASE, ROLE
from naysay.protocols.a2acw.review import docket, parts
from naysay.protocols.a2acw.review.parts import Span
from naysay.protocols.a2acw.review.prior_art import can_search
from naysay.protocols.a2acw.review.records import Fault, FirstRead, MainClaim, Picks
from naysay.protocols.kit import Shelf, State, Step, Turn
from naysay.protocols.kit.runs import tools_for

_POINTS_A_LIST = 30
_LISTS = ("claims", "faults", "omissions")


class Point(BaseModel):
    """One thing that one seat raised alone."""

    id: str
    seat: str
    turn: str
    # "claim", "fault" or "omission".
    kind: str
    # What the draft asserts or takes for granted.
    claim: str
    quotation: str = ""
    # None if the quotation is not in the draft.
    place: str | None = None
    problem: str = ""
    severity: str = ""
    evidence: str = ""
    run: str = ""
    code: str = ""
    arithmetic: str = ""
    source_quotation: str = ""
    right_figure: str = ""
    wording: str = ""


class ReadingPlan(BaseModel):
    # Empty where one prompt holds the whole draft.
    parts: list[list[Span]]


POINTS = Shelf("review_points", Point)
_PLANS = Shelf("review_parts", ReadingPlan)


def ask(step: Step) -> bool:
    """Ask each seat for its next part of the draft. Return whether any had one left."""
    state, asked = step.state, False
    for seat in state.active:
        if not (plan := _PLANS.get(state, seat)):
            _PLANS.put(step, plan := ReadingPlan(parts=parts.split(state, state.seats[seat])), seat)
        done = len(_turns(state, seat))
        if done < max(1, len(plan.parts)):
            _ask_for_part(step, seat, plan.parts, done)
            asked = True
    return asked


def _turns(state: State, seat: str) -> list[Turn]:
    return [turn for turn in state.turns.values() if (turn.phase, turn.seat) == (PHASE, seat)]


def _ask_for_part(step: Step, seat: str, plan: list[list[Span]], index: int) -> None:
    state = step.state
    spans = plan[index] if plan else [Span(d.name, 0, len(d.text)) for d in parts.drafts(state)]
    part = f"part {index + 1} of {len(plan)}" if plan else ""
    small = visible_turns.is_small(state, seat)
    offered = []
    if small and state.seats[seat].spec.record == "followup":
        offered = docket.sentences_to_pick(state.sources[name].text[start:end] for name, start, end in spans)
    evidence = [source for source in state.sources.values() if source.role == "evidence"]
    tools = tools_for(state, state.seats[seat], True)
    can_run = any(tool.name == "run_python" for tool in tools)
    tables = [source.name for source in evidence if source.form == "table"]
    unused = [
        *(() if tables and not (can_run or small) else ("code",)),
        *(() if tools else ("run",)),
        *(() if any(source.form in ("text", "pdf") for source in evidence) else ("source_quotation",)),
        *(("arithmetic", "right_figure", "source_quotation") if small else ()),
    ]
    step.ask(
        seat,
        "first_read",
        Picks if offered else FirstRead,
        blind=True,
        role=ROLE,
        phase=PHASE,
        about=part,
        ids={"claims": offered} if offered else None,
        omit=[f"{name}.{field}" for name in _LISTS for field in unused],
        also=[parts.quoted(state, spans, part) if plan else ""],
        part=part,
        claims=state.human_claims,
        picks=bool(offered),
        can_run=can_run,
        can_search=can_search(state, seat),
        tables=tables,
    )


def read(step: Step, turn: Turn) -> None:
    if turn.record_spec and turn.record_spec.name == Picks.__name__:
        picked = step.record(turn, Picks).claims
        record = FirstRead(claims=[MainClaim(text=text, quotation=text) for text in picked])
    else:
        record = step.record(turn, FirstRead)
    for claim in record.claims[:_POINTS_A_LIST]:
        if claim.text or claim.quotation:
            _add(step, turn, "claim", claim.text or claim.quotation, claim)
    for kind, faults in (("fault", record.faults), ("omission", record.omissions)):
        for fault in faults[:_POINTS_A_LIST]:
            if fault.problem:
                asserted = (
                    fault.claim or fault.quotation or f"The draft is sound despite this: {fault.problem}"
                )
                _add(step, turn, kind, asserted, fault)


def _add(step: Step, turn: Turn, kind: str, claim: str, raised: MainClaim | Fault) -> None:
    id = f"I{POINTS.count(step.state) + 1}"
    point = Point(
        id=id,
        seat=turn.seat,
        turn=turn.id,
        kind=kind,
        claim=claim,
        place=docket.locate(step.state, raised.quotation),
        **raised.model_dump(exclude={"text", "claim"}),
    )
    POINTS.put(step, point, id)


def readers(state: State) -> list[str]:
    """The seats that gave a first read of at least a part."""
    return sorted({turn.seat for turn in state.turns.values() if turn.phase == PHASE and turn.ok})


def gaps(state: State) -> list[str]:
    """A sentence for each seat whose first read missed some of the draft."""
    lines = []
    for seat, plan in _PLANS.all(state).items():
        turns, due = _turns(state, seat), max(1, len(plan.parts))
        if any(turn.outcome is None for turn in turns):
            continue
        done = sum(turn.ok for turn in turns)
        names = tuple(draft.name for draft in parts.drafts(state))
        cuts = [cut for turn in turns for cut in turn.left_out if not plan.parts and cut.startswith(names)]
        if not done:
            lines.append(f"Seat {seat} gave no first read.")
        elif done < due:
            lines.append(f"Seat {seat} read {done} of the draft's {due} parts.")
        elif cuts:
            lines.append(f"Left out of seat {seat}'s first read: {'; '.join(cuts)}.")
    return lines
