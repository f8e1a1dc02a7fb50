import json
import re

import pytest

from naysay.analysis.reports.as_json import session_json
from naysay.analysis.reports.exports import as_text
from naysay.checks import sandbox
from naysay.commands import AddClaim, Decide, Rule, StrikeCheck
from naysay.engine import launch, policy
from naysay.errors import UsageError
from naysay.providers.base import Host
from naysay.session.events import ResultsRead
from naysay.session.values import Choice
from naysay.store.recording import recording_of
from naysay.store.redaction import withhold
from support import reviews
from support.reviews import CAUSAL, NARROWED, SOUND, WRONG_P, WRONG_SUM, on_trial, respond, review_spec
from support.seats import Seats, fail, say, seat, use
from support.sessions import resume, run, session_spec, start, submit


def review_of(state):
    return session_json(state)["review"]


def tried(seats):
    return [on_trial(asked)[1] for asked in seats.asked if asked.phase == "primary"]


async def test_the_first_read_is_blind_and_its_points_are_merged_into_one_docket(database, tmp_path):
    seats = Seats(respond)
    state = await run(database, review_spec(tmp_path), seats)
    reads = [asked for asked in seats.asked if asked.phase == "blind"]
    assert [asked.seat for asked in reads] == ["A", "B", "C"]
    for asked in reads:
        assert "run_python" in asked.tools and SOUND in asked.prompt
        assert not re.search("Be brief|A first read by|two-tailed", asked.prompt)
    assert state.settings.second_reader and not state.claims
    (raised,) = state.waiting_on
    assert "worth testing?" in raised.question and "one turn from every seat" in raised.recommended.effect
    assert [(i["id"], i["kind"], i["severity"], i["raised_by"]) for i in review_of(state)["docket"]] == [
        ("D1", "fault", "critical", ["A", "C"]),
        ("D2", "statistic", "major", []),
        ("D3", "fault", "major", ["B"]),
        ("D4", "claim", None, ["A"]),
        ("D5", "omission", "minor", ["C"]),
    ]
    assert "[x] D1 critical fault, 2 of 3 seats: The percentage" in state.waiting_on[0].detail


async def test_each_ticked_item_has_one_turn_and_evidence_stands_apart_from_opinion(database, tmp_path):
    seats = Seats(respond)
    state = await run(database, review_spec(tmp_path), seats, "approve")
    assert tried(seats) == [WRONG_SUM, CAUSAL, SOUND, "The harbours do not matter."]
    assert (state.status, state.status_reason) == ("finished", "each ticked item has had its turn")
    review = state.result["review"]
    assert (
        review["summary"]
        == "The draft has 4 problems to fix: evidence showed 2, and 2 rest on models' opinion."
    )
    assert [
        (p["basis"], p["quote"], p["place"], p["right_figure"], p["wording"]) for p in review["problems"]
    ] == [
        ("evidence", WRONG_SUM, "draft.md, line 5", "25%", "Delays fell by 25%."),
        ("evidence", WRONG_P, "draft.md, line 3", "p = .281", None),
        ("opinion", CAUSAL, "draft.md, line 7", None, NARROWED),
        ("opinion", "", None, None, None),
    ]
    assert review["problems"][0]["right_figure_traced"]
    assert [(held["quote"], held["basis"]) for held in review["held"]] == [(SOUND, "evidence")]
    # Nobody defends a claim against its own objection, or reads its own evidence.
    assert [(a.seat, a.role) for a in seats.asked[4:6]] == [("B", "PRIMARY"), ("C", "OBSERVER")]

    struck = submit(database, state.id, StrikeCheck("K1", "wrong base"))
    first = next(p for p in struck.result["review"]["problems"] if p["id"] == "D1")
    assert (first["basis"], first["right_figure_traced"]) == ("opinion", False)


@pytest.mark.parametrize("merged", [fail(), "No idea.", say(groups=[["I2", "I5"], ["I5", "I4"], ["I9"]])])
async def test_points_stay_apart_if_the_merge_fails_or_is_unsound(database, tmp_path, merged):
    state = await run(
        database, review_spec(tmp_path), lambda a: merged if a.phase == "merging" else respond(a)
    )
    assert [len(item["points"]) for item in review_of(state)["docket"] if item["points"]] == [1] * 6


async def test_pick_orders_the_trial_and_the_rest_is_reported_as_untested(database, tmp_path):
    state, seats = await run(database, review_spec(tmp_path), respond), Seats(respond)
    for text in ("9", "two", "4-3", ","):
        with pytest.raises(UsageError, match="no item of the docket"):
            submit(database, state.id, Decide(Choice("pick", text=text)))
    state = await resume(database, state.id, seats, Decide(Choice("pick", text="d4, 3")))
    assert tried(seats) == [SOUND, CAUSAL]
    review = state.result["review"]
    assert [[row["id"] for row in review[key]] for key in ("problems", "untested")] == [
        ["D2", "D3"],
        ["D1", "D5"],
    ]


