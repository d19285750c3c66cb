"""One client for Elasticsearch and OpenSearch.

It uses the `elasticsearch` package's transport, because its high-level methods refuse OpenSearch.
"""

from base64 import b64encode
from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
import stamina
from elastic_transport import Serializer, TransportError
from elasticsearch import Elasticsearch

from logwarden.cluster.dialects import Dialect, dialect_of
from logwarden.errors import ClusterError
from logwarden.records import Document
from logwarden.settings import ClusterSettings
from logwarden.text import lenient_json

_TRANSIENT = (429, 502, 503, 504)
_ADVICE = {
    401: " Check elasticsearch.api_key, or the username and password.",
    403: " The account lacks a privilege; see docs/cluster.md.",
}


class RefusedError(ClusterError):
    def __init__(self, message: str, status: int, kind: str) -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind


class TransientError(ClusterError):
    """Worth another try."""


class _Json(Serializer):
    mimetype = "application/json"

    def loads(self, data: bytes) -> Any:
        return lenient_json.loads(data)

    def dumps(self, data: Any) -> bytes:
        return msgspec.json.encode(data)


retrying = stamina.retry(
    on=TransientError, attempts=5, timeout=None, wait_initial=0.2, wait_jitter=0.2
)
stamina.instrumentation.set_on_retry_hooks([])


class Cluster:
    def __init__(self, settings: ClusterSettings) -> None:
        self.url = str(settings.url).rstrip("/")
        self._timeout = settings.timeout_seconds
        self._authorization = _authorization(settings)
        tls: dict[str, Any] = {"ca_certs": str(settings.ca_file)} if settings.ca_file else {}
        url = settings.url
        try:
            self._transport = Elasticsearch(
                f"{url.scheme}://{url.host}:{url.port}{(url.path or '').rstrip('/')}",
                serializers={"application/json": _Json()},
                **tls,
            ).transport
        except ValueError as error:
            raise ClusterError(f"Cannot use {self.url}: {error}") from error

    @cached_property
    def info(self) -> Document:
        info = self.request("GET", "/")
        if not (isinstance(info, dict) and isinstance(info.get("version"), dict)):
            raise ClusterError(f"{self.url} is not Elasticsearch or OpenSearch.")
        return info

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.info["version"])

    @retrying
    def request(
        self, method: str, path: str, body: Document | list[Document] | None = None, **query: str
    ) -> Any:
        """A list as the body is sent as NDJSON."""
        content_type = "application/x-ndjson" if isinstance(body, list) else "application/json"
        headers = {"accept": "application/json", **self._authorization}
        try:
            # The transport ignores the client's credentials, timeout and retry settings.
            meta, answer = self._transport.perform_request(
                method,
                quote(path, safe="/,*:") + (f"?{urlencode(query)}" if query else ""),
                body=msgspec.json.Encoder().encode_lines(body) if isinstance(body, list) else body,
                headers=headers | ({"content-type": content_type} if body is not None else {}),
                request_timeout=self._timeout,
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
        if meta.status in _TRANSIENT:
            raise TransientError(message)
        raise RefusedError(message + _ADVICE.get(meta.status, ""), meta.status, kind)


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
    return f"{getattr(error, 'strerror', None) or error}."


def _authorization(settings: ClusterSettings) -> dict[str, str]:
    if settings.api_key:
        return {"authorization": f"ApiKey {settings.api_key.get_secret_value().strip()}"}
    if settings.password:
        pair = f"{settings.username}:{settings.password.get_secret_value()}"
        return {"authorization": f"Basic {b64encode(pair.encode()).decode()}"}
    return {}
