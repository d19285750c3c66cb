"""Scores the values in an event that an attacker controls. The most suspicious one decides."""

import re
from functools import lru_cache, partial
from itertools import islice
from math import exp
from operator import attrgetter
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from logwarden.core.memo import Memo
from logwarden.core.records import Context, Event, Label
from logwarden.core.redaction import redacted
from logwarden.core.secrets import MARK
from logwarden.core.shape import mask
from logwarden.detect.classifier.evidence import (
    CONTEXTS,
    INDICATORS,
    EvidenceFinder,
    Indicator,
    features,
)
from logwarden.detect.classifier.model import LEARNED, SHIPPED, WORD, Model, SiteModel

# `&` separates parameters; `&&` is a shell operator that someone did not bother to encode.
_SEPARATOR = re.compile(r"(?<!&)&(?=[\w%\[\].$-]{1,80}+(?:[=&]|$))")
_PLAIN_NAME = re.compile(r"[\w-]*+=")

URL_FIELDS = ("url.original", "http.request.referrer")
CONTEXT_OF: dict[str, Context] = {
    "url.original": "web",
    "http.request.referrer": "web",
    "user_agent.original": "web",
    "process.command_line": "command",
    # What a hostile command starts is part of the attack, however plain it looks.
    "process.parent.command_line": "command",
    "message": "text",
    "user.name": "text",
}
_PARSED = [field for field, context in CONTEXT_OF.items() if context != "text"]
ANY_PARSED = frozenset(_PARSED)


def values_of(event: Event) -> list[tuple[str, str]]:
    """Each after the field that it came from."""
    fields = event.fields
    if ANY_PARSED.isdisjoint(fields):
        return [("message", event.shape)]
    values = [(name, fields[name]) for name in _PARSED if name in fields]
    if "message" in fields and "process.command_line" not in fields:
        values.append(("message", mask(fields["message"])))
    if "user.name" in fields and "url.original" in fields:  # a client may give any
        values.append(("user.name", fields["user.name"]))
    return values


def telling_value(event: Event, field: str, value: str) -> str:
    """What a label on the event is about, after its context. Without evidence, it is a guess."""
    if not value:
        field, value = values_of(event)[0]
        if field in URL_FIELDS:
            path, *parameters = url_parts(value)
            value = max(parameters, key=len, default=path)
    return f"{CONTEXT_OF[field]} {without_secrets(event, field, value)}"


def without_secrets(event: Event, field: str, value: str) -> str:
    """Away from its name, a secret cannot be recognized, so the value is taken from the event."""
    if (shown := redacted(event)) is event:
        return value
    whole = dict(values_of(shown))[field]
    if field not in URL_FIELDS:
        return whole
    parts = url_parts(whole)
    return value if value in parts else max(parts, key=lambda part: MARK in part)


def url_parts(url: str) -> list[str]:
    """The path and each parameter, so that weak signs in a long URL do not add up."""
    path, _, query = url.partition("?")
    parts = [path]
    for parameter in _SEPARATOR.split(query.replace("+", " ")) if query else ():
        name = _PLAIN_NAME.match(parameter)
        parts.append(parameter[name.end() :] if name else parameter)
    return parts


DOUBTFUL = 0.1
"""From here an event is kept, in case the LLM raises it."""
SUSPICIOUS = 0.5
"""From here it is evidence for an alert."""
MALICIOUS = 0.9
"""From here the evidence is too strong for the LLM to clear."""

_BY_NAME = {each.name: each for each in INDICATORS}
_ABOUT_MODELS = frozenset(each.name for each in INDICATORS if each.category == "prompt_injection")
_PLAIN_ORDERS = {
    it for it in _ABOUT_MODELS if _BY_NAME[it].strength == "strong" and _BY_NAME[it].pattern
}
_RECENT = 1000
_score = attrgetter("score")


def label_of(score: float) -> Label:
    return "malicious" if score >= MALICIOUS else "suspicious" if score >= SUSPICIOUS else "benign"


