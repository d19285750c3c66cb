"""One index pattern that the daemon follows. Its failure is its own."""

import logging

from logwarden.cluster.client import Cluster
from logwarden.cluster.search import NoIndexError
from logwarden.errors import LogwardenError
from logwarden.normalize.clock import now
from logwarden.records import DAY
from logwarden.settings import Settings
from logwarden.sources.follow import Follower, Reader
from logwarden.sources.indices import by_arrival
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
        self._followers = [
            Follower(search, database, reader, since, retention)
            for search in by_arrival(cluster, settings, pattern)
        ]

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
        earlier, self.error = self.error, None
        try:
            for follower in self._followers:
                follower.poll(now())
        except LogwardenError as error:
            self.error = error
        if self.error and not self.is_absent and str(self.error) != str(earlier):
            log.error("Cannot read %s, and will keep trying: %s", self.pattern, self.error)
        if earlier and not self.error:
            log.info("Reading %s.", self.pattern)
