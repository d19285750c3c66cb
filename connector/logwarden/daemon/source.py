"""One index pattern that the daemon follows. Its failure is its own."""

import logging
from dataclasses import replace
from functools import partial

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.search import NoIndexError
from logwarden.errors import LogwardenError
from logwarden.normalize.clock import now
from logwarden.records import DAY
from logwarden.settings import Settings
from logwarden.sources.follow import Follower, Reader
from logwarden.sources.indices import INGEST_TIME, by_arrival, by_event_time
from logwarden.state.database import Database

log = logging.getLogger(__name__)


class Source:
    def __init__(
        self,
        pattern: str,
        since: int,
        cluster: Cluster,
        database: Database,
        reader: Reader,
        settings: Settings,
    ) -> None:
        self.pattern = pattern
        self.error: LogwardenError | None = None
        retention = round(settings.daemon.retention_days * DAY)
        self._follow = partial(Follower, database=database, reader=reader, retention=retention)
        searches = by_arrival(cluster, settings, pattern)
        self._followers = [self._follow(search, since=since) for search in searches]
        self._by_event_time = replace(by_event_time(cluster, settings), pattern=pattern)

    @property
    def since(self) -> int:
        return min(follower.cursor.since for follower in self._followers)

    @property
    def position(self) -> int:
        """All that had arrived by this time has been read."""
        return min(follower.cursor.position for follower in self._followers)

    @property
    def events(self) -> int:
        return sum(follower.events for follower in self._followers)

    @property
    def is_absent(self) -> bool:
        """Most sites have only some of the usual patterns, so this is no fault by itself."""
        return isinstance(self.error, NoIndexError)

    def poll(self) -> None:
        earlier = self.error
        try:
            self._poll()
            self.error = None
        except LogwardenError as error:
            self.error = error
        if self.error and not self.is_absent and str(self.error) != str(earlier):
            log.error("Cannot read %s, and will keep trying: %s", self.pattern, self.error)
        if earlier and not self.error:
            log.info("Reading %s.", self.pattern)

    def _poll(self) -> None:
        try:
            for follower in self._followers:
                follower.poll(now())
        except RefusedError as error:
            if INGEST_TIME not in str(error) or len(self._followers) == 1:
                raise
            log.warning(
                "%s has an %s that is no date. Following @timestamp.", self.pattern, INGEST_TIME
            )
            self._followers = [self._follow(self._by_event_time, since=self.since)]
            self._poll()
