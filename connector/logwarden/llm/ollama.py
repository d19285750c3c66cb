"""The few Ollama calls that the judge needs.

They are made directly because the `ollama` package can neither forbid the silent cutting
of a long prompt, nor show that a model runs remotely.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from logwarden.errors import LlmError
from logwarden.settings import OllamaSettings

ANSWER_TOKENS = 400
IMPORT_SECONDS = 600


class OutOfTimeError(Exception):
    """Our budget ran out, which is no fault of the model's."""


class Reply(NamedTuple):
    text: str
    is_complete: bool
    tokens: list[dict[str, Any]]


class Ollama:
    def __init__(self, settings: OllamaSettings, model: str) -> None:
        self.model = model
        self._context = settings.context_tokens
        self._timeout = settings.timeout_seconds
        self._place = f"{settings.url.host}:{settings.url.port}"
        # Log text goes to this server and nowhere else: no proxy, and no redirect.
        self._http = httpx.Client(base_url=str(settings.url), trust_env=False)

    def models(self) -> list[dict[str, Any]]:
        tags = self._request("GET", "api/tags", timeout=3)
        return (tags.get("models") if isinstance(tags, dict) else None) or []

    def digest(self) -> str:
        """Identifies the model's weights. Raises LlmError unless the model can be used."""
        for model in self.models():
            if model.get("name") in (self.model, f"{self.model}:latest"):
                if model.get("remote_host") or model["name"].endswith((":cloud", "-cloud")):
                    raise LlmError(f"{self.model} runs remotely, and logs must stay local")
                return str(model.get("digest"))
        raise LlmError(f"Ollama has no model {self.model} (try `ollama pull {self.model}`)")

    def chat(self, system: str, user: str, schema: dict[str, Any], seconds_left: float) -> Reply:
        body = {
            "model": self.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "format": schema,
            "stream": False,
            "think": False,
            "truncate": False,
            "logprobs": True,
            "top_logprobs": 10,
            "options": {"temperature": 0, "num_ctx": self._context, "num_predict": ANSWER_TOKENS},
        }
        try:
            answer = self._request("POST", "api/chat", min(seconds_left, self._timeout), json=body)
        except LlmError as error:
            if seconds_left < self._timeout and isinstance(error.__cause__, httpx.TimeoutException):
                raise OutOfTimeError from error
            raise
        match answer:
            case {"message": {"content": str(text)}}:
                return Reply(
                    text, answer.get("done_reason") != "length", answer.get("logprobs") or []
                )
        return Reply("", is_complete=False, tokens=[])

    def create(self, files: Iterable[Path], template: str, parameters: dict[str, float]) -> None:
        """From the files of a Hugging Face model. It replaces any model of the same name."""
        body = {
            "model": self.model,
            "files": {path.name: self._upload(path) for path in files},
            "template": template,
            "parameters": parameters,
            "stream": False,
        }
        self._request("POST", "api/create", IMPORT_SECONDS, json=body)

    def _upload(self, path: Path) -> str:
        with path.open("rb") as file:
            digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
            file.seek(0)
            self._request("POST", f"api/blobs/{digest}", IMPORT_SECONDS, content=file)
        return digest

    def _request(self, method: str, path: str, timeout: float, **body: Any) -> Any:
        try:
            response = self._http.request(method, path, timeout=timeout, **body).raise_for_status()
            return response.json() if response.content else None
        except httpx.TimeoutException as error:
            raise LlmError(f"Ollama at {self._place} did not answer in time") from error
        except httpx.HTTPStatusError as error:
            status, text = error.response.status_code, error.response.text[:200]
            raise LlmError(f"Ollama at {self._place} answered {status} {text}") from error
        except (httpx.HTTPError, ValueError) as error:
            raise LlmError(f"No Ollama answers at {self._place}") from error