class Assessment(Struct, frozen=True):
    score: float
    signature: str = ""
    """The names of the indicators found."""
    reasons: tuple[tuple[Indicator, float], ...] = ()
    """The evidence with its contribution to the log-odds, the largest first."""
    field: str = ""
    value: str = ""
    """What the evidence was found in."""
    addresses_a_model: bool = False
    """Or is worded as if it did. Only a plain order counts towards the score."""

    @property
    def category(self) -> str | None:
        return self.reasons[0][0].category if self.reasons else None

    def explanation(self) -> str:
        raised = [indicator.says for indicator, weight in self.reasons[:4] if weight > 0]
        return f"Found in {self.field}: {'; '.join(raised)}." if raised else ""


def _worst(assessments: list[Assessment]) -> Assessment:
    """Words for a model count wherever in the event they stand."""
    worst = max(assessments, key=_score)
    if not worst.addresses_a_model and any(each.addresses_a_model for each in assessments):
        return replace(worst, addresses_a_model=True)
    return worst


class Classifier:
    def __init__(self, folder: Path = SHIPPED, site_trees: str | None = None) -> None:
        self._model = Model.read(folder)
        self._site = SiteModel(site_trees) if site_trees else None
        self._finders = {context: EvidenceFinder(context) for context in CONTEXTS}
        self._weigh = lru_cache(maxsize=20_000)(self._weigh_evidence)
        self._by_field = {
            field: Memo(partial(self._assess_field, field), budget=4_000_000)
            for field in CONTEXT_OF
        }
        self._parameters = Memo(partial(self.assess_value, "web"))

    def assess_all(self, events: list[Event]) -> list[Assessment]:
        """Also sets `logwarden.category` on suspicious events, for Sigma rules to count."""
        assessments = list(map(self.assess, events))
        for event, assessment in zip(events, assessments, strict=True):
            if assessment.score >= SUSPICIOUS:
                event.fields["logwarden.category"] = assessment.category
        return assessments

    def assess(self, event: Event) -> Assessment:
        if ANY_PARSED.isdisjoint(event.fields):  # as most are
            return self._by_field["message"][event.shape]
        return _worst([self._by_field[field][value] for field, value in values_of(event)])

    def _assess_field(self, field: str, value: str) -> Assessment:
        if field in URL_FIELDS:
            found = _worst(list(map(self._parameters.__getitem__, url_parts(value))))
        else:
            found = self.assess_value(CONTEXT_OF[field], value)
        return replace(found, field=field) if found.reasons else found

    def assess_value(self, context: Context, value: str) -> Assessment:
        words = self._site.known_words(value) if self._site else ()
        assessment = self._weigh(context, self._finders[context].find(value), words)
        return replace(assessment, value=value[:2000]) if assessment.reasons else assessment

    def recent_values(self) -> list[tuple[Context, str]]:
        """The first that it remembers, which tend to be the commonest, and the latest."""
        memos: list[tuple[Context, Memo[Assessment]]] = [("web", self._parameters)]
        memos += [
            (CONTEXT_OF[f], memo) for f, memo in self._by_field.items() if f not in URL_FIELDS
        ]
        return [
            (context, value)
            for context, memo in memos
            for value in dict.fromkeys([*islice(memo, _RECENT), *islice(reversed(memo), _RECENT)])
        ]

    def _weigh_evidence(
        self, context: Context, evidence: tuple[str, ...], words: tuple[str, ...]
    ) -> Assessment:
        signature, addresses_a_model = " ".join(evidence), not _ABOUT_MODELS.isdisjoint(evidence)
        if _PLAIN_ORDERS.isdisjoint(evidence):
            evidence = tuple(name for name in evidence if name not in _ABOUT_MODELS)
        counts = features(context, evidence)
        odds, contributions = self._model.explain(counts)
        reasons = []
        for indicator in map(_BY_NAME.__getitem__, evidence):
            share = contributions.get(indicator.strength, 0) / counts[indicator.strength]
            reasons.append((indicator, contributions.get(indicator.name, 0) + share))
        if self._site:
            correction, contributions = self._site.explain(counts | dict.fromkeys(words, 1))
            odds += correction
            if odds >= 0:
                reasons += [(_learned(word), contributions[word]) for word in words]
        reasons.sort(key=lambda reason: -reason[1])
        score = round(1 / (1 + exp(-odds)), 4)
        return Assessment(score, signature, tuple(reasons), addresses_a_model=addresses_a_model)


def _learned(word: str) -> Indicator:
    says = f'"{unquote(word.removeprefix(WORD))}", as in events that were labelled hostile'
    return Indicator(word, LEARNED.id, "weak", says, pattern="", contexts=[])
