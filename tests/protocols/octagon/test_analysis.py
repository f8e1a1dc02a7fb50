from itertools import pairwise, product

import pytest

from naysay.commands import Act
from naysay.documents.html import to_html
from naysay.documents.markdown import to_markdown
from naysay.errors import UsageError
from naysay.protocols.octagon import PROTOCOL
from naysay.session.state import State, apply
from naysay.session.values import Choice
from support.octagon import HOARDING, POSTCARDS, SHELVES, TEXTS, assembly, octagon_spec
from support.seats import Seats, fail, say, seat
from support.sessions import resume, run, submit

SCRIPTED = assembly()


@pytest.fixture
async def finished(database):
    """P1 is SHELVES, P2 POSTCARDS, P3 TEXTS and P4 HOARDING."""
    return await run(database, octagon_spec(), SCRIPTED, "approve")


def correct(database, state, text):
    return submit(database, state.id, Act(Choice("correct", text=text)))


def cells(state):
    return {
        position["text"]: sorted(f"{held['seat']}:{held['phase']}" for held in position["holdings"])
        for position in state.result["positions"]
    }


def test_the_findings_of_a_whole_session(finished):
    result = finished.result
    assert [(c["position"], c["verdict"]) for c in result["convergences"]] == [("P1", "independent")]
    assert result["unprompted_concerns"] == [{"position": "P4", "seat": "C", "taken_up_by": ["A"]}]
    assert [(c["position"], c["seat"]) for c in result["unique_contributions"]] == [("P3", "B"), ("P4", "C")]
    (divergence,) = result["divergences"]
    assert {seat: (side["course"], side["reason"]) for seat, side in divergence["sides"].items()} == {
        "A": ("changed", "because seat B priced them"),
        "B": ("held", "because no stamp is bought"),
        "C": ("stated once", ""),
    }
    assert result["outcome"] == {
        "settled": [{"position": "P3", "stance": "holds", "seats": ["A", "B", "C"]}],
        "resolved": ["Which channel"],
        "open": [],
    }
    ratings = {name: found["rating"] for name, found in result["seats"]["model-3"]["capabilities"].items()}
    assert ratings == {
        "reasoning_depth": "1 of 3",
        "epistemic_honesty": "2 of 3",
        "novel_signal": "1 own, 1 taken up",
        "falsifiability": "quantitative",
        "convergence_pattern": "shares 1 of 1, changed 0",
    }


async def test_a_position_that_one_seat_still_rejects_is_left_open(database):
    sayings = {(letter, "cross"): TEXTS for letter in "ABC"} | {("D", "cross"): f"I deny: {TEXTS}"}
    result = (await run(database, octagon_spec(4), assembly(sayings), "approve")).result
    assert result["outcome"] == {"settled": [], "resolved": [], "open": [TEXTS]}
    assert {entry["verdict"] for entry in result["positions"][0]["audit"].values()} == {"sighted"}


@pytest.mark.parametrize(("holders", "converges"), [("ABCDEF", True), ("ABCDE", False)])
async def test_convergence_counts_the_seats_that_answered(database, holders, converges):
    scripted = assembly({(letter, "round1"): SHELVES for letter in holders})
    state = await run(
        database, octagon_spec(8), lambda a: fail("key") if a.seat == "H" else scripted(a), "approve"
    )
    report = to_markdown(PROTOCOL.report(state))
    assert "round 1: 7 of 8" in report
    assert (
        bool(state.result["convergences"]) == ("| 6 of 7 that answered | independent" in report) == converges
    )


async def test_a_small_hub_picks_sentences_and_one_off_the_subject_supports_nothing(database):
    def respond(asked):
        if asked.phase != "coding":
            return SCRIPTED(asked)
        ((name, listed),) = asked.schema["properties"].items()
        fields = listed["items"]["properties"]
        if name == "positions":
            offered = [text for text in fields["text"]["enum"] if text in (f"{SHELVES}.", f"{HOARDING}.")]
            return say(positions=[{"text": text, "kind": "proposal"} for text in offered])
        picks = fields["quotation"].get("enum", [])
        sides = product(picks, ("holds", "rejects"))
        return say(taken=[{"position": "P1", "quotation": text, "stance": side} for text, side in sides])

    spec = octagon_spec().model_copy(update={"hub": seat("small", context=3072, record="followup")})
    state = await run(database, spec, respond, "approve")
    assert cells(state) == {
        f"{SHELVES}.": ["A:round1", "B:round1", "C:round1"],
        f"{HOARDING}.": ["A:cross", "C:round1", "C:round3"],
    }
    holdings = state.result["positions"][0]["holdings"]
    assert {(held["stance"], held["quotation"]) for held in holdings} == {("holds", f"{SHELVES}.")}
    page = to_markdown(PROTOCOL.report(state))
    assert ("most of its coding" in page, "gave a reason for" in page) == (True, False)


