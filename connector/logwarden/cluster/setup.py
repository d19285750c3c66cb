"""Creating logwarden's indices."""

from logwarden.cluster.client import Cluster, RefusedError
from logwarden.cluster.mappings import FIELDS, FORMAT_VERSION, nested
from logwarden.errors import ClusterError
from logwarden.records import Document


def install(cluster: Cluster, prefix: str) -> None:
    """Creates what is missing and adds new fields. Safe to repeat."""
    for kind, fields in FIELDS.items():
        index = f"{prefix}-{kind}"
        mappings = {
            "dynamic": "false",
            "_meta": {"logwarden_format": FORMAT_VERSION},
            "properties": nested(fields, via="properties"),
        }
        try:
            cluster.request("PUT", f"/{index}", {"mappings": mappings})
        except RefusedError as error:
            if error.kind != "resource_already_exists_exception":
                raise
            _upgrade(cluster, index, mappings)


def _upgrade(cluster: Cluster, index: str, mappings: Document) -> None:
    for existing in cluster.request("GET", f"/{index}/_mapping").values():
        if existing["mappings"].get("_meta", {}).get("logwarden_format", 0) > FORMAT_VERSION:
            raise ClusterError(f"{index} was written by a newer logwarden. Upgrade to use it.")
    cluster.request("PUT", f"/{index}/_mapping", mappings)
