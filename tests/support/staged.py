"""A made-up session, written event by event, that has something of everything a screen can show."""

from string import ascii_uppercase

from naysay.config.models import SeatSpec
from naysay.health import offers, stands
from naysay.protocols.a2acw.roles import ROLES
from naysay.session import events as e
from naysay.session.values import CheckResult, GaugeReading
from support.logs import Log

TREES = ("ash", "birch", "cedar", "date", "elm", "fir", "gum", "hazel", "ivy", "juniper", "kapok", "larch")
LEAD = """Crashes fell **25%** at the camera sites, from 120 to 90, which is in line with `speed ~ risk`.

1. The sites were chosen in 2021.
2. Reporting rules did not change.

So the cameras probably caused the fall."""
DOUBT = "The sites were picked *because* 2021 was bad, so some of the fall is regression to the mean."


def seated(seats=2, hub=False, **start):
    start = {"settings": {"max_exchanges": 40}, "budget_usd": 2.0} | start
    log = Log(question="Did the speed cameras cause the fall in crashes?", **start)
    letters = ascii_uppercase[:seats]
    specs = [SeatSpec(model=f"compat/{tree}") for tree in TREES]
    roles = (
        dict.fromkeys(letters, "CHALLENGER")
        | {"A": "PRIMARY"}
        | ({letters[-1]: "OBSERVER"} if seats > 2 else {})
    )
    return log.commit(
        *(e.SeatTaken(letter=letter, spec=spec) for letter, spec in zip(letters, specs, strict=False)),
        *([e.SeatTaken(letter="hub", spec=SeatSpec(model="compat/oak"))] if hub else []),
        e.RolesAssigned(roles=roles),
        e.PhaseEntered(phase="lead", round=1),
    )


def argued(seats=3, hub=False):
    log = seated(seats, hub).turn(LEAD)
    claim = {"seat": "A", "origin": "organic", "turn": "T1"}
    log.commit(
        e.ClaimMade(id="C1", text="The cameras caused the fall in crashes.", confidence="high", **claim),
        e.ClaimMade(id="C2", text="Crashes fell to 0.75 of their level.", confidence="medium", **claim),
        e.CheckRequested(
            id="K1", kind="arithmetic", body="90/120", against="0.75", by="A", claim="C2", turn="T1"
        ),
        e.CheckEnded(id="K1", result=CheckResult("passed", "90/120 = 0.75", decisive=True)),
    )
    log.turn(DOUBT, "B").commit(
        e.ChallengeMade(
            id="X1",
            seat="B",
            target="C1",
            problem="Regression to the mean is not ruled out.",
            evidence="The sites were chosen for their worst year.",
            origin="organic",
            passed_gate=True,
            gate_reason="",
            turn="T2",
        ),
        e.QuestionQueued(id="Q1", asker="B", text="What did nearby roads do?", to="A", turn="T2"),
        e.QuestionQueued(id="Q2", asker="hub", text="Was 120 a peak year?", budgeted=True),
    )
    for letter in ascii_uppercase[2:seats]:
        log.turn(f"Seat {letter} thinks that this seems right, and that the trend supports it.", letter)
    for step, cch in enumerate((0.9, 0.82, 0.74, 0.66, 0.58, 0.5, 0.47, 0.43)):
        band = "healthy" if cch > 0.7 else "caution" if cch >= 0.5 else "warning"
        reading = GaugeReading(
            log.state.exchange, 0.0, 0.15, 0.3, 0.52, cch, 0.2, band, step, distances={"AB": 0.52}
        )
        log.commit(e.HealthMeasured(reading=reading))
    return log


def lapsed(log):
    state = log.state
    title = "No substantive challenge for 15 exchanges"
    detail = "7 claims stand unchallenged and unverified. Most at stake is C2 (A)."
    raised = offers.escalation(
        state,
        "lapse",
        title,
        detail,
        offers.attack(state, ROLES),
        offers.interventions(state, ROLES),
        stands.on_claim(state, state.claims["C2"]),
    )
    return log.commit(raised)


def answered(log):
    """Go on from `argued`: the moderator steps in, and A replies to X1 and rewords C1."""
    gate = {"origin": "human", "passed_gate": True, "gate_reason": ""}
    log.commit(
        e.NoteAdded(id="N1", text="Mind the baseline."),
        e.QuestionQueued(id="Q3", asker="human", text="Who counted?", to="B"),
        e.ChallengeMade(id="X2", seat="human", target="C2", problem="Traffic fell too.", evidence="", **gate),
    )
    log.turn("On **X1**: granted, though K1 stands. C9 is not mine, and 日本 Q1 can wait.", "A")
    turn = next(reversed(log.state.turns))
    return log.commit(
        e.ClaimRevised(id="C1", by="A", wording="The cameras may have helped.", turn=turn),
        e.ChallengeAnswered(id="X1", by="A", status="accepted", text="2021 was unusual.", turn=turn),
    )
