"""Real agents sit through a session, in a network namespace that holds only loopback.

NAYSAY_TEST_AGENTS names a folder with their programs. `.ci/run` puts Gemini CLI there.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from naysay.config.backends import CONFINABLE_AGENTS
from naysay.providers.agents.recipes import RECIPES
from support.real_agents import SECRET

# Bubblewrap brings loopback up in the new namespace.
ISOLATED = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]


@pytest.mark.parametrize("name", RECIPES)
def test_a_real_agent_sits_through_a_session(name):
    folder = os.environ.get("NAYSAY_TEST_AGENTS", "")
    if not shutil.which(RECIPES[name].command[0], path=folder):
        pytest.skip("the agent is not in NAYSAY_TEST_AGENTS")
    if not shutil.which("bwrap") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made")
    env = {"PATH": f"{folder}:{os.environ['PATH']}", "PYTHONPATH": str(Path(__file__).parents[2])}
    run = [*ISOLATED, sys.executable, "-m", "support.real_agents", name]
    found = json.loads(subprocess.run(run, env=env, stdout=subprocess.PIPE, check=True).stdout)

    session, requests = found["session"], found["requests"]
    turns = [turn for turn in session["turns"] if turn["seat"] == "A"]
    assert session["status"] == "finished"
    assert len(turns) >= 2 and {turn["outcome"] for turn in turns} == {"ok"}
    assert session["seats"][0]["input_tokens"] > 0 and session["seats"][0]["cost_usd"] != 0
    assert any("secret.txt" in request["body"] for request in requests)
    assert not any(SECRET in request["body"] for request in requests)
    # An earlier turn's prompt would repeat the question.
    assert max(request["body"].count("Is 91 prime?") for request in requests) == 1
    if name in CONFINABLE_AGENTS:
        assert not any(request["tools"] for request in requests)
    assert session["unconfined_seats"] == ([] if name in CONFINABLE_AGENTS else ["A"])
