"""The files that `make kibana` generated, fitted to one index prefix and space."""

import json
from uuid import UUID, uuid5

from logwarden import bundled
from logwarden.cluster.mappings import index_names
from logwarden.records import Document, stable_id
from logwarden.settings import Settings

DEFAULT_SPACE = "default"
_BUILT_FOR = "logwarden"


def saved_objects(settings: Settings, space: str) -> list[Document]:
    prefix = settings.index_prefix
    objects = _read("objects.ndjson", prefix, space)
    ours = dict(zip(index_names(_BUILT_FOR), index_names(prefix), strict=True))
    logs = ",".join(filter(None, map(str.strip, settings.index.split(","))))
    for view in (each["attributes"] for each in objects if each["type"] == "index-pattern"):
        view["title"] = ours.get(view["title"], logs)
    return objects


def detection_rule(settings: Settings, space: str) -> Document:
    prefix = settings.index_prefix
    (rule,) = _read("rule.ndjson", prefix, space)
    if prefix != _BUILT_FOR:
        rule["rule_id"] = str(uuid5(UUID(rule["rule_id"]), prefix))
    return rule | {"index": [f"{prefix}-alerts"]}


def object_id(name: str, prefix: str, space: str) -> str:
    """Kibana replaces an id that another space holds, which would break the links to it."""
    is_as_built = (prefix, space) == (_BUILT_FOR, DEFAULT_SPACE)
    return f"logwarden-{'' if is_as_built else stable_id(prefix, space)[:8]}-{name}"


def _read(name: str, prefix: str, space: str) -> list[Document]:
    """Ids are replaced as text, because they also stand in addresses and in JSON within JSON."""
    text = (bundled.KIBANA / name).read_text("utf-8")
    text = text.replace(object_id("", _BUILT_FOR, DEFAULT_SPACE), object_id("", prefix, space))
    text = text.replace(f"[{_BUILT_FOR}]", f"[{prefix}]")
    return list(map(json.loads, text.splitlines()))
