"""Prompts: Jinja templates that users may override, always within the context window."""

import json
import re
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from logwarden.core.errors import LlmError, UsageError
from logwarden.core.records import stable_id
from logwarden.core.settings import TEMPLATES, Settings
from logwarden.core.shape import mask_with_secrets
from logwarden.llm.client import Prompt

MALICIOUS, NORMAL = "Malicious", "Normal"
"""The two answers to a question for a verdict."""
ANSWER_TOKENS = 400
_CHAT_MARKUP_TOKENS = 100
_TURN_TOKENS = 10

# A model's own turn markers would be read as such even inside a JSON string.
_CONTROL = re.compile(r"<(?=[|\uff5c]|/?s>|<SYS|\w+_of_turn>|/?think>)|\[(?=/?INST\])")


class Prompts:
    def __init__(self, settings: Settings) -> None:
        folders = [each / "prompts" for each in (settings.templates_dir, TEMPLATES) if each]
        loader = FileSystemLoader(folders, encoding="utf-8-sig")
        self._jinja = SandboxedEnvironment(
            loader=loader, undefined=StrictUndefined, trim_blocks=True
        )
        self._jinja.filters["data"] = _as_data
        self._jinja.filters["masked"] = mask_with_secrets
        self._room = settings.ollama.context_tokens - ANSWER_TOKENS - _CHAT_MARKUP_TOKENS
        names = sorted(path.name for path in folders[-1].glob("*.j2"))
        try:
            self.version = stable_id([loader.get_source(self._jinja, name)[0] for name in names])
        except UnicodeDecodeError:
            raise UsageError(f"Save the prompts in {folders[0]} as UTF-8.") from None
        self.unused = [
            f"{path} is not used, as no prompt has that name. The prompts are {', '.join(names)}."
            for path in sorted(folders[0].glob("*.j2"))
            if path.name not in names
        ]
        """A warning for each of the user's templates that overrides nothing."""

    def first_that_fits(self, system: str, user: str, *candidates: dict[str, Any]) -> Prompt:
        """Candidates go from the fullest to the barest. No token is shorter than a byte."""
        for values in candidates:
            try:
                prompt = self._rendered(f"{system}.system.j2", f"{user}.user.j2", values)
            except (TemplateError, TypeError, ValueError) as error:
                raise LlmError(f"The {system} prompt cannot be rendered ({error})") from error
            sizes = (len(each["content"].encode()) + _TURN_TOKENS for each in prompt.messages)
            if sum(sizes) <= self._room:
                return prompt
        raise LlmError(f"The {system} prompt does not fit in ollama.context_tokens")

    def _rendered(self, system: str, user: str, values: dict[str, Any]) -> Prompt:
        """A system template may set `examples`. The site's examples follow those."""
        module = self._jinja.get_template(system).make_module(values)
        labelled = [
            (each["event"], MALICIOUS if each["label"] == "malicious" else NORMAL)
            for each in values.get("labelled", ())
        ]
        examples = [*getattr(module, "examples", ()), *labelled]
        return Prompt(
            system=str(module),
            user=self._jinja.get_template(user).render(values),
            examples=tuple((_as_data(event), answer) for event, answer in examples),
        )


def _as_data(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
