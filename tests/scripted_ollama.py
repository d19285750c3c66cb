"""A server that speaks Ollama's protocol, for what a real model cannot be made to say."""

import json
import math
from itertools import batched
from statistics import fmean

from logwarden.llm.calibration import probes, thresholds_from
from tests.proxy import JsonHandler, LocalServer

MODEL = "granite3.3:2b"
ATTACK, ORDINARY = 8, -6
"""Its log-odds for the probes."""


def scored(log_odds):
    other = -math.log1p(math.exp(log_odds))
    top = [{"token": "Mal", "logprob": other + log_odds}, {"token": "Normal", "logprob": other}]
    chosen = top[log_odds < 0]
    return said(chosen["token"]) | {"logprobs": [chosen | {"top_logprobs": top}]}


def said(text):
    return {"message": {"role": "assistant", "content": text}}


def answer(label, activity="command"):
    _, signal, alert = thresholds_from(activity, [ATTACK], [ORDINARY, ORDINARY])
    return scored({"malicious": ATTACK, "suspicious": fmean([signal, alert]), "benign": -12}[label])


class ScriptedOllama(LocalServer):
    """Leaves the probes to `probe`, and every other event to `judge`."""

    def __init__(self):
        super().__init__(_Handler)
        self.models = [{"model": MODEL, "digest": "1"}]
        self.probe = lambda probe: scored(ATTACK if probe.is_attack else ORDINARY)
        self.judge = lambda subject: answer("benign")
        self.read_login = lambda line, choices: {"login": "neither", "account": "none"}
        self.explanation = "It is what it looks like."
        self.summary = "Someone got in."
        self.requests = []
        self.explained = []
        self.headers = []
        self._probes = {probe.sample.subject: probe for each in probes().values() for probe in each}

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    @property
    def asked(self):
        return list(map(_subject_of, self.prompts))

    @property
    def examples(self):
        """Those that came with the latest question."""
        turns = [message["content"] for message in self.requests[-1]["messages"][1:-1]]
        return [(json.loads(event), word) for event, word in batched(turns, 2, strict=True)]

    def reply(self, request):
        system, *_, prompt = (message["content"] for message in request["messages"])
        if prompt.startswith('{"alerts"'):
            return json.dumps({"summary": self.summary})
        subject = _subject_of(prompt)
        if "attempt to log in" in system:
            return json.dumps(self.read_login(subject, request["format"]["properties"]))
        if "sentence" in system:
            self.explained.append(subject)
            return self.explanation
        if subject in self._probes:
            return self.probe(self._probes[subject])
        self.requests.append(request)
        return self.judge(subject)


def _subject_of(prompt):
    line = prompt.splitlines()[-1]
    return json.JSONDecoder().raw_decode(line, line.index('"'))[0]


class _Handler(JsonHandler):
    def do_GET(self):  # noqa: N802
        self.server.headers.append(self.headers)
        self.send_json(200, {"models": self.server.models})

    def do_POST(self):  # noqa: N802
        self.server.headers.append(self.headers)
        reply = self.server.reply(json.loads(self.read_body()))
        self.send_json(200, said(reply) if isinstance(reply, str) else reply)
