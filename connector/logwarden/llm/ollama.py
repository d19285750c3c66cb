"""The two Ollama calls that the judge needs.

They are made directly because the `ollama` package can neither forbid the silent cutting
of a long prompt, nor show that a model runs remotely.
"""

from typing import Any

import httpx

from logwarden.errors import LlmError
from logwarden.settings import OllamaSettings

CONTEXT_TOKENS = 4096
ANSWER_TOKENS = 300


class Ollama:
    def __init__(self, settings: OllamaSettings) -> None:
        self.model = settings.model
        self._timeout = settings.timeout_seconds
        self._place = f"{settings.url.host}:{settings.url.port}"
        # Log text goes to this server and nowhere else: no proxy, and no redirect.
        self._http = httpx.Client(base_url=str(settings.url), trust_env=False)

    def digest(self) -> str:
        """Identifies the model's weights. Raises LlmError unless the model can be used."""
        models = self._request("GET", "api/tags", timeout=3).get("models") or []
        for model in models:
            if model["name"] in (self.model, f"{self.model}:latest"):
                if model.get("remote_host") or model["name"].endswith((":cloud", "-cloud")):
                    raise LlmError(f"{self.model} runs remotely, and logs must stay local")
                return str(model["digest"])
        raise LlmError(f"Ollama has no model {self.model} (try `ollama pull {self.model}`)")

    def chat(self, system: str, user: str, schema: dict[str, Any], seconds: float) -> str:
        body = {
            "model": self.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "format": schema,
            "stream": False,
            "think": False,
            "truncate": False,
            "options": {"temperature": 0, "num_ctx": CONTEXT_TOKENS, "num_predict": ANSWER_TOKENS},
        }
        reply = self._request("POST", "api/chat", min(seconds, self._timeout), body)
        return str(reply.get("message", {}).get("content", ""))

    def _request(self, method: str, path: str, timeout: float, body: object = None) -> Any:
        try:
            response = self._http.request(method, path, json=body, timeout=timeout)
            return response.raise_for_status().json()
        except httpx.TimeoutException as error:
            raise LlmError(f"Ollama at {self._place} did not answer in time") from error
        except httpx.HTTPStatusError as error:
            status, text = error.response.status_code, error.response.text[:200]
            raise LlmError(f"Ollama at {self._place} answered {status} {text}") from error
        except (httpx.HTTPError, ValueError) as error:
            raise LlmError(f"No Ollama answers at {self._place}") from error
