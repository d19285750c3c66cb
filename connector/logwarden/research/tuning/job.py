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
from logwarden.detect.classifier.generated import example_lines, generated_values
from logwarden.detect.classifier.scoring import CONTEXT_OF, values_of
from logwarden.detect.findings import excerpt
from logwarden.llm.calibration import probes
from logwarden.llm.model import TUNED, ChatModel, tuned_prompt
from logwarden.llm.prompts import Prompts
from logwarden.llm.samples import Sample
from logwarden.llm.selection import Models
from logwarden.research.models.base import Item

with needing_extra("neural", "Tuning an LLM"):
    from logwarden.research.tuning.training import (
        Checkpoint,
        TokenizedExample,
        fine_tune,
        import_into,
    )

log = logging.getLogger(__name__)

MAX_REPEATS = 3
BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
MAX_HELD_OUT = 200

_PROBES = {mask(probe.sample.text) for each in probes().values() for probe in each}
_FOLDER = Path(__file__).parent
_NAME = re.compile(rf"{TUNED}[\w.-]{{0,60}}(:\w[\w.-]{{0,60}})?", re.ASCII)


class TuningExample(NamedTuple):
    text: str
    is_attack: bool
    kind: str


@dataclass(frozen=True)
class Recipe:
    tokens: int = 700_000
    """The most tokens to train on, which bounds the time however many events there are."""
    learning_rate: float = 2e-4
    seed: int = 0


_DEFAULT_RECIPE = Recipe()


def tune(
    items: Sequence[Item],
    out: Path,
    settings: Settings,
    *,
    base: str = BASE,
    name: str = TUNED,
    licence: str = "not stated",
    recipe: Recipe = _DEFAULT_RECIPE,
) -> Card:
    """Fine-tune, save to `out`, and import into Ollama as `name`, where it is then measured."""
    if not _NAME.fullmatch(name):
        raise UsageError(f"A tuned model's name must be {TUNED}, or such as {TUNED}-web:2.")
    examples, rng = labelled_examples(items), random.Random(recipe.seed)
    if len({example.is_attack for example in examples}) < 2:
        raise InputError("Tuning needs both attacks and ordinary events.")
    models = Models(settings)
    models.client.installed()  # to fail now, and not after the training
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = Checkpoint(base)

    rng.shuffle(examples)
    held_out = min(MAX_HELD_OUT, len(examples) // 10)
    mix = interleaved([examples[held_out:], _generated_examples(recipe.seed)], rng)
    tokenized = list(_tokenize(mix, models.prompts, checkpoint, recipe.tokens))
    log.info("Tuning %s on %s examples.", base, f"{len(tokenized):,}")
    fine_tune(checkpoint.network, tokenized, recipe.learning_rate, recipe.seed)

    checkpoint.save(out)
    data = {
        "base": base,
        "labelled": f"{len(items):,} events",
        "generated": "written by a language model for this project",
    }
    card = Card(kind=LLM, licence=f"{licence}, and the base model's", data=data, ollama_model=name)
    write_card(card, out)
    import_into(models.client, name, out)
    write_card(card := replace(card, metrics=_metrics(models.open(name), examples[:held_out])), out)
    return card


def labelled_examples(items: Iterable[Item]) -> list[TuningExample]:
    """Merge events that are equal once masked into one example, with their majority label."""
    alike: dict[str, list[TuningExample]] = defaultdict(list)
    for item in items:
        event, *others = item.events
        if others:
            raise UsageError("An LLM is tuned on single events, and not on sessions.")
        field, _ = values_of(event)[0]
        example = TuningExample(excerpt(event), item.label, f"{CONTEXT_OF[field]} {item.category}")
        alike[mask(example.text)].append(example)
    return list(map(_majority, alike.values()))


def interleaved(
    sources: Iterable[Iterable[TuningExample]], rng: random.Random
) -> Iterator[TuningExample]:
    """Alternate between sources, kinds and labels, so that any prefix is a balanced mix."""
    return _round_robin(_round_robin(_groups(examples, rng)) for examples in sources)


def _majority(examples: list[TuningExample]) -> TuningExample:
    votes = Counter(example.is_attack for example in examples)
    return max(examples, key=lambda example: votes[example.is_attack])


def _groups(examples: Iterable[TuningExample], rng: random.Random) -> list[list[TuningExample]]:
    groups = defaultdict(list)
    for example in examples:
        if mask(example.text) not in _PROBES:  # calibration needs unseen probes
            groups[example.kind, example.is_attack].append(example)
    return [rng.sample(group, len(group)) * MAX_REPEATS for group in groups.values()]


def _round_robin(groups: Iterable[Iterable[TuningExample]]) -> Iterator[TuningExample]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def _generated_examples(seed: int) -> Iterator[TuningExample]:
    rng = random.Random(seed)
    carriers: dict[str, list[str]] = yaml.safe_load((_FOLDER / "carriers.yml").read_bytes())

    def logged(context: str, value: str) -> str:
        """Put the value in a log line. Both labels use the same lines, so only it differs."""
        return rng.choice(carriers[context]).format(
            value=value, encoded=quote_plus(value, safe="%"), agent=rng.choice(carriers["agents"])
        )

    for context, value, is_attack in generated_values(seed):
        yield TuningExample(logged(context, value), is_attack, context)
    for name, is_attack in (("attack", True), ("ordinary", False)):
        for sentence in example_lines("prose", name):
            yield TuningExample(logged("prose", sentence), is_attack, "prose")
        for line in example_lines("lines", name, _FOLDER):
            yield TuningExample(line, is_attack, "line")


def _tokenize(
    examples: Iterable[TuningExample], prompts: Prompts, checkpoint: Checkpoint, tokens: int
) -> Iterator[TokenizedExample]:
    encode = checkpoint.tokenizer.encode
    for example in examples:
        prompt = tuned_prompt(prompts, example.text)
        answer = json.encode({"label": "malicious" if example.is_attack else "benign"}).decode()
        tokenized = TokenizedExample(
            encode(prompt.system + prompt.user).ids,
            [*encode(answer, add_special_tokens=False).ids, checkpoint.end_token],
        )
        if (tokens := tokens - sum(map(len, tokenized))) < 0:
            return
        yield tokenized


def _metrics(model: ChatModel, examples: Sequence[TuningExample]) -> dict[str, float]:
    """Precision, recall and F1 on the held-out examples, or nothing if none is an attack."""
    labels = [example.is_attack for example in examples]
    if not any(labels):
        return {}
    scores = (model.score(Sample(example.text, "text", example.text)) for example in examples)
    predicted = [(score.log_odds or 0) > 0 for score in scores]
    figures = precision_recall_fscore_support(labels, predicted, average="binary", zero_division=0)
    names = ("precision", "recall", "f1")
    rates = {name: round(float(figure), 4) for name, figure in zip(names, figures, strict=False)}
    return rates | {"examples": len(labels), "attacks": sum(labels)}