async def test_an_edited_checklist_ticks_rewords_orders_and_adds(database, tmp_path):
    state, seats = await run(database, review_spec(tmp_path), respond), Seats(respond)
    for text, message in (
        ("[ ] D1\n[ ] D2", "Nothing is ticked"),
        ("D1\nD1", "twice"),
        ("[x] D7 x", "no item"),
    ):
        with pytest.raises(UsageError, match=message):
            submit(database, state.id, Decide(Choice("edit", text=text)))
    text = f"- [X] D3 The timetable helped.\r\n\r\nFerries are prompt. | {SOUND}\r\n[ ] D2\r\n{WRONG_SUM}\r\n"
    state = await resume(database, state.id, seats, Decide(Choice("edit", text=text)))
    assert tried(seats) == ["The timetable helped.", "Ferries are prompt.", WRONG_SUM]
    assert [claim.place for claim in state.human_claims] == [f"draft.md, line {n}" for n in (7, 9, 5)]
    assert "D2" in [row["id"] for row in state.result["review"]["untested"]]


async def test_a_settled_item_gets_no_round_and_a_late_claim_gets_one(database, tmp_path):
    state, seats = await run(database, review_spec(tmp_path, max_items=3), respond), Seats(respond)
    commands = Decide(Choice("approve")), Rule("C2", "wrong"), AddClaim("Gulls follow the boats.")
    state = await resume(database, state.id, seats, *commands)
    assert tried(seats) == [WRONG_SUM, SOUND, "Gulls follow the boats."]
    assert "rests on judgement" in state.result["review"]["summary"]


async def test_an_item_whose_defender_fails_goes_to_another_seat(database, tmp_path):
    def flaky(asked):
        return fail() if (asked.phase, asked.seat, asked.ordinal) == ("primary", "B", 0) else respond(asked)

    state = await run(database, review_spec(tmp_path, max_items=1), flaky, "approve")
    assert [(t.ok, t.about) for t in state.turns.values() if t.phase == "primary"] == [
        (False, "C1"),
        (True, "C1"),
    ]


async def test_an_open_objection_gets_one_more_round_and_no_third(database, tmp_path):
    def stubborn(asked):
        if asked.phase != "challengers":
            return (
                respond(asked) if asked.phase in ("blind", "merging") else say("Hm.", claims=[], questions=[])
            )
        return say("No.", claims=[])

    seats = Seats(stubborn)
    state = await run(database, review_spec(tmp_path, max_items=2), seats, "approve")
    assert tried(seats) == [WRONG_SUM, CAUSAL] * 2
    assert [p["verdict"] for p in state.result["review"]["problems"]] == ["wrong", "disputed", "disputed"]


async def test_ending_at_the_docket_still_reports_the_findings(database, tmp_path):
    review = (await run(database, review_spec(tmp_path), respond, "end")).result["review"]
    assert ([p["kind"] for p in review["problems"]], len(review["untested"])) == (["statistic"], 4)


async def test_a_long_draft_is_read_whole_in_parts(database, tmp_path):
    lines = [f"Sentence {n} tells of boats that cross the sound in winter weather." for n in range(900)]
    draft = "\n\n".join(f"## Section {n}\n\n{line}" if n % 40 == 0 else line for n, line in enumerate(lines))
    seats = Seats(lambda asked: say("Read.", claims=[]))
    roster = [seat("narrow", context=16_000), seat("wide", context=200_000)]
    launched = await launch.start(database, review_spec(tmp_path, roster, draft), seats, Host())
    state = await launched.engine.run(decide=policy("park"))
    for letter, fewest in (("A", 4), ("B", 2)):
        prompts = [asked.prompt for asked in seats.asked if asked.seat == letter]
        parts = [re.search(r'only="part \d+ of \d+">\n(.*?)\n</source>', p, re.S)[1] for p in prompts]
        assert len(parts) >= fewest and "".join(parts) == state.sources["draft.md"].text
        assert f"{len(parts)} for seat {letter}" in "".join(launched.briefing)
        assert all(part.startswith("## Section") for part in parts)
    assert state.waiting_on[0].title == "The docket is empty"


@pytest.mark.skipif(not sandbox.available(), reason="bubblewrap is absent")
async def test_a_run_from_the_first_read_is_the_evidence_that_the_report_links_to(database, tmp_path):
    (tmp_path / "delays.csv").write_text("before,after\n40,30\n")
    code = (
        "before, after = open('delays.csv').read().split()[1].split(',')\nprint(1 - int(after) / int(before))"
    )

    def computing(asked):
        if (asked.phase, asked.seat) != ("blind", "A"):
            return say(groups=[]) if asked.phase == "merging" else respond(asked)
        found = reviews.fault(WRONG_SUM, "The data give a quarter.", "critical", run="U1")
        return say("Computed.", faults=[found]) if asked.results else use(code)

    spec = review_spec(tmp_path, sources=[str(tmp_path / "delays.csv")], max_items=1)
    state = await run(database, spec, computing, "approve")
    first = state.result["review"]["problems"][0]
    assert (first["basis"], first["runs"]) == ("evidence", ["U1"])
    page = as_text(recording_of(database, state.id), "html")
    assert "0.25" in page.partition('id="evidence-for-item-1"')[2].partition("<h3")[0]


