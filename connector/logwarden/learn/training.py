"""Fits a model, measures it on examples that it has not seen, and writes its folder."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from logwarden.errors import LogwardenError
from logwarden.learn.evaluation.contenders import Contender, Fitting, usual_kind
from logwarden.learn.evaluation.metrics import measure
from logwarden.learn.evaluation.results import described
from logwarden.learn.evaluation.splits import Split
from logwarden.learn.evaluation.trials import run_trial
from logwarden.learn.labelled import Example
from logwarden.learn.material import Material
from logwarden.models.card import Card, write_card
from logwarden.models.folds import labels_of
from logwarden.settings import Settings

log = logging.getLogger(__name__)


def train(
    kind: str | None,
    material: Material,
    out: Path,
    settings: Settings,
    *,
    fitting: Fitting,
    split: Split | None,
    licence: str,
) -> Card:
    """The stored model has learnt from every example. `split` is only for the card's metrics."""
    material = material.suiting([kind or ""])
    rows = material.rows(settings)
    sessions = material.sessions_for(rows, [kind] if kind else [])
    kind = kind or usual_kind(sessions)
    examples = material.examples(rows, sessions)
    about = described(len(examples), material.unit(sessions), int(labels_of(examples).sum()))
    if fitting.options.normal_only:
        about += "; learnt from the normal ones"
    log.info("Fitting %s: %s.", kind, about)
    model = fitting.model(kind, examples)
    card = Card(
        kind=kind,
        licence=licence,
        data={material.name: about},
        metrics=_kept_back(Contender(kind, partial(fitting.model, kind)), examples, split)
        if split
        else {},
        threshold=model.threshold,
        sessions=sessions,
    )
    out.mkdir(parents=True, exist_ok=True)
    model.save(out)
    write_card(card, out)
    return card


def _kept_back(contender: Contender, examples: Sequence[Example], split: Split) -> dict[str, float]:
    try:
        rounds = split.of(examples)
        trial = run_trial(contender, rounds, progress=lambda *_: None)
    except LogwardenError as error:
        log.warning("The card has no metrics, as no part could be kept back. %s", error)
        return {}
    labels = labels_of([example for each in rounds for example in each.tested])
    found = measure(labels, trial.predicted, trial.scores)
    rates = {name: round(value, 4) for name, value in found.items() if isinstance(value, float)}
    return rates | {"examples": len(labels), "attacks": int(labels.sum())}
