"""One contender, fitted and scored on each fold."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from logwarden.errors import UsageError
from logwarden.learn.evaluation.contenders import Contender
from logwarden.learn.evaluation.llm import LlmScorer
from logwarden.learn.evaluation.metrics import Confusion
from logwarden.learn.evaluation.scorers import PipelineScorer, Scorer
from logwarden.learn.evaluation.splits import Round
from logwarden.learn.labelled import Example
from logwarden.models.base import Scores
from logwarden.models.folds import Labels, labels_of
from logwarden.models.records import MatrixScorer
from logwarden.sources.files import BATCH_RECORDS
from logwarden.text.display import listed

Progress = Callable[[str, Confusion, int], None]
"""Takes what is being done, the results so far, and how many there will be."""


@dataclass
class Trial:
    """Its arrays follow the rounds' tested examples, one round after another."""

    contender: Contender
    scorers: list[Scorer] = field(default_factory=list)
    scores: Scores = field(default_factory=lambda: np.zeros(0))
    predicted: Labels = field(default_factory=lambda: np.zeros(0, dtype=bool))
    unjudged: int = 0
    seconds: float = 0
    fitting_seconds: float = 0


def run_trial(contender: Contender, rounds: Sequence[Round], progress: Progress) -> Trial:
    trial, so_far = Trial(contender), Confusion()
    tested = [example for each in rounds for example in each.tested]
    parts: list[tuple[Scores, Labels]] = []
    for each in rounds if contender.fit else [Round([], tested)]:
        progress(contender.name, so_far, len(tested))
        began = time.perf_counter()
        trial.scorers.append(scorer := contender.scorer(each.known))
        trial.fitting_seconds += time.perf_counter() - began
        if not contender.fit:
            _check_columns(contender.name, scorer, each.tested)
        step = {LlmScorer: 1, PipelineScorer: len(tested)}.get(type(scorer), BATCH_RECORDS)
        for start in range(0, len(each.tested), step):
            batch, began = each.tested[start : start + step], time.perf_counter()
            scores = scorer.scores(batch)
            trial.seconds += time.perf_counter() - began
            parts.append((scores, predicted := scores >= scorer.threshold))
            progress(
                contender.name,
                so_far := so_far + Confusion.of(labels_of(batch), predicted),
                len(tested),
            )
    scores, trial.predicted = map(np.concatenate, zip(*parts, strict=True))
    trial.scores, trial.unjudged = np.nan_to_num(scores).clip(0, 1), int(np.isnan(scores).sum())
    if trial.unjudged == len(tested):
        raise UsageError(f"{contender.name} fits none of the examples. It needs {scorer.needs}.")
    return trial


def _check_columns(name: str, scorer: Scorer, examples: Sequence[Example]) -> None:
    if isinstance(scorer, MatrixScorer):
        events = [example.events[0] for example in examples[:: len(examples) // 1000 + 1]]
        if lacking := scorer.lacks(events):
            raise UsageError(
                f"{name} does not fit the examples. They lack its columns {listed(lacking, 6)}."
            )
