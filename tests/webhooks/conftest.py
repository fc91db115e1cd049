"""Every connection here goes to this file's own server: names are resolved by a stub."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from agentia.webhooks.models import Endpoint, Topic
from shop import outbound


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/slow":
            self.server.released.wait(30)
        self.server.seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        self.send_response(self.server.status)
        for name, value in self.server.extra_headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.server.heard.set()

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch, settings):
    monkeypatch.setattr(outbound, "resolve", lambda host: ["127.0.0.1"])
    settings.PRIVATE_HOSTS = ["till.example"]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.status, server.extra_headers = [], 204, {}
        server.heard, server.released = threading.Event(), threading.Event()
        server.url = f"http://till.example:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def endpoint(db, server):
    return Endpoint.objects.create(name="Till", url=f"{server.url}/hook", topics=Topic.values)
