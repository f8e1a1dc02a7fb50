"""Stand-ins for Hugging Face, on loopback, and for Ollama, so that `local/tiny` installs in a moment."""

import hashlib
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from naysay.providers.local import download
from naysay.providers.local.cache import Cache
from naysay.providers.local.pinned_models import SIZES, File

WEIGHTS = bytes(range(256)) * 40
_FAKE_OLLAMA = Path(__file__).parents[1] / "providers" / "local" / "fake_ollama.py"


class Hub(BaseHTTPRequestHandler):
    """Serves the weights. Each of the server's `faults` spoils one reply."""

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        if isinstance(fault, int):
            return self.send_error(fault)
        start = 0 if fault == "no ranges" else start
        body = WEIGHTS[start:][::-1] if fault == "damaged" else WEIGHTS[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[:1000] if fault == "cut" else body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving_hub(monkeypatch):
    weights = File("model.safetensors", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())
    monkeypatch.setitem(SIZES, "tiny", replace(SIZES["tiny"], files=(weights,)))
    monkeypatch.setattr(download, "_PAUSE_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.faults, server.starts = [], []
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def cache_with_fake_ollama():
    cache = Cache()
    cache.ollama.parent.mkdir(parents=True)
    cache.ollama.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{_FAKE_OLLAMA}"')
    cache.ollama.chmod(0o755)
    cache.runtime_stamp.touch()
    return cache
