"""Which side of an event is the site's own, and which the attacker's, as far as it shows."""

from collections.abc import Iterator

from logwarden.core.addresses import FORWARDED_FOR, is_internal
from logwarden.core.records import Fields

# The traces that a finding keeps of this.
OWN = "own.ip"
"""Its source address is one of the site's, although it is public."""
CONTACTED = "contacted.ip"
"""The hostile address that one of the site's machines connected to."""
PROXY = "proxy.ip"
"""Its source address is, or seems to be, a proxy of the site's that passed the request on."""
GUESSED = "guessed.ip"
"""Its source address was picked out by the LLM, and no user has confirmed that reading."""
CLOUD = "cloud"
"""It happened in a cloud or identity service, whatever host collected it."""

# Their `source.ip` is the address of the machine that they protect.
_ON_ENDPOINTS = ("crowdstrike", "endpoint", "sentinel_one", "carbon_black", "microsoft_defender")
_CLOUDS = frozenset({"aws", "azure", "gcp"})
_SERVICES = _CLOUDS | {"auth0", "github", "gitlab", "google_workspace", "o365", "okta"}


def roles_in(fields: Fields) -> Iterator[tuple[str, str]]:
    get = fields.get
    service = get("event.dataset", "").partition(".")[0]
    is_on_a_machine = service in _CLOUDS and ("host.id" in fields or "url.original" in fields)
    is_in_a_service = service in _SERVICES or _is_about_an_account(fields)
    if "logwarden.action" in fields or (is_in_a_service and not is_on_a_machine):
        yield CLOUD, service or "a service"
    if get("logwarden.reading") == "unconfirmed" and "source.ip" in fields:
        yield GUESSED, fields["source.ip"]
    if (source := get("source.ip")) and _is_own(source, fields):
        if not is_internal(source):
            yield OWN, source
        if "logwarden.is_proxy" in fields or FORWARDED_FOR in fields:
            yield PROXY, source
        if _is_a_hostile_destination(fields):
            yield CONTACTED, fields["destination.ip"]


def _is_about_an_account(fields: Fields) -> bool:
    """Another tool's alert that names an account, and no machine."""
    names_a_machine = not fields.keys().isdisjoint(("host.name", "destination.ip", "process.name"))
    return "logwarden.tool_alert" in fields and "user.name" in fields and not names_a_machine


def _is_own(source: str, fields: Fields) -> bool:
    get = fields.get
    if is_internal(source) or source in get("logwarden.own", ()):
        return True
    if (direction := get("network.direction")) in ("inbound", "ingress"):
        return False
    return (
        direction in ("outbound", "egress", "internal")
        or ("process.executable" in fields and "destination.ip" in fields)
        or ("process.name" in fields and get("event.dataset", "").startswith(_ON_ENDPOINTS))
    )


def _is_a_hostile_destination(fields: Fields) -> bool:
    """Whether a tool reports a call to the attacker, and not to a resolver or a scan's target."""
    get = fields.get
    destination = get("destination.ip")
    return bool(
        destination
        and "logwarden.tool_alert" in fields
        and not (is_internal(destination) or destination in get("logwarden.own", ()))
        and str(get("destination.port")) != "53"
        and destination not in (get("alert.target.ip"), get("suricata.eve.alert.target.ip"))
        and "scan" not in fields["rule.name"].lower()
    )
