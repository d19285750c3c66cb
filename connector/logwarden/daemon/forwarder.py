"""A daemon that takes some of the sources off the lead, and sends it what it has sifted."""

from contextlib import ExitStack

from logwarden.cluster.parcels import Parcels
from logwarden.connection import Connection
from logwarden.daemon.following import Daemon
from logwarden.daemon.reloading import Reloader
from logwarden.normalize.clock import now
from logwarden.normalize.events import Normalizer
from logwarden.records import Raw, stable_id
from logwarden.settings import Settings
from logwarden.sieve import Sieve


class Forwarder(Daemon):
    def __init__(self, settings: Settings, since: int, resources: ExitStack) -> None:
        connection = Connection(settings, role=f"-forwarder-{stable_id(settings.index)[:8]}")
        super().__init__(settings, since, connection, resources)
        self._normalizer = Normalizer.of(settings)
        self._sieve = Sieve(settings)
        self._reloader = Reloader(settings)
        self._parcels = Parcels(connection.cluster, settings.index_prefix)
        self._parcels.prepare()

    def process(self, records: list[Raw]) -> None:
        """The page counts as read only once the cluster has taken its parcel."""
        events = self._normalizer.normalize(records)
        passed, rest = self._sieve.sift(events, redacting=True)
        rest.failures.extend(self._normalizer.take_failures())
        if events or rest.failures:
            self._parcels.send((passed, rest), events[0].time if events else now())

    def _before_poll(self) -> None:
        self._sieve.policy = self._reloader.newer_than(self._sieve.policy) or self._sieve.policy

    def _deliver(self) -> None:
        self._report()

    def _finish(self) -> None:
        self._parcels.refresh()
