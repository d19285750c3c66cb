"""Prompts: Jinja templates that users may override, always within the context window."""

import json
import re
from typing import Any, NamedTuple

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from logwarden.bundled import TEMPLATES
from logwarden.errors import LlmError
from logwarden.llm.ollama import ANSWER_TOKENS
from logwarden.normalize.shape import mask_with_secrets
from logwarden.records import stable_id
from logwarden.settings import Settings

_CHAT_MARKUP_TOKENS = 100

# A model's own turn markers would be read as such even inside a JSON string.
_CONTROL = re.compile(r"<(?=[|\uff5c]|/?s>|<SYS|\w+_of_turn>|/?think>)|\[(?=/?INST\])")


class Prompt(NamedTuple):
    system: str
    """Fixed, and first, so that Ollama can reuse its work on it."""
    user: str


class Prompts:
    def __init__(self, settings: Settings) -> None:
        folders = [each / "prompts" for each in (settings.templates_dir, TEMPLATES) if each]
        loader = FileSystemLoader(folders)
        self._jinja = SandboxedEnvironment(
            loader=loader, undefined=StrictUndefined, trim_blocks=True
        )
        self._jinja.filters["data"] = _as_data
        self._jinja.filters["masked"] = mask_with_secrets
        self._room = settings.ollama.context_tokens - ANSWER_TOKENS - _CHAT_MARKUP_TOKENS
        names = sorted(name for name in loader.list_templates() if name.endswith(".j2"))
        self.version = stable_id([loader.get_source(self._jinja, name)[0] for name in names])

    def first_that_fits(
        self, name: str, candidates: list[dict[str, Any]]
    ) -> tuple[Prompt, dict[str, Any]]:
        """Candidates go from the fullest to the barest. No token is shorter than a byte."""
        for values in candidates:
            try:
                parts = (self._jinja.get_template(f"{name}.{part}.j2") for part in Prompt._fields)
                prompt = Prompt(*(template.render(values) for template in parts))
            except TemplateError as error:
                raise LlmError(f"The {name} prompt cannot be rendered ({error})") from error
            if len("".join(prompt).encode()) <= self._room:
                return prompt, values
        raise LlmError(f"The {name} prompt does not fit in ollama.context_tokens")


def _as_data(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
