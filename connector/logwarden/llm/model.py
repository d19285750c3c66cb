"""One installed model: its score for an event, and its grounded explanations."""

import math
import re
import time
from collections.abc import Callable, Collection, Iterable
from typing import Any

from msgspec import DecodeError, Struct, json
lazy from ollama import ChatResponse

from logwarden.core.decoding import layers
from logwarden.core.display import shorten
from logwarden.core.records import Alert, stable_id
from logwarden.core.secrets import redact
from logwarden.correlate.alerts import title_of
from logwarden.llm.client import Client, Prompt
from logwarden.llm.knowledge import NOTHING, Related
from logwarden.llm.prompts import ANSWER_TOKENS, MALICIOUS, NORMAL, Prompts
from logwarden.llm.samples import Sample
from logwarden.store.llm import Answers

_TECHNIQUE = re.compile(r"\bT\d{4}(?:\.\d{3})?\b")
_CLAIMS = [
    re.compile(pattern)
    for pattern in (
        r"`([^`]+)`",
        r'"([^"]+)"',
        r"(?<!\w)'([^']+)'(?!\w)",
        # Addresses, host names, files, paths and ids: words with digits or inner punctuation.
        r"(?<![\w.:/\\@-])((?=[\w.:/\\@-]*?(?:\d|\w[.:@_]\w|\w[/\\]\w+[/\\.]\w))[\w.:/\\@-]*\w)",
        # "the user alice", but not "the user agent" or "the account was".
        r"(?i)\b(?:user(?:name)?|account|host(?:name)?|server|machine)(?: named| called)? (\w+)",
    )
]
# What follows "user" or "host" in ordinary prose, and terms that only look like names.
_NOT_NAMES = re.compile(
    r"(?i)e\.g|i\.e|base64|log4j|log4shell|ipv[46]|utf-?(?:8|16)|md5|sha-?(?:1|256)|c2|[23]fa|\d"
    r"|\w+(?:ed|ing|ly|tion|ity)|a|an|and|or|the|is|was|were|are|has|had|have|to|for|from|in|on|by|of|at"
    r"|as|with|that|this|which|who|whose|it|its|itself|may|might|can|could|did|does|should|would|will"
    r"|not|after|before|then|but|if|via|ran|runs|made|sent|got|took|tries|agents?|inputs?|data|names?"
    r"|accounts?|logs?|logins?|errors?|side|access|credentials|passwords?|requests?|responses?|files?"
    r"|table|owner|header|process|system|compromise|takeover|privileges|rights|sessions?|ids?|user"
    r"|commands?|scripts?|address(?:es)?|software|connections?|shell"
)


def is_grounded(prose: str, evidence: Iterable[str], techniques: Collection[str]) -> bool:
    """`techniques` are the ATT&CK ids known to exist."""
    known = _plain(" ".join(layer for text in evidence for layer in layers(text)))
    if not all(each in techniques for each in _TECHNIQUE.findall(prose)):
        return False
    prose = _TECHNIQUE.sub("", prose)
    names = {
        name for claim in _CLAIMS for name in claim.findall(prose) if not _NOT_NAMES.fullmatch(name)
    }
    return all(
        # Whole, so that 10.0.0.1 is not found inside 10.0.0.15.
        re.search(rf"(?<![a-z0-9]){re.escape(_plain(name).strip('.,'))}(?![a-z0-9])", known)
        for name in names
    )


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("+", " ").replace("\\\\", "\\").split())


TUNED = "logwarden-judge"
"""How a tuned model's name begins. Such a model has its own prompt, and answers with a label."""
MAX_SUMMARIZED = 20
EXPLANATION_TOKENS = 100
WORD_LOG_ODDS = 3.0
"""What a bare answer counts for, from a server that gives no log-probabilities."""

# "benign" is the word in JSON, which tuned models have learnt.
_IS_ATTACK = {MALICIOUS.lower(): True, NORMAL.lower(): False, "benign": False}


