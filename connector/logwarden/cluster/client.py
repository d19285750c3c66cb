"""One client for Elasticsearch and OpenSearch.

It uses the `elasticsearch` package's transport, because its high-level methods refuse OpenSearch.
"""

import re
import ssl
from base64 import b64encode
from functools import cached_property, partial
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
import stamina
from elastic_transport import SerializationError, Serializer, TransportError
from elasticsearch import Elasticsearch
from pydantic import SecretStr

from logwarden.core.decoding import load_json
from logwarden.core.errors import ClusterError, UsageError
from logwarden.core.records import Document
from logwarden.core.settings import ClusterSettings

type Body = Document | list[Document] | None
"""A list is sent as NDJSON."""

TRANSIENT = (429, 502, 503, 504)
_ADVICE = {
    401: " Check elasticsearch.api_key, or the username and password.",
    403: " The account lacks a privilege; see docs/guides/connect-a-cluster.md.",
}


class RefusedError(ClusterError):
    def __init__(self, message: str, status: int, kind: str) -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind

    def __reduce__(self) -> tuple[type, tuple[str, int, str]]:
        """Lets a worker process send this error to its parent."""
        return type(self), (str(self), self.status, self.kind)


class TransientError(ClusterError):
    """Worth another try."""


class _Json(Serializer):
    mimetype = "application/json"

    def loads(self, data: bytes) -> Any:
        try:
            return load_json(data)
        except ValueError as error:
            raise SerializationError(f"its answer is not JSON ({error})") from None

    def dumps(self, data: Any) -> bytes:
        return msgspec.json.encode(data)


backing_off = partial(stamina.retry, attempts=5, timeout=None, wait_initial=0.2, wait_jitter=0.2)
stamina.instrumentation.set_on_retry_hooks([])


class Cluster:
    def __init__(self, settings: ClusterSettings) -> None:
        self.settings = settings
        self._authorization = authorization(settings)
        try:
            self._transport = _connect(settings).transport
        except (ValueError, OSError) as error:
            raise UsageError(f"The elasticsearch settings cannot be used: {error}") from error
        self.url = next(iter(self._transport.node_pool.all())).base_url

    @cached_property
    def info(self) -> Document:
        info = self.request("GET", "/")
        if not (isinstance(info, dict) and isinstance(info.get("version"), dict)):
            raise ClusterError(f"{self.url} is not Elasticsearch or OpenSearch.")
        return info

    @property
    def is_elasticsearch(self) -> bool:
        """Wazuh's indexer is OpenSearch 2 that calls itself Elasticsearch 7.10.2."""
        version = self.info["version"]
        return bool(version.get("distribution") != "opensearch" and version["number"] != "7.10.2")

    def missing_privileges(self, pattern: str, privileges: list[str]) -> list[str]:
        """Those of these privileges that the account lacks. OpenSearch has no such API."""
        wanted = {"index": [{"names": [pattern], "privileges": privileges}]}
        granted = self.request("POST", "/_security/user/_has_privileges", wanted)["index"]
        return [name for name, is_held in granted[pattern].items() if not is_held]

    @backing_off(on=TransientError)
    def request(self, method: str, path: str, body: Body = None, **query: str) -> Any:
        return self.request_once(method, path, body, **query)

    def request_once(self, method: str, path: str, body: Body = None, **query: str) -> Any:
        content_type = "application/x-ndjson" if isinstance(body, list) else "application/json"
        headers = {"accept": "application/json", **self._authorization}
        try:
            # The transport ignores the client's credentials, timeout and retry settings.
            meta, answer = self._transport.perform_request(
                method,
                quote(path, safe="/,*:") + (f"?{urlencode(query)}" if query else ""),
                body=msgspec.json.Encoder().encode_lines(body) if isinstance(body, list) else body,
                headers=headers | ({"content-type": content_type} if body is not None else {}),
                request_timeout=self.settings.timeout_seconds,
                max_retries=0,
            )
        except TransportError as error:
            cause = error.errors[0] if error.errors else error
            raise TransientError(
                f"Cannot reach the cluster at {self.url}: {_why(cause)}"
            ) from error
        if meta.status < HTTPStatus.MULTIPLE_CHOICES:
            return answer
        kind, reason = describe_error(answer)
        message = f"{self.url} answered {meta.status} to {method} {path}: {reason}."
        if meta.status in TRANSIENT:
            raise TransientError(message)
        raise RefusedError(message + _ADVICE.get(meta.status, ""), meta.status, kind)

    def hits(self, index: str, body: Document) -> list[Document]:
        """One search of an index of our own, which need not exist yet."""
        answer = self.request("POST", f"/{index}/_search", body, ignore_unavailable="true")
        hits: list[Document] = answer["hits"]["hits"]
        return hits


def describe_error(answer: object) -> tuple[str, str]:
    """The type and the reason of an error's root cause."""
    error = answer.get("error", answer) if isinstance(answer, dict) else answer
    if not isinstance(error, dict):
        return "", str(error)[:200]
    cause = (error.get("root_cause") or [error])[0]
    return cause.get("type", ""), str(cause.get("reason"))[:300]


def _why(error: BaseException) -> str:
    while cause := error.__cause__:
        error = cause
    is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
    advice = " Set elasticsearch.ca_file or elasticsearch.fingerprint." if is_untrusted else ""
    return f"{getattr(error, 'strerror', None) or error}.{advice}"


def _connect(settings: ClusterSettings) -> Elasticsearch:
    url = settings.url
    address = f"{url.scheme}://{url.host}:{url.port}{(url.path or '').rstrip('/')}"
    where: dict[str, Any] = (
        {"cloud_id": settings.cloud_id} if settings.cloud_id else {"hosts": address}
    )
    serializers: dict[str, Serializer] = {"application/json": _Json()}
    return Elasticsearch(serializers=serializers, **where, **tls_options(settings))


def tls_options(settings: ClusterSettings) -> dict[str, Any]:
    if settings.ca_file:
        context = ssl.create_default_context(cafile=settings.ca_file)
        # The CA that Elasticsearch up to 8.16 generates has no key usage, which strict mode
        # demands. The chain and the host name are verified either way.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if settings.client_cert:
            context.load_cert_chain(settings.client_cert, settings.client_key)
        return {"ssl_context": context}
    given = {
        "ssl_assert_fingerprint": settings.fingerprint,
        "client_cert": settings.client_cert,
        "client_key": settings.client_key,
    }
    return {name: str(value) for name, value in given.items() if value}


def authorization(settings: ClusterSettings) -> dict[str, str]:
    if key := _secret(settings.api_key, settings.api_key_file):
        if not re.fullmatch(r"[\w+/=-]+", key, re.ASCII):  # or the HTTP library would quote it
            raise UsageError("elasticsearch.api_key must be the key's encoded form.")
        return {"authorization": f"ApiKey {key}"}
    if password := _secret(settings.password, settings.password_file):
        pair = f"{settings.username}:{password}"
        return {"authorization": f"Basic {b64encode(pair.encode()).decode()}"}
    return {}


def _secret(value: SecretStr | None, file: Path | None) -> str:
    text = value.get_secret_value() if value else file.read_text("utf-8-sig") if file else ""
    return text.strip("\r\n")
