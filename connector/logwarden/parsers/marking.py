"""What an event is, whichever product logged it: a login, an audit record, a connection or a query.

Rules are written once for each of these, on the `logwarden.*` fields that are set here.
"""

import re
from functools import cache

lazy from publicsuffixlist import PublicSuffixList

from logwarden.core.addresses import is_internal
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.audit import mark_audit_record

_TELLING = frozenset(
    {"event.outcome", "event.action", "user.name", "destination.ip", "dns.question.name"}
)
_ACCOUNTS = ("user.email", "source.user.name", "client.user.name", "user.target.name", "user.id")
_FAILURES, _SUCCESSES = ("fail", "den", "reject", "false"), ("succe", "ok", "accept", "true")
_LOGOUT = re.compile(r"(?i)log(?:ged)?.?o(?:ut|ff)|sign.?out|session.?(?:end|clos)|'end'")
_SERVERS = (22, 25, 53, 80, 443, 993, 8080, 8443)
_UNANSWERED = ("S0", "REJ", "RSTOS0", "SH")
_SHARED_RANGES = re.compile(r"(?:22[4-9]|23\d|255)\.|ff\w\w:")


def mark_activity(fields: Fields) -> None:
    if _TELLING.isdisjoint(fields):
        return
    if outcome := fields.get("logwarden.login") or _login_outcome(fields):
        fields["logwarden.login"] = outcome
    mark_audit_record(fields)
    if outcome:
        fields["logwarden.target"] = target_of(fields)
    if outcome or "logwarden.action" in fields:
        _name_the_account(fields)
    if "source.ip" in fields:
        if "dns.question.name" in fields:
            _split_the_name(fields)
        elif "destination.ip" in fields and "destination.port" in fields and not outcome:
            _describe_the_connection(fields)


def account_of(name: str) -> str:
    """`CORP\\Ana`, `ana@corp.example` and `ana` are one account."""
    return (name.rpartition("\\")[2].partition("@")[0] or name).lower()[:200]


def target_of(fields: Fields) -> str:
    """The machine or service that a login or an attack was aimed at."""
    names = ("host.name", "destination.ip", "event.dataset", "process.name")
    known = filter(None, map(fields.get, names[2:] if "logwarden.action" in fields else names))
    return str(next(known, "unknown"))


def _login_outcome(fields: Fields) -> str | None:
    get = fields.get
    if "authentication" not in str(get("event.category")):
        is_refused = str(get("http.response.status_code")) == "401" and "user.name" in fields
        return "failure" if is_refused else None
    outcome = str(get("event.outcome")).lower()
    if outcome.startswith(_FAILURES):
        return "failure"
    is_a_logout = _LOGOUT.search(f"{get('event.action')} {[get('event.type')]}")
    return "success" if outcome.startswith(_SUCCESSES) and not is_a_logout else None


def _name_the_account(fields: Fields) -> None:
    if "user.name" not in fields and (name := next(filter(None, map(fields.get, _ACCOUNTS)), "")):
        fields["user.name"] = str(name[0] if type(name) is list else name)
    # Windows machines log in to each other all day.
    if not (name := fields.get("user.name", "$")).endswith("$"):
        fields.setdefault("logwarden.account", account_of(name))


def _describe_the_connection(fields: Fields) -> None:
    get = fields.get
    source, destination = fields["source.ip"], fields["destination.ip"]
    own, ports = get("logwarden.own", ()), (get("source.port"), fields["destination.port"])
    if ports[0] in _SERVERS and type(ports[1]) is int and ports[1] >= 1024:
        return  # a flow log lists a server's reply as a flow of its own
    if not (
        is_internal(source)
        or source in own
        or get("zeek.connection.local_orig") is True
        or get("network.direction") in ("outbound", "egress")
    ):
        direction = "inbound"
    elif is_internal(destination) or destination in own or _SHARED_RANGES.match(destination):
        direction = "internal"
    else:
        direction = "internal" if get("zeek.connection.local_resp") is True else "outbound"
    fields["logwarden.connection"] = direction
    if "denied" in str(get("event.type")) or get("zeek.connection.state") in _UNANSWERED:
        fields["logwarden.unanswered"] = True


def _split_the_name(fields: Fields) -> None:
    name = str(fields["dns.question.name"])[:255].lower().rstrip(".")
    if domain := _suffixes().privatesuffix(name):
        fields["logwarden.domain"] = domain
        fields["logwarden.subdomain"] = name.removesuffix(domain).rstrip(".")


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


PARSER = Parser(
    categories={
        "logwarden.login": "login",
        "logwarden.connection": "connection",
    }
)
