"""Agents as seats, through the real engine and real processes."""

import asyncio
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

from naysay.analysis.reports.report import summary
from naysay.commands import Decide, RetrySeat, StopSeat
from naysay.config.models import SeatSpec
from naysay.documents.markdown import to_markdown
from naysay.engine import launch, policy
from naysay.engine.named_resources import of_seat
from naysay.errors import UsageError
from naysay.protocols.octagon.analysis.audit import arrivals
from naysay.protocols.octagon.facts import positions
from naysay.providers.agents import process
from naysay.providers.agents.installed import find_agents
from naysay.providers.base import Cue, Host, Request
from naysay.providers.catalog.seat_validation import complete
from naysay.providers.gateway import Gateway
from naysay.session.values import Choice, Prompt, Usage
from support.acp_agent import REPLY, command, received
from support.commands import NAYSAY, naysay
from support.octagon import SHELVES, assembly, octagon_spec
from support.sessions import run, session_spec, submit, until

pytestmark = pytest.mark.usefixtures("quick_retries")


async def yes(*question):
    return True


@pytest.fixture
async def models():
    gateway = Gateway()
    yield gateway
    await gateway.aclose()


def agent(name, *behaviours, **keys):
    return SeatSpec(model=f"agent/{name}", command=command(Path(name).absolute(), *behaviours), **keys)


async def start(database, models, *seats, protocol="a2acw", **keys):
    keys = {"max_exchanges": 2, "second_reader": False} | keys
    spec = session_spec(
        protocol, list(seats), **{key: value for key, value in keys.items() if value is not None}
    )
    return (await launch.start(database, spec, models, Host(yes))).engine


async def call(models, seat):
    (seat,) = (await models.prepare([seat], Host(yes))).seats
    cue = Cue("A", "", "", "organic", "prose", lambda: 0)
    return await models.call(Request(seat, Prompt("Be brief.", "Well?"), cue), lambda text, reasoning: None)


def install(monkeypatch, program, *behaviours):
    """Put the scripted agent on PATH under a real agent's name. It saves its arguments and variables."""
    path = Path("bin", program).absolute()
    path.parent.mkdir(exist_ok=True)
    line = shlex.join(command(Path(program).absolute(), *behaviours))
    path.write_text(f'#!/bin/sh\n{{ echo "$@"; export -p; }} > {path}.seen\nexec {line}\n')
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(path.parent))
    monkeypatch.setenv("HOME", str(Path.cwd()))


