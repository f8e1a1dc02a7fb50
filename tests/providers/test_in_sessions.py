"""Faults, money and keys in whole sessions: the real engine, SQLite and gateway, over loopback HTTP."""

import asyncio
import random
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from naysay.analysis.reports.exports import as_text
from naysay.cli.main import cli
from naysay.commands import AddNote, Decide
from naysay.config.models import Price
from naysay.engine import launch
from naysay.errors import UsageError
from naysay.health.explain import explain
from naysay.providers.base import Host
from naysay.providers.gateway import Gateway
from naysay.session.values import Choice
from naysay.store.recording import recording_of
from support.calls import KEY
from support.seats import say
from support.servers import Fail, ModelServer, Raw, Say
from support.sessions import resume, run, session_spec, start, until

pytestmark = pytest.mark.usefixtures("quick_retries")

PRICE = Price(input=2, output=10)
DIALECTS = ("openai", "anthropic", "gemini", "ollama")


def answer(call, **more):
    return Say(["It ", say("seems so.")], **{"input_tokens": 300 + call.number, "output_tokens": 40, **more})


def council(server, seats=3, providers=("compat",), seat=None, **keys):
    """Seat A has the model m0, B has m1, and so on."""
    seat = {"price": PRICE, "max_tokens": 200, "record": "inline", **(seat or {})}
    seated = [server.seat(providers[n % len(providers)], f"m{n}", **seat) for n in range(seats)]
    return session_spec(seats=seated, **{"max_exchanges": 4, "health": "advise", **keys})


def billed(server):
    tokens_in, tokens_out = (
        sum(getattr(s, f"{way}_tokens") for s in server.billed) for way in ("input", "output")
    )
    return tokens_in, tokens_out, pytest.approx((tokens_in * 2 + tokens_out * 10) / 1e6)


def ledger(state):
    return state.ledger.input_tokens, state.ledger.output_tokens, state.ledger.cost_usd


def turns_of(state, letter):
    return [turn for turn in state.turns.values() if turn.seat == letter]


def calls_to(server, model):
    return [call for call in server.calls if call.model == model]


def one_in_five_fails():
    draw = random.Random(5)
    faults = [
        Fail(500),
        Fail(529, "Overloaded"),
        Fail(429, headers={"retry-after-ms": "1"}),
        Say("", error={"message": "Overloaded"}),
        Say("Half a", then="drop"),
    ]
    return lambda call: draw.choice(faults) if call.number % 5 == 2 else answer(call)


async def test_twelve_seats_finish_behind_a_failing_server_with_an_exact_ledger(database, gateway, server):
    server.respond = one_in_five_fails()
    state = await run(database, council(server, 12, DIALECTS, max_exchanges=33, budget_usd=1), gateway)
    assert (state.status, state.exchange >= 33) == ("finished", True)
    assert len(server.billed) <= 0.82 * len(server.calls)
    assert (ledger(state), state.ledger.calls) == (billed(server), len(server.calls))
    assert sum(seat.ledger.known_usd for seat in state.seats.values()) == pytest.approx(state.ledger.cost_usd)
    assert ledger(database.load(state.id)) == billed(server)


@pytest.mark.parametrize("budget", [0.0001, 0.02, 0.09])
async def test_the_dearest_replies_never_pass_the_budget_and_raising_it_goes_on(database, server, budget):
    failing = one_in_five_fails()

    def dearest(call):
        size = len(str(call.body.get("messages") or call.body["contents"]).encode()) - 100
        return failing(call) if call.number % 5 == 2 else answer(call, input_tokens=size, output_tokens=200)

    server.respond, first, second = dearest, Gateway(), Gateway()
    state = await run(
        database, council(server, 12, DIALECTS, max_exchanges=22, budget_usd=budget), first, "approve"
    )
    assert (state.status, [each.trigger for each in state.waiting_on]) == ("parked", ["budget"])
    assert billed(server)[2].expected <= budget
    assert bool(server.calls) == (budget > 0.01)
    state = await resume(database, state.id, second, Decide(Choice("raise", amount=5)))
    assert (state.status, ledger(state)) == ("finished", billed(server))
    await asyncio.gather(first.aclose(), second.aclose())


