"""One index pattern that the daemon follows. Its failure is its own."""

import logging
from functools import partial

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.search import NoIndexError
from logwarden.core.clock import now
from logwarden.core.errors import ClusterError, LogwardenError
from logwarden.core.records import DAY, MINUTE
from logwarden.core.settings import Settings
from logwarden.core.shape import mask
from logwarden.inputs.follow import Follower, Reader
from logwarden.inputs.indices import INGEST_TIME, BlindSpot, blind_spots, by_arrival, by_event_time
from logwarden.store.database import Database

log = logging.getLogger(__name__)

CHECK_EVERY = 10 * MINUTE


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
        self._search = by_event_time(cluster, pattern)
        self._followers = [self._follow(it, since=since) for it in by_arrival(self._search)]
        self._blind_spots: list[BlindSpot] = []
        self._checked_at = 0
        self.whole_at = now()
        """When it was last read without a fault."""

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
            self._check_blind_spots()
            gaps = self._poll()
            gaps += [spot.text for spot in self._blind_spots if spot.is_fault]
            self.error = ClusterError(" ".join(gaps)) if gaps else None
        except LogwardenError as error:
            faults = [spot.text for spot in self._blind_spots if spot.is_fault]
            is_hidden = faults and isinstance(error, NoIndexError)
            self.error = ClusterError(" ".join(faults)) if is_hidden else error
        if self.error and not self.is_absent and str(self.error) != str(earlier):
            log.error("Cannot read all of %s, and will keep trying: %s", self.pattern, self.error)
        if not self.error:
            self.whole_at = now()
        if earlier and not self.error:
            log.info("Reading %s.", self.pattern)

    def _check_blind_spots(self) -> None:
        if now() - self._checked_at > CHECK_EVERY:
            found = list(blind_spots(self._followers[-1].search, self.position))
            known = {mask(spot.text) for spot in self._blind_spots}  # whatever their counts
            for spot in found:
                if not spot.is_fault and mask(spot.text) not in known:
                    log.warning("%s", spot.text)
            self._blind_spots, self._checked_at = found, now()

    def _poll(self) -> list[str]:
        """Returns what could not be read. Its counts will differ, so it is read once it can be."""
        gaps = self._search.gaps if self._search.gaps is not None else set()
        gaps.clear()
        try:
            for follower in self._followers:
                follower.poll(now())
        except RefusedError as error:
            if INGEST_TIME not in str(error) or len(self._followers) == 1:
                raise
            gaps.add(str(error))
        if len(self._followers) == 1 or not any(INGEST_TIME in gap for gap in gaps):
            return sorted(gaps)
        log.warning(
            "%s has an %s that is no date. Following @timestamp.", self.pattern, INGEST_TIME
        )
        self._followers = [self._follow(self._search, since=self.since)]
        return self._poll()
