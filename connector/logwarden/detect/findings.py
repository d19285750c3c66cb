"""Who an event is about, and the record of it that a detector keeps."""

import re
from collections.abc import Iterable

from logwarden.core.display import printable, shorten
from logwarden.core.records import Event, Fields, Finding
from logwarden.core.redaction import redacted
from logwarden.enrich.roles import CONTACTED, roles_in
from logwarden.enrich.templates import MAX_SHAPE, content_of_shape

MAX_TEXT = 1000
MAX_NAME = 200

_TRACES = (
    *("destination.ip", "user_agent.original", "logwarden.connection", "logwarden.domain"),
    *("process.executable", "process.entity_id", "process.parent.entity_id"),
)
# The fields of an audit record that say what was acted on, and how.
_PARTICULARS = re.compile(
    r"(?:(?:[pP]arameters|requestObject|objectRef)\.(?:.*\.)?(?!(?:(?:bool|int|multi)?[vV]alue|Name)$)(\w+)"
    r"|ModifiedProperties\.(\w+)\.NewValue"
    r"|\b(ObjectId|resourceId|repo)|(target)\.(?:alternateId|name))$"
)


def entity_key(values: Iterable[tuple[str, object]], limit: int = MAX_NAME) -> str:
    """Joins fields into one key, such as `host.name=db01<tab>user.name=ana`."""
    return "\t".join([f"{name}={printable(str(value)[:limit])}" for name, value in values])


def entity_values(key: str) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in key.split("\t") if pair)


def excerpt(event: Event) -> str:
    return _excerpt(redacted(event))


def _excerpt(event: Event) -> str:
    """A command is shown as it ran, where the log has it in pieces, in hex or in a whole record."""
    text, command = event.text, event.fields.get("process.command_line")
    if command and (command not in text or text[0] in "{<"):
        text = command
    elif "logwarden.action" in event.fields:
        text = _audit_line(event.fields)
    elif "logwarden.connection" in event.fields and "message" not in event.fields:
        text = f"{_connection_line(event.fields)} {text}"
    return shorten(text, MAX_TEXT)


def _connection_line(fields: Fields) -> str:
    to = f"{fields['destination.ip']} port {fields['destination.port']}"
    sent = f", {fields['source.bytes']} bytes sent" if "source.bytes" in fields else ""
    return f"{fields['source.ip']} to {to}{sent}."


def _audit_line(fields: Fields) -> str:
    """An audit record is long, and its first thousand characters are mostly identifiers."""
    get = fields.get
    words = {
        "": f"{get('event.dataset', 'audit')}: {fields['logwarden.action']}",
        " by ": get("user.email") or get("user.name"),
        " from ": get("source.ip"),
        ", ": get("event.outcome"),
        ": ": get("event.reason"),
    }
    particulars = set()
    for name, value in fields.items():
        if found := _PARTICULARS.search(name):
            particulars.add(f"{found[found.lastindex or 0]}={' '.join(str(value).split())}")
    # The shortest come first, so that a long policy document does not crowd out the rest.
    pairs = sorted(sorted(particulars), key=len)
    head = "".join(f"{word}{value}" for word, value in words.items() if value)
    return f"{head.rstrip('.')}. {', '.join(pairs)}".strip()


def finding_of(
    event: Event,
    detector: str,
    entity: str | None = None,
    more_traces: Iterable[tuple[str, str]] = (),
    is_redacted: bool = False,
) -> Finding:
    """Makes a finding. Its default entity is the remote address, or else the host and user."""
    event = event if is_redacted else redacted(event)
    get, roles = event.fields.get, dict(roles_in(event.fields))
    ip, host, user = get("source.ip", ""), host_of(event.fields), get("user.name", "")
    is_traffic = "url.original" in event.fields or ("destination.ip" in event.fields and not user)
    let_in = get("event.outcome") == "success" and not is_traffic
    if login := get("logwarden.login"):  # the right password is enough to concern its account
        let_in = login in ("success", "interrupted")
    # Whoever is refused an action in a cloud service has already logged in to it.
    acts = "logwarden.action" in event.fields and "logwarden.login" not in event.fields
    inside = not ip or let_in or acts or "process.executable" in event.fields
    if entity is None:
        named = [("host.name", host), ("user.name", user)] if inside else [("source.ip", ip)]
        entity = entity_key(pair for pair in named if pair[1])
    traces = [(name, value) for name in _TRACES if (value := get(name))]
    traces += [*roles.items(), *more_traces]
    if inside:
        traces.append(("template", content_of_shape(event.shape)))
    if inside and (account := get("logwarden.account")):  # and not one that was merely tried
        traces.append(("logwarden.account", account))
    return Finding(
        detector=detector,
        entity=entity,
        time=event.time,
        ref=event.ref,
        text=_excerpt(event),
        ip=ip,
        host=host,
        user=user[:MAX_NAME],
        inside=inside,
        weight=get("logwarden.repeats", 1),
        # A machine that calls a hostile address is infected, whether or not the call gets through.
        refused=CONTACTED not in roles and _was_refused(event.fields),
        traces=entity_key(traces, limit=MAX_SHAPE),
        reason=get("logwarden.reason", ""),
    )


def host_of(fields: Fields) -> str:
    """A cloud service's record may name the tenant or the collector as its host. It has none."""
    return "" if "logwarden.action" in fields else fields.get("host.name", "")[:MAX_NAME]


def _was_refused(fields: Fields) -> bool:
    if status := fields.get("http.response.status_code"):
        return str(status).startswith("4")
    return fields.get("event.outcome") == "failure" or "denied" in str(fields.get("event.type"))


def is_login(fields: Fields) -> bool:
    """A successful one, and not by a Windows machine account."""
    return fields.get("logwarden.login") == "success" and "logwarden.account" in fields


def add_signal(fields: Fields, signal: str, says: str) -> None:
    """Notes a weak signal on an event, where Sigma rules can read it."""
    if signal not in (signals := fields.get("logwarden.signals", ())):
        fields["logwarden.signals"] = [*signals, signal]
        earlier = fields.get("logwarden.reason")
        fields["logwarden.reason"] = f"{earlier}; {says}" if earlier else says
