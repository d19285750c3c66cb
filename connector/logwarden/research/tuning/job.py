"""Fine-tunes a small chat model on labelled and generated events, and imports it into Ollama."""

import logging
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_plus

import yaml
from msgspec import json
from msgspec.structs import replace
from sklearn.metrics import precision_recall_fscore_support

from logwarden.core.errors import InputError, UsageError, needing_extra
from logwarden.core.model_card import LLM, Card, write_card
from logwarden.core.settings import Settings
from logwarden.core.shape import mask
from logwarden.detect.classifier.generated import generated_values
from logwarden.detect.classifier.scoring import CONTEXT_OF, values_of
from logwarden.detect.findings import excerpt
from logwarden.llm.calibration import probes
from logwarden.llm.model import TUNED, ChatModel, tuned_prompt
from logwarden.llm.prompts import Prompts
from logwarden.llm.samples import Sample
from logwarden.llm.selection import Models
from logwarden.research.models.base import Item

log = logging.getLogger(__name__)

MAX_REPEATS = 3

_PROBES = {mask(probe.sample.text) for each in probes().values() for probe in each}


class TuningExample(NamedTuple):
    text: str
    is_attack: bool
    kind: str


def labelled_examples(items: Iterable[Item]) -> list[TuningExample]:
    """Events that the model cannot tell apart make one lesson, with their commonest label."""
    alike: dict[str, list[TuningExample]] = defaultdict(list)
    for item in items:
        event, *others = item.events
        if others:
            raise UsageError("An LLM is tuned on single events, and not on sessions.")
        field, _ = values_of(event)[0]
        lesson = TuningExample(excerpt(event), item.label, f"{CONTEXT_OF[field]} {item.category}")
        alike[mask(lesson.text)].append(lesson)
    return list(map(_commonest, alike.values()))


def mixed(
    sources: Iterable[Iterable[TuningExample]], rng: random.Random
) -> Iterator[TuningExample]:
    """Sources take turns, as do the kinds and labels of each, so any beginning is a fair mix."""
    return _in_turn(_in_turn(_groups(lessons, rng)) for lessons in sources)


def _commonest(lessons: list[TuningExample]) -> TuningExample:
    votes = Counter(lesson.is_attack for lesson in lessons)
    return max(lessons, key=lambda lesson: votes[lesson.is_attack])


def _groups(lessons: Iterable[TuningExample], rng: random.Random) -> list[list[TuningExample]]:
    groups = defaultdict(list)
    for lesson in lessons:
        if mask(lesson.text) not in _PROBES:  # or qualification would test its memory
            groups[lesson.kind, lesson.is_attack].append(lesson)
    return [rng.sample(group, len(group)) * MAX_REPEATS for group in groups.values()]


def _in_turn(groups: Iterable[Iterable[TuningExample]]) -> Iterator[TuningExample]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


_FOLDER = Path(__file__).parent


def general_examples(seed: int) -> Iterator[TuningExample]:
    rng = random.Random(seed)
    carriers: dict[str, list[str]] = yaml.safe_load((_FOLDER / "carriers.yml").read_bytes())

    def logged(context: str, value: str) -> str:
        """Both labels share the carriers, so that only the value can tell them apart."""
        return rng.choice(carriers[context]).format(
            value=value, encoded=quote_plus(value, safe="%"), agent=rng.choice(carriers["agents"])
        )

    for context, value, is_attack in generated_values(seed):
        yield TuningExample(logged(context, value), is_attack, context)
    for name, is_attack in (("attack", True), ("ordinary", False)):
        for sentence in _lines(_FOLDER.with_name("examples") / f"prose.{name}.txt"):
            yield TuningExample(logged("prose", sentence), is_attack, "prose")
        for line in _lines(_FOLDER / f"lines.{name}.txt"):
            yield TuningExample(line, is_attack, "line")


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()[1:]


with needing_extra("neural", "Tuning an LLM"):
    from logwarden.research.tuning.training import Checkpoint, Exchange, import_into, teach

__all__ = ["BASE", "TUNED", "Recipe", "tune"]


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
    lessons, rng = labelled_examples(items), random.Random(recipe.seed)
    if len({lesson.is_attack for lesson in lessons}) < 2:
        raise InputError("Tuning needs both attacks and ordinary events.")
    models = Models(settings)
    models.client.installed()  # to fail now, and not after the training
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = Checkpoint(base)

    rng.shuffle(lessons)
    kept = min(MAX_KEPT_BACK, len(lessons) // 10)
    mix = mixed([lessons[kept:], general_examples(recipe.seed)], rng)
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
    lessons: Iterable[TuningExample], prompts: Prompts, checkpoint: Checkpoint, tokens: int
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


def _metrics(model: ChatModel, lessons: Sequence[TuningExample]) -> dict[str, float]:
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