async def test_the_report_opens_with_what_to_fix_and_every_link_leads_somewhere(database, tmp_path):
    state = await run(database, review_spec(tmp_path), respond, "approve")
    html, markdown = (as_text(recording_of(database, state.id), form) for form in ("html", "md"))
    order = ["Review of draft.md", "4 problems to fix", "The fall is 25%", "calmer weather", "What held"]
    order += ["What nobody tested", "Process and cost", "A first read by A"]
    for page in (html.partition("<main>")[2], markdown):
        assert [page.index(words) for words in order] == sorted(page.index(words) for words in order)
        assert page.index("What nobody tested") < page.index("<details>") < page.index("Exchanges")
    assert set(re.findall(r'href="#(.*?)"', html)) <= set(re.findall(r' id="(.*?)"', html))
    assert "](#evidence-for-item-1)" in markdown and "### Evidence for item 1\n" in markdown


async def test_a_seats_words_stay_text_in_the_report(database, tmp_path):
    hostile = '</details><script>alert(1)</script> ![x](http://127.0.0.1/x) <a href="x">'

    def responding(asked):
        found = reviews.fault(hostile, hostile, "major", wording=hostile, right_figure=hostile)
        return say("Read.", faults=[found]) if asked.phase == "blind" else respond(asked)

    state = await run(database, review_spec(tmp_path), responding, "approve")
    for form in ("html", "md"):
        page = as_text(recording_of(database, state.id), form)
        assert "alert(1)" in page and "<script" not in page and '<a href="x' not in page
        assert page.count("</details>") == page.count("<details")


@pytest.mark.parametrize("small", [False, True])
async def test_a_withheld_export_has_nothing_that_the_checks_read_from_the_draft(database, tmp_path, small):
    roster = [seat("one", small=True, record="followup"), seat("two"), seat("three")] if small else 3

    def responding(asked):
        picking = small and (asked.phase, asked.seat) == ("blind", "A")
        return json.dumps({"claims": [SOUND]}) if picking else respond(asked)

    state = await run(database, review_spec(tmp_path, roster), responding, "approve")
    whole = recording_of(database, state.id)
    for form in ("html", "md", "jsonl", "csv"):
        assert not re.search(r"Zephyrine|t\(28\)|= \.281", as_text(withhold(whole, ["sources"]), form)), form
    assert "Delays fell by 25%" not in as_text(withhold(whole, ["sources"]), "html")
    assert "Zephyrine" in as_text(whole, "html")


async def test_references_are_looked_up_only_if_asked(database, tmp_path, literature_services):
    draft = f"{SOUND}\n\n## References\n\nDoe, J. (2020). Boats in winter. Harbours, 1, 2. doi:10.1234/abcd\n"
    for literature in (False, True):
        state = await run(database, review_spec(tmp_path, draft=draft, literature=literature), respond)
        assert ("reference" in state.draft_checks.checked) == literature


async def test_a_review_needs_a_draft(database):
    with pytest.raises(UsageError, match="no draft to review"):
        await run(database, session_spec(review=True), respond)


async def test_a_review_that_is_stopped_after_every_step_ends_the_same(database, tmp_path):
    whole = await run(database, review_spec(tmp_path, max_items=2), expected := Seats(respond), "approve")
    seats = Seats(respond)
    engine = await start(database, review_spec(tmp_path, max_items=2), seats)
    while True:
        stop = engine.park
        engine.subscribe(
            lambda commit, stop=stop: any(isinstance(c.event, ResultsRead) for c in commit) and stop()
        )
        if (state := await engine.run(decide=policy("approve"))).over:
            break
        engine = (await launch.resume(database, state.id, seats, Host())).engine
    assert state.result["review"] == whole.result["review"]
    assert [turn.phase for turn in state.turns.values()] == [asked.phase for asked in expected.asked]


async def test_a_claim_that_held_on_opinion_alone_shows_the_objection_and_its_answer(database, tmp_path):
    def rebutting(asked):
        if asked.role != "PRIMARY" or asked.phase != "primary" or on_trial(asked)[1] != CAUSAL:
            return respond(asked)
        ids = reviews.offered(asked, "replies", "challenge")
        return say("No.", replies=[{"challenge": x, "verdict": "rebut", "reason": "It rained."} for x in ids])

    state = await run(database, review_spec(tmp_path), rebutting, "approve")
    held = as_text(recording_of(database, state.id), "md").split("## What held")[1].split("\n## ")[0]
    assert "**Objection:** Nothing rules out the calmer weather." in held and "**Answer:** It rained." in held
