"""The report's sections that rest on the coding."""

from collections.abc import Iterable, Iterator, Sequence

from naysay.documents.model import Block, Bullets, Heading, Paragraph, Table
from naysay.protocols.kit import State
from naysay.protocols.octagon.analysis.audit import Arrival, Exposure, sides
from naysay.protocols.octagon.analysis.findings import AuditedPosition, Findings
from naysay.protocols.octagon.facts import CodedPosition, Holding
from naysay.protocols.octagon.position_labels import uncoded
from naysay.protocols.octagon.report.overview import CODERS
from naysay.protocols.octagon.rounds import PHASES, ROUNDS
from naysay.protocols.octagon.shown_material import materials
from naysay.text import one_line

LEGEND = "R registration, 1 2 3 the rounds, X cross: it holds the position there. – it rejects it. · neither."


def named(findings: Findings, seats: Iterable[str]) -> str:
    return ", ".join(findings.names[seat] for seat in seats) or "none"


def titled(position: CodedPosition) -> str:
    return f"{position.id} {position.text}"


def cell(position: CodedPosition, seat: str) -> str:
    marks = ((position.holding(seat, phase), ROUNDS[phase].mark) for phase in PHASES)
    return "".join("·" if not held else mark if held.stance == "holds" else "–" for held, mark in marks)


def verdict(arrival: Arrival) -> str:
    if arrival.verdict == "prompted":
        return f"prompted by {', '.join(map(str, arrival.shown_by))}"
    return "after seeing its peers" if arrival.verdict == "sighted" else arrival.verdict


def said(holding: Holding) -> str:
    reason = f" Its reason: “{holding.reason}”" if holding.reason else ""
    where = f"{ROUNDS[holding.phase].title} ({holding.turn}, {CODERS[holding.by]})"
    return f"{holding.stance} it in {where}: “{holding.quotation}”{reason}"


def offered(state: State, exposure: Exposure) -> str:
    """Describe an exposure, quoting its words unless this copy withholds them."""
    origin = "sources" if exposure.channel == "tool" else f"{exposure.channel}s"
    material = None if origin in state.withheld else materials(state).get(exposure.material)
    words = one_line(material.text[slice(*exposure.span)], 240) if material else ""
    return f"{exposure} ({CODERS[exposure.by]})" + (f": “{words}”" if words else "")


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]], otherwise: str) -> Block:
    return Table(columns, rows) if rows else Paragraph(otherwise)


def convergence(findings: Findings) -> Iterator[Block]:
    total = len(findings.blind_seats)
    yield Heading("Independent convergence")
    yield Paragraph(
        f"It takes {findings.needed(total)} of the {total} that answered, each reaching it alone."
    )
    verdicts = {"independent": "independent", "prompted": "not independent: prompted", "unproven": "unproven"}
    rows = [
        (
            titled(found.traced.position),
            f"{len(findings.counted(found.traced.blind_holders))} of {total} that answered",
            "unknown"
            if found.verdict == "unproven"
            else f"{len(findings.counted(found.traced.seats('independent')))} of {total} that answered",
            verdicts[found.verdict],
        )
        for found in sorted(findings.convergences, key=lambda found: found.verdict)
    ]
    yield _table(
        ("Position", "Held before cross", "Reached alone", "Verdict"), rows, "No position has that many."
    )


def _in_its_words(holding: Holding) -> str:
    return f"{ROUNDS[holding.phase].title}: “{one_line(holding.quotation, 200)}”"


def _credits(findings: Findings, credits: Sequence[tuple[str, AuditedPosition]]) -> list[tuple[str, ...]]:
    return [
        (
            findings.names[seat],
            titled(traced.position),
            _in_its_words(traced.arrivals[seat].first),
            named(findings, traced.taken_up_from(seat)),
        )
        for seat, traced in credits
    ]


