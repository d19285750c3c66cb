"""Ordinary events that give alerts their meaning: who logged in from where, and who shares what."""

from collections.abc import Iterator

from logwarden.detect.findings import MAX_NAME, excerpt, is_login
from logwarden.detect.firsts import Firsts
from logwarden.detect.other_tools import WEAK_SIGNAL
from logwarden.normalize.addresses import is_internal
from logwarden.normalize.redaction import redacted
from logwarden.records import Event, Fields, Login
from logwarden.state.database import Database
from logwarden.state.habits import Habit, HabitStore
from logwarden.state.logins import LoginStore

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


class Surroundings:
    def __init__(self, database: Database) -> None:
        self._habits = HabitStore(database)
        self._logins = LoginStore(database)
        self._firsts = Firsts[Habit]()

    def observe(self, events: list[Event]) -> None:
        telling = [event for event in events if not _TELLING.isdisjoint(event.fields)]
        firsts = self._firsts.among(sightings_in(telling))
        self._habits.record_all({habit: event.time for habit, event in firsts.items()})
        self._logins.add(_login(event) for event in telling if is_login(event.fields))


def _login(event: Event) -> Login:
    fields = redacted(event).fields
    names = (fields.get(name, "")[:MAX_NAME] for name in Login.FIELDS)
    return Login(event.time, event.ref, excerpt(event), *names)


def sightings_in(events: list[Event]) -> Iterator[tuple[Habit, Event]]:
    return ((habit, event) for event in events for habit in _sightings(event.fields))


def _sightings(fields: Fields) -> Iterator[Habit]:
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
