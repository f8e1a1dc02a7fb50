import re
from collections import Counter

import pytest

from naysay.commands import Extend
from naysay.protocols.claims.apply_record import UNRELATED
from naysay.protocols.claims.persistence import LOG, graph_of
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS
from naysay.session.values import HUMAN
from support.graphs import SEEDS, claim, claims_shown, claims_spec, link, only_organic, workers
from support.seats import fail, say, seat
from support.sessions import resume, run


def given(state, kind=None):
    return [each for each in ASSIGNMENTS.all(state).values() if kind in (None, each.kind)]


@pytest.mark.parametrize("seats", [2, 3, 7])
async def test_seats_that_keep_raising_questions_still_work_every_seed_and_decide(database, seats):
    state = await run(database, claims_spec(seats, questions=SEEDS), workers(), "approve")
    graph = graph_of(state)
    assert (state.status, len(state.turns)) == ("finished", 30)
    assert [each.question for each in given(state)[:6]] == [seed.id for seed in graph.seeds]
    assert all(any(node.type == "claim" for node in graph.under(seed.id)) for seed in graph.seeds)
    assert len(graph.questions) == 12
    assert state.queued
    assert state.result["decisions"]
    for kind in ("adversarial", "audit", "resolution"):
        taken = Counter(each.seat for each in given(state, kind))
        assert max(taken.values()) - min(taken[letter] for letter in state.active) <= 1


async def test_a_seed_that_drew_no_claim_is_tried_again_before_anything_else(database):
    def organic(asked):
        return say("Hm.") if "wheat" in asked.prompt and asked.seat == "B" else workers()(asked)

    state = await run(database, claims_spec(questions=SEEDS[:2], turns=6), workers(organic=organic))
    assert [(each.kind, each.question) for each in given(state)[:3]] == [
        ("organic", id) for id in ("S1", "S2", "S2")
    ]
    assert given(state)[3].kind == "adversarial"


async def test_a_seed_that_never_draws_a_claim_does_not_use_up_the_session(database):
    def organic(asked):
        return say("No comment.") if "wheat" in asked.prompt else workers()(asked)

    state = await run(
        database, claims_spec(questions=SEEDS[:2], turns=12), workers(organic=organic), "approve"
    )
    assert state.result["decisions"]


async def test_seats_on_different_questions_work_in_the_same_step(database):
    state = await run(database, only_organic(7, 3, questions=SEEDS[:3]), workers())
    first = [turn for turn in state.turns.values() if turn.round == 1]
    assert [(turn.seat, turn.about) for turn in first] == [("A", "S1"), ("B", "S2"), ("C", "S3")]


async def test_work_goes_to_the_most_contended_and_comes_back_to_the_least_answered(database):
    def organic(asked):
        return say("So.", new_nodes=[claim(f"Point {asked.seat}{asked.ordinal}.")])

    seeds = [SEEDS[0], {"text": SEEDS[1], "claims": ["Weather.", "Fertiliser."]}]
    state = await run(database, only_organic(12, questions=seeds), workers(organic=organic))
    assert Counter(each.question for each in given(state, "organic")[2:]) == {"S2": 6, "S1": 3}


async def test_when_two_special_turns_fall_due_one_waits_a_turn(database):
    state = await run(database, claims_spec(turns=7, adversarial_every=4, audit_every=4), workers())
    assert [each.kind for each in given(state)[2:6]] == ["organic", "adversarial", "audit", "organic"]


async def test_the_critic_attacks_the_strongest_claim_of_another_seat(database):
    def organic(asked):
        levels = {"A": (0.99,), "B": (0.4, 0.9, 0.6)}[asked.seat]
        return say(
            "So.", new_nodes=[claim(f"Point {level}.", str(level), confidence=level) for level in levels]
        )

    state = await run(database, claims_spec(turns=4), workers(organic=organic))
    attack = given(state, "adversarial")[0]
    assert (attack.seat, graph_of(state).nodes[attack.target].text) == ("A", "Point 0.9.")