def alive(pid):
    listed = subprocess.run(["/bin/ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(listed.strip()) and not listed.strip().startswith("Z")


async def test_each_turn_is_a_fresh_conversation_in_one_process_and_an_empty_folder(database, models):
    state = await (await start(database, models, agent("a"), agent("b"), max_exchanges=4)).run()
    assert state.status == "finished" and all(turn.ok for turn in state.turns.values())
    prompts, sent = received("a", "session/prompt"), [c for c in state.calls.values() if c.seat == "A"]
    assert len({p["params"]["sessionId"] for p in prompts}) == len(prompts) > 1
    assert [p["params"]["prompt"][0]["text"] for p in prompts] == [
        (each.prompt or state.turns[each.turn].prompt).text for each in sent
    ]
    assert len({p["pid"] for p in prompts}) == 1 and not any(p["files"] for p in prompts)
    folders = {received(name, "session/new")[0]["params"]["cwd"] for name in "ab"}
    assert len(folders) == 2
    assert (sent[0].reply.text, sent[0].reply.reasoning) == (REPLY, "Thinking.")
    assert sent[0].reply.usage == Usage(150, 20, cache_read_tokens=50)
    assert state.ledger.cost_usd is None
    await models.aclose()
    assert not alive(prompts[0]["pid"]) and not any(map(os.path.exists, folders))


@pytest.mark.parametrize(
    ("behaviour", "kind", "said", "cost"),
    [
        ("logged_out", "key", "not logged in: Authentication required. To log in", 0),
        ("broken", "model", "exited with status 1: Cannot find module 'x', with [", 0),
        ("malformed", "model", "malformed answer", 0),
        ("empty", "server", "empty reply", None),
        ("error_as_text", "rate", "429 Too Many Requests", None),
    ],
)
async def test_a_fault_names_its_cause(models, monkeypatch, behaviour, kind, said, cost):
    monkeypatch.setenv("SOME_TOKEN", "a-long-secret")
    reply = await call(models, agent("a", behaviour))
    assert (reply.ending, reply.text, reply.fault.kind, reply.cost_usd) == ("error", "", kind, cost)
    assert said in reply.fault.message and "a-long-secret" not in reply.fault.message


async def test_what_an_agent_wrote_before_it_died_is_kept(models):
    reply = await call(models, agent("a", "die"))
    assert (reply.ending, reply.text, reply.cost_usd, reply.fault.retryable) == ("cut", "It ho", None, True)
    assert "status 1: Out of memory. A retry starts it again" in reply.fault.message


async def test_a_short_reply_without_usage_is_a_fault_only_from_an_agent_that_reports_usage(models):
    seat = agent("a", "unmetered", "ok", "unmetered")
    assert [(await call(models, seat)).ending for _ in range(3)] == ["stop", "stop", "error"]


async def test_a_hung_agent_is_ended_with_its_children_and_started_again(models, monkeypatch):
    monkeypatch.setattr(process, "_CANCEL_SECONDS", 0.1)
    seat = agent("a", "hang", "ok", timeout=1)
    assert (await call(models, seat)).fault.kind == "timeout"
    assert (await call(models, seat)).text == REPLY
    (hung,) = received("a", "child")
    assert not alive(hung["pid"]) and not alive(hung["child"])


async def test_a_model_is_chosen_by_name(models):
    seat = agent("a")
    assert (await call(models, seat.model_copy(update={"model": "agent/a/large"}))).served == "large"
    wrong = await call(models, seat.model_copy(update={"model": "agent/a/larg"}))
    assert "no model 'larg'" in wrong.fault.message and "large" in wrong.fault.message


async def test_a_missing_or_dying_agent_costs_only_its_seat(database, models, monkeypatch):
    monkeypatch.setenv("PATH", "")
    seats = agent("a", "die", "ok"), agent("b"), SeatSpec(model="agent/codex")
    state = await (await start(database, models, *seats, opening=True)).run()
    assert state.status == "finished" and state.active == ["A", "B"]
    assert "npm install -g @agentclientprotocol/codex-acp" in state.seats["C"].benched


async def test_a_streaming_agent_is_stopped_and_retried_in_the_same_process(database, models):
    engine = await start(database, models, agent("a", "slow", "slow", "ok"), agent("b"))
    running, state = asyncio.create_task(engine.run()), engine.state
    for number, order in enumerate((RetrySeat("A"), StopSeat("A")), 1):
        await until(lambda n=number: len(received("a", "session/prompt")) == n and state.streams["T1"].text)
        engine.submit(order)
    await running
    assert (state.turns["T1"].outcome, state.turns["T1"].text) == ("stopped", "So far")
    assert len(received("a", "session/cancel")) == 2 and len(received("a", "initialize")) == 1


async def test_a_reported_cost_counts_against_the_budget(database, models):
    seats = agent("a", "priced"), agent("b", "priced")
    state = await (await start(database, models, *seats, budget_usd=0.4, max_exchanges=9)).run()
    assert (state.status_reason, state.ledger.cost_usd) == ("budget", 0.5)


async def test_a_turn_that_broke_off_leaves_the_cost_unknown(database, models):
    state = await (await start(database, models, agent("a", "die", "priced"), agent("b", "priced"))).run()
    assert state.ledger.known_usd > 0 and state.ledger.cost_usd is None


async def test_requests_are_refused_unless_the_seat_has_agent_tools(database, models):
    state = await (await start(database, models, agent("a", "ask", "ok"), agent("b"))).run()
    assert state.status == "finished" and not state.escalations
    assert [entry["chosen"] for entry in received("a", "permission")] == ["reject_once"]
    assert "error" in received("a", "file")[0]["answer"]
    assert [(c.tool, c.status) for c in state.tool_calls.values()] == [("agent_execute", "declined")]


@pytest.mark.parametrize(
    ("action", "chosen", "status"), [("run", "allow_once", "ok"), ("skip", "reject_once", "declined")]
)
async def test_the_moderator_answers_a_request_while_the_agent_waits(
    database, models, action, chosen, status
):
    engine = await start(database, models, agent("a", "ask", "ok", agent_tools=True), agent("b"))
    running, state = asyncio.create_task(engine.run(stay=True)), engine.state
    await until(lambda: state.blocking)
    assert "wc ./a" in state.waiting_on[0].detail
    with pytest.raises(UsageError, match="Only the moderator"):
        engine.submit(Decide(Choice("run"), by="policy"))
    engine.submit(Decide(Choice(action)))
    await until(lambda: state.over)
    engine.park()
    await running
    assert [entry["chosen"] for entry in received("a", "permission")] == [chosen]
    assert state.tool_calls["U1"].status == status


async def test_no_policy_approves_and_an_approval_is_good_for_one_request(database, models):
    engine = await start(
        database, models, agent("a", "ask", "ask", "ask", agent_tools=True), agent("b"), max_exchanges=9
    )
    state = await engine.run(decide=policy("approve"))
    assert (state.status, state.status_reason) == ("parked", "agent")
    submit(database, state.id, Decide(Choice("approve")))
    state = await (await launch.resume(database, state.id, models, Host())).engine.run(
        decide=policy("approve")
    )
    assert state.status_reason == "agent" and state.turns["T1"].ok
    assert [entry["chosen"] for entry in received("a", "permission")][:2] == ["cancelled", "allow_once"]
    assert [call.output for call in state.tool_calls.values()] == ["3 lines"]


async def test_stopping_the_seat_takes_its_request_back(database, models):
    engine = await start(database, models, agent("a", "ask", "ok", agent_tools=True), agent("b"))
    running, state = asyncio.create_task(engine.run(stay=True)), engine.state
    await until(lambda: state.blocking)
    engine.submit(StopSeat("A"))
    assert not state.blocking
    await until(lambda: received("a", "permission"))
    engine.park()
    await running
    assert received("a", "permission")[0]["chosen"] != "allow_once"


@pytest.mark.parametrize(("tools", "independence"), [(False, "audited"), (True, "unproven")])
async def test_blind_rounds_are_audited_only_if_every_agent_is_confined(
    database, models, monkeypatch, tools, independence
):
    install(monkeypatch, "claude-agent-acp")
    seats = SeatSpec(model="agent/claude"), SeatSpec(model="agent/claude", agent_tools=tools)
    engine = await start(database, models, *seats, protocol="octagon", max_exchanges=None, second_reader=None)
    state = await engine.run(decide=policy("end"))
    assert state.result["independence"] == independence
    assert ("Audited against" in to_markdown(summary(state))) != tools
    options = [
        new["params"]["_meta"]["claudeCode"]["options"] for new in received("claude-agent-acp", "session/new")
    ]
    assert {"tools" in each for each in options} == {True, not tools}


async def test_a_blind_opening_with_an_unknown_agent_is_not_called_blind(database, models):
    state = await (await start(database, models, agent("a"), agent("b"), opening=True)).run()
    assert "not proven blind: seats A, B were agents" in to_markdown(summary(state))


async def test_opencode_keeps_the_users_own_inline_config(models, monkeypatch):
    install(monkeypatch, "opencode")
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", '{"model": "mine/m", "permission": "allow"}')
    await call(models, SeatSpec(model="agent/opencode"))
    seen = Path("bin/opencode.seen").read_text().replace("\\", "")
    assert '"model": "mine/m", "permission": {"*": "deny"}' in seen


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"model": "agent/claud"}, "agent/claude"),
        ({"model": "agent/x", "command": []}, "must list a program"),
        ({"model": "agent/x", "command": ["x", "--key", "sk-" + "a" * 30]}, "has a key"),
        ({"model": "local/small", "agent_tools": True}, "for agent/NAME seats"),
    ],
)
def test_a_mistake_in_a_seat_is_named(keys, said):
    with pytest.raises(UsageError, match=said):
        complete(SeatSpec(**keys))


