"""Fine-tunes a small chat model on labelled events, and imports it into Ollama as a judge."""

import logging
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import json
from msgspec.structs import replace
from sklearn.metrics import precision_recall_fscore_support

from logwarden.errors import InputError, UsageError, needing_extra
from logwarden.learn.tuning.general import general_lessons
from logwarden.learn.tuning.lessons import Lesson, labelled_lessons, mixed
from logwarden.llm.model import TUNED, ChatModel, tuned_prompt
from logwarden.llm.prompts import Prompts
from logwarden.llm.samples import Sample
from logwarden.llm.selection import Models
from logwarden.models.base import Item
from logwarden.models.card import LLM, Card, write_card
from logwarden.settings import Settings

with needing_extra("neural", "Tuning an LLM"):
    from logwarden.learn.tuning.checkpoint import Checkpoint, import_into
    from logwarden.learn.tuning.training import Exchange, teach

__all__ = ["BASE", "TUNED", "Recipe", "tune"]

log = logging.getLogger(__name__)

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
MAX_KEPT_BACK = 200

_NAME = re.compile(rf"{TUNED}[\w.-]{{0,60}}(:\w[\w.-]{{0,60}})?", re.ASCII)


@dataclass(frozen=True)
class Recipe:
    tokens: int = 700_000
    """How much is read at most, which bounds the time however many events there are."""
    learning_rate: float = 2e-4
    seed: int = 0


_DEFAULT = Recipe()


def tune(
    items: Sequence[Item],
    out: Path,
    settings: Settings,
    *,
    base: str = BASE,
    name: str = TUNED,
    licence: str = "not stated",
    recipe: Recipe = _DEFAULT,
) -> Card:
    """Saves the model in `out` and imports it as `name`. The card's metrics come from Ollama."""
    if not _NAME.fullmatch(name):
        raise UsageError(f"A tuned model's name must be {TUNED}, or such as {TUNED}-web:2.")
    lessons, rng = labelled_lessons(items), random.Random(recipe.seed)
    if len({lesson.is_attack for lesson in lessons}) < 2:
        raise InputError("Tuning needs both attacks and ordinary events.")
    models = Models(settings)
    models.client.installed()  # to fail now, and not after the training
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = Checkpoint(base)

    rng.shuffle(lessons)
    kept = min(MAX_KEPT_BACK, len(lessons) // 10)
    mix = mixed([lessons[kept:], general_lessons(recipe.seed)], rng)
    exchanges = list(_exchanges(mix, models.prompts, checkpoint, recipe.tokens))
    log.info("Tuning %s on %s examples.", base, f"{len(exchanges):,}")
    teach(checkpoint.network, exchanges, recipe.learning_rate, recipe.seed)

    checkpoint.save(out)
    data = {
        "base": base,
        "labelled": f"{len(items):,} events",
        "generated": "written by a language model for this project",
    }
    card = Card(kind=LLM, licence=f"{licence}, and the base model's", data=data, ollama_model=name)
    write_card(card, out)
    import_into(models.client, name, out)
    write_card(card := replace(card, metrics=_metrics(models.open(name), lessons[:kept])), out)
    return card


def _exchanges(
    lessons: Iterable[Lesson], prompts: Prompts, checkpoint: Checkpoint, tokens: int
) -> Iterator[Exchange]:
    encode = checkpoint.tokenizer.encode
    for lesson in lessons:
        prompt = tuned_prompt(prompts, lesson.text)
        answer = json.encode({"label": "malicious" if lesson.is_attack else "benign"}).decode()
        exchange = Exchange(
            encode(prompt.system + prompt.user).ids,
            [*encode(answer, add_special_tokens=False).ids, checkpoint.end_token],
        )
        if (tokens := tokens - sum(map(len, exchange))) < 0:
            return
        yield exchange


def _metrics(model: ChatModel, lessons: Sequence[Lesson]) -> dict[str, float]:
    """Empty if no attack was kept back."""
    labels = [lesson.is_attack for lesson in lessons]
    if not any(labels):
        return {}
    scores = (model.score(Sample(lesson.text, "text", lesson.text)) for lesson in lessons)
    raised = [(score.log_odds or 0) > 0 for score in scores]
    figures = precision_recall_fscore_support(labels, raised, average="binary", zero_division=0)
    names = ("precision", "recall", "f1")
    rates = {name: round(float(figure), 4) for name, figure in zip(names, figures, strict=False)}
    return rates | {"examples": len(labels), "attacks": sum(labels)}
