"""Metrics of a model's predictions, their breakdown, and significance tests between models."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from itertools import combinations
from pathlib import PurePath
from typing import Self

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from logwarden.core.display import shorten
from logwarden.core.records import Document, Event
from logwarden.core.secrets import redact
from logwarden.enrich.templates import TemplateMiner
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.base import Scores
from logwarden.research.models.columns import has_text, keyed
from logwarden.research.models.training import Indices, Labels, labels_of

CURVE_POINTS = 200
MAX_ROWS = 20
SYSTEMATIC = 3
"""Errors on one kind of example are systematic if this many, and most of that kind."""

_SOURCE_FIELDS = ("source", "event.dataset", "winlog.channel", "log.file.path", "process.name")


@dataclass(frozen=True)
class Costs:
    breach: float = 10_000
    investigation: float = 50


@dataclass(frozen=True)
class Confusion:
    found: int = 0
    missed: int = 0
    false_alarms: int = 0
    passed: int = 0

    @classmethod
    def of(cls, labels: Labels, predicted: Labels) -> Self:
        counts = np.bincount(2 * labels + predicted, minlength=4)
        passed, false_alarms, missed, found = counts.tolist()
        return cls(found, missed, false_alarms, passed)

    def __add__(self, other: Confusion) -> Confusion:
        return Confusion(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def fractions(self) -> dict[str, tuple[int, int]]:
        attacks, normal = self.found + self.missed, self.passed + self.false_alarms
        return {
            "accuracy": (self.found + self.passed, attacks + normal),
            "precision": (self.found, self.found + self.false_alarms),
            "recall": (self.found, attacks),
            "f1": (2 * self.found, self.found + self.false_alarms + attacks),
            "false_positive_rate": (self.false_alarms, normal),
            "false_negative_rate": (self.missed, attacks),
        }

    @property
    def rates(self) -> dict[str, float | None]:
        return {
            name: part / whole if whole else None for name, (part, whole) in self.fractions.items()
        }

    @property
    def intervals(self) -> dict[str, list[float]]:
        found = {name: _wilson(*each) for name, each in self.fractions.items() if each[1]}
        if "f1" in found:  # F1 is not a proportion, but a function of the Jaccard index, which is
            overlap = _wilson(self.found, self.found + self.missed + self.false_alarms)
            found["f1"] = [2 * bound / (1 + bound) for bound in overlap]
        return found

    def cost(self, costs: Costs) -> float:
        return self.missed * costs.breach + self.false_alarms * costs.investigation


def _wilson(part: float, whole: int) -> list[float]:
    """The 95% Wilson confidence interval of a proportion."""
    return list(map(float, stats.binomtest(round(part), whole).proportion_ci(method="wilson")))


def measure(labels: Labels, predicted: Labels, scores: Scores) -> Document:
    confusion = Confusion.of(labels, predicted)
    found: Document = confusion.rates | dict.fromkeys(("roc_auc", "average_precision"))
    intervals, attacks = confusion.intervals, int(labels.sum())
    if rarer := min(attacks, len(labels) - attacks):
        area = found["roc_auc"] = metrics.roc_auc_score(labels, scores)
        average = found["average_precision"] = metrics.average_precision_score(labels, scores)
        # Each varies at most about as much as a proportion of the rarer class, or of the attacks.
        intervals["roc_auc"] = _wilson(area * rarer, rarer)
        intervals["average_precision"] = _wilson(average * attacks, attacks)
    found["brier_score"] = metrics.mean_squared_error(labels, scores)
    return found | {"intervals": intervals, "confusion": asdict(confusion)}


def curves(labels: Labels, scores: Scores) -> dict[str, list[list[float]]]:
    if labels.all() or not labels.any():
        return {}
    precision, recall, _ = metrics.precision_recall_curve(labels, scores, drop_intermediate=True)
    observed, expected = calibration_curve(labels, scores, n_bins=10)
    lines = {
        "roc": metrics.roc_curve(labels, scores)[:2],
        "precision_recall": (recall[:-1], precision[:-1]),  # the last point has no threshold
        "calibration": (expected, observed),
    }
    return {name: _thinned(np.column_stack(line)) for name, line in lines.items()}


def _thinned(points: Scores) -> list[list[float]]:
    _, firsts = np.unique((points * CURVE_POINTS).round(), axis=0, return_index=True)
    return list(points[np.union1d(firsts, [len(points) - 1])].round(4).tolist())


def f1_by_fold(labels: Labels, predicted: Labels, folds: Indices) -> list[float]:
    parts = (folds == fold for fold in np.unique(folds))
    return [Confusion.of(labels[part], predicted[part]).rates["f1"] or 0 for part in parts]


def comparisons(labels: Labels, predicted: dict[str, Labels], folds: Indices) -> list[Document]:
    """McNemar's exact test on each pair's disagreements, and a paired t-test of F1 over folds."""
    found, f1 = [], {name: f1_by_fold(labels, each, folds) for name, each in predicted.items()}
    for first, second in combinations(predicted, 2):
        is_right, differ = predicted[first] == labels, predicted[first] != predicted[second]
        wins, losses = int((differ & is_right).sum()), int((differ & ~is_right).sum())
        gaps = np.subtract(f1[first], f1[second])
        mcnemar = float(stats.binomtest(wins, wins + losses).pvalue) if differ.any() else 1.0
        t_test = float(stats.ttest_1samp(gaps, 0).pvalue) if np.ptp(gaps) > 1e-9 else None
        pair = {"models": [first, second], "alone_right": [wins, losses]}
        found.append(pair | {"mcnemar_p": mcnemar, "t_test_p": t_test})
    return found


class Breakdown:
    """Breaks a model's results down by log source, by category and by kind of example."""

    def __init__(self, examples: Sequence[LabelledItem]) -> None:
        self._labels = labels_of(examples)
        events = [example.events[0] for example in examples]
        self._sources = _indices_by_name(list(map(_source, events)))
        self._categories = _indices_by_name([example.category for example in examples])
        self._kinds = _indices_by_name(_kinds(examples))

    def of(self, predicted: Labels) -> Document:
        return {
            "by_source": self._table(self._sources, predicted),
            "by_category": self._table(self._categories, predicted),
            "errors": self._errors(predicted),
        }

    def _table(self, parts: dict[str, list[int]], predicted: Labels) -> Document:
        table = {}
        for name, indices in list(parts.items())[:MAX_ROWS]:
            confusion = Confusion.of(self._labels[indices], predicted[indices])
            table[name] = {"examples": len(indices), **confusion.rates, **asdict(confusion)}
        return table

    def _errors(self, predicted: Labels) -> Document:
        is_wrong, repeated = predicted != self._labels, list[Document]()
        for kind, indices in self._kinds.items():
            for label, error in ((True, "missed"), (False, "false alarm")):
                wrong = is_wrong[indices][self._labels[indices] == label]
                if (count := int(wrong.sum())) >= SYSTEMATIC and 2 * count > len(wrong):
                    repeated.append(
                        {"kind": kind, "error": error, "count": count, "of": len(wrong)}
                    )
        systematic = sum(each["count"] for each in repeated)
        return {
            "systematic": systematic,
            "sporadic": int(np.sum(is_wrong)) - systematic,
            "kinds": sorted(repeated, key=lambda each: -each["count"])[:MAX_ROWS],
        }


def _indices_by_name(names: list[str]) -> dict[str, list[int]]:
    """The indices at which each name occurs, the commonest name first."""
    indices = defaultdict[str, list[int]](list)
    for index, name in enumerate(names):
        indices[name].append(index)
    commonest = sorted(indices, key=lambda name: -len(indices[name]))
    return {shorten(redact(name), 200): indices[name] for name in commonest if name}


def _source(event: Event) -> str:
    fields = keyed(event)
    named = (str(fields[name]) for name in _SOURCE_FIELDS if name in fields)
    return next(named, None) or PurePath(event.ref.rpartition(":")[0]).name


def _kinds(examples: Sequence[LabelledItem]) -> list[str]:
    """Each example's kind: the template of a log line, or else the category."""
    lines = [each for each in examples if not each.events[1:] and has_text(each.events[0])]
    templates = TemplateMiner().mine([each.events[0] for each in lines])
    by_id = {each.id: template.text for each, template in zip(lines, templates, strict=True)}
    return [by_id.get(example.id, example.category) for example in examples]