async def test_follow_ups_and_embeddings_are_in_the_ledger(database, gateway, server):
    def respond(call):
        if call.path.endswith("/embeddings"):
            return Raw({"data": [{"embedding": [1, call.number]}], "usage": {"prompt_tokens": 1000}})
        return Say("{}" if call.schema else "It seems so.")

    server.respond = respond
    embedder = server.seat(model="embedder", price=PRICE).model_dump(exclude_none=True)
    state = await run(database, council(server, 2, seat={"record": "followup"}, embedder=embedder), gateway)
    assert {call.purpose for call in state.calls.values()} == {"prose", "record", "embedding"}
    tokens_in, tokens_out, _ = billed(server)
    tokens_in += 1000 * len(calls_to(server, "embedder"))
    assert ledger(state) == (tokens_in, tokens_out, pytest.approx((tokens_in * 2 + tokens_out * 10) / 1e6))
    assert state.health.distance_by == "embeddings"


@pytest.mark.parametrize(("faults", "measure"), [(1, "embeddings"), (99, "words")])
async def test_an_embedder_is_retried_and_its_failure_is_said(database, gateway, server, faults, measure):
    def respond(call):
        if call.model != "embedder":
            return answer(call)
        failing = len(calls_to(server, "embedder")) <= faults
        return Fail(503, "Still loading") if failing else Raw({"data": [{"embedding": [1, call.number]}]})

    server.respond = respond
    embedder = server.seat(model="embedder").model_dump(exclude_none=True)
    spec = council(server, 2, embedder=embedder, max_exchanges=2, budget_usd=1)
    launched = await launch.start(database, spec, gateway, Host())
    assert "No price is known for the embedder" in " ".join(launched.briefing)
    state = await launched.engine.run()
    assert {turn.outcome for turn in state.turns.values()} == {"ok"}
    assert (state.health.distance_by, len(calls_to(server, "embedder"))) == (measure, 3 if faults == 1 else 6)
    report = as_text(recording_of(database, state.id), "md")
    assert ("failed on 2 of 2 turns" in report) == ("Still loading" in report) == (measure == "words")
    assert ("as the embedder failed" in str(explain(state))) == (measure == "words")
    assert ("by embeddings from compat/embedder" in report) == (measure == "embeddings")


async def test_streams_without_usage_have_an_unknown_cost_and_still_use_up_the_budget(
    database, gateway, server
):
    server.respond = lambda call: answer(call, usage=False)
    state = await run(database, council(server, max_exchanges=40, budget_usd=0.05), gateway)
    assert (state.ledger.cost_usd, state.waiting_on[0].trigger) == (None, "budget")


async def test_the_briefing_names_the_cost_the_unpriced_seat_and_who_gets_the_sources(
    database, gateway, server
):
    Path("notes.txt").write_text("Crashes fell from 120 to 90.")
    seats = [server.seat(price=PRICE), server.seat(model="mystery")]
    spec = session_spec(seats=seats, sources=["notes.txt"], budget_usd=1)
    launched = await launch.start(database, spec, gateway, Host())
    launched.engine.park()
    briefing = " ".join(launched.briefing)
    for fact in ("Estimated cost", "compat/mystery", "budget cannot hold", "notes.txt go to: this machine"):
        assert fact in briefing
    assert server.calls == []


async def test_the_methods_state_only_a_temperature_that_was_sent(database, gateway, server):
    server.respond = answer
    state = await run(database, council(server, 2, ("anthropic", "openai"), {"temperature": 0.3}), gateway)
    first, second = as_text(recording_of(database, state.id), "md").split("Seat A was")[1].split("Seat B was")
    sent = ["temperature" in calls_to(server, model)[0].body for model in ("m0", "m1")]
    assert ["temperature 0.3" in first, "temperature 0.3" in second] == sent == [False, True]


async def test_a_retired_model_is_named_before_any_money_is_spent(database, gateway, server):
    server.models = ["m0", "m2"]
    with pytest.raises(UsageError, match="lists no model 'm1'"):
        await start(database, council(server), gateway)
    assert server.calls == []


async def test_no_funds_shows_its_cause_keeps_the_work_and_can_be_retried(database, gateway, server):
    server.respond = lambda call: answer(call) if call.number < 2 else Fail(402, "no funds")
    state = await run(database, council(server, 2), gateway, "approve")
    assert (state.status, state.waiting_on[0].trigger, state.exchange) == ("parked", "failure", 2)
    assert "402: no funds" in state.waiting_on[0].positions[0].text
    server.respond = answer
    state = await resume(database, state.id, gateway, Decide(Choice("retry")))
    assert (state.status, ledger(state)) == ("finished", billed(server))


