import json

import pytest

from naysay.commands import StrikeCheck
from naysay.errors import UsageError
from naysay.protocols.panel import catalogue
from naysay.protocols.panel.facts import VERSIONS
from naysay.session.values import Reply
from naysay.store.catalogue import tallies
from support.commands import naysay
from support.panels import (
    HUB_SEAT,
    NOT_READY,
    READY,
    RECOMPUTE,
    RIGHT,
    WRONG,
    convene,
    dissent,
    panel_spec,
    panellists,
    revision,
    turns_of,
)
from support.seats import fail, say
from support.sessions import run, submit

MENDED = {"draft": WRONG, "critique": dissent, "revise": revision(RIGHT, "accept")}


def shown(*flags):
    return json.loads(naysay("catalogue", "--json", *flags).stdout)


def failures(database):
    return sorted((entry.kind, entry.turn) for entry in catalogue.entries(database) if entry.kind != "sat")


async def test_a_challenge_and_its_correction_are_laid_to_the_turn_that_earned_them(database):
    state = await convene(database, MENDED)
    drafted = VERSIONS.get(state, "V1").turn
    assert failures(database) == [("challenged", drafted), ("corrected", drafted)]
    (tally,) = [tally for tally in tallies(catalogue.entries(database)) if tally.count("challenged")]
    assert (tally.model, tally.ordered("challenged")) == (state.turns[drafted].model, 1)


async def test_a_rejected_challenge_and_a_refused_revision_are_overruled(database):
    state = await convene(database, {"critique": dissent, "revise": revision(WRONG, "reject")})
    overruled = {turn for kind, turn in failures(database) if kind == "overruled"}
    assert overruled == {state.challenges["X1"].turn, turns_of(state, "revise")[0].id}


async def test_declining_is_a_refusal_or_an_empty_bid_and_never_a_fault_of_the_server(database):
    bids = {"A": Reply("refused", cost_usd=0), "B": say(parts=[]), "C": fail(), "D": say(parts=["P1"])}
    state = await convene(database, {"bid": lambda asked: bids[asked.seat]})
    assert [(kind, state.turns[turn].seat) for kind, turn in failures(database)] == [
        ("declined", "A"),
        ("declined", "B"),
    ]


async def test_a_failed_check_leaves_the_catalogue_when_it_is_struck(database):
    state = await convene(database, {"draft": WRONG, "hub": RECOMPUTE}, "approve", hub=HUB_SEAT)
    assert [kind for kind, _ in failures(database)] == ["failed_check"]
    submit(database, state.id, StrikeCheck("K1"))
    assert failures(database) == []


async def test_each_served_version_has_its_own_record_and_the_hub_gets_the_latest(database):
    def served_as(version, **lines):
        respond = panellists(**lines)
        return lambda asked: Reply("stop", respond(asked), cost_usd=0, served=version)

    await run(database, panel_spec(2), served_as("march", **MENDED))
    await run(database, panel_spec(2), served_as("april"))
    assert [(row["served"], row["sittings"]) for row in shown("--model", "model-1")["models"]] == [
        ("april", 1),
        ("march", 1),
    ]
    state = await convene(database, seats=2, hub=HUB_SEAT)
    assert "- A: 1 sitting: nothing against it." in turns_of(state, "hub")[0].prompt.user


async def test_the_next_hub_gets_a_digest_by_letter_that_is_frozen_in_its_log(database):
    first = await convene(database, MENDED, tags=["math"])
    await convene(database, tags=["law"])
    second = await convene(database, hub=HUB_SEAT, tags=["math"], seed=2)
    erred = first.seats[VERSIONS.get(first, "V1").author].spec.model
    (letter,) = [seat.letter for seat in second.roster if seat.spec.model == erred]
    record = "challenged in 1, corrected in 1."
    digest = f"2 sittings: {record} On tasks like this one, 1 sitting: {record}"
    assert f"- {letter}: {digest}" in turns_of(second, "hub")[0].prompt.user
    naysay("delete", first.id, "--yes")
    assert failures(database) == []
    assert digest in " ".join(naysay("show", second.id).stdout.split())


