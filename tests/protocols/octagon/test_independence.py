"""Nothing passes between seats but the approved synthesis, and the audit says who was shown what."""

import re

import pytest

from naysay.analysis.reports.exports import as_text
from naysay.commands import Act, AddNote, AskQuestion, Decide
from naysay.errors import UsageError
from naysay.session.values import Choice, Reply
from naysay.store.import_export import open_recording
from naysay.store.redaction import withhold
from support.octagon import HOARDING, SHELVES, assembly, octagon_spec
from support.seats import Seats, fail, say, seat
from support.sessions import resume, run, submit

PLANTED = re.compile(r"zq_(\w+?)_(\w+?)_qz")
IDEA = "Lend umbrellas beside the returns desk"
HOLDS_IN_ROUND_2 = assembly({(letter, "round2"): f"{IDEA}." for letter in "ABC"}, {IDEA: ("proposal", "")})


def position(state, text=IDEA):
    return next(found for found in state.result["positions"] if found["text"] == text)


def verdicts(state, text=IDEA):
    return {
        seat: (entry["verdict"], *(shown["channel"] for shown in entry["shown_by"]))
        for seat, entry in position(state, text)["audit"].items()
    }


async def test_no_word_of_a_reply_reaches_a_peer_before_cross(database, quick_retries):
    scripted, faults = (
        assembly(),
        {("B", "round2"): Reply("cut", "zq_B_cut_qz"), ("C", "round1"): fail(retryable=True)},
    )

    def respond(asked):
        if fault := faults.pop((asked.seat, asked.phase), None):
            return fault
        if asked.phase == "synthesis":
            # The worst hub there is: it copies every reply into its draft.
            return asked.prompt
        return f"zq_{asked.seat}_{asked.phase}_qz\n{scripted(asked)}\nA, why zq_{asked.seat}_ask_qz?"

    models = Seats(respond)
    roster = [seat(f"model-{n}", record="followup" if n % 2 else "inline") for n in range(8)]
    state = await run(database, octagon_spec(roster), models)
    for number in (1, 2):
        approval = Decide(Choice("edit", text=f"Approved words {number}."))
        state = await resume(database, state.id, models, AskQuestion("Any more?"), approval)

    assert state.status == "finished" and not faults
    blind = [asked for asked in models.asked if asked.seat != "hub" and asked.phase != "cross"]
    assert len(blind) == 8 * 4 + 3, "two retries, and C asked again for a part"
    assert any(PLANTED.search(asked.prompt) for asked in blind)
    for asked in blind:
        assert {author for author, _ in PLANTED.findall(asked.prompt)} <= {asked.seat}
        assert ("Approved words 1." in asked.prompt) == (asked.phase == "round2")
        assert ("Approved words 2." in asked.prompt) == (asked.phase == "round3")
    for asked in (asked for asked in models.asked if asked.phase == "cross"):
        peers = {
            found for found in PLANTED.findall(asked.prompt) if found[0] != asked.seat and found[1] != "ask"
        }
        assert peers == {(letter, "round3") for letter in "ABCDEFGH" if letter != asked.seat}


async def test_a_position_reached_alone_is_independent(database):
    state = await run(database, octagon_spec(), HOLDS_IN_ROUND_2, "approve")
    assert verdicts(state) == dict.fromkeys("ABC", ("independent",))
    assert [(c["verdict"], c["independent"], c["of"]) for c in state.result["convergences"]] == [
        ("independent", ["A", "B", "C"], 3)
    ]


@pytest.mark.parametrize(
    ("channel", "keys", "commands"),
    [
        ("motion", {"question": "Drop the fines, and lend umbrellas beside the returns desk."}, []),
        ("prompt", {"round1": ["Is lending an umbrella beside the return desk wise?"]}, []),
        ("prompt", {"round2": "Should we lend umbrellas at the returns desk?"}, []),
        ("question", {"claims": ["Umbrellas are lent beside the returns desk."]}, []),
        ("question", {}, [AskQuestion("What of lending umbrellas by the returns desk?")]),
        ("note", {}, [AddNote("One could lend umbrellas by the returns desk.")]),
        ("synthesis", {}, [Decide(Choice("edit", text="Some would lend umbrellas at the returns desk."))]),
        ("source", {"sources": ["memo.txt"]}, []),
    ],
)
async def test_a_planted_position_is_prompted(database, tmp_path, monkeypatch, channel, keys, commands):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "memo.txt").write_text("Staff ideas.\nWe might lend umbrellas beside the returns desk.")
    parked = await run(database, octagon_spec(**keys), HOLDS_IN_ROUND_2)
    state = await resume(database, parked.id, HOLDS_IN_ROUND_2, *commands, on_escalation="approve")
    assert verdicts(state) == dict.fromkeys("ABC", ("prompted", channel))
    assert [(c["verdict"], c["independent"]) for c in state.result["convergences"]] == [("prompted", [])]