def concerns(findings: Findings) -> Iterator[Block]:
    yield Heading("Unprompted concerns")
    if findings.state.start.imported_from and findings.concerns:
        yield Paragraph("The prompts are unknown, so any of these may have been asked for.")
    rows = _credits(findings, findings.concerns)
    yield _table(("Seat", "Concern", "In its words", "Taken up by"), rows, "None is coded.")


def withheld(findings: Findings) -> Iterator[Block]:
    rows = [
        (
            titled(traced.position),
            "; ".join(
                f"{findings.names[seat]} ({ROUNDS[arrival.first.phase].title}, {verdict(arrival)})"
                for seat, arrival in traced.arrivals.items()
            )
            or "no seat",
        )
        for traced in findings.traced
        if traced.position.withheld
    ]
    if rows:
        yield Heading("Withheld issues")
        yield Table(("Issue", "Raised by"), rows)
        if uncoded(findings.state):
            yield Paragraph("In replies that the hub has not coded, only an issue's own words are found.")


def divergence(findings: Findings) -> Iterator[Block]:
    yield Heading("Principled divergence")
    if not findings.divergences:
        yield Paragraph("No two seats are coded on different sides.")
    for found in findings.divergences:
        yield Heading(found.question, 3)
        yield Bullets([titled(position) for position in found.positions])
        rows = [
            (
                findings.names[side.seat],
                side.label,
                side.course,
                f"“{side.reason}”" if side.reason else "none given",
            )
            for side in found.sides
        ]
        yield Table(("Seat", "Last word", "Course", "Its reason"), rows)


def contributions(findings: Findings) -> Iterator[Block]:
    yield Heading("Unique contributions")
    rows = _credits(findings, findings.contributions)
    otherwise = "No position of one seat alone was taken up by another."
    yield _table(("Seat", "Contribution", "In its words", "Taken up by"), rows, otherwise)


def matrix(findings: Findings) -> Iterator[Block]:
    listed = [traced.position for traced in findings.traced]
    yield Heading("Position matrix")
    yield Table(
        ("Position", *findings.names),
        [(titled(position), *(cell(position, seat) for seat in findings.names)) for position in listed],
        heat=[[None, *(_heat(position, seat) for seat in findings.names)] for position in listed],
    )
    seats = ", ".join(f"{seat.letter} {seat.spec.label}" for seat in findings.state.roster)
    yield Paragraph(f"{LEGEND} Seats: {seats}.")


def _heat(position: CodedPosition, seat: str) -> float | None:
    return sum(held.stance == "holds" for held in sides(position, seat)) / len(PHASES) or None


def audit(findings: Findings) -> Iterator[Block]:
    rows = []
    for traced in (traced for traced in findings.traced if traced.arrivals):
        groups: dict[str, list[str]] = {}
        for seat, arrival in traced.arrivals.items():
            groups.setdefault(verdict(arrival), []).append(seat)
        phase = next(iter(traced.arrivals.values())).first.phase
        firsts = [seat for seat, arrival in traced.arrivals.items() if arrival.first.phase == phase]
        rows.append(
            (
                titled(traced.position),
                f"{ROUNDS[phase].title}: {', '.join(firsts)}",
                "; ".join(f"{', '.join(seats)}: {how}" for how, seats in groups.items()),
            )
        )
    yield Heading("Independence audit")
    yield _table(
        ("Position", "First held", "How each seat came to it"), rows, "No seat holds a position yet."
    )


def quotations(findings: Findings) -> Iterator[Block]:
    """The evidence for every cell of the matrix and every verdict of the audit."""
    held = [traced for traced in findings.traced if traced.position.holdings]
    if held:
        yield Heading("Quotations")
    for traced in held:
        exposures = {e: None for a in traced.arrivals.values() for e in a.shown_by if e.channel != "peer"}
        yield Heading(titled(traced.position), 3)
        yield Bullets(
            [
                *(
                    f"{name} {said(h)}"
                    for seat, name in findings.names.items()
                    for h in sides(traced.position, seat)
                ),
                *(f"Offered by {offered(findings.state, exposure)}" for exposure in exposures),
            ]
        )