async def test_a_council_that_is_mostly_silent_gives_no_result(database, gateway, server):
    server.respond = lambda call: answer(call) if call.model == "m0" else Say("", then="ping")
    spec = council(server, seat={"retries": 0}, max_exchanges=40)
    silent = [seat.model_copy(update={"timeout": 0.03}) for seat in spec.seats[1:]]
    state = await run(database, spec.model_copy(update={"seats": [spec.seats[0], *silent]}), gateway)
    assert (state.status, state.result) == ("parked", None)
    assert state.waiting_on[0].title.startswith("1 of 3")


@pytest.mark.parametrize(
    ("reply", "outcome", "reason"),
    [
        (Say("", reasoning="Let me think", ending="length"), "truncated", "raise max_tokens"),
        (Say("", ending="refused"), "refused", "content_filter"),
        (Say("  "), "empty", "no text"),
        (Fail(429, "Quota exceeded: requests per day"), "failed", "per day"),
        (Fail(404, "No such model"), "failed", "404"),
    ],
)
async def test_a_hopeless_call_is_not_repeated_and_the_others_go_on(
    database, gateway, server, reply, outcome, reason
):
    server.respond = lambda call: reply if call.model == "m0" else answer(call)
    state = await run(database, council(server), gateway)
    turns = turns_of(state, "A")
    assert {turn.outcome for turn in turns} == {outcome}
    assert reason in turns[0].reason
    assert len(calls_to(server, "m0")) == (1 if outcome == "failed" else len(turns))
    assert (state.status, ledger(state)) == ("finished", billed(server))


async def test_a_retry_replaces_the_text_before_an_error_inside_a_200(database, gateway, server):
    broken = Say("A false start", error={"code": 503, "message": "Try again"})
    server.respond = lambda call: answer(call) if call.number else broken
    state = await run(database, council(server), gateway)
    first = state.turns["T1"]
    assert (first.outcome, first.text, len(first.calls)) == ("ok", "It seems so.", 2)
    assert state.calls[first.calls[0]].reply.text == "A false start"


async def test_a_stream_that_is_always_cut_gets_two_more_tries(database, gateway, server):
    server.respond = lambda call: Say("Half a", then="drop") if call.model == "m0" else answer(call)
    first = turns_of(await run(database, council(server), gateway), "A")[0]
    assert (first.outcome, first.text, len(first.calls)) == ("incomplete", "Half a", 3)


async def test_a_rate_limit_slows_twelve_seats_and_starts_no_storm(database, gateway, server):
    allowed, period = [], 0.25

    def four_at_a_time(call):
        if len(allowed) >= 4 and (wait := allowed[-4] + period - time.monotonic()) > 0:
            return Fail(429, headers={"retry-after": f"{wait:.3f}"})
        allowed.append(time.monotonic())
        return answer(call)

    server.respond = four_at_a_time
    state = await run(database, council(server, 12, max_exchanges=22), gateway)
    assert {turn.outcome for turn in state.turns.values()} == {"ok"}
    assert len(server.calls) <= 2 * len(allowed)


@pytest.mark.parametrize("loss", ["key", "network"])
async def test_a_key_or_network_lost_in_mid_run_pauses_and_burns_nothing(database, gateway, loss):
    async with ModelServer() as server:

        async def respond(call):
            if call.number < 4:
                return answer(call)
            return Fail(401) if loss == "key" else await server.vanish()

        server.respond = respond
        state = await run(database, council(server, max_exchanges=40), gateway, "approve")
    assert (state.status, state.waiting_on[0].trigger) == ("parked", "failure")
    assert [turn.ok for turn in state.turns.values()] == [True] * 4 + [False]


async def test_a_prompt_past_the_window_is_fitted_and_says_what_was_left_out(database, gateway, server):
    Path("long.txt").write_text(
        "".join(f"Camera {n} saw {n % 7} crashes in that year.\n\n" for n in range(900))
    )
    overflow = Fail(400, "This model's maximum context length is 2048 tokens.")
    server.respond = lambda call: overflow if len(call.prompt) > 2048 * 4 else answer(call)
    state = await run(database, council(server, 2, seat={"max_tokens": 4096}, sources=["long.txt"]), gateway)
    assert all(turn.ok and turn.left_out for turn in state.turns.values())
    assert len(server.calls) - len(server.billed) == 2
    # Its cap is now larger than its window, which must not stand in the way of a resume.
    await gateway.prepare([seat.spec for seat in state.seats.values()], Host())


