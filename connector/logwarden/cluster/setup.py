"""Creating logwarden's indices."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.mappings import FIELDS, FORMAT_VERSION, nested
from logwarden.errors import ClusterError
from logwarden.records import Document

log = logging.getLogger(__name__)


def install(cluster: Cluster, prefix: str, indices: Mapping[str, Document] = FIELDS) -> None:
    """Creates what is missing and upgrades what is older. Safe to repeat."""
    for kind, fields in indices.items():
        index = f"{prefix}-{kind}"
        mappings = {
            "dynamic": "false",
            "_meta": {"logwarden": {"format_version": FORMAT_VERSION}},
            "properties": nested(fields, via="properties"),
        }
        try:
            cluster.request("PUT", f"/{index}", {"mappings": mappings})
        except RefusedError as error:
            if error.kind != "resource_already_exists_exception":
                raise
            if _stored_format(cluster, index) < FORMAT_VERSION:
                _upgrade(cluster, index, mappings)


def _upgrade(cluster: Cluster, index: str, mappings: Document) -> None:
    """Each format so far only adds fields, so earlier documents stay as they are."""
    try:
        cluster.request("PUT", f"/{index}/_mapping", mappings)
    except RefusedError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        log.warning("The new fields of %s are stored, but cannot yet be searched. %s", index, error)


def _stored_format(cluster: Cluster, index: str) -> int:
    (existing,) = cluster.request("GET", f"/{index}/_mapping").values()
    ours = existing["mappings"].get("_meta", {}).get("logwarden", {})
    version: int = ours.get("format_version", 0)
    if version > FORMAT_VERSION:
        raise ClusterError(f"{index} was written by a newer logwarden. Upgrade to use it.")
    return version
