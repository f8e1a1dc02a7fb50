"""The second reader's part of a turn: what it is shown, its record, and the rulings that are logged.

A check shows only a fact. Whether the fact bears out a claim's wording is for a reader to say. Any turn
whose record extends `ReaderRecord` is given what waits for its seat, and `ask_last` reads what is left.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pydantic import Field, field_validator

from naysay.protocols.kit import readers, window
from naysay.protocols.kit.quoting import Traced, peer_block
from naysay.protocols.kit.records import Ids, Record
from naysay.protocols.kit.requests import mask_for
from naysay.session import events as e
from naysay.session.parts import Part
from naysay.session.state import Challenge, Check, Claim, State, Turn
from naysay.session.values import HUB, Bearing, Rewording
from naysay.text import one_line

if TYPE_CHECKING:
    from naysay.protocols.kit.step import Step

PHASE, ROLE = "reading", "READER"
# The most items, and the share of the seat's window, in a turn with other work and in one with none.
_IN_A_TURN, _AT_THE_END = (12, 0.3), (64, 0.8)
_SPELLINGS = {
    "support": "supports",
    "supported": "supports",
    "contradict": "contradicts",
    "contradicted": "contradicts",
    "neutral": "neither",
    "narrow": "narrows",
    "narrowed": "narrows",
    "gives up": "gives_up",
    "gives it up": "gives_up",
    "gives-up": "gives_up",
}


class _Ruling(Record):
    @field_validator("ruling", mode="before", check_fields=False)
    @classmethod
    def _respelled(cls, given: Any) -> Any:
        return _SPELLINGS.get(given.strip(" *_.").casefold(), given) if isinstance(given, str) else given


class CheckRuling(_Ruling):
    check: str
    ruling: Bearing
    reason: str = Field(default="", description="a few words")


class RewordingRuling(_Ruling):
    claim: str
    ruling: Rewording
    reason: str = Field(default="", description="a few words")


R = TypeVar("R", CheckRuling, RewordingRuling)


class Ruling(Record):
    """A ruling on a challenge."""

    challenge: str
    substantive: bool
    reason: str = ""


class ReaderRecord(Record):
    """Base of a record whose turn can also read. These lists are asked for only when something is unread."""

    check_rulings: list[CheckRuling] = Field(default=[], json_schema_extra={"maxItems": _AT_THE_END[0]})
    rewordings: list[RewordingRuling] = Field(default=[], json_schema_extra={"maxItems": _AT_THE_END[0]})


class LastReading(ReaderRecord):
    rulings: list[Ruling] = Field(default=[], json_schema_extra={"maxItems": _AT_THE_END[0]})


class Assignment(NamedTuple):
    """What a turn is given to read: sections for its prompt, and the ids for its record."""

    sections: list[str]
    ids: Ids


def _fitting(
    state: State, seat: str, items: Sequence[Check | Claim], limits: tuple[int, float]
) -> list[tuple[Check | Claim, Traced]]:
    """The first items that fit the seat's window whole, each as it is quoted."""
    most, share = limits
    room, taken = window.room(state.seats[seat].spec) * share, []
    for item in items[:most]:
        quoted = _check_block(state, item) if isinstance(item, Check) else _rewording_block(state, item)
        if (size := window.size(quoted.parts)) <= room:
            room -= size
            taken.append((item, quoted))
    return taken


def assign(step: "Step", seat: str, items: Sequence[Check | Claim], alone: bool = False) -> Assignment:
    """Give the seat as many items as fit. They are quoted here, so that no template can leave them out."""
    taken = _fitting(step.state, seat, items, _AT_THE_END if alone else _IN_A_TURN)
    taken.sort(key=lambda each: (isinstance(each[0], Claim), each[0].seq))
    checks = [item.id for item, _ in taken if isinstance(item, Check)]
    claims = [item.id for item, _ in taken if isinstance(item, Claim)]
    task = [step.render("reader", checks=checks, rewordings=claims)] if taken else []
    return Assignment(
        [*task, *(quoted for _, quoted in taken)], {"check_rulings.check": checks, "rewordings.claim": claims}
    )


