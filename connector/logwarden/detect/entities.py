"""Statistics of ordinary events: who logs in from where, and how many share an address or host."""

from collections.abc import Iterator

from logwarden.core.addresses import is_internal
from logwarden.core.records import Event, Fields, Login
from logwarden.core.redaction import redacted
from logwarden.detect.behaviour import FirstSeen
from logwarden.detect.findings import MAX_NAME, excerpt, is_login
from logwarden.detect.other_tools import WEAK_SIGNAL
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


def is_personal(account: str) -> bool:
    account = account.lower()
    return not (account in _BUILT_IN or account.endswith("$") or account[:4] in ("dwm-", "umfd"))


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
    names = (fields.get(name, "")[:MAX_NAME] for name in Login.FIELDS)
    return Login(event.time, event.ref, excerpt(event), *names)


def relations_in(events: list[Event]) -> Iterator[tuple[Sighting, Event]]:
    return ((sighting, event) for event in events for sighting in _relations(event.fields))


def _relations(fields: Fields) -> Iterator[Sighting]:
    get = fields.get
    host, address = get("host.name", "")[:MAX_NAME].lower(), get("source.ip")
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
        user = user[:MAX_NAME].lower()
        if address and is_login(fields):
            yield "accounts_at", address, user
        if host and (not address or is_login(fields)):
            yield "accounts_on", host, user
            yield "hosts_of", user, host