async def test_an_audit_returns_edges_only_and_its_unrelated_pairs_are_not_asked_again(database):
    def audit(asked):
        first, second = claims_shown(asked)[:2]
        return say(
            "One.",
            new_nodes=[claim("Mine.")],
            new_edges=[link(f"{first} contradicts {second}"), link(f"{first} supports S1")],
        )

    state = await run(database, only_organic(16, audit_every=5, second_reader=False), workers(audit=audit))
    pairs = [pair for each in given(state, "audit") for pair in each.pairs]
    assert len(pairs) == len(set(pairs)) > 6
    assert max(len(each.pairs) for each in given(state, "audit")) == 6
    assert UNRELATED.count(state) == len(pairs) - 3
    assert {challenge.origin for challenge in state.challenges.values()} == {"audit"}
    assert LOG.get(state, "T5").rejected == 2


async def test_a_failed_turn_counts_and_a_failed_audit_judges_nothing(database):
    state = await run(database, only_organic(7, audit_every=5), workers(audit=fail()), "approve")
    assert (len(state.turns), state.exchange, UNRELATED.count(state)) == (7, 6, 0)


async def test_a_finished_session_can_be_extended(database):
    state = await run(database, claims_spec(questions=SEEDS[:2], turns=4), workers(), "approve")
    state = await resume(database, state.id, workers(), Extend(max_exchanges=8), on_escalation="approve")
    assert (state.status, state.exchange) == ("finished", 8)


async def test_the_seeds_alone_make_a_session_and_the_humans_claims_join_the_nearest(database):
    spec = claims_spec(question="", questions=SEEDS[:2], claims=["Wheat follows the weather."], turns=2)
    state = await run(database, spec, workers())
    assert (graph_of(state).home["C1"], state.claims["C1"].seat) == ("S2", HUMAN)
    assert "Wheat follows the weather." in state.turns["T2"].prompt.text


async def prompts(database, levels, **settings):
    def organic(asked):
        shown = claims_shown(asked)
        number = 2 * asked.ordinal + "AB".index(asked.seat)
        new = claim(f"Point number {number}.", confidence=levels[number % len(levels)])
        edges = [link("n1 answers S1"), *(link(f"n1 contradicts {id}") for id in sorted(shown)[:1])]
        return say("So.", new_nodes=[new], new_edges=edges)

    seats = [seat("orca-7"), seat("heron-2")]
    state = await run(database, claims_spec(seats, turns=12, **settings), workers(organic=organic))
    return [turn.prompt.text for turn in state.turns.values()]


async def test_no_briefing_names_an_author(database):
    assert not re.search(
        r"\b(B|A(?! ))\b|\bA [a-z]+s\b|(?i:orca|heron|\buser\b)", "".join(await prompts(database, [0.5]))
    )


async def test_with_masking_no_prompt_depends_on_confidence_by_number_or_by_order(database):
    rising, falling = [0.11, 0.53, 0.97], [0.97, 0.53, 0.11]
    assert await prompts(database, rising, mask_confidence=True) == await prompts(
        database, falling, mask_confidence=True
    )
    assert "confidence 0.53" in (await prompts(database, rising))[-1]


async def test_a_briefing_keeps_to_its_budget_with_contradictions_first_and_says_what_is_missing(database):
    def organic(asked):
        nodes = [claim(f"Filler {asked.seat}{n} about the road.", f"n{n}", confidence=1) for n in range(30)]
        nodes[20:22] = [claim("Yes.", "yes", confidence=0.1), claim("No.", "no", confidence=0.1)]
        return say("So.", new_nodes=nodes, new_edges=[link("no contradicts yes")])

    state = await run(database, only_organic(3, briefing_chars=400), workers(organic=organic))
    briefing = re.search(r'label="graph">\n(.*?)\n</peer>', state.turns["T2"].prompt.text, re.DOTALL)[1]
    lines = briefing.split("\n")
    assert len(briefing) <= 400
    assert [line.split()[0] for line in lines[:2]] == ["C21", "C22"]
    assert lines[-1] == f"({31 - len(lines)} more nodes did not fit)"
