import json

import pytest

from naysay.analysis.reports import as_json
from naysay.cli.pending import waiting
from naysay.documents.markdown import to_markdown
from naysay.documents.markdown_subset import without_markup
from naysay.health import escalation_account, offers
from naysay.session import events as e
from naysay.session.values import CheckResult, Choice, Offer, Position
from naysay.tui.feed import Feed
from naysay.tui.session.alerts import notification
from naysay.tui.widgets.escalation_dock import EscalationDock
from support import disputes
from support.screen import SMALL, live, showing
from support.seats import say
from support.sessions import run
from support.staged import argued


async def test_an_escalation_can_be_decided_at_80_by_24(database):
    async with live(database, disputes.spec(second_reader=True), disputes.concluding, SMALL) as ui:
        await ui.see("a approve")
        dock = "\n".join(ui.lines[ui.find("Escalation:")[1] :])
        for words in (
            "Can the conclusion rest on C1? “Pretest-to-final gain was 5.2 points",
            "Check K1 of C1 passed",
            "B  challenges C1 (X1, open): The growth in the gap is differential",
            "Evidence: 32 of 120",
            "C  no challenge, check or ruling on C1",
            "Check K2 of C1, by A, gave no result",
            "Recommended: Go on. C1 stays",
        ):
            assert words in dock
        assert "*" not in dock and "X1, X2: accepted" not in dock and dock.count("Go on") == 1
        await ui.press("Z")
        assert "Recommended" not in ui.text and "Z bring it back" in ui.text


async def test_the_same_account_is_given_headless(database, tmp_path):
    state = await run(database, disputes.spec(), disputes.requesting)
    told = as_json._escalation(state, state.waiting_on[0])
    assert told["question"] == disputes.REQUEST.replace("**", "")
    assert told["stands"][0]["seat"] == "B" and told["stands"][0]["evidence"] == disputes.EVIDENCE
    assert told["crashed_checks"][0].startswith("Check K2 of C1, by A, gave no result")
    shown = to_markdown(waiting(state, tmp_path / "any.db"))
    assert "Were the sections randomised" in shown and "32 of 120" in shown and "add a note first" in shown


@pytest.mark.parametrize("others", [disputes.concluding, disputes.lapsing])
async def test_a_seat_whose_objection_did_not_count_is_not_shown_as_silent(database, others):
    def respond(asked):
        if asked.role == "CHALLENGER":
            return say("No.", challenges=[{"target": "C1", "problem": disputes.PROBLEM, "evidence": ""}])
        return others(asked)

    state = await run(database, disputes.spec(nudge_after=2, lapse_after=3), respond)
    (stand,) = [stand.text for stand in state.waiting_on[0].positions if stand.seat == "B"]
    assert stand.startswith("objected to C1 (X") and stand.endswith(f"not substantive): {disputes.PROBLEM}")


async def test_an_escalation_stores_no_result_of_a_check(database):
    state = await run(database, disputes.spec(), disputes.concluding)
    stored = json.dumps([vars(raised) for raised in state.waiting_on], default=vars, ensure_ascii=False)
    assert "K1" in stored and not any(check.result.detail in stored for check in state.checks.values())


def test_an_old_recording_s_escalations_read_as_one_recommendation():
    log = argued()
    log.commit(
        e.CheckRequested(id="K2", kind="code", body="x", against="", by="B", claim="C1"),
        e.CheckEnded(id="K2", result=CheckResult("invalid", "KeyError: 'arm'")),
    )
    marked = Offer("Go on, with C1 marked so", Choice("continue"))
    said = [Position("A", "**X1: accepted.** So 2*3*4 it is.")]
    log.commit(offers.escalation(log.state, "unverified", "Unverified", "", marked, (), said, "C1"))
    log.commit(offers.escalation(log.state, "conclusion", "Concluded", "", offers.GO_ON))
    told = escalation_account.account(log.state, log.state.waiting_on[0])
    assert told.stands[0].text == "X1: accepted. So 2*3*4 it is."
    assert told.crashed == ("Check K2 of C1, by B, gave no result: KeyError: 'arm'",)
    advice = escalation_account.recommendation(log.state.waiting_on)
    assert advice.text == "Go on, with C1 marked so. The session goes on."


@pytest.mark.parametrize(("lines", "whole"), [(1, True), (30, False)])
async def test_code_for_approval_is_verbatim_and_known_to_be_cut(lines, whole):
    code, log = "if x:\n" + "    y = a**b**c  # $z$\n" * lines, argued()
    log.commit(offers.escalation(log.state, "tool", "Run it?", code))
    async with showing(Feed(log.state, None), SMALL) as ui:
        await ui.see("│     y = a**b**c  # $z$")
        assert ui.screen.query_one(EscalationDock).shows_whole(code) is whole


def test_markup_goes_and_numbers_and_formulas_stay():
    assert without_markup("## So\n\n3. **a** `b`\n4. $x_*y_*z$\n\n> 5") == "So\n3. a b\n4. $x_*y_*z$\n> 5"


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, "\x1b]777;notify;naysay;a\ufffd\ufffd]0,b\ufffd c\x07"),
        ({"LC_TERMINAL": "iTerm2"}, "\x1b]9;naysay: a\ufffd\ufffd]0,b\ufffd c\x07"),
        (
            {"KITTY_WINDOW_ID": "1", "TMUX": "x"},
            "\x1bPtmux;\x1b\x1b]99;;naysay: a\ufffd\ufffd]0,b\ufffd c\x1b\x1b\\\x1b\\",
        ),
    ],
)
def test_a_notification_holds_no_sequence_but_its_own(environment, expected):
    assert notification("a\x07\x1b]0;b\x9c\nc", environment) == expected
