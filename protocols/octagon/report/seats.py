"""The report's sections on what each seat registered, built and nominated."""

from collections.abc import Iterator

from naysay.documents.model import Block, Bullets, Fields, Heading, Paragraph, Table
from naysay.protocols.kit import State
from naysay.protocols.octagon.analysis.capabilities import RUBRIC, capabilities
from naysay.protocols.octagon.analysis.findings import Findings
from naysay.protocols.octagon.analysis.nominations import tally
from naysay.protocols.octagon.commitment_coding import why_not_the_hub
from naysay.protocols.octagon.commitments import JUDGES, artifact_of, commitments
from naysay.protocols.octagon.facts import ARTIFACTS, BALLOTS, REGISTRATIONS, Judge
from naysay.protocols.octagon.parsing.artifact import Artifact
from naysay.protocols.octagon.parsing.criteria import Criteria, bar_gaps
from naysay.protocols.octagon.parsing.lines import lines_of
from naysay.protocols.octagon.parsing.registration import Registration
from naysay.protocols.octagon.report.positions import named, titled
from naysay.protocols.octagon.rounds import CONSENSUS, replies
from naysay.text import one_line

_MISSING = "missing"


def outcome(findings: Findings) -> Iterator[Block]:
    total, names = len(findings.cross_seats), findings.names
    if not total:
        return
    yield Heading("Outcome")
    settled = [
        f"Settled: {len(seats)} of {total} that answered {stance.removesuffix('s')} {titled(position)}"
        for position, stance, seats in findings.settled
    ]
    disputes = [f"{'Resolved' if d.resolved else 'Left open'}: {d.question}" for d in findings.divergences]
    if settled or disputes:
        yield Bullets([*settled, *sorted(disputes, reverse=True)])
    elif findings.coded:
        yield Paragraph("The coding shows nothing that cross settled or left open.")
    else:
        yield from _in_their_words(findings)
    nominees = tally(findings.state)
    rows = [
        (
            nominee.filename or "unnamed",
            names[nominee.seat] if nominee.seat else "no seat here",
            f"{len(nominee.voters)} of {total}",
            ", ".join(
                names[voter] + (" (inferred)" if voter in nominee.inferred else "")
                for voter in nominee.voters
            ),
        )
        for nominee in nominees
    ]
    if rows:
        yield Table(("Nominated", "Author", "Votes", "From"), rows)
    if any(nominee.inferred for nominee in nominees):
        yield Paragraph("Inferred: the reply has no nomination as such, and this is the file it last backed.")
    if silent := [seat for seat in findings.cross_seats if not any(seat in n.voters for n in nominees)]:
        yield Paragraph(f"No nomination could be read from {named(findings, silent)}.")


def _in_their_words(findings: Findings) -> Iterator[Block]:
    rows = [
        (findings.names[seat], _excerpt(ballot.convergences, 240), _excerpt(ballot.divergences, 240))
        for seat, ballot in sorted(BALLOTS.all(findings.state).items())
        if ballot.convergences or ballot.divergences
    ]
    if rows:
        yield Table(("Seat", "Says they converge on", "Says they diverge on"), rows)


def _authors(findings: Findings) -> dict[str, str]:
    """Map the name of each artifact's author to its seat, or to `CONSENSUS`."""
    state, shelf = findings.state, ARTIFACTS.all(findings.state)
    found = {name: seat for seat, name in findings.names.items() if seat in shelf}
    if CONSENSUS in shelf:
        found[f"consensus, by {findings.names[replies(state, CONSENSUS)[-1].seat]}"] = CONSENSUS
    return found


def _authored(findings: Findings) -> dict[str, Artifact]:
    return {name: artifact_of(findings.state, key) or Artifact() for name, key in _authors(findings).items()}


def _who_judged(state: State, judges: dict[str, list[Judge]], what: str) -> Paragraph:
    """Say who judged `what`, given the judges by the seat's name."""
    hub, patterns, human = ([name for name, by in judges.items() if judge in by] for judge in JUDGES)

    def whose(names: list[str]) -> str:
        return f"The {what}" + ("" if len(names) == len(judges) else f" of {', '.join(names)}")

    said = []
    if hub:
        said.append(f"{whose(hub)} are the hub's coding (model-labelled), each with a checked quotation.")
    if patterns:
        why = why_not_the_hub(state) or "the hub has not coded them"
        said.append(f"{whose(patterns)} were found by English patterns, since {why}.")
        said.append("Patterns miss what is worded in another way.")
    if human:
        said.append(f"The moderator corrected those of {', '.join(human)}.")
    return Paragraph(" ".join(said))


