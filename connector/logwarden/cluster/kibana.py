"""Imports the generated dashboards and detection rule into Kibana."""

import json
import logging
import re
from http import HTTPStatus
from typing import Any
from uuid import UUID, uuid5

import httpx
from elastic_transport import HttpHeaders, TlsError, TransportError, Urllib3HttpNode
from elastic_transport.client_utils import url_to_node_config
from pydantic import HttpUrl, ValidationError

from logwarden.cluster.client import RefusedError, authorization, tls_options
from logwarden.cluster.mappings import index_names
from logwarden.core.display import listed
from logwarden.core.errors import ClusterError, UsageError
from logwarden.core.records import Document, stable_id
from logwarden.core.settings import KIBANA, ClusterSettings, Settings

log = logging.getLogger(__name__)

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
    text = (KIBANA / name).read_text("utf-8")
    text = text.replace(object_id("", _BUILT_FOR, DEFAULT_SPACE), object_id("", prefix, space))
    text = text.replace(f"[{_BUILT_FOR}]", f"[{prefix}]")
    return list(map(json.loads, text.splitlines()))


OLDEST = (8, 14)
_ADVICE = {
    401: "It is sent the cluster's credentials. Check elasticsearch.api_key, or the password.",
    403: "The account lacks a privilege; see docs/reference/kibana.md.",
    404: "Check the address, with its base path if Kibana has one.",
    503: "It may still be starting.",
}


class Kibana:
    def __init__(self, address: str, space: str | None, settings: Settings) -> None:
        self._settings = settings
        self._space = DEFAULT_SPACE if space is None else space
        if not re.fullmatch(r"[a-z0-9_-]+", self._space):
            raise UsageError("--space takes a space's id, which has only a-z, 0-9, _ and -.")
        self._in_space = "" if self._space == DEFAULT_SPACE else f"/s/{self._space}"
        self._node = _connect(_checked(address), settings.elasticsearch)
        self._url = self._node.base_url

    def import_dashboards(self) -> str:
        """Returns the address of the overview."""
        self._check_version()
        self._check_space()
        objects = saved_objects(self._settings, self._space)
        self._import("/api/saved_objects/_import", objects)
        overview = object_id("overview", self._settings.index_prefix, self._space)
        return f"{self._url}{self._in_space}/app/dashboards#/view/{overview}"

    def import_rule(self) -> str | None:
        """Returns the rule's name, or nothing if this Kibana has no Security app."""
        rule = detection_rule(self._settings, self._space)
        try:
            self._import("/api/detection_engine/rules/_import", [rule])
        except ClusterError as error:
            if isinstance(error, RefusedError) and error.status == HTTPStatus.NOT_FOUND:
                log.warning("The detection rule was left out: this Kibana has no Security app.")
                return None
            raise ClusterError(
                f"The dashboards are imported, but the detection rule is not. {error}"
            ) from error
        return str(rule["name"])

    def _check_version(self) -> None:
        answer = self._request("GET", "/api/status")
        if not isinstance(answer.get("status"), dict):
            raise self._not_kibana()
        # Kibana tells its version only to some accounts.
        number = answer.get("version", {}).get("number")
        if number and tuple(map(int, re.findall(r"\d+", number))) < OLDEST:
            raise ClusterError(
                f"{self._url} is version {number}. The dashboards need Kibana "
                f"{OLDEST[0]}.{OLDEST[1]} or later; OpenSearch Dashboards cannot show them."
            )

    def _check_space(self) -> None:
        """Kibana would import into a space that does not exist, and report success."""
        try:
            if self._in_space:
                self._request("GET", f"/api/spaces/space/{self._space}")
        except RefusedError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise ClusterError(f"{self._url} has no space {self._space}.") from error
            raise

    def _import(self, api: str, objects: list[Document]) -> None:
        content = "".join(f"{json.dumps(each)}\n" for each in objects).encode()
        upload = {"file": ("logwarden.ndjson", content, "application/x-ndjson")}
        answer = self._request("POST", f"{self._in_space}{api}?overwrite=true", upload)
        if answer.get("errors") or answer.get("success") is not True:
            faults = listed(list(map(_fault, answer.get("errors") or [])), 5)
            raise ClusterError(f"Kibana rejected {faults or 'the import, and gave no reason'}.")

    def _request(self, method: str, path: str, files: Any = None) -> Document:
        form = httpx.Request(method, self._url, files=files)  # only to encode the upload
        headers = HttpHeaders({"kbn-xsrf": "true", **authorization(self._settings.elasticsearch)})
        if files:
            headers["content-type"] = form.headers["content-type"]
        try:
            meta, body = self._node.perform_request(method, path, form.read() or None, headers)
        except TransportError as error:
            cause = error.errors[0].__cause__ or error.errors[0]
            advice = (
                " See docs/reference/kibana.md on certificates."
                if isinstance(error, TlsError)
                else ""
            )
            raise ClusterError(f"Cannot reach Kibana at {self._url}: {cause}.{advice}") from error
        if location := meta.headers.get("location"):
            raise ClusterError(
                f"{self._url} redirects to {location[:200]}, where credentials are not sent. "
                "Give Kibana's own address, with its base path if it has one."
            )
        answer = _object_in(body)
        if meta.status != HTTPStatus.OK and (meta.status in _ADVICE or "message" in answer):
            reason = f": {answer['message']}"[:300] if "message" in answer else ""
            message = f"{self._url} answered {meta.status} to {method} {path}{reason.rstrip('.')}."
            raise RefusedError(f"{message} {_ADVICE.get(meta.status, '')}".strip(), meta.status, "")
        if meta.status != HTTPStatus.OK or not answer:
            raise self._not_kibana(f": it answered {meta.status} to {method} {path}")
        return answer

    def _not_kibana(self, detail: str = "") -> ClusterError:
        return ClusterError(f"{self._url} does not answer as Kibana does{detail}.")


def _checked(address: str) -> HttpUrl:
    """No message repeats the address, which may hold a password."""
    try:
        url = HttpUrl(address)
    except ValidationError:
        raise UsageError("--kibana takes an address like https://kibana.example:5601.") from None
    if url.username or url.password:
        raise UsageError("Give credentials as elasticsearch settings, not inside --kibana.")
    if url.query or url.fragment or re.search(r"/s/[^/]+/?$", url.path or ""):
        raise UsageError("--kibana takes Kibana's root, not a page. Name a space with --space.")
    return url


def _connect(url: HttpUrl, settings: ClusterSettings) -> Urllib3HttpNode:
    """The cluster's own transport: it knows fingerprints, and follows no redirect or proxy."""
    try:
        tls = tls_options(settings) if url.scheme == "https" else {}
        options = {"request_timeout": settings.timeout_seconds} | tls
        config = url_to_node_config(str(url).rstrip("/"), use_default_ports_for_scheme=True)
        return Urllib3HttpNode(config.replace(**options))
    except (ValueError, OSError) as error:
        raise UsageError(
            f"The elasticsearch settings cannot be used for Kibana: {error}"
        ) from error


def _object_in(body: bytes) -> Document:
    try:
        answer = json.loads(body)
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}


def _fault(failure: Document) -> str:
    error = failure.get("error", {})
    name = failure.get("rule_id") or failure.get("id")
    return f"{name} ({error.get('message') or error.get('type')})"
