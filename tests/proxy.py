"""A proxy on loopback in front of the real cluster, which records requests and injects faults."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx

CUT_BEFORE = "cut before"
CUT_AFTER = "cut after"
"""The cluster does the work, and the client never hears of it."""

_FORWARDED = {"content-type", "content-encoding"}


class Request(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes


class LocalServer(ThreadingHTTPServer):
    def __init__(self, handler, tls=None):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""

    @contextmanager
    def running(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield self
        finally:
            self.shutdown()
            self.socket.close()


class JsonHandler(BaseHTTPRequestHandler):
    def read_body(self):
        return self.rfile.read(int(self.headers.get("content-length", 0)))

    def send_json(self, status, body):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Receiver(JsonHandler):
    def do_POST(self):
        body = self.read_body()
        if self.server.status == 200:
            self.server.received.append((self.headers, body))
            self.server.on_receipt()
        self.send_json(self.server.status, {})


class Proxy(LocalServer):
    def __init__(self, upstream, tls=None):
        super().__init__(_Handler, tls)
        self._upstream = httpx.Client(base_url=upstream, trust_env=False, timeout=120)
        self.requests = []
        self.fault = lambda request: None
        """Returns nothing, a way to cut the connection, or a status and a body."""

    def forward(self, request):
        kept = {name: request.headers[name] for name in _FORWARDED & request.headers.keys()}
        answer = self._upstream.request(
            request.method, request.target, content=request.body, headers=kept
        )
        return answer.status_code, answer.content


class _Handler(JsonHandler):
    def relay(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, self.read_body())
        self.server.requests.append(request)
        fault = self.server.fault(request)
        with suppress(httpx.TransportError):  # the cluster is down, so the connection is cut
            if fault is None or fault == CUT_AFTER:
                answer = self.server.forward(request)
            if fault not in (CUT_BEFORE, CUT_AFTER):
                self.send_json(*fault or answer)

    do_GET = do_POST = do_PUT = do_DELETE = do_HEAD = relay  # noqa: N815


def random_faults(rng, share):
    faults = [CUT_BEFORE, CUT_AFTER, (429, {}), (503, {})]
    return lambda request: rng.choice(faults) if rng.random() < share else None


def as_elasticsearch(lacking="write"):
    """Answers as Elasticsearch 8 would, where that differs. Only the requests' form is tested."""

    def translate(request):
        path = request.target.partition("?")[0]
        if path == "/":
            return 200, {"version": {"number": "8.17.0"}, "cluster_uuid": "pretended"}
        if path.endswith("_has_privileges"):
            (wanted,) = json.loads(request.body)["index"]
            return 200, {
                "index": {
                    wanted["names"][0]: {name: name != lacking for name in wanted["privileges"]}
                }
            }
        return None

    return translate
