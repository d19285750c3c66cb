"""Which events the LLM treats as one kind, and the part of an event that it is shown."""

import re
from collections.abc import Hashable
from pathlib import PureWindowsPath

from msgspec import Struct

from logwarden.core.decoding import layers
from logwarden.core.patterns import PatternSet
from logwarden.core.records import Context, Event, Fields
from logwarden.core.redaction import redacted
from logwarden.core.secrets import MARK
from logwarden.core.shape import mask
from logwarden.detect.classifier.scoring import DOUBTFUL, MALICIOUS, Assessment, without_secrets
from logwarden.detect.findings import MAX_NAME, excerpt
from logwarden.enrich.templates import without_ids

ENTITIES = ("source.ip", "host.name", "user.name")

# In bytes. A CPU reads about sixty a second, and most lines say what happened in their first words.
_GLANCE: dict[Context, int] = {"command": 240, "web": 100, "text": 100}
_CLOSE_READING = 500
_READ = 4000

_FIELD_OF = {"command": "process.command_line", "web": "url.original", "text": "message"}
# What takes long to read and says little: ids, dates, long numbers, packages and system folders.
_TOKEN = re.compile(r"(?=[A-Za-z_-]*+\d)[\w-]{24,}+", re.ASCII)
_LONG_NUMBER = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d[\d:.]*Z?)?|\d{5,}")
_PACKAGE = re.compile(r"\b(?:[a-z][a-z0]*+\.){3,}+(?=[A-Z])")
_SYSTEM_FOLDER = re.compile(
    r'(?i)^(?:("?)c:\\windows\\system32\\(?:windowspowershell\\v1\.0\\)?'
    r'|(")c:\\program files(?: \(x86\))?\\(?:[\w .-]+(?<!\.)\\)+)'
)
_WORD = re.compile(r"[^\W\d]{2}|[;|&<>`$]")
_SENTENCE = PatternSet([r"(?:\pL+[\s,'+_-]+){4}\pL|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]{6}"])


class Sample(Struct, frozen=True):
    """The event that stands for its kind."""

    text: str
    """As an alert quotes it."""
    activity: Context
    subject: str
    """What the model is asked about."""
    fields: dict[str, str] = {}
    """Whom it is about, by which site notes are found."""
    may_clear: bool = False
    """Whether the model sees all of the evidence, and no prose that could talk it round."""


def activity_of(fields: Fields) -> Context:
    if "process.command_line" in fields:
        return "command"
    return "web" if "url.original" in fields else "text"


def kind_of(event: Event, assessment: Assessment) -> tuple[str | None, Hashable, str]:
    """Events of one kind share a verdict.

    The first part is the masked text that they share, or None if they share only a template.
    """
    get = event.fields.get
    # A template alone is too wide: Drain3 merges "Accepted" with "Failed", and `cat` of any file.
    if "process.command_line" in event.fields:
        return without_ids(event.shape), assessment.signature, _parent(event.fields)
    outcome = str(get("http.response.status_code") or get("event.outcome"))
    if DOUBTFUL <= assessment.score < MALICIOUS:  # where the verdict decides whether it alerts
        return without_ids(mask(assessment.value)), assessment.signature, outcome
    return None, assessment.signature, outcome


def sample_of(event: Event, assessment: Assessment) -> Sample:
    activity, text = activity_of(event.fields), excerpt(event)
    has_evidence = assessment.score >= DOUBTFUL
    shown = redacted(event)
    subject = _subject(shown, activity)
    limit = _CLOSE_READING if has_evidence else _GLANCE[activity]
    if has_evidence and (assessment.field != _FIELD_OF[activity] or len(subject.encode()) > limit):
        flagged = layers(without_secrets(event, assessment.field, assessment.value))[-1]
        subject = f"{_cut(subject, _GLANCE[activity])} [{assessment.field}: {flagged}]"
    subject = _cut(subject, limit)
    return Sample(
        text=text,
        activity=activity,
        subject=subject,
        fields={name: shown.fields[name][:MAX_NAME] for name in ENTITIES if name in shown.fields},
        may_clear=_is_plain(subject),
    )


def _is_plain(subject: str) -> bool:
    """Nothing in it is left out or encoded. No detector knows every way to talk a model round."""
    is_whole = "…" not in subject and MARK not in subject and len(layers(subject)) == 1
    return is_whole and not _SENTENCE.matches(subject)


def _subject(event: Event, activity: Context) -> str:
    get = event.fields.get
    if activity == "command":
        command = _SYSTEM_FOLDER.sub(r"\1\2", event.fields["process.command_line"][:_READ])
        return f"{parent} ran: {command}" if (parent := _parent(event.fields)) else command
    if activity == "web":
        url = layers(event.fields["url.original"][:_READ].replace("+", " "))[-1]
        method = get("http.request.method", "GET")[:10]
        return f"{method} {_LONG_NUMBER.sub('0', _TOKEN.sub('…', url))}"
    # A document without a message starts with its shipper's bookkeeping, not with what happened.
    if "message" not in event.fields and (action := get("event.action")):
        parts = get("event.dataset"), action, get("event.outcome")
        return mask(" ".join(str(part) for part in parts if part))
    said = _TOKEN.sub("…", without_ids(mask((get("message") or event.text)[:_READ])))
    said = " ".join(filter(_WORD.search, _PACKAGE.sub("", said).split())) or said
    return f"{origin}: {said}" if (origin := get("process.name")) else said


def _parent(fields: Fields) -> str:
    """A shell that a document or a server starts is another matter than one that a person does."""
    return PureWindowsPath(fields.get("process.parent.executable", "")[-MAX_NAME:]).name


def _cut(text: str, limit: int) -> str:
    """The end is kept too, where a padded command has its point."""
    if len(data := text.encode()) <= limit:
        return text
    head, tail = data[: limit * 3 // 4], data[-limit // 4 :]
    return f"{head.decode(errors='ignore')}…{tail.decode(errors='ignore')}"
