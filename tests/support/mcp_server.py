"""An MCP server that misbehaves on request. It uses no SDK, so that it starts at once."""

import json
import os
import subprocess
import sys
import time

NAMES = ["echo", "die", "sleep", "flood", "picture", "pids", "variable", "run_python", "files.read"]
SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}}


def call(name, text=""):
    if name == "die":
        sys.exit("out of paper")
    if name == "sleep":
        time.sleep(600)
    while name == "flood":
        print("x" * 2**20, end="", flush=True)
    if name == "picture":
        return {"type": "image", "data": "AAAA", "mimeType": "image/png"}
    if name == "pids":
        text = f"{os.getpid()} {subprocess.Popen(['sleep', '600']).pid}"
    return {"type": "text", "text": os.environ.get(text, "unset") if name == "variable" else text}


def answer(method, params):
    if method == "initialize":
        about = {"name": "faulty", "version": "1"}
        return {
            "result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": about}
        }
    if method == "tools/list":
        return {"result": {"tools": [{"name": name, "inputSchema": SCHEMA} for name in NAMES]}}
    if method == "tools/call":
        return {"result": {"content": [call(params["name"], **params.get("arguments", {}))]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


def reply_to(request):
    return {"jsonrpc": "2.0", "id": request["id"], **answer(request["method"], request.get("params"))}


if __name__ == "__main__":
    print("A banner that is no message", flush=True)
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(json.dumps(reply_to(request)), flush=True)