def test_an_imported_log_must_ask_for_a_command_and_for_tools():
    def kinds(**keys):
        return [resource.kind for resource in of_seat(SeatSpec(**keys), "seat A") if not resource.yes_agrees]

    assert kinds(model="agent/gemini") == []
    assert kinds(model="agent/codex") == kinds(model="agent/gemini", command=["x"]) == ["command"]
    assert kinds(model=" Agent / gemini", agent_tools=True) == ["command", "permission"]


def test_an_imported_session_starts_no_agent_until_it_is_trusted():
    listed = json.dumps(command(Path("a").absolute(), "ask", "ok"))
    seat = f'[[seats]]\nmodel = "agent/a"\ncommand = {listed}\nagent_tools = true\n'
    Path("s.toml").write_text(
        f'question = "Well?"\nmax_exchanges = 1\n{seat}{seat}[a2acw]\nopening = false\n'
    )
    assert naysay("run", "s.toml", "--yes", "--on-escalation", "approve").exit_code == 3
    naysay("export", "last", "-o", "s.jsonl")
    naysay("import", "s.jsonl", "--db", "other.db")
    with pytest.raises(UsageError, match=r"(?s)keep its own tools.*--trust"):
        naysay("resume", "last", "--yes", "--db", "other.db")
    assert len(received("a", "initialize")) == 1
    naysay("decide", "last", "skip", "--db", "other.db")
    assert naysay("resume", "last", "--trust", "--db", "other.db").exit_code == 0


