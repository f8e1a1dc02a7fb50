"""Stands in for `ollama serve`: it answers, imports by writing a manifest, and has a child of its own."""

import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

MODELS = Path(os.environ["OLLAMA_MODELS"])


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        parts = [
            (MODELS / "blobs" / digest.replace(":", "-")).read_bytes() for digest in body["files"].values()
        ]
        (MODELS / "blobs/sha256-imported").write_bytes(b"".join(parts))
        manifest = MODELS / "manifests/registry/library" / body["model"].replace(":", "/")
        manifest.parent.mkdir(parents=True)
        manifest.write_text(json.dumps({"layers": [{"digest": "sha256:imported"}]}))
        self.do_GET()


host, port = os.environ["OLLAMA_HOST"].split(":")
server = HTTPServer((host, int(port)), Handler)
# The child holds the port too, so the port closes only when both are gone.
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], pass_fds=[server.fileno()])
server.serve_forever()
