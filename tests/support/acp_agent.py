"""A scripted coding agent that speaks the Agent Client Protocol. It needs only Python, so it starts quickly.

    python acp_agent.py LOG [BEHAVIOUR ...]

It appends what it receives to LOG. Its Nth prompt, counted across restarts, gets the Nth behaviour, and the
last one repeats.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

REPLY = 'It holds.\n\n```json\n{"claims": [], "challenges": []}\n```'
USAGE = {"inputTokens": 100, "outputTokens": 20, "cachedReadTokens": 50, "totalTokens": 170}
CHOICES = [
    {"optionId": kind, "name": kind, "kind": kind} for kind in ("allow_always", "allow_once", "reject_once")
]
MODELS = {"id": "model", "category": "model", "currentValue": "usual", "options": [{"value": "large"}]}


def command(log, *behaviours):
    return (sys.executable, "-IS", __file__, str(log), *behaviours)


def received(log, method):
    """The log's entries for one method."""
    lines = Path(log).read_text().splitlines() if Path(log).exists() else []
    return [entry for entry in map(json.loads, lines) if entry.get("method") == method]


class Agent:
    def __init__(self, log, behaviours):
        self.log, self.behaviours, self.sessions = log, behaviours or ["ok"], 0

    def note(self, entry):
        with Path(self.log).open("a") as file:
            file.write(
                json.dumps({**entry, "pid": os.getpid(), "files": sorted(map(str, Path().iterdir()))}) + "\n"
            )

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def read(self):
        if not (line := sys.stdin.readline()):
            sys.exit()
        self.note(message := json.loads(line))
        return message

    def update(self, kind, **fields):
        self.send(
            method="session/update",
            params={"sessionId": self.id, "update": {"sessionUpdate": kind, **fields}},
        )

    def say(self, text, kind="agent_message_chunk"):
        self.update(kind, content={"type": "text", "text": text})

    def serve(self):
        if "broken" in self.behaviours:
            sys.exit(f"Cannot find module 'x', with {os.environ.get('SOME_TOKEN')}")
        print("A banner that is no JSON.", flush=True)
        while message := self.read():
            if "method" in message and "id" in message:
                self.send(id=message["id"], **self.answer(message["method"], message["params"]))

    def answer(self, method, params):
        if method == "initialize":
            return {
                "result": {"protocolVersion": 1, "agentCapabilities": {"sessionCapabilities": {"close": {}}}}
            }
        if method == "session/new" and "logged_out" in self.behaviours:
            return {"error": {"code": -32000, "message": "Authentication required"}}
        if method == "session/new":
            self.sessions += 1
            self.id = f"s{self.sessions}"
            return {
                "result": {
                    "sessionId": self.id,
                    "configOptions": 7 if "malformed" in self.behaviours else [MODELS],
                }
            }
        if method == "session/set_config_option" and params["value"] != "large":
            return {"error": {"code": -32602, "message": "Invalid params"}}
        if method == "session/prompt":
            number = min(len(received(self.log, method)), len(self.behaviours))
            return {"result": {"stopReason": "end_turn", **getattr(self, self.behaviours[number - 1])()}}
        return {"result": {}}

    def marked_reasoning(self):
        self.say("<thought>My doubts.</thought>")
        return self.ok()

    def ok(self):
        self.say("Thinking.", "agent_thought_chunk")
        self.update("an_update_from_the_future")
        for line in REPLY.splitlines(keepends=True):
            self.say(line)
        Path("notes.txt").touch()
        return {"usage": USAGE}

    def priced(self):
        self.update("usage_update", used=1, size=9, cost={"amount": 0.25, "currency": "USD"})
        return self.ok()

    def unmetered(self):
        self.say("The error rate is 429 in a million.")
        return {}

    def empty(self):
        return {}

    def error_as_text(self):
        self.say("exceeded retry limit, last status: 429 Too Many Requests")
        return {"usage": None}

    def die(self):
        self.say("It ho")
        sys.exit("Out of memory")

    def slow(self):
        self.say("So far")
        while self.read().get("method") != "session/cancel":
            pass
        return {"stopReason": "cancelled"}

    def hang(self):
        """It reads nothing more, and has a child outside its process group."""
        child = subprocess.Popen(
            [sys.executable, "-IS", "-c", "import time; time.sleep(60)"], start_new_session=True
        )
        self.note({"method": "child", "child": child.pid})
        time.sleep(60)

    def ask(self):
        call = {
            "toolCallId": "t1",
            "kind": "execute",
            "title": "Count",
            "rawInput": {"command": f"wc {Path.cwd()}/a"},
        }
        self.send(id="f", method="fs/read_text_file", params={"sessionId": self.id, "path": __file__})
        self.note({"method": "file", "answer": self.read()})
        asked = {"sessionId": self.id, "toolCall": call, "options": CHOICES}
        self.send(id="p", method="session/request_permission", params=asked)
        while (answer := self.read()).get("id") != "p":
            pass
        chosen = answer["result"]["outcome"].get("optionId", "cancelled")
        self.note({"method": "permission", "chosen": chosen})
        if chosen == "cancelled":
            return {"stopReason": "cancelled"}
        if chosen == "allow_once":
            output = [{"type": "content", "content": {"type": "text", "text": "3 lines"}}]
            self.update("tool_call_update", toolCallId="t1", status="completed", content=output)
        return self.ok()


if __name__ == "__main__":
    Agent(sys.argv[1], sys.argv[2:]).serve()
