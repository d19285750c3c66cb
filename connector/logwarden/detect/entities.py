"""Statistics of ordinary events: who logs in from where, and how many share an address or host."""

from collections.abc import Iterator
from zlib import crc32

from logwarden.core.addresses import is_internal
from logwarden.core.records import DAY, Event, Fields, Finding, Login
from logwarden.core.redaction import redacted
from logwarden.detect.behaviour import FirstSeen
from logwarden.detect.findings import MAX_NAME, entity_values, excerpt, host_of, is_login
from logwarden.detect.other_tools import WEAK_SIGNAL
from logwarden.parsers.marking import account_of
from logwarden.store.baseline import LoginStore, Sighting, SightingStore
from logwarden.store.database import Database

# The same name on two hosts is not the same person.
_BUILT_IN = frozenset(
    [
        *("root", "admin", "nobody", "daemon", "ubuntu", "ec2-user", "www-data", "apache", "nginx"),
        *("administrator", "system", "local service", "network service", "anonymous logon"),
    ]
)
_TELLING = frozenset({"user.name", "source.ip", "host.ip"})

_CALLER_GROUPS = 5
"""A destination's callers are counted by their hash, so that a popular one takes few rows."""
_FEW_CALLERS = 2
_SHARED = 3
_NEW_FOR = 2 * DAY


def is_personal(account: str) -> bool:
    account = account.lower()
    return not (account in _BUILT_IN or account.endswith("$") or account[:4] in ("dwm-", "umfd"))


def is_a_rare_destination(finding: Finding, sightings: SightingStore) -> bool:
    """Whether the site began to contact it lately, and from only a few machines."""
    destination = entity_values(finding.traces).get("destination.ip", "")
    earlier, now = (
        sightings.count("callers_of", destination, 0, until)
        for until in (finding.time - _NEW_FOR, finding.time)
    )
    return not earlier and now <= _FEW_CALLERS


def is_a_shared_address(finding: Finding, sightings: SightingStore) -> bool:
    return sightings.count("accounts_at", finding.ip, 0, finding.time, limit=_SHARED) == _SHARED


class EntityStats:
    def __init__(self, database: Database) -> None:
        self._sightings = SightingStore(database)
        self._logins = LoginStore(database)
        self._first_seen = FirstSeen[Sighting]()

    def observe(self, events: list[Event]) -> None:
        telling = [event for event in events if not _TELLING.isdisjoint(event.fields)]
        firsts = self._first_seen.among(relations_in(telling))
        self._sightings.record_all({sighting: event.time for sighting, event in firsts.items()})
        self._logins.add(_login(event) for event in telling if is_login(event.fields))


def _login(event: Event) -> Login:
    fields = redacted(event).fields
    address, user = fields.get("source.ip", ""), fields["user.name"][:MAX_NAME]
    return Login(event.time, event.ref, excerpt(event), address, host_of(fields), user)


def relations_in(events: list[Event]) -> Iterator[tuple[Sighting, Event]]:
    return ((sighting, event) for event in events for sighting in _relations(event.fields))


def _relations(fields: Fields) -> Iterator[Sighting]:
    get = fields.get
    host, address = host_of(fields).lower(), get("source.ip")
    if address and get("logwarden.connection") == "outbound":
        yield "callers_of", fields["destination.ip"], str(crc32(address.encode()) % _CALLER_GROUPS)
    if host and (own := get("host.ip")):
        for each in own[:20] if type(own) is list else [own]:
            yield "hosts_at", str(each), host
    if "logwarden.category" in fields or get("logwarden.tool_alert", 0) >= WEAK_SIGNAL:
        if address:
            yield "attackers_of", str(get("destination.ip", host))[:MAX_NAME], address
    elif "url.original" in fields:
        if address and "user_agent.original" in fields and is_internal(address):
            yield "browsers_at", address, fields["user_agent.original"][:MAX_NAME]
    elif (user := get("user.name")) and get("event.outcome") != "failure" and is_personal(user):
        user = account_of(user)
        if address and is_login(fields):
            yield "accounts_at", address, user
        if host and (not address or is_login(fields)):
            yield "accounts_on", host, user
            yield "hosts_of", user, host