def _check_block(state: State, check: Check) -> Traced:
    assert check.result and check.claim
    claim = state.claims[check.claim]
    detail, output = (Part("check", text, check.id) for text in (check.result.detail, check.result.output))
    facts: list[str | Part]
    if check.kind == "quote" and check.outcome == "failed":
        facts = [
            f"The check quotes words that are in no source: {check.body}\n"
            "That leaves the claim without this support, and does not by itself make it false."
        ]
    elif check.kind == "quote":
        whole = check.body.strip() == output.text.strip()
        facts = ["The source says: ", output if output.text else detail]
        facts += [] if whole else [f"\nOf that, the check quotes: {check.body}"]
    elif check.kind == "arithmetic":
        facts = ["The sum gives: ", detail]
    else:
        tests = f"\nIts tests:\n{check.tests}" if check.tests else ""
        facts = [f"The code:\n{check.body}{tests}\nIt printed:\n", output, "\nResult: ", detail]
    # A check that was made before a rewording is read against the words that it was made for.
    wording = check.against if claim.wording else claim.text
    return peer_block(Traced([*facts, f"\nThe claim: {wording}"]), f"check {check.id}", mask_for(state))


def _rewording_block(state: State, claim: Claim) -> Traced:
    both = f"It first said: {claim.text}\nIt now says: {claim.wording}"
    return peer_block(both, f"the rewording of {claim.id}", mask_for(state))


def challenge_sections(step: "Step", challenges: Sequence[Challenge]) -> list[str]:
    """Sections of a prompt that ask for a ruling on each of these challenges."""
    state = step.state
    blocks = [
        peer_block(
            f"The claim: {one_line(state.claims[c.target].current_text, 1000)}\n"
            f"The challenge: {one_line(c.problem, 1000)}\nIts evidence: {one_line(c.evidence, 1000)}",
            f"challenge {c.id}",
            mask_for(state),
        )
        for c in challenges
    ]
    return [step.render("reader_challenges"), *blocks] if blocks else []


def ask_alone(
    step: "Step", seat: str, items: Sequence[Check | Claim], challenges: Sequence[Challenge] = ()
) -> str:
    """Request a turn that only reads, and return its id."""
    assigned = assign(step, seat, items, alone=True)
    return step.ask(
        seat,
        "last_reading",
        LastReading,
        prose=False,
        role=ROLE,
        phase=PHASE,
        with_sources=False,
        also=[*assigned.sections, *challenge_sections(step, challenges)],
        ids={**assigned.ids, "rulings.challenge": [challenge.id for challenge in challenges]},
    )


def is_alone(turn: Turn) -> bool:
    """Whether the turn only reads, so that its protocol has nothing to take from it."""
    return turn.record_spec is not None and turn.record_spec.name == LastReading.__name__


def ask_last(step: "Step", challenges_to: str | None = None) -> bool:
    """Before the session ends, have its unread checks read. Return whether a turn was requested.

    That takes one call, unless no one seat may read them all. The seat `challenges_to` is asked for the sake
    of unruled challenges too.
    """
    state, roles = step.state, step.protocol.roles
    since_last_exchange = takewhile(lambda turn: not turn.content, state.turns.newest_first())
    if any(map(is_alone, since_last_exchange)):
        return False
    waiting, able, asked = readers.unread(state, None), readers.readers(state, roles), False

    def readable(seat: str) -> list[Check | Claim]:
        allowed = [item for item in waiting if readers.may_read(state, roles, item, seat)]
        return [item for item, _ in _fitting(state, seat, allowed, _AT_THE_END)]

    def settled(seat: str) -> int:
        """How many checks the seat could settle, if it read each as its outcome suggests."""
        checks = [item for item in readable(seat) if isinstance(item, Check)]
        likely = ((c, "supports" if c.can_verify else "contradicts") for c in checks)
        return sum(readers.counts(state, roles, check, seat, ruling) for check, ruling in likely)

    for _ in range(len(able)):
        seat = max(able, key=lambda seat: (settled(seat), seat == challenges_to))
        able.remove(seat)
        judges = seat == challenges_to or (
            roles.reader and (seat == HUB or state.seats[seat].role == roles.reader)
        )
        challenges = readers.challenges_for(state, seat, in_window=False)[-_AT_THE_END[0] :] if judges else []
        if settled(seat) or (challenges and seat == challenges_to):
            ask_alone(step, seat, readable(seat), challenges)
            # What is past the limit stays unread, and goes to no second seat.
            waiting = [item for item in waiting if not readers.may_read(state, roles, item, seat)]
            asked = True
    return asked