async def test_a_cap_that_leaves_no_room_teaches_the_window_that_the_server_names(database, gateway, server):
    overflow = Fail(400, "This model's maximum context length is 4096 tokens.")
    server.respond = lambda call: overflow if call.body["max_tokens"] >= 4096 else answer(call)
    state = await run(database, council(server, 2, seat={"max_tokens": None}), gateway)
    assert [seat.spec.context for seat in state.roster] == [4096, 4096]
    assert all(turn.ok and not turn.left_out for turn in state.turns.values())


@pytest.mark.parametrize("then", [Fail(500), Fail(400, "maximum context length is 4096 tokens")])
async def test_waiting_out_a_rate_limit_leaves_a_try_for_another_fault(database, gateway, server, then):
    faults = [Fail(429, headers={"retry-after-ms": "1"})] * 2 + [then]
    server.respond = lambda call: faults.pop(0) if faults else answer(call)
    state = await run(database, council(server, 2, seat={"retries": 2}), gateway)
    assert (state.turns["T1"].outcome, len(state.turns["T1"].calls)) == ("ok", 4)


async def test_peers_are_quoted_in_one_user_message_without_their_reasoning(database, gateway, server):
    server.respond = lambda call: Say(["<think>tagged musing</think>", say(f"View {call.number}.")])
    state = await run(database, council(server), gateway)
    assert {tuple(m["role"] for m in call.body["messages"]) for call in server.calls} == {("system", "user")}
    assert "View 0." in server.calls[1].prompt
    assert state.turns["T1"].reasoning == "tagged musing"
    assert not any("musing" in str(call.body) for call in server.calls)


async def test_a_long_source_is_marked_for_the_cache_the_same_way_each_time(database, gateway, server):
    Path("long.txt").write_text("".join(f"Camera {n} saw {n % 7} crashes.\n" for n in range(400)))
    server.respond = answer
    await run(database, council(server, 2, ("anthropic",), sources=["long.txt"], max_exchanges=8), gateway)
    calls = calls_to(server, "m0")
    starts = [(call.body["system"], call.body["messages"][0]["content"][0]) for call in calls]
    assert all("Camera 399" in block["text"] and "cache_control" in block for _, block in starts)
    assert len({system + block["text"] for system, block in starts}) == 1


async def test_a_resume_buys_only_the_calls_that_had_not_finished(database, gateway, server):
    server.respond = lambda call: answer(call) if call.number < 3 else Say("Half", then="hang")
    engine = await start(database, council(server, 6, max_exchanges=5), gateway)
    running = asyncio.create_task(engine.run())
    await until(lambda: len(server.calls) == 5 and sum(turn.ok for turn in engine.state.turns.values()) == 3)
    engine.submit(AddNote("Mind the base rate."))
    engine.park()
    await running
    cut_off = {call.model for call in server.calls[3:]}
    server.respond = answer
    state = await resume(database, engine.state.id, gateway)
    assert {call.model for call in server.calls[5:7]} == cut_off
    assert len(server.calls) == len(state.turns) + 2
    assert "Mind the base rate." in server.calls[-1].prompt
    assert ledger(state) == billed(server)


def test_a_key_reaches_no_message_database_or_export(tmp_path):
    def leak(call):
        echo = f"Your key is {call.headers['authorization']}"
        replies = [Say([*echo, say()], reasoning=echo), Fail(500, echo), Say("Oh", error={"message": echo})]
        return replies[call.number % 3] if call.number < 7 else Fail(401, echo)

    with ModelServer(leak) as server:
        seat = f'{{ model = "compat/m", base_url = "{server.url}/v1", api_key_env = "TEST_API_KEY" }}'
        Path("session.toml").write_text(f'question = "Is it so?"\nseats = [{seat}, {seat}]')
        commands = ["run session.toml --json", "show last", "search key"]
        commands += [
            f"export last --format {form} -o out.{form}" for form in ("md", "html", "jsonl", "csv", "db")
        ]
        results = [CliRunner().invoke(cli, command) for command in commands]
    assert [result.exit_code for result in results] == [3] + [0] * 7
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    everything = b"".join([*files, *(result.output.encode() for result in results)])
    assert b"[key hidden]" in everything
    assert KEY[4:16].encode() not in everything
