"""The index through which forwarders hand what they have sifted to the lead daemon."""

import logging
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from http import HTTPStatus

from msgspec import json

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.mappings import PARCEL_FIELDS
from logwarden.cluster.setup import install
from logwarden.records import Event, Rest, stable_id

log = logging.getLogger(__name__)

Parcel = tuple[list[Event], Rest]

_AT_A_TIME = 10_000


class Parcels:
    def __init__(self, cluster: Cluster, prefix: str) -> None:
        self._cluster = cluster
        self._prefix = prefix
        self._index = f"{prefix}-parcels"
        self._damaged: set[str] = set()

    def prepare(self) -> None:
        install(self._cluster, self._prefix, PARCEL_FIELDS)

    def send(self, parcel: Parcel, time: int) -> None:
        content = b64encode(zlib.compress(json.encode(parcel), 1)).decode()
        id = stable_id(content)
        document = {"@timestamp": time, "logwarden": {"id": id, "parcel": content}}
        self._cluster.request("PUT", f"/{self._index}/_doc/{id}", document)

    def refresh(self) -> None:
        self._cluster.request("POST", f"/{self._index}/_refresh")

    def take(self) -> Iterator[Parcel]:
        """Those that wait now, oldest first. Each is deleted once the caller is done with it."""
        body = {
            "size": _AT_A_TIME,
            "_source": False,
            "sort": [{"@timestamp": {"order": "asc", "unmapped_type": "date"}}],
        }
        for hit in self._cluster.hits(self._index, body):
            path = f"/{self._index}/_doc/{hit['_id']}"
            if path not in self._damaged and (parcel := self._opened(path)):
                yield parcel
                self._cluster.request("DELETE", path)

    def _opened(self, path: str) -> Parcel | None:
        try:
            content = self._cluster.request("GET", path)["_source"]["logwarden"]["parcel"]
            return json.decode(zlib.decompress(b64decode(content)), type=Parcel)
        except RefusedError as error:
            if error.status != HTTPStatus.NOT_FOUND:  # a search can still list a deleted one
                raise
        except KeyError, TypeError, ValueError, zlib.error:
            log.error("The parcel %s is damaged, and was left as it is.", path)
            self._damaged.add(path)
        return None