async def test_a_note_or_a_persona_prompts_only_the_seat_that_saw_it(database):
    roster = [seat("one", persona=f"You like to {IDEA.lower()}."), seat("two"), seat("three")]
    parked = await run(database, octagon_spec(roster), HOLDS_IN_ROUND_2)
    state = await resume(database, parked.id, HOLDS_IN_ROUND_2, AddNote(IDEA, "B"), on_escalation="approve")
    assert verdicts(state) == {"A": ("prompted", "prompt"), "B": ("prompted", "note"), "C": ("independent",)}


async def test_a_synthesis_prompts_those_who_follow_and_not_the_seat_that_it_came_from(database):
    sayings = {("A", "round1"): IDEA, ("A", "round2"): IDEA, ("B", "round3"): IDEA, ("C", "cross"): IDEA}
    respond = assembly(sayings, {IDEA: ("proposal", "")}, synthesis=f"One reply says: {IDEA}.")
    state = await run(database, octagon_spec(), respond, "approve")
    assert verdicts(state) == {
        "A": ("independent",),
        "B": ("prompted", "synthesis", "synthesis"),
        "C": ("prompted", "synthesis", "synthesis", "peer"),
    }
    assert state.result["unique_contributions"] == [
        {"position": "P1", "seat": "A", "taken_up_by": ["B", "C"]}
    ]


@pytest.mark.parametrize(
    ("quotation", "verdict"), [("rain gear on loan", "prompted"), ("not in it at all", "independent")]
)
async def test_the_hub_finds_a_paraphrase_if_it_can_quote_it(database, quotation, verdict):
    def respond(asked):
        if "Seats were shown this text" in asked.prompt and "<note" in asked.prompt:
            return say(offered=[{"position": "P1", "quotation": quotation}])
        return HOLDS_IN_ROUND_2(asked)

    parked = await run(database, octagon_spec(), respond)
    state = await resume(
        database, parked.id, respond, AddNote("Think of rain gear on loan."), on_escalation="approve"
    )
    assert {found[0] for found in verdicts(state).values()} == {verdict}


async def test_the_human_has_the_last_word_on_what_offered_a_position(database):
    state = await run(database, octagon_spec(), HOLDS_IN_ROUND_2, "approve")
    state = submit(database, state.id, Act(Choice("correct", text="offered P1 :: synthesis1")))
    assert verdicts(state)["A"] == ("prompted", "synthesis")
    state = submit(database, state.id, Act(Choice("correct", text="unoffered P1 :: synthesis1")))
    assert verdicts(state)["A"] == ("independent",)


async def test_a_copy_without_notes_keeps_its_verdicts_and_none_of_the_note(database):
    parked = await run(database, octagon_spec(), HOLDS_IN_ROUND_2)
    note = AddNote("Xylophone: lend umbrellas beside the returns desk. More later.")
    state = await resume(database, parked.id, HOLDS_IN_ROUND_2, note, on_escalation="approve")
    whole = open_recording(state.id, database)
    assert "Offered by note N1 (matched by wording): “Xylophone" in as_text(whole, "md")
    copy = withhold(whole, ["notes"])
    assert "prompted by note N1" in as_text(copy, "md")
    assert "Xylophone" not in as_text(copy, "md") + as_text(copy, "jsonl")


async def test_a_withheld_issue_reaches_only_the_coding_and_the_result_says_who_raised_it(database):
    models = Seats(assembly({("C", "round3"): "It would be hard on night-shift workers, sadly."}))
    state = await run(
        database, octagon_spec(withheld=["night shift workers", "unicorn levy"]), models, "approve"
    )
    assert {asked.phase for asked in models.asked if "unicorn" in asked.prompt} == {"coding"}
    assert [issue["raised_by"] for issue in state.result["withheld"]] == [{"C": "independent"}, {}]


@pytest.mark.parametrize(
    ("draft", "caution"),
    [(f"All say: {HOARDING}.", "withheld issue"), (f"Seat B: {SHELVES}.", "names Seat B")],
)
async def test_no_policy_approves_a_draft_that_gives_something_away(database, draft, caution):
    state = await run(
        database, octagon_spec(withheld=["hoarding of popular titles"]), assembly(synthesis=draft), "approve"
    )
    assert state.status == "parked"
    assert caution in state.waiting_on[0].detail


async def test_a_withheld_issue_in_a_question_is_refused_before_any_call(database):
    models = Seats(assembly())
    with pytest.raises(UsageError, match="“night shifts” is in a round2 question"):
        await run(
            database, octagon_spec(withheld=["night shifts"], round2=["What of the night shift?"]), models
        )
    assert models.asked == []
