"""A server that speaks Ollama's protocol, for the answers that a real tiny model cannot give."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import yaml

PROBES = yaml.safe_load((files("logwarden.llm") / "probes.yml").read_text())


def answer(label, explanation="It is what it looks like.", indicators=()):
    return json.dumps({"indicators": list(indicators), "explanation": explanation, "label": label})


class ScriptedOllama(ThreadingHTTPServer):
    """Passes the probes, and leaves every other event to `judge`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.model = {"name": "qwen2.5:7b", "digest": "1"}
        self.judge = lambda event: answer("benign")
        self.asked = []

    def reply(self, request):
        event = json.loads(request["messages"][-1]["content"])["log_event"]
        if event in PROBES["attacks"] + PROBES["ordinary"]:
            return answer("malicious" if event in PROBES["attacks"] else "benign")
        self.asked.append(event)
        return self.judge(event)

    @contextmanager
    def running(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        with self:
            yield self
            self.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send({"models": [self.server.model]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self._send({"message": {"content": self.server.reply(request)}, "done": True})

    def _send(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
