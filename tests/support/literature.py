"""OpenAlex, Crossref and arXiv on loopback, with invented records or recorded replies."""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from naysay.literature import addresses, client, service
from support.servers import Raw
from support.shared import shared_data

EMPTY_FEED = b'<feed xmlns="http://www.w3.org/2005/Atom"/>'


@dataclass
class Request:
    service: str
    path: str
    query: dict
    headers: dict
    at: float


def recorded(name):
    (reply,) = json.loads((shared_data("literature") / f"{name}.json").read_text())
    return Raw(reply["response"].encode(), reply["status"])


def invented(doi, title, author="Invented", year=2020, update=None, **fields):
    """A made-up Crossref record. No recorded reply holds a retracted work."""
    notice = {"type": update, "DOI": f"{doi}.notice", "updated": {"date-parts": [[2023]]}}
    return {
        "DOI": doi,
        "title": [title],
        "author": [{"given": "A.", "family": author}],
        "issued": {"date-parts": [[year]]},
        "updated-by": [notice] if update else [],
        **fields,
    }


class Services:
    """`records` are Crossref's. `replies` overrides a service, with a `Raw` or a function of the request."""

    def __init__(self):
        self.records, self.replies, self.requests = [], {}, []

    def answer(self, request):
        self.requests.append(request)
        if reply := self.replies.get(request.service):
            return reply(request) if callable(reply) else reply
        if request.service == "arXiv":
            return Raw(EMPTY_FEED)
        if request.service == "OpenAlex":
            return Raw({"results": []}) if request.path == "/works" else Raw(b"Not Found", 404)
        if request.path == "/works":
            wanted = set(request.query["query.bibliographic"].lower().split())
            ranked = sorted(self.records, key=lambda r: -len(wanted & set(r["title"][0].lower().split())))
            return Raw({"message": {"items": ranked[:3]}})
        held = [record for record in self.records if request.path == f"/works/{record['DOI'].lower()}"]
        return Raw({"message": held[0]}) if held else Raw(b"Resource not found.", 404)


@contextmanager
def serving(monkeypatch):
    """Point naysay at new `Services`, with no gaps between requests."""
    services = Services()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            _, name, path = unquote(url.path).split("/", 2)
            headers = {key.lower(): value for key, value in self.headers.items()}
            reply = services.answer(
                Request(name, f"/{path}", dict(parse_qsl(url.query)), headers, time.monotonic())
            )
            self.send_response(reply.status)
            for header in reply.headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode())

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *details: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in addresses.ADDRESSES:
            monkeypatch.setenv(addresses.variable_of(name), f"http://127.0.0.1:{server.server_port}/{name}")
        monkeypatch.setattr(client, "GAPS", dict.fromkeys(client.GAPS, 0))
        service._SCHEDULES.clear()
        try:
            yield services
        finally:
            server.shutdown()
