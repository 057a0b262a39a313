"""A loopback server that the product can fetch from, under any host name that ends in .test."""

import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import pytest
from requests_hardened import ip_filter


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        with suppress(ConnectionError):  # the product hangs up on what it refuses
            self.server.pages.get(self.path, lambda each: each.answer(status=404))(self)

    def answer(self, body=b"", status=200, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages = {}
        self.requests = []  # each has `path` and `headers`

    def url(self, path, host="shop.test"):
        return f"http://{host}:{self.server_port}{path}"

    def serve(self, path, body=b"", *, status=200, headers=None):
        """Gives the address. `body` is bytes, text, or a function that is handed the Handler."""
        content = body.encode() if isinstance(body, str) else body
        self.pages[path] = (
            body if callable(body) else lambda each: each.answer(content, status, headers)
        )
        return self.url(path)

    @property
    def paths(self):
        return [request.path for request in self.requests]


@pytest.fixture
def web_server(settings, monkeypatch):
    """Turns fetching on. `localhost` and 127.0.0.1 meet the real guard; no other name resolves."""
    guard = ip_filter.get_ip_address

    def resolve(hostname, port, allow_loopback):
        if hostname.endswith(".test") and port == server.server_port:
            return ip_address("127.0.0.1"), port
        if hostname in ("localhost", "127.0.0.1") and port == server.server_port:
            return guard(hostname, port, allow_loopback)
        raise socket.gaierror

    settings.FETCH_URLS = True
    monkeypatch.setattr(ip_filter, "get_ip_address", resolve)
    with WebServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