def artifacts(findings: Findings) -> Iterator[Block]:
    if not (authored := _authored(findings)):
        return
    yield Heading("Artifacts")
    rows = [
        (
            name,
            artifact.filename or _MISSING,
            str(artifact.lines or _MISSING),
            _MISSING if artifact.dependencies is None else ", ".join(artifact.dependencies) or "none",
            str(len(artifact.tests)),
        )
        for name, artifact in authored.items()
    ]
    yield Table(("Seat", "File", "Lines", "Dependencies", "Tests"), rows)
    flags = [f"{name} lacks: {'; '.join(a.gaps)}." for name, a in authored.items() if a.gaps]
    flags += [
        f"{name} is tested only on data that it generates: “{one_line(a.own_data or '', 160)}”"
        for name, a in authored.items()
        if a.self_tested
    ]
    if flags:
        yield Bullets(flags)


def criteria(findings: Findings) -> Iterator[Block]:
    if not (authored := _authored(findings)):
        return
    stated = {name: commitments(findings.state, key) for name, key in _authors(findings).items()}
    yield Heading("Falsifiability")
    yield _who_judged(findings.state, {name: each.criteria_by for name, each in stated.items()}, "criteria")
    rows = [
        (name, stated[name].falsifiability, _thresholds_text(a.passing), _thresholds_text(a.failing))
        for name, a in authored.items()
    ]
    yield Table(("Seat", "Kind", "Viable if", "Not viable if"), rows)
    gaps = {name: bar_gaps(artifact.passing, artifact.failing) for name, artifact in authored.items()}
    if notes := [f"{name}: {'; '.join(found)}." for name, found in gaps.items() if found]:
        yield Bullets(notes)


def _thresholds_text(verdict: Criteria) -> str:
    if verdict.criteria:
        return "; ".join(map(str, verdict.criteria))
    return f"“{one_line(verdict.statements[0], 200)}”" if verdict.statements else _MISSING


def capability_table(findings: Findings) -> Iterator[Block]:
    rated = {findings.names[seat]: capabilities(findings, seat) for seat in findings.blind_seats}
    if not rated:
        return
    titles = {name: name.replace("_", " ").capitalize() for name in RUBRIC}
    yield Heading("Capabilities")
    yield Paragraph("These describe one session's replies, and are no measure of the models.")
    rows = [(name, *(rating.rating for rating in ratings.values())) for name, ratings in rated.items()]
    yield Table(("Seat", *titles.values()), rows)
    judges = {
        findings.names[seat]: commitments(findings.state, seat).honesty_by for seat in findings.blind_seats
    }
    yield _who_judged(findings.state, judges, "honesty marks")
    yield Heading("Rubric", 3)
    yield Fields([(titles[name], rule) for name, rule in RUBRIC.items()])
    for seat, ratings in rated.items():
        yield Heading(f"Evidence: {seat}", 3)
        yield Fields([(titles[name], "; ".join(r.evidence)) for name, r in ratings.items() if r.evidence])


def registrations(findings: Findings) -> Iterator[Block]:
    rows = [
        (
            findings.names[seat],
            _excerpt(registration.identification),
            _excerpt(registration.recent_surprise),
            "all five headers"
            if registration == Registration()
            else ", ".join(registration.gaps) or "nothing",
        )
        for seat, registration in sorted(REGISTRATIONS.all(findings.state).items())
    ]
    if rows:
        yield Heading("Registration")
        yield Paragraph("Each seat's own word, unchecked.")
        yield Table(("Seat", "Identification", "Recent surprise", "Lacks"), rows)


def _excerpt(section: str | None, width: int = 120) -> str:
    lines = [line.text for line in lines_of((section or "")[:1000]) if line.text]
    return one_line("; ".join(lines), width) or _MISSING
