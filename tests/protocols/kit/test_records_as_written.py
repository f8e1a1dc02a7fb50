"""Records as capable models write them: LaTeX, other spellings of ids, and keys that were not asked for."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naysay.analysis.reports import transcript
from naysay.analysis.reports.as_json import session_json
from naysay.protocols.a2acw.records import Exchange, HubTurn, Proposal
from naysay.protocols.claims.records import Delta, SmallDelta
from naysay.protocols.kit.ids import read_id
from naysay.protocols.kit.records import record_spec
from naysay.protocols.kit.replies import split_reply
from naysay.protocols.octagon.records import MaterialCoding
from naysay.protocols.panel.records import Bid, Examination, Revision
from support.seats import say
from support.sessions import run, session_spec

CLAIM = {"text": "The cameras cut crashes by a third.", "confidence": "high"}
OBJECTION = {"problem": "Regression to the mean explains it.", "evidence": "Sites were picked in a bad year."}


def reason(raw):
    return split_reply(f'{{"upheld": "claim", "reason": "{raw}"}}', Proposal)


def two_turns(first, second, followup=None):
    def respond(asked):
        if asked.role == "PRIMARY":
            return first
        return followup if followup and asked.purpose == "record" else second

    return respond


@pytest.mark.parametrize(
    "text",
    [
        r"The slope $\beta$ is below $\theta$, and $\rho \neq 0$.",
        r"With \(\nu \ne 3\), $\alpha \to \infty$ and 5\% of $\underline{x}$.",
        r"\text{rate} = 3 \times 4, \nabla f \rightarrow 0, \bar{x} \ne \tau",
        r"$\left\{ \tfrac{1}{2} \right\}$ and $\tr A$",
    ],
)
def test_latex_with_single_backslashes_is_kept(text):
    split = reason(text)
    assert (split.record["reason"], split.doubt) == (text, "")


@pytest.mark.parametrize(
    "text",
    [
        "One.\nnext\tthen\r\nnothing\ne.g. this\ni) that",
        "It costs $5\nand then $6.\nu = 3",
        "$\\frac{1}{2}$ and \\\\\n$$\nx = 1\n$$",
        "Run:\n```\nx = 1\neq = 2\n\to = 3\n```",
        "As in\neq. 3\fThe next page",
        'é "quoted" 😀 a/b',
    ],
)
def test_json_that_is_escaped_properly_reads_as_json(text):
    split = reason(json.dumps(text)[1:-1])
    assert (split.record["reason"], split.doubt) == (text, "")


def test_latex_and_line_breaks_share_a_string():
    assert reason(r"So $\beta > 0$.\nThen $\\nu$.").record["reason"] == "So $\\beta > 0$.\nThen $\\nu$."


@pytest.mark.parametrize("raw", [r"the rate \nu is low", r"$\beta$ is low\nu is high", r"a \ne b"])
def test_an_escape_with_two_readings_is_a_doubt(raw):
    assert "two ways" in reason(raw).doubt


@given(st.lists(st.sampled_from(["\n", "\t", "u", "e", "eq", "o", "imes", " = 1", "\\", "$", '"'])))
def test_code_in_a_check_is_never_changed(pieces):
    code = f"x{''.join(pieces)}x"
    check = {"claim": "C1", "kind": "code", "body": code}
    split = split_reply(say(claims=[CLAIM | {"code": code}], checks=[check]), Exchange)
    assert (split.record["claims"][0]["code"], split.record["checks"][0]["body"]) == (code, code)


def test_a_pattern_in_code_keeps_its_single_backslashes():
    reply = r"""{"checks": [{"kind": "code", "body": "import re\nu = re.compile(r'\b\d+\b')"}]}"""
    assert split_reply(reply, Examination).record["checks"][0]["body"] == (
        "import re\nu = re.compile(r'\\b\\d+\\b')"
    )


@pytest.mark.parametrize(
    ("text", "arithmetic"),
    [
        (r"With 90 late of 120 boats, the late share is $\frac{3}{4}$.", "90/120"),
        ("Of 120 boats 90 were late, which is 75%.", r"\frac{90}{120} \times 100"),
        (r"Of 1,200 boats 900 were late, or $75\%$.", r"\tfrac{900}{1{,}200} \cdot 100"),
        (r"The error is $0.5$.", r"\frac{\frac{8}{2}}{\sqrt{2^{6}}}"),
    ],
)
async def test_a_true_claim_in_latex_passes_its_check(database, text, arithmetic):
    record = f'{{"claims": [{{"text": "{text}", "confidence": "high", "arithmetic": "{arithmetic}"}}]}}'
    seats = two_turns(f"So.\n```json\n{record}\n```", say("Hm."))
    state = await run(database, session_spec(max_exchanges=2), seats)
    assert (state.claims["C1"].text, state.checks["K1"].outcome) == (text, "passed")
    assert len(state.turns["T1"].calls) == 1


@pytest.mark.parametrize(
    ("written", "id"),
    [
        *((each, "C1") for each in ("Claim 1", "C-1", "Seat A's claim C1", "c_01", "claim #1", "1", "Ｃ１")),
        ("**C1**: it is weaker than C2", "C1"),
        ("Claim 2 (the cameras)", "C2"),
        ("C7", "C7"),
        *((each, None) for each in ("C1 and C2", "Claim 7", "the first", "Seat B's claim 1", "question 1")),
        ("1.2", None),
    ],
)
def test_an_id_is_read_only_where_it_is_certain(written, id):
    assert read_id(written, ["C1", "C2"]) == id


def test_a_number_that_may_be_a_place_in_the_list_is_no_id():
    assert (read_id("2", ["C2", "C5"]), read_id("5", ["C2", "C5"])) == (None, "C5")


@pytest.mark.parametrize(
    ("model", "path", "id", "record"),
    [
        (Bid, "parts", "P2", {"parts": ["Part 2"]}),
        (Revision, "decisions.challenge", "X1", {"decisions": [{"challenge": "X-1", "verdict": "accept"}]}),
        (Examination, "marks.question", "Q3", {"marks": [{"question": "Question 3", "status": "open"}]}),
        (MaterialCoding, "offered.position", "P1", {"offered": [{"position": "[p1]", "quotation": "So."}]}),
    ],
)
def test_ids_are_respelled_under_every_protocol(model, path, id, record):
    split = split_reply(say(**record), model, record_spec(model, {path: [id]}, (), False).schema)
    assert (f'"{id}"' in json.dumps(split.record), split.doubt) == (True, "")


@pytest.mark.parametrize(
    ("target", "followup", "reached", "calls", "ignored"),
    [
        ("Claim 1", None, "C1", 1, ()),
        ("C7", None, "C7", 1, ()),
        ("the cameras", say(challenges=[OBJECTION | {"target": "C1"}]), "C1", 2, ()),
        ("the cameras", "{}", "the cameras", 2, ("challenges.target “the cameras”",)),
    ],
)
async def test_a_challenge_reaches_its_claim_or_the_seat_is_asked_once(
    database, target, followup, reached, calls, ignored
):
    challenge = say("No.", challenges=[OBJECTION | {"target": target}])
    seats = two_turns(say("Yes.", claims=[CLAIM]), challenge, followup)
    state = await run(database, session_spec(max_exchanges=2), seats)
    made, turn = state.challenges["X1"], state.turns[state.challenges["X1"].turn]
    assert (made.target, made.passed_gate) == (reached, reached == "C1")
    assert (len(turn.calls), turn.ignored) == (calls, ignored)


@pytest.mark.parametrize(
    ("model", "record", "ignored"),
    [
        (HubTurn, {"resolutions": [{"question": "Q1"}]}, ("resolutions",)),
        (Exchange, {"Claims": [CLAIM | {"source": "x"}] * 2}, ("claims.source",)),
        (Delta, {"new_nodes": [{"type": "claim", "why": "x"}], "edges": []}, ("new_nodes.why", "edges")),
        (SmallDelta, {"new_nodes": [{"type": "claim", "text": "It is read."}]}, ()),
    ],
)
def test_an_unknown_key_is_named(model, record, ignored):
    assert split_reply(say("So.", **record), model).ignored == ignored


async def test_what_was_ignored_is_stored_and_shown(database):
    seats = two_turns(say("Yes.", claims=[CLAIM], objections=["None."]), say("Hm."))
    state = database.load((await run(database, session_spec(max_exchanges=2), seats)).id)
    assert session_json(state)["turns"][0]["ignored"] == ["objections"]
    assert "Ignored in its record: objections." in str(transcript.section(state))
