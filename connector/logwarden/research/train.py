"""Fits a model, measures it on examples that it has not seen, and writes its folder."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from logwarden.core.errors import LogwardenError
from logwarden.core.model_card import Card, write_card
from logwarden.core.settings import Settings
from logwarden.research.dataset import Dataset
from logwarden.research.evaluation.candidates import Candidate, Fitting, usual_kind
from logwarden.research.evaluation.metrics import measure
from logwarden.research.evaluation.report import described
from logwarden.research.evaluation.runs import Split, run_candidate
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.training import labels_of

log = logging.getLogger(__name__)


def train(
    kind: str | None,
    dataset: Dataset,
    out: Path,
    settings: Settings,
    *,
    fitting: Fitting,
    split: Split | None,
    licence: str,
) -> Card:
    """Fit on every example and save to `out`. `split` is used only for the card's metrics."""
    dataset = dataset.suiting([kind or ""])
    rows = dataset.rows(settings)
    sessions = dataset.sessions_for(rows, [kind] if kind else [])
    kind = kind or usual_kind(sessions)
    examples = dataset.examples(rows, sessions)
    about = described(len(examples), dataset.unit(sessions), int(labels_of(examples).sum()))
    if fitting.options.normal_only:
        about += "; learnt from the normal ones"
    log.info("Fitting %s: %s.", kind, about)
    model = fitting.model(kind, examples)
    candidate = Candidate(kind, partial(fitting.model, kind))
    card = Card(
        kind=kind,
        licence=licence,
        data={dataset.name: about},
        metrics=_held_out_metrics(candidate, examples, split) if split else {},
        threshold=model.threshold,
        sessions=sessions,
    )
    out.mkdir(parents=True, exist_ok=True)
    model.save(out)
    write_card(card, out)
    return card


def _held_out_metrics(
    candidate: Candidate, examples: Sequence[LabelledItem], split: Split
) -> dict[str, float]:
    try:
        rounds = split.of(examples)
        run = run_candidate(candidate, rounds, progress=lambda *_: None)
    except LogwardenError as error:
        log.warning("The card has no metrics, as no part could be kept back. %s", error)
        return {}
    labels = labels_of([example for each in rounds for example in each.tested])
    found = measure(labels, run.predicted, run.scores)
    rates = {name: round(value, 4) for name, value in found.items() if isinstance(value, float)}
    return rates | {"examples": len(labels), "attacks": int(labels.sum())}
