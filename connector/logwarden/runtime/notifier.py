"""One notification for each incident and each escalation, kept until its channel has taken it."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from threading import Event

from logwarden.core.errors import LogwardenError, NotificationError
from logwarden.core.records import Document, Incident, Severity, refs_in
from logwarden.core.settings import Settings
from logwarden.correlate.grouping import named_after
from logwarden.correlate.incidents import build_incident
from logwarden.outputs.documents import incident_document
from logwarden.outputs.notifications import Messenger, News, Webhook, open_channels
from logwarden.store.alerts import AlertStore, ClosureStore
from logwarden.store.database import Database, stored_now
from logwarden.store.dead_letters import DeadLetters
from logwarden.store.outbox import Notice, NoticeStore, Outbox

log = logging.getLogger(__name__)

MAX_MESSAGES = 5
QUIET_SECONDS = 600
"""People get at most MAX_MESSAGES in this time, unless one is critical. The rest is a digest."""
LONGEST_PAUSE_SECONDS = 300

_AT_A_TIME = 200


class Notifier:
    def __init__(
        self, settings: Settings, database: Database, dead_letters: DeadLetters, since: int
    ) -> None:
        """Incidents that ended before `since` are history, and nobody is told of them."""
        self.channels = open_channels(settings.notifications, settings.templates_dir)
        self._database = database
        self._notices = NoticeStore(database)
        self._dead_letters = dead_letters
        self._since = since
        self._unrecorded: dict[str, list[Notice]] = {}
        self._errors: dict[str, str] = {}

    def recall(self, incidents: Iterable[Document]) -> None:
        """Takes the cluster's documents, which say what was sent even if the state has been lost.

        Rebuilt from fewer events, an incident may be named after any of its alerts.
        """
        if not self.channels:
            return
        for ours in (incident["logwarden"] for incident in incidents):
            ids = [ours["id"], *map(named_after, ours["alert_ids"])]
            with self._database.transaction():
                if ours.get("notified") and not self._notices.told_to_all([ours["id"]]):
                    for channel in self.channels:
                        self._notices.recall(channel.id, ids, ours["notified"])

    def owed(self) -> int:
        with self._database.transaction():
            return sum(self._notices.count_owed(channel.id) for channel in self.channels)

    def queue(self) -> None:
        while True:
            with self._database.transaction():
                if not (changed := self._notices.take_changed(_AT_A_TIME)):
                    return
                for incident_id in changed if self.channels else ():
                    self._queue(incident_id)

    def send_all(self) -> None:
        """Sends every waiting notification now, for a run that is about to end."""
        self.queue()
        if failed := [channel.name for channel in self.channels if not self._try(channel)]:
            raise NotificationError(f"The next run tries {', '.join(failed)} again.")

    def serve(self, channel: Messenger | Webhook, stopping: Event, pause: float) -> None:
        """Sends one channel's notifications until the daemon stops, backing off on failure."""
        failures = 0
        while not stopping.wait(min(pause * 2**failures, LONGEST_PAUSE_SECONDS)):
            failures = 0 if self._try(channel) else min(failures + 1, 16)

    def _queue(self, incident_id: str) -> None:
        incident = self._built(incident_id)
        if incident and incident.risk and max(a.end for a in incident.alerts) >= self._since:
            for channel in self.channels:
                if incident.severity >= Severity[channel.min_severity.upper()]:
                    ids = [incident.id, *incident.former_ids[:1000]]
                    self._notices.queue(channel.id, ids, incident.severity)

    def _built(self, incident_id: str) -> Incident | None:
        with self._catching(incident_id):
            return build_incident(incident_id, self._database)
        return None

    def _catching(self, incident_id: str) -> AbstractContextManager[None]:
        def refs() -> Iterator[str]:
            yield from refs_in(AlertStore(self._database).of_incident(incident_id))

        return self._dead_letters.catching("notification", refs())

    def _try(self, channel: Messenger | Webhook) -> bool:
        try:
            self._record(channel)
            for notices in self._messages_for(channel):
                self._send(channel, notices)
        except LogwardenError as error:
            if self._errors.get(channel.id) != str(error):
                log.error("%s The notification is kept.", error)
            self._errors[channel.id] = str(error)
            return False
        self._errors.pop(channel.id, None)
        return True

    def _messages_for(self, channel: Messenger | Webhook) -> list[list[Notice]]:
        with self._database.transaction():
            owed = self._notices.owed(channel.id)
            room = MAX_MESSAGES - self._notices.sent_within(channel.id, QUIET_SECONDS)
        is_fresh = all(stored_now() - notice.queued < QUIET_SECONDS for notice in owed)
        if isinstance(channel, Webhook) or (is_fresh and len(owed) <= room):
            return [[notice] for notice in owed]
        is_due = owed and (room > 0 or owed[0].severity == Severity.CRITICAL)
        return [owed] if is_due else []

    def _send(self, channel: Messenger | Webhook, notices: list[Notice]) -> None:
        # With the disk full this fails first, so nothing is sent that could not then be recorded.
        with self._database.transaction():
            self._notices.mark_tried(channel.id, notices)
        if news := [each for each in map(self._news, notices) if each]:
            with self._catching(notices[0].incident_id):
                if isinstance(channel, Webhook):
                    channel.send(*news)
                else:
                    channel.send(news)
        self._unrecorded[channel.id] = notices
        self._record(channel)

    def _record(self, channel: Messenger | Webhook) -> None:
        if notices := self._unrecorded.get(channel.id):
            with self._database.transaction():
                self._notices.mark_sent(channel.id, notices)
                Outbox(self._database).add("incidents", [each.incident_id for each in notices])
            del self._unrecorded[channel.id]

    def _news(self, notice: Notice) -> News | None:
        """The notice's incident, or None if it was closed or cleared in the meantime."""
        with self._database.transaction():
            id = AlertStore(self._database).merged_into(notice.incident_id) or notice.incident_id
            incident = self._built(id)
            if not (incident and incident.risk) or ClosureStore(self._database).is_closed(id):
                return None
        with self._catching(id):
            return News(incident_document(incident), bool(notice.is_escalation))
        return None
