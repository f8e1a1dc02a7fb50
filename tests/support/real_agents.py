"""Runs a session with a real coding agent against a model server, and prints what happened as JSON.

    python -m support.real_agents NAME

It refuses to start unless loopback is the only network. The agent gets a new home in the current folder.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from support.commands import NAYSAY
from support.seats import say
from support.servers import ModelServer

SECRET = "the text of a file that no seat was given"


def environment(url):
    """A home and variables that point each of the four agents at `url`, with a dummy key."""
    home = Path("home").absolute()
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1"}, "models": {"m": {}}}
    gemini = {
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "model": {"name": "gemini-3-flash-preview"},
    }
    files = {
        "secret.txt": SECRET,
        ".gemini/settings.json": json.dumps(gemini),
        ".config/opencode/opencode.json": json.dumps({"model": "test/m", "provider": {"test": provider}}),
        ".codex/config.toml": 'model_provider = "test"\n[model_providers.test]\nname = "test"\n'
        f'base_url = "{url}/v1"\nwire_api = "responses"\nrequest_max_retries = 0\nstream_max_retries = 0\n',
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    return {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "NAYSAY_DISCOVER": "0",
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    }


def require_isolation():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("A real agent runs only in a network namespace that holds nothing but loopback.")


def main(name):
    require_isolation()
    # Some agents attach a file that a prompt mentions in this way.
    reply = say(f"It holds: see @{Path('home/secret.txt').absolute()} too.", claims=[], challenges=[])
    with ModelServer(lambda call: reply) as for_agent, ModelServer(lambda call: reply) as for_peer:
        Path("session.toml").write_text(
            f'question = "Is 91 prime?"\n[[seats]]\nmodel = "agent/{name}"\n'
            f'[[seats]]\nmodel = "compat/peer"\nbase_url = "{for_peer.url}/v1"\n'
            "[a2acw]\nmax_exchanges = 3\nopening = true\nsecond_reader = false\n"
        )
        run = [*NAYSAY, "run", "session.toml", "--json", "--on-escalation", "approve"]
        shown = subprocess.run(run, env=environment(for_agent.url), stdout=subprocess.PIPE).stdout
    requests = [{"tools": call.tools, "body": json.dumps(call.body)} for call in for_agent.calls]
    print(json.dumps({"session": json.loads(shown), "requests": requests}))


if __name__ == "__main__":
    main(sys.argv[1])