def apply_rulings(step: "Step", turn: Turn) -> None:
    """Log a turn's rulings on the checks and wordings that it was given, unless another's came first."""
    state, roles = step.state, step.protocol.roles
    checks, claims = _offered(turn, "check_rulings", "check"), _offered(turn, "rewordings", "claim")
    if is_alone(turn):
        rule_on_challenges(step, turn, step.record(turn, LastReading).rulings)
    if not (state.settings.second_reader and (checks or claims)):
        return
    record = step.record(turn, ReaderRecord)
    for said in _consistent([_by_check(state, each, checks) for each in record.check_rulings], "check"):
        if said.check in checks and not (check := state.checks[said.check]).ruling:
            counts = readers.counts(state, roles, check, turn.seat, said.ruling)
            step.emit(
                e.CheckRuled(
                    id=check.id,
                    by=turn.seat,
                    ruling=said.ruling,
                    reason=said.reason,
                    turn=turn.id,
                    counts=counts,
                )
            )
    for each in _consistent(record.rewordings, "claim"):
        claim = state.claims[each.claim] if each.claim in claims else None
        if claim and not claim.rewording and claim.revised_seq < turn.seq:
            counts = readers.counts(state, roles, claim, turn.seat, each.ruling)
            step.emit(
                e.RewordingRuled(
                    id=claim.id,
                    by=turn.seat,
                    ruling=each.ruling,
                    reason=each.reason,
                    turn=turn.id,
                    counts=counts,
                )
            )


def rule_on_challenges(step: "Step", turn: Turn, rulings: Sequence[Ruling]) -> None:
    offered = _offered(turn, "rulings", "challenge")
    for id, ruling in {ruling.challenge: ruling for ruling in rulings}.items():
        if id in offered and not step.state.challenges[id].rulings:
            step.emit(
                e.ChallengeRuled(id=id, by=turn.seat, substantive=ruling.substantive, reason=ruling.reason)
            )


def was_given(state: State, check: Check) -> bool:
    """Whether a turn has been asked to rule on the check."""
    since = takewhile(lambda turn: turn.seq > check.seq, state.turns.newest_first())
    return any(check.id in _offered(turn, "check_rulings", "check") for turn in since)


def _by_check(state: State, said: CheckRuling, offered: Sequence[str]) -> CheckRuling:
    """A ruling that names a run is on the check that cites it, if there is only one."""
    citing = [id for id in offered if state.checks[id].run == said.check.upper()]
    return said.model_copy(update={"check": citing[0]}) if len(citing) == 1 else said


def _consistent(rulings: Sequence[R], key: str) -> list[R]:
    """One ruling for each id. An id that was ruled both ways stays unread."""
    by_id: dict[str, dict[str, R]] = {}
    for ruling in rulings:
        by_id.setdefault(getattr(ruling, key), {}).setdefault(ruling.ruling, ruling)
    return [ruling for ways in by_id.values() if len(ways) == 1 for ruling in ways.values()]


def _offered(turn: Turn, name: str, key: str) -> list[str]:
    """The ids that the turn's record was offered for one of its lists."""
    node: Any = turn.record_spec.schema if turn.record_spec else {}
    for part in ("properties", name, "items", "properties", key):
        node = node.get(part, {})
    return list(node.get("enum", ()))