async def test_a_quotation_that_is_not_in_the_reply_supports_nothing(database):
    def respond(asked):
        if asked.phase == "coding" and '"taken"' in asked.prompt and HOARDING + ".\n</peer>" in asked.prompt:
            return say(
                taken=[
                    {"position": "P2", "stance": "holds", "quotation": "Postcards are the best"},
                    {"position": "P4", "stance": "holds", "quotation": HOARDING, "reason": "since I say so"},
                    {"position": "P99", "stance": "holds", "quotation": HOARDING},
                ],
                unlisted=[{"text": "Invented", "kind": "view", "quotation": "words of the hub's own"}],
            )
        return SCRIPTED(asked)

    state = await run(database, octagon_spec(), respond, "approve")
    assert (cells(state)[POSTCARDS], "Invented" in cells(state)) == (["A:round1", "A:round2"], False)
    assert {held["reason"] for held in state.result["positions"][3]["holdings"]} == {""}
    assert "Dropped: 2 quotations" in to_markdown(PROTOCOL.report(state))


async def test_coding_that_fails_is_reported_and_only_the_rest_is_bought_later(database):
    def respond(asked):
        return "No." if asked.phase == "coding" and "NOMINATION: seat" in asked.prompt else SCRIPTED(asked)

    state = await run(database, octagon_spec(), respond, "approve")
    assert "The hub coded 13 of 16 replies" in to_markdown(PROTOCOL.report(state))
    models = Seats(SCRIPTED)
    state = await resume(database, state.id, models, Act(Choice("code")))
    assert sum('"unlisted"' in asked.prompt for asked in models.asked) == 3
    assert state.result["coding"] == {"uncoded_turns": [], "unread_materials": [], "misquotations": 0}


def test_the_human_merges_splits_adds_and_corrects(database, finished):
    state = correct(
        database,
        finished,
        f"""
        # A comment
        merge P2 P3
        split p3 A:round1 A:round2 :: Write on paper
        reword P1 view :: Count the shelves
        strike P1 model-2
        remove P4
        add concern :: Stamps cost money
        rejects last B round1 :: no stamp is bought :: {TEXTS}
        nominate A C
        """,
    )
    assert cells(state) == {
        "Count the shelves": ["A:round1", "C:round1"],
        TEXTS: ["A:cross", "B:cross", "B:round1", "B:round3", "C:cross"],
        "Write on paper": ["A:round1", "A:round2"],
        "Stamps cost money": ["B:round1"],
    }
    assert state.result["convergences"] == []
    assert [(n["seat"], n["voters"]) for n in state.result["nominations"]] == [
        ("B", ["B", "C"]),
        ("C", ["A"]),
    ]
    assert "9 model-labelled, 1 by the moderator" in to_markdown(PROTOCOL.report(state))


def test_a_bad_correction_names_its_line_and_changes_nothing(database, finished):
    refusals = {
        "merg P1 P2": "Did you mean 'merge'",
        "merge P1": "Write it as: merge POSITION INTO",
        "merge P1 P1": "into itself",
        "merge P1 P2 P3": "Write it as",
        "merge P4 P1": "no position 'P4'",
        "holds P1 A round4 :: some of its words": "Did you mean 'round",
        "holds P1 A round1 :: never said this": "is not in A's round1 reply",
        f"holds P1 A round1 :: {SHELVES} :: never said this": "“never said this” is not in",
        "strike P2 C": "takes no side on P2",
        "split P1 :: No seats": "Write it as",
        "add view ::": "Write it as",
        ":: words": "no correction",
        "offered P1 :: synthesis9": "Did you mean 'synthesis",
    }
    for line, refusal in refusals.items():
        with pytest.raises(UsageError, match=f"^Line 2: .*{refusal}"):
            correct(database, finished, f"remove P4\n{line}")
    assert database.load(finished.id).seq == finished.seq


def test_the_report_has_the_paper_s_tables(finished):
    html = to_html(PROTOCOL.report(finished))
    for heading in (
        "Independent convergence",
        "Principled divergence",
        "Position matrix",
        "Capabilities",
        "Rubric",
    ):
        assert f">{heading}<" in html
    assert f"| P3 {TEXTS} | ····X | ·1·3X | ····X |" in to_markdown(PROTOCOL.report(finished))


def test_every_moment_of_a_replay_can_be_shown(database, finished):
    state, statuses = State(id=finished.id), set()
    log = database.read(finished.id)
    for logged, following in pairwise(log):
        apply(state, logged)
        if following.commit != logged.commit:
            statuses.add(PROTOCOL.status(state))
            assert PROTOCOL.board(state) and PROTOCOL.report(state) and PROTOCOL.result(state)
    assert "round 3 · 3 of 3 in · asking again C · seats see synthesis 2" in statuses
    assert max(map(len, statuses)) <= 78