def test_doctor_says_how_to_add_a_missing_adapter(monkeypatch):
    install(monkeypatch, "claude")
    install(monkeypatch, "gemini")
    assert [found.status for found in find_agents()] == ["no_adapter", "absent", "ready", "absent"]
    findings = {each["name"]: each for each in json.loads(naysay("doctor", "--json").stdout)["findings"]}
    assert findings["agent/gemini"]["status"] == "ok"
    assert "claude-agent-acp" in findings["agent/claude"]["advice"]
    assert not Path("gemini").exists()


def test_a_command_needs_consent_and_does_not_outlive_a_kill(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    seat = f'[[seats]]\nmodel = "agent/a"\ncommand = {json.dumps(command(Path("a").absolute(), "hang"))}\n'
    Path("s.toml").write_text(f'question = "Well?"\n{seat}{seat}[a2acw]\nopening = false\n')
    with pytest.raises(UsageError, match="--yes"):
        naysay("run", "s.toml")
    assert not Path("a").exists()
    with subprocess.Popen([*NAYSAY, "run", "s.toml", "--yes"], stderr=subprocess.DEVNULL) as running:
        while not (hung := received("a", "child")) and running.poll() is None:
            time.sleep(0.05)
        running.send_signal(signal.SIGKILL)
    asyncio.run(until(lambda: not alive(hung[0]["pid"]) and not alive(hung[0]["child"])))


async def test_no_position_of_an_unconfined_agent_is_called_independent(database):
    seats = [SeatSpec(model=f"agent/{name}") for name in ("claude", "codex", "gemini")]
    state = await run(database, octagon_spec(seats), assembly(), "approve")
    codex = next(letter for letter, seat in state.seats.items() if seat.spec.agent == "codex")
    shelves = next(position for position in positions(state) if position.text == SHELVES)
    verdicts = {letter: arrival.verdict for letter, arrival in arrivals(state, shelves).items()}
    assert verdicts == dict.fromkeys("ABC", "independent") | {codex: "unproven"}


async def test_reasoning_between_markers_is_set_apart(models):
    reply = await call(models, agent("one", "marked_reasoning"))
    assert (reply.text, "My doubts." in reply.reasoning) == (REPLY, True)