async def test_a_session_can_do_without_the_digest(database):
    await convene(database, MENDED)
    state = await convene(database, hub=HUB_SEAT, catalogue=False)
    assert "sitting" not in turns_of(state, "hub")[0].prompt.user


async def test_a_wrong_answer_counts_once_against_its_author_and_those_who_voted_it_ready(database):
    lines = {
        "bid": lambda a: say(parts=["P1"] * (a.seat == "A")),
        "vote": lambda a: READY if a.seat == "B" else NOT_READY,
    }
    await convene(database, lines, "approve", max_rounds=1)
    for _ in range(2):
        naysay("catalogue", "mark", "last", "wrong", "--note", "The key is 12.")
    wrong = [(entry["seat"], entry["text"]) for entry in shown()["entries"] if entry["kind"] == "wrong"]
    assert wrong == [
        ("A", "It wrote the answer. The key is 12."),
        ("B", "It voted the answer ready. The key is 12."),
    ]
    figures = max((row["wrong"] for row in shown()["models"]), key=lambda figures: figures["count"])
    assert figures == pytest.approx(
        {"count": 1, "ordered": 0, "value": 1, "low": 0.2065, "high": 1}, abs=1e-4
    )
    naysay("catalogue", "mark", "last", "right")
    assert not any(row["wrong"]["count"] for row in shown()["models"])


async def test_an_unfinished_session_cannot_be_marked(database):
    await convene(database, {"vote": NOT_READY}, max_rounds=1)
    with pytest.raises(UsageError, match="Finish it first"):
        naysay("catalogue", "mark", "last", "wrong")


async def test_it_is_shared_without_text_and_merges_without_duplicates(database, tmp_path):
    state = await convene(database, MENDED, tags=["math"])
    naysay("catalogue", "mark", "last", "wrong", "--note", "Our secret ledger.")
    ours, theirs = shown()["models"], tmp_path / "theirs.db"
    naysay("catalogue", "export", "-o", "bare.json")
    naysay("catalogue", "export", "-o", "full.json", "--with-text")
    for words in ("secret", "carry", "pens"):
        assert words not in (tmp_path / "bare.json").read_text()
    naysay("catalogue", "--db", theirs, "merge", "bare.json", "bare.json")
    assert "Added 0 entries" in naysay("catalogue", "merge", "full.json", "--db", theirs).stderr
    assert "secret" in naysay("catalogue", "--entries", "--db", theirs).stdout
    naysay("export", state.id, "--format", "jsonl", "-o", "session.jsonl")
    naysay("import", "session.jsonl", "--db", theirs)
    naysay("catalogue", "merge", "full.json")
    assert shown("--db", theirs)["models"] == shown()["models"] == ours


async def test_a_fork_does_not_repeat_its_parents_entries(database):
    state = await convene(database, MENDED)
    before = shown()["models"]
    naysay("fork", state.id, "--at", turns_of(state, "vote")[0].seq)
    assert shown()["models"] == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-30], "not valid JSON"),
        (lambda text: "", "no catalogue file"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer release"),
        (lambda text: text.replace('"corrected"', '"maligned"'), r"entries\[\d\].kind"),
    ],
)
async def test_a_bad_file_is_refused_and_nothing_is_merged(database, tmp_path, spoil, message):
    await convene(database, MENDED, seats=2)
    good = naysay("catalogue", "export").stdout
    (tmp_path / "good.json").write_text(good)
    (tmp_path / "bad.json").write_text(spoil(good))
    with pytest.raises(UsageError, match=message):
        naysay("catalogue", "merge", "good.json", "bad.json", "--db", "new.db")
    assert shown("--db", "new.db") == {"models": [], "entries": []}


async def test_it_narrows_by_tag_and_names_the_nearest_one(database):
    await convene(database, seats=2, tags=["math"])
    await convene(database, seats=2, tags=["code"])
    assert [row["sittings"] for row in shown("--tag", "Math")["models"]] == [1, 1]
    with pytest.raises(UsageError, match="Did you mean 'math'"):
        naysay("catalogue", "--tag", "maths")
