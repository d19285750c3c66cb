"""Checks everything that logwarden depends on, and says how to fix what is wrong."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Literal, NamedTuple

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.search import NoIndexError
from logwarden.core.clock import now
from logwarden.core.display import counted
from logwarden.core.errors import LlmError, LogwardenError
from logwarden.core.records import DAY, MINUTE
from logwarden.core.settings import Settings
from logwarden.correlate.policy import Policy
from logwarden.detect.coverage import coverage_of
from logwarden.detect.sigma.community import releases
from logwarden.inputs.indices import blind_spots, by_arrival, by_event_time, sources_in
from logwarden.llm.calibration import ACTIVITIES, calibrate
from logwarden.llm.client import OutOfTimeError
from logwarden.llm.model import ChatModel
from logwarden.llm.selection import Models, advice_here
from logwarden.outputs.notifications import open_channels
from logwarden.runtime.connection import Connection
from logwarden.runtime.coverage import sample, sources_of
from logwarden.runtime.daemon.coverage import read_coverage

MAX_SKEW_SECONDS = 30

OUTPUT_PRIVILEGES = [
    "read",
    "write",
    "create_index",
    "view_index_metadata",
    "maintenance",
    "manage",
]

_TELLING_FIELDS = "@timestamp,message,event.original,full_log,url.*,process.*,winlog.event_id"
_ADD_INGEST_TIME = (
    "Late events are still found, by comparing counts, at worst an hour later. To add an ingest "
    'time, create a pipeline with {"set": {"field": "event.ingested", "value": '
    '"{{_ingest.timestamp}}"}} and name it in the indices\' index.final_pipeline setting.'
)


Result = Literal["ok", "warning", "failed"]


class Check(NamedTuple):
    result: Result
    subject: str
    text: str


def examine(settings: Settings, *, notify: bool = False) -> Iterator[Check]:
    policy = cache(partial(Policy, settings))  # loaded inside a guard, because it can fail
    yield from _guarded("rules", _rules(policy))
    yield from _guarded("cluster", _cluster(settings, policy))
    yield from _guarded("llm", _llm(settings))
    yield from _guarded("notifications", _notifications(settings, notify))


def _guarded(subject: str, checks: Iterator[Check]) -> Iterator[Check]:
    try:
        yield from checks
    except (LogwardenError, OSError) as error:
        yield Check("failed", subject, str(error))


def _rules(load: Callable[[], Policy]) -> Iterator[Check]:
    policy = load()
    if problems := policy.rule_set.problems:
        yield Check("warning", "rules", f"{len(problems)} cannot run. See `logwarden rules check`.")
    for release in releases()[-1:]:
        about = f"{release.rules:,} from {release.origin}, installed on {release.installed[:10]}"
        yield Check("ok", "rules", about)
    yield Check(
        "ok", "rules", f"{len(policy.alerting)} detectors, {len(policy.exceptions)} exceptions"
    )


def _cluster(settings: Settings, policy: Callable[[], Policy]) -> Iterator[Check]:
    connection = Connection(settings)
    cluster = connection.cluster
    yield _version(cluster)
    access = settings.elasticsearch
    is_local = access.url.host in ("localhost", "127.0.0.1", "[::1]")
    if cluster.url.startswith("http:") and not is_local:
        yield Check("warning", "tls", "Logs and credentials travel unencrypted. Use an https url.")
    yield from _privileges(cluster, settings)
    yield from _guarded("outputs", _outputs(connection, settings))
    sources = [
        check
        for source in sources_in(settings.index)
        for check in _guarded(source, _source(cluster, source))
    ]
    yield from sources
    if all(check.text.startswith("No index") for check in sources):
        yield Check("failed", "sources", f"No index matches {settings.index}. Set `index`.")
    else:
        yield from _guarded("coverage", _coverage(cluster, settings, policy))


def _coverage(
    cluster: Cluster, settings: Settings, policy: Callable[[], Policy]
) -> Iterator[Check]:
    """The daemon has seen every event, so a sample is taken only where none has run."""
    rows, basis = read_coverage(cluster, settings.index_prefix), "the daemon's past week"
    if not rows:
        batches = (
            it for each in sources_in(settings.index) for it in sample(cluster, each, settings)
        )
        liveness = policy().liveness
        rows = coverage_of(sources_of(batches, liveness, settings), liveness)
        basis = "a sample of the latest events"
    for row in rows:
        if not row.watched:
            events = counted(row.events, "event")
            yield Check("warning", "coverage", f"Unwatched: {row.source} ({events}). {row.advice}")
    if watched := sum(row.watched for row in rows):
        yield Check("ok", "coverage", f"{watched} of {len(rows)} sources watched, in {basis}")


def _version(cluster: Cluster) -> Check:
    version = cluster.info["version"]
    is_elastic = cluster.is_elasticsearch
    name = f"{'Elasticsearch' if is_elastic else 'OpenSearch'} {version['number']} at {cluster.url}"
    if int(version["number"].split(".")[0]) < (8 if is_elastic else 2):
        return Check("failed", "cluster", f"{name}. Upgrade to Elasticsearch 8 or OpenSearch 2.19.")
    return Check("ok", "cluster", name)


def _privileges(cluster: Cluster, settings: Settings) -> Iterator[Check]:
    """Reading is proved by the checks of the sources. Only Elasticsearch can be asked the rest."""
    if not cluster.is_elasticsearch:
        return
    outputs = f"{settings.index_prefix}-*"
    try:
        missing = cluster.missing_privileges(outputs, OUTPUT_PRIVILEGES)
    except RefusedError:
        yield Check("warning", "privileges", "Cannot be checked. Is the cluster's security off?")
        return
    if missing:
        advice = "See deploy/role.json."
        # Without manage, only the fields that an upgrade adds cannot be searched.
        result: Result = "warning" if missing == ["manage"] else "failed"
        yield Check(result, "privileges", f"{outputs} lacks {', '.join(missing)}. {advice}")


def _outputs(connection: Connection, settings: Settings) -> Iterator[Check]:
    connection.output.check_writable()
    yield Check("ok", "outputs", f"{settings.index_prefix}-* can be written")
    with connection.open_state():
        yield Check("ok", "state", str(connection.state_path))


def _source(cluster: Cluster, source: str) -> Iterator[Check]:
    with_ingest_time, without = by_arrival(search := by_event_time(cluster, source))
    for spot in blind_spots(without, now() - DAY):
        yield Check("failed" if spot.is_fault else "warning", source, spot.text)
    far_ahead = now() + 36_500 * DAY  # a date_nanos field ends in 2262
    try:
        stamped, unstamped = (
            each.count(now() - DAY, far_ahead) for each in (with_ingest_time, without)
        )
    except NoIndexError:
        return
    yield from (Check("failed", source, gap) for gap in sorted(search.gaps or ()))
    fields = cluster.request("GET", f"/{source}/_field_caps", fields=_TELLING_FIELDS)["fields"]
    if not {"date", "date_nanos"} & fields.get("@timestamp", {}).keys():
        yield Check("failed", source, "It has no @timestamp of type date. Map the field as one.")
        return
    result: Result = "ok" if stamped + unstamped else "warning"
    yield Check(result, source, f"{counted(stamped + unstamped, 'event')} in the last day")
    if unstamped:
        yield Check("warning", source, f"{unstamped:,} have no event.ingested. {_ADD_INGEST_TIME}")
    if not fields.keys() - {"@timestamp"}:
        yield Check("warning", source, "It has no message or known ECS field. Add a field map.")
    if ahead := search.count(now() + 10 * MINUTE, far_ahead):
        advice = "Check the senders' clocks and time zones."
        yield Check("warning", source, f"{counted(ahead, 'event')} dated in the future. {advice}")
    # An empty date range that ends "now" comes back with the cluster's own idea of it.
    probe = {"date_range": {"field": "@timestamp", "ranges": [{"to": "now"}]}}
    body = {"size": 0, "query": {"match_none": {}}, "aggregations": {"clock": probe}}
    answer = cluster.request("POST", f"/{source}/_search", body)
    (bucket,) = answer["aggregations"]["clock"]["buckets"]
    if (skew := abs(bucket["to"] - now()) / 1000) > MAX_SKEW_SECONDS:
        yield Check(
            "warning", "clock", f"The cluster's differs from ours by {skew:.0f} s. Run NTP."
        )


def _llm(settings: Settings) -> Iterator[Check]:
    if not settings.ollama.enabled:
        yield Check("ok", "llm", "turned off")
        return
    models = Models(settings)
    models.client.deadline = 0  # so that only the answers which are kept are used
    yield from (Check("warning", "llm", warning) for warning in models.prompts.unused)
    second = settings.ollama.second_model
    for name in [settings.ollama.model, *filter(None, [second])]:
        try:
            yield _votes(models.open(name), settings)
        except LlmError as error:
            yield Check("warning", "llm", f"{error}, so LightGBM decides. {advice_here()}")


def _votes(model: ChatModel, settings: Settings) -> Check:
    if not settings.ollama.qualify:
        return Check("ok", "llm", f"{model.name} votes without calibration")
    try:
        voting = [name for each, name in ACTIVITIES.items() if calibrate(model, each).thresholds]
    except OutOfTimeError:
        return Check(
            "warning", "llm", f"{model.name} is not yet calibrated. Run `logwarden qualify`."
        )
    if voting:
        return Check("ok", "llm", f"{model.name} votes on {', '.join(voting)}")
    return Check("warning", "llm", f"{model.name} has earned no vote. {advice_here()}")


def _notifications(settings: Settings, send: bool) -> Iterator[Check]:
    for channel in open_channels(settings.notifications, settings.templates_dir):
        if send:
            channel.send_test()
        state = "took a test message" if send else "is set up; --notify sends a test message"
        yield Check("ok", "notifications", f"{channel.name} {state}")
