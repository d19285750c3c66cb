"""Which of Ollama's models to use, and which one to recommend."""

import re

lazy import psutil

from logwarden.core.errors import LlmError
from logwarden.core.settings import Settings
from logwarden.llm.client import Client, Installed
from logwarden.llm.model import ChatModel
from logwarden.llm.prompts import Prompts
from logwarden.store.llm import Answers

RECOMMENDED = "granite3.3:2b"
LEAST_GIGABYTES = 4
"""For that model with its context, beside logwarden itself."""
PREFERRED = (r"granite-?3\.3\W2b", r"smollm3", r"granite-?3\.3", r"qwen2\.5\W7b")
"""Patterns for the names of models that are used without being configured, the best first."""


class Models:
    def __init__(self, settings: Settings) -> None:
        self.client = Client(settings.ollama)
        self.prompts = Prompts(settings)
        self.answers = Answers(settings.state_dir)

    def open(self, name: str | None) -> ChatModel:
        """Without a name, the best that is installed. Raises LlmError unless it can be used."""
        installed = self.client.installed()
        name = name or _best(installed)
        if not (found := installed.get(name) or installed.get(f"{name}:latest")):
            raise LlmError(f"Ollama has no model {name} (try `ollama pull {name}`)")
        if found.is_remote:
            raise LlmError(f"{name} runs remotely, and logs must stay local")
        return ChatModel(name, found.digest, self.client, self.prompts, self.answers)


def advice_here() -> str:
    gigabytes = psutil.virtual_memory().total / 2**30
    advice = f"run `ollama pull {RECOMMENDED}`"
    if gigabytes < LEAST_GIGABYTES:
        advice = f"which is too small, set ollama.url to another and there {advice}"
    return f"For this machine ({gigabytes:.0f} GB), {advice}."


def _best(installed: dict[str, Installed]) -> str:
    for pattern in PREFERRED:
        for name in sorted(installed):
            if re.search(pattern, name, re.IGNORECASE) and not installed[name].is_remote:
                return name.removesuffix(":latest")
    return RECOMMENDED
