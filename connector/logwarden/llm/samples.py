"""The event that stands for its kind, with what the LLM should know about it."""

from collections.abc import Iterable

from msgspec import Struct

from logwarden.detect.classifier.scoring import Assessment
from logwarden.detect.classifier.values import without_secrets
from logwarden.detect.findings import excerpt
from logwarden.records import Event, Template
from logwarden.text.display import shorten
from logwarden.text.layers import layers
from logwarden.text.secrets import redact

_FIELDS = (
    "source.ip",
    "host.name",
    "user.name",
    "process.name",
    "process.parent.command_line",
    "event.code",
    "event.outcome",
    "http.response.status_code",
)
_SHORT = 240


class Sample(Struct, frozen=True):
    text: str
    fields: dict[str, str] = {}
    flagged_value: str = ""
    """What the classifier scored, decoded. In a long event it may lie past the end of `text`."""
    rarity: str = ""
    rule_matches: list[str] = []
    logged_before: list[str] = []


def sample_of(
    event: Event,
    template: Template,
    assessment: Assessment,
    rule_names: list[str],
    neighbours: Iterable[Event],
) -> Sample:
    is_new = event.time <= template.first_seen
    flagged = without_secrets(event, assessment.field, assessment.value)
    return Sample(
        text=excerpt(event),
        fields={name: _short(str(event.fields[name])) for name in _FIELDS if name in event.fields},
        flagged_value=_short(layers(flagged)[-1]),
        rarity="the first line of its kind here" if is_new else "similar lines were logged before",
        rule_matches=rule_names,
        logged_before=[_short(excerpt(each)) for each in neighbours],
    )


def _short(text: str) -> str:
    return shorten(redact(text[: 8 * _SHORT]), _SHORT)
