"""What the LLM is asked, and which of its answers can be used."""

import json
import re

from pydantic import BaseModel, ValidationError

from logwarden.bundled import TEMPLATES
from logwarden.records import Label, Ruling, stable_id
from logwarden.text.display import shorten

INSTRUCTIONS = (TEMPLATES / "prompts" / "judge.txt").read_text()

_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")


class Answer(BaseModel):
    indicators: list[str]
    explanation: str
    label: Label


SCHEMA = Answer.model_json_schema()
PROMPT_VERSION = stable_id(INSTRUCTIONS, SCHEMA)


def question(sample: str) -> str:
    """As a JSON string, the text cannot close its own quotes and pose as instructions."""
    return json.dumps({"log_event": sample}, ensure_ascii=False)


def read_answer(reply: str, sample: str, model: str) -> Ruling | None:
    try:
        answer = Answer.model_validate_json(reply)
    except ValidationError:
        return None
    claims = [*answer.indicators, *_ADDRESS.findall(answer.explanation)]
    grounded = all(claim.lower() in sample.lower() for claim in claims)
    return Ruling(
        label=answer.label,
        explanation=shorten(answer.explanation.strip(), 500) if grounded else "",
        by=f"llm:{model}",
        sample_id=stable_id(sample),
    )
