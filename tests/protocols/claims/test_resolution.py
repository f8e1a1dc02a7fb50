import pytest

from naysay.commands import Act, AddClaim, AskQuestion, ChallengeClaim, Decide, EditQuestion
from naysay.errors import UsageError
from naysay.protocols.claims.persistence import graph_of
from naysay.session.values import HUMAN, Choice
from support.graphs import SEEDS, claims_spec, only_organic, workers
from support.seats import say
from support.sessions import resume, run, submit


@pytest.fixture
async def parked(database):
    """At a proposal on S1, with S2 open and turns to spare."""
    return await run(database, only_organic(20, questions=SEEDS[:2], resolve_every=4), workers())


def act(action, text):
    return Act(Choice(action, text=text))


async def test_a_proposal_changes_nothing_until_the_human_approves(database, parked):
    assert ([each.trigger for each in parked.waiting_on], graph_of(parked).decisions) == (["resolution"], [])
    state = submit(database, parked.id, Decide(Choice("approve")))
    graph = graph_of(state)
    (overruled,) = [node.id for node in graph.nodes.values() if node.superseded_by == "D1"]
    assert (graph.nodes["S1"].status, graph.home["D1"], len(graph.grounds("D1"))) == ("resolved", "S1", 1)
    assert state.claims[overruled].fate == "withdrawn"
    assert graph_of(parked).decisions == []


async def test_later_briefings_hold_the_decision_and_its_question_gets_no_more_turns(database, parked):
    state = await resume(database, parked.id, workers(), Decide(Choice("amend", text="Electrify it.")))
    later = [turn for id, turn in state.turns.items() if id not in parked.turns]
    assert graph_of(state).nodes["D1"].created_by == HUMAN
    assert later
    assert all("Electrify it." in turn.prompt.text and turn.about != "S1" for turn in later)


async def test_a_dismissed_proposal_leaves_the_question_open(database, parked):
    graph = graph_of(submit(database, parked.id, Decide(Choice("dismiss"))))
    assert (graph.nodes["S1"].status, graph.decisions) == ("open", [])


@pytest.mark.parametrize("limit", [{"turns": 2}, {"max_exchanges": 2}])
async def test_the_last_turn_is_a_resolution_if_there_has_been_none(database, limit):
    state = await run(database, claims_spec(**limit), workers(), "approve")
    assert (state.status, state.turns["T2"].phase, len(state.result["decisions"])) == (
        "finished",
        "resolution",
        1,
    )
    assert state.escalations["E1"].decided_by == "policy"


async def test_a_resolution_turn_with_no_decision_resolves_nothing(database):
    reply = say("It is settled.", resolve_questions=["S1"])
    state = await run(database, claims_spec(turns=2), workers(resolution=reply), "approve")
    assert (state.result["decisions"], state.result["questions"][0]["status"]) == ([], "open")
    assert state.result["rejections"][0]["reason"] == "no decision was proposed"


async def test_the_human_adds_a_claim_an_edge_and_a_decision(database, parked):
    id = f"C{len(parked.claims) + 1}"
    commands = (
        act("claim", "s2: Drought."),
        act("link", f"{id} contradicts c2"),
        act("decide", f"S2: Go by {id}."),
    )
    state = submit(database, parked.id, *commands)
    graph = graph_of(state)
    assert (graph.home[id], state.claims[id].origin, state.claims["C2"].fate) == ("S2", "human", "contested")
    assert ([node.id for node in graph.grounds("D1")], graph.nodes["S2"].status) == ([id], "resolved")


async def test_a_proposal_cannot_displace_what_the_human_decided_meanwhile(database, parked):
    submit(database, parked.id, act("decide", "S1: Mine."))
    with pytest.raises(UsageError, match="You have decided S1 since"):
        submit(database, parked.id, Decide(Choice("approve")))


async def test_the_ledgers_own_commands_reach_the_graph_at_once_and_keep_their_ids(database, parked):
    state = submit(
        database, parked.id, AddClaim("Wheat is dear."), ChallengeClaim("C1", "The data end in 2019.")
    )
    early = graph_of(state)
    assert early.nodes[early.edges["X1"].src].text == "The data end in 2019."
    late = graph_of(await resume(database, parked.id, workers(), on_escalation="approve"))
    assert [late.nodes[id].text for id in early.nodes] == [node.text for node in early.nodes.values()]


@pytest.mark.parametrize(
    ("action", "text", "message"),
    [
        ("claim", "No address.", "Start with the question's id"),
        ("claim", "S9: Lost.", "no question 'S9'"),
        ("claim", "S1:  ", "The text is empty"),
        ("link", "C1 contradcts C2", "Did you mean 'contradicts'"),
        ("link", "C1 supports C1", "The graph is unchanged: a loop"),
        ("link", "C1", "two ids"),
        ("admit", "Q99", "No question 'Q99' waits"),
    ],
)
async def test_a_mistake_of_the_humans_is_named_and_changes_nothing(database, parked, action, text, message):
    with pytest.raises(UsageError, match=message):
        submit(database, parked.id, act(action, text))
    assert database.load(parked.id).seq == parked.seq


async def test_the_human_admits_past_the_cap_asks_freely_and_drops(database, parked):
    waiting = parked.queued[0].id
    commands = act("admit", waiting), AskQuestion("What of tolls?"), EditQuestion("Q2", status="dropped")
    state = await resume(database, parked.id, workers(), *commands, on_escalation="approve")
    graph, later = graph_of(state), [turn.about for id, turn in state.turns.items() if id not in parked.turns]
    assert waiting in graph.nodes
    assert graph.nodes[later[0]].text == "What of tolls?"
    assert state.questions[later[0]].replies
    assert "Q2" not in later


async def test_the_human_orders_a_resolution_and_an_attack(database, parked):
    orders = act("resolve", "S2"), Act(Choice("attack", seat="A", claim="C2"))
    state = await resume(database, parked.id, workers(), *orders, Decide(Choice("dismiss")))
    later = [(turn.phase, turn.about) for id, turn in state.turns.items() if id not in parked.turns]
    assert later[0] == ("resolution", "S2")
    state = await resume(database, parked.id, workers(), Decide(Choice("dismiss")))
    assert any(each.target == "C2" and each.origin == "adversarial" for each in state.challenges.values())
    assert not state.orders
