"""The `ollama` package, set up so that logs stay local and no prompt is silently cut."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx
lazy import ollama

from logwarden.core.errors import LlmError, LogwardenError
from logwarden.core.settings import OllamaSettings

LIST_SECONDS = 3
IMPORT_SECONDS = 600

_ROLES = ("user", "assistant")


class OutOfTimeError(LogwardenError):
    """Our budget ran out, which is no fault of the model's."""


class Prompt(NamedTuple):
    system: str
    """Fixed, and first, so that Ollama can reuse its work on it."""
    user: str
    examples: tuple[tuple[str, str], ...] = ()
    """Questions with their answers, shown as earlier turns."""

    @property
    def messages(self) -> list[dict[str, str]]:
        turns = [turn for pair in self.examples for turn in zip(_ROLES, pair, strict=True)]
        said = [("system", self.system), *turns, ("user", self.user)]
        return [{"role": role, "content": text} for role, text in said]


class Installed(NamedTuple):
    digest: str
    is_remote: bool


class Client:
    def __init__(self, settings: OllamaSettings) -> None:
        self.deadline = float("inf")
        """On the monotonic clock. No question is asked or waited for past it."""
        self.calls = 0
        self._settings = settings
        self._place = f"{settings.url.host}:{settings.url.port}"
        self._remote: set[str] = set()
        # Log text goes to this server and nowhere else: no proxy, and no redirect.
        self._ollama = ollama.Client(
            str(httpx.URL(str(settings.url)).copy_with(userinfo=b"")),
            trust_env=False,
            follow_redirects=False,
            auth=self._prepare,
            event_hooks={"response": [self._note_remote_models]},
        )

    def installed(self) -> dict[str, Installed]:
        with self._explained():
            models = {str(each.model): str(each.digest) for each in self._ollama.list().models}
        return {
            name: Installed(digest, name in self._remote or name.endswith((":cloud", "-cloud")))
            for name, digest in models.items()
        }

    def chat(
        self, model: str, prompt: Prompt, tokens: int, schema: dict[str, Any] | None = None
    ) -> ollama.ChatResponse:
        if time.monotonic() >= self.deadline:
            raise OutOfTimeError
        self.calls += 1
        options = {
            "temperature": 0,
            "repeat_penalty": 1,  # by default a model shuns the answers that its examples gave
            "num_ctx": self._settings.context_tokens,
            "num_predict": tokens,
        }
        with self._explained():
            return self._ollama.chat(
                model,
                prompt.messages,
                think=False,
                format=schema,
                logprobs=True,
                top_logprobs=20,
                options=options,
            )

    def create(
        self, model: str, files: Iterable[Path], template: str, parameters: dict[str, float]
    ) -> None:
        """From the files of a Hugging Face model. It replaces any model of the same name."""
        with self._explained():
            blobs = {path.name: self._ollama.create_blob(path) for path in files}
            self._ollama.create(model, files=blobs, template=template, parameters=parameters)

    def _prepare(self, request: httpx.Request) -> httpx.Request:
        """The package has no argument for a request's timeout, nor for `truncate`."""
        seconds: float = LIST_SECONDS if request.method == "GET" else IMPORT_SECONDS
        if request.url.path.endswith("/api/chat"):
            left = self.deadline - time.monotonic()
            seconds = max(0.001, min(left, self._settings.timeout_seconds))
            body = json.loads(request.read()) | {"truncate": False}
            request = httpx.Request(request.method, request.url, json=body)
        request.extensions["timeout"] = httpx.Timeout(seconds).as_dict()
        # The package attaches OLLAMA_API_KEY, which is meant for ollama.com.
        request.headers.pop("authorization", None)
        if (url := httpx.URL(str(self._settings.url))).userinfo:
            return next(httpx.BasicAuth(url.username, url.password).auth_flow(request))
        return request

    def _note_remote_models(self, response: httpx.Response) -> None:
        """The package's typed answer leaves `remote_host` out."""
        if response.is_success and response.url.path.endswith("/api/tags"):
            models = json.loads(response.read())["models"]
            self._remote = {each["model"] for each in models if each.get("remote_host")}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpx.TimeoutException as error:
            if error.request.method == "POST" and time.monotonic() >= self.deadline:
                raise OutOfTimeError from error
            raise LlmError(f"Ollama at {self._place} did not answer in time") from error
        except ollama.ResponseError as error:
            status, text = error.status_code, str(error.error)[:200]
            raise LlmError(f"Ollama at {self._place} answered {status} {text}") from error
        except (httpx.HTTPError, ConnectionError) as error:
            raise LlmError(f"No Ollama answers at {self._place}") from error
        except (ValueError, LookupError, TypeError) as error:
            raise LlmError(f"{self._place} does not answer as Ollama does") from error
