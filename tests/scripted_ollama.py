"""A server that speaks Ollama's protocol, for the answers that a real tiny model cannot give."""

import json
import math

from logwarden.llm.qualification import PROBES
from tests.proxy import JsonHandler, LocalServer


def answer(label, explanation="It is what it looks like.", indicators=()):
    return json.dumps({"label": label, "indicators": list(indicators), "explanation": explanation})


def torn(label, probability, other):
    """A reply whose token probabilities are split between two labels."""
    text = answer(label)
    start = text.index(label)
    options = [(label[:3], probability), (other[:3], 1 - probability)]
    top = [{"token": token, "logprob": math.log(share)} for token, share in options]
    tokens = [{"token": text[:start], "logprob": 0}, top[0] | {"top_logprobs": top}]
    return {"message": {"content": text}, "logprobs": tokens}


class ScriptedOllama(LocalServer):
    """Passes the probes, and leaves every other event to `judge`."""

    def __init__(self):
        super().__init__(_Handler)
        self.models = [{"name": "qwen2.5:7b", "digest": "1"}]
        self.judge = lambda event: answer("benign")
        self.summary = "Someone got in."
        self.requests = []
        self.prompts = []

    @property
    def asked(self):
        return [prompt["log_event"] for prompt in self.prompts]

    def reply(self, request):
        prompt, _ = json.JSONDecoder().raw_decode(request["messages"][-1]["content"])
        if "alerts" in prompt:
            return json.dumps({"summary": self.summary})
        for kind, lines in PROBES.items():
            if prompt["log_event"] in lines:
                return answer("benign" if kind == "ordinary" else "malicious")
        self.requests.append(request)
        self.prompts.append(prompt)
        return self.judge(prompt["log_event"])


class _Handler(JsonHandler):
    def do_GET(self):  # noqa: N802
        self.send_json(200, {"models": self.server.models})

    def do_POST(self):  # noqa: N802
        reply = self.server.reply(json.loads(self.read_body()))
        self.send_json(200, {"message": {"content": reply}} if isinstance(reply, str) else reply)