def _object_of(name: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": {name: value}, "required": [name]}


_LABEL = _object_of("label", {"type": "string", "enum": ["benign", "malicious"]})
_SUMMARY = _object_of("summary", {"type": "string"})


class Score(Struct, frozen=True):
    log_odds: float | None
    """That the event is an attack. None, if the model gave neither answer."""
    seconds: float


class _Summary(Struct):
    summary: str


class ChatModel:
    """Each answer is kept in the state folder, under the model's weights and the whole prompt."""

    def __init__(
        self, name: str, digest: str, client: Client, prompts: Prompts, answers: Answers
    ) -> None:
        self.name = name
        self.identity = stable_id(digest, prompts.version)
        self.is_tuned = name.startswith(TUNED)
        self._digest = digest
        self._client = client
        self._prompts = prompts
        self._answers = answers

    def score(self, sample: Sample, related: Related = NOTHING) -> Score:
        if self.is_tuned:
            return self._cached(tuned_prompt(self._prompts, sample.text), Score, self._score)
        values: dict[str, Any] = {"subject": sample.subject, **related._asdict()}
        prompt = self._prompts.first_that_fits(
            sample.activity,
            "verdict",
            values,
            values | {"labelled": []},
            values | NOTHING._asdict(),
        )
        return self._cached(prompt, Score, self._score)

    def explain(self, sample: Sample, techniques: Collection[str]) -> str:
        """Empty, if the model's words were cut off or name something that is not in the event."""
        values = {"subject": sample.subject}
        prompt = self._prompts.first_that_fits("explanation", "explanation", values)
        text = self._cached(prompt, str, lambda it: self._say(it, EXPLANATION_TOKENS))
        is_usable = is_grounded(text, [sample.text, sample.subject], techniques)
        return shorten(redact(text), 700) if is_usable else ""

    def summarize(self, alerts: list[Alert], techniques: Collection[str]) -> str:
        """Empty, if the answer was unusable. The model is shown titles, and no log text."""
        gravest = sorted(alerts, key=lambda alert: -alert.risk)
        candidates = [
            {"alerts": [title_of(alert) for alert in alerts if alert in gravest[:limit]]}
            for limit in (MAX_SUMMARIZED, 5, 1)
        ]
        prompt = self._prompts.first_that_fits("summary", "summary", *candidates)
        text = self._cached(prompt, str, lambda it: self._say(it, ANSWER_TOKENS, _SUMMARY))
        try:
            summary = json.decode(text, type=_Summary).summary.strip()
        except DecodeError:
            return ""
        is_usable = is_grounded(summary, candidates[0]["alerts"], techniques)
        return shorten(summary, 1000) if is_usable else ""

    def choose[T](
        self, question: str, line: str, choices: dict[str, list[str]], kind: type[T]
    ) -> T | None:
        """An answer that has, under each name, one of its choices."""
        prompt = self._prompts.first_that_fits(question, "explanation", {"subject": line})
        properties = {name: {"enum": words} for name, words in choices.items()}
        schema = {"type": "object", "properties": properties, "required": list(choices)}
        text = self._cached(prompt, str, lambda it: self._say(it, EXPLANATION_TOKENS, schema))
        try:
            return json.decode(text, type=kind)
        except DecodeError:
            return None

    def _cached[T](self, prompt: Prompt, kind: type[T], ask: Callable[[Prompt], T]) -> T:
        return self._answers.remembered((self._digest, *prompt), kind, lambda: ask(prompt))

    def _say(self, prompt: Prompt, tokens: int, schema: dict[str, Any] | None = None) -> str:
        reply = self._client.chat(self.name, prompt, tokens, schema)
        said = (reply.message.content or "").rpartition("</think>")[2]
        return "" if reply.done_reason == "length" else " ".join(said.split())

    def _score(self, prompt: Prompt) -> Score:
        began = time.monotonic()
        found = None
        if not self.is_tuned:
            found = _log_odds(self._client.chat(self.name, prompt, 1))
        if found is None:
            # Some models think or chat first whatever they are told. A schema holds them to it.
            found = _log_odds(self._client.chat(self.name, prompt, ANSWER_TOKENS, _LABEL))
        return Score(found, time.monotonic() - began)


def tuned_prompt(prompts: Prompts, text: str) -> Prompt:
    return prompts.first_that_fits("tuned", "tuned", {"event": text}, {"event": shorten(text, 200)})


def _log_odds(reply: ChatResponse) -> float | None:
    """Of an attack, at the token where the model chose its answer."""
    said = (reply.message.content or "").rpartition(":")[2].strip(" \t\n}")
    if (is_attack := _means_attack(said)) is None:
        return None
    tokens = reversed(reply.logprobs or [])
    token = next((each for each in tokens if _means_attack(each.token) == is_attack), None)
    if token is None or not token.top_logprobs:
        return WORD_LOG_ODDS if is_attack else -WORD_LOG_ODDS
    options = {each.token: each.logprob for each in [token, *token.top_logprobs]}
    # A word that is not among the likeliest tokens is at most as likely as the last of them.
    attack, other = (
        sum(math.exp(logprob) for text, logprob in options.items() if _means_attack(text) == side)
        or math.exp(max(min(options.values()), -100))
        for side in (True, False)
    )
    return round(math.log(attack / other), 3)


def _means_attack(token: str) -> bool | None:
    """None, unless it begins one of the answers."""
    start = token.strip(' \n"*:.').lower()
    return next(
        (side for word, side in _IS_ATTACK.items() if start and word.startswith(start)), None
    )
