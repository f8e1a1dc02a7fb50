import pytest

from naysay.health.challenge_gate import form_fault
from naysay.session.state import claim_account
from support.arguments import challenge, claim, prose
from support.seats import say
from support.sessions import QUESTION, run, session_spec

CLAIM = "Crashes fell by 25% because drivers slowed down."
EVIDENCE = "The county's counts show otherwise."


@pytest.mark.parametrize(
    ("problem", "why"),
    [
        ("", "no problem"),
        ("N/A", "no problem"),
        (QUESTION, "echoes the question"),
        ("the speed cameras cause the fall", "echoes the question"),
        (f"I wonder: {QUESTION}", "echoes the question"),
        (CLAIM.upper(), "echoes the claim"),
        ("I agree with this claim.", "agrees"),
        ("I completely agree, it is well supported.", "agrees"),
        ("That seems right to me.", "agrees"),
        ("No objections here.", "agrees"),
        ("I don't see any problem with it.", "agrees"),
        ("Could you clarify what you mean by slowed?", "clarify"),
        ("Please elaborate.", "clarify"),
        ("Which crashes do you mean?", "clarify"),
        ("Clarification needed.", "clarify"),
        ("This needs more detail.", "clarify"),
        ("You make an excellent point, I couldn't agree more.", "agrees"),
        ("I don't disagree.", "agrees"),
        ("I cannot fault this.", "agrees"),
        ("Claim C1 is correct.", "agrees"),
        ("I fully agree, and I can't find fault.", "agrees"),
        ("Great point! This is not wrong at all.", "agrees"),
        ("I agree, but I'd like to add that it is well argued.", "agrees"),
        ("I agree. The data clearly show that cameras save lives.", "agrees"),
        ("How do you define a crash?", "clarify"),
        ("Could you elaborate? I don't understand.", "clarify"),
        ("Can you explain how drivers slowed?", "clarify"),
        ("I challenge C1.", "no problem"),
        ("The analysis is solid and thorough.", "no problem"),
        ("None identified.", "no problem"),
        ("+1", "agrees"),
        ("I can't agree more: it is flawless, no doubt, with no bias, and nothing is missing.", "agrees"),
        ("Seat A is right.", "agrees"),
        ("The claim is well-supported by the data.", "agrees"),
        ("I have no challenge to offer.", "agrees"),
        (f"I challenge the claim that {CLAIM}", "echoes the claim"),
        ("We must ask whether the speed cameras cause the fall in crashes.", "echoes the question"),
    ],
)
def test_theatre_is_no_challenge(problem, why):
    assert why in form_fault(problem, EVIDENCE, CLAIM, QUESTION)


@pytest.mark.parametrize(
    "problem",
    [
        "The sites were picked after their worst year.",
        "Crashes fell by 20%.",
        "Explains nothing about injuries.",
        "It needs more detail on traffic volume, which fell too.",
        "I don't dispute the fall, but traffic fell too.",
        "I question the choice of sites.",
        "I doubt that drivers slowed.",
        "I agree that they fell, but traffic fell too.",
        "I do not agree: traffic volume dropped in the same year.",
        "Can you explain why nearby sites fell too, given that they had no cameras?",
        "I agree that crashes fell. The link to speed is unsupported.",
        "You are right about the count. Still, the year before was a peak.",
        "The claim is true only for injury crashes.",
        "I accept the figure, I reject the inference.",
        "Crashes never fell by 25% because drivers slowed down.",
        "Can you explain why untreated junctions fell by the same amount?",
        "No evidence of causation.",
        "This claim is false.",
        "Correct figures would show a smaller drop.",
        "Right-angle collisions were left out of the count.",
        "事故の多い場所が選ばれたので平均への回帰がある",
    ],
)
def test_a_real_objection_passes(problem):
    assert form_fault(problem, EVIDENCE, CLAIM, QUESTION) is None


@pytest.mark.parametrize("evidence", ["", "none", "…", "Traffic dropped as well."])
def test_a_problem_needs_evidence_besides_itself(evidence):
    assert "no evidence" in form_fault("Traffic dropped as well.", evidence, CLAIM, QUESTION)


def test_a_long_question_does_not_make_every_problem_an_echo():
    question = " ".join(
        f"Point {n} is that sites and traffic{n} were picked in their worst year." for n in range(80)
    )
    assert form_fault("Traffic was worst in sites picked that year.", EVIDENCE, CLAIM, question) is None
    assert "echoes" in form_fault("were picked in their worst year", EVIDENCE, CLAIM, question)


async def test_a_challenge_needs_another_seats_claim_and_something_new(database):
    def respond(asked):
        if asked.role == "PRIMARY":
            return say(prose(asked), claims=[claim()], challenges=[challenge("C1")] if asked.ordinal else [])
        pressed = challenge("C1") | {"evidence": "Ten of twelve had record years."}
        return say(prose(asked), challenges=[challenge("C9"), challenge("c1"), challenge("C1"), pressed])

    state = await run(database, session_spec(max_exchanges=3), respond)
    assert [(c.substantive, c.ruling.reason) for c in state.challenges.values()] == [
        (False, "it targets no claim that exists"),
        (True, "it states a problem and evidence"),
        (False, "it repeats X2"),
        (True, "it presses X2 with new evidence"),
        (False, "it targets its maker's own claim"),
    ]


@pytest.mark.parametrize(
    ("again", "account"),
    [
        ("Crashes fell.", "An objection to it is unresolved."),
        ("Injuries fell.", "No challenge to it counted (X2: it repeats X1)."),
    ],
)
async def test_restating_a_claim_does_not_shed_its_objection(database, again, account):
    def respond(asked):
        if asked.role == "PRIMARY":
            return say(prose(asked), claims=[claim(again if asked.ordinal else "Crashes fell.")])
        return say(prose(asked), challenges=[challenge("C1") | {"target": f"C{asked.ordinal + 1}"}])

    state = await run(database, session_spec(max_exchanges=4, second_reader=True), respond)
    assert claim_account.account(state, state.claims["C2"]).startswith(account)
