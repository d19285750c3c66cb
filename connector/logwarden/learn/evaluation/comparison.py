"""An evaluation from start to end: every contender on the same examples."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from logwarden.learn.evaluation import metrics, studies
from logwarden.learn.evaluation.breakdown import Breakdown
from logwarden.learn.evaluation.contenders import Contender
from logwarden.learn.evaluation.llm import LlmScorer, conduct
from logwarden.learn.evaluation.metrics import Confusion, Costs
from logwarden.learn.evaluation.splits import Round, Split
from logwarden.learn.evaluation.trials import Progress, Trial, run_trial
from logwarden.learn.labelled import Example
from logwarden.models.folds import duplicates, labels_of
from logwarden.models.records import MatrixScorer, RecordModel
from logwarden.records import Document
from logwarden.settings import Settings
from logwarden.text.display import counted

STUDIED = 1000
STUDIED_BY_AN_LLM = 30


@dataclass(frozen=True)
class Plan:
    split: Split
    costs: Costs
    sample: int | None
    leave_out: Sequence[str]
    has_studies: bool


class Comparison:
    def __init__(
        self,
        contenders: Sequence[Contender],
        examples: Sequence[Example],
        known: Sequence[Example],
        plan: Plan,
        settings: Settings,
    ) -> None:
        """Those that need fitting learn from `known`, or without it from a part of `examples`."""
        self._contenders, self._plan, self._settings = contenders, plan, settings
        self._seed = plan.split.seed
        if not any(each.fit for each in contenders):
            self._method, rounds = "no split", [Round([], examples)]
        elif known:
            self._method = f"fitted on {counted(len(known), 'other example')}"
            rounds = [Round(known, examples)]
        else:
            self._method, rounds = str(plan.split), plan.split.of(examples)
        self._rounds = [
            Round(each.known, self._sampled(each.tested, len(rounds))) for each in rounds
        ]
        self.tested = [example for each in self._rounds for example in each.tested]
        self._labels = labels_of(self.tested)
        self._folds = np.repeat(np.arange(len(rounds)), [len(each.tested) for each in self._rounds])
        self._has_own_training_set = bool(known)
        self.trials: list[Trial] = []

    def _sampled(self, tested: Sequence[Example], rounds: int) -> Sequence[Example]:
        if not self._plan.sample:
            return tested
        places = np.random.default_rng(self._seed).permutation(len(tested)).tolist()
        return [tested[place] for place in sorted(places[: max(1, self._plan.sample // rounds)])]

    def run(self, progress: Progress) -> Document:
        """What metrics.json holds."""
        self.trials = [run_trial(each, self._rounds, progress) for each in self._contenders]
        breakdown, models = Breakdown(self.tested), {}
        for trial in self.trials:
            name = trial.contender.name
            models[name] = self._measured(trial) | breakdown.of(trial.predicted)
            if self._plan.has_studies:
                progress(f"{name}: robustness", Confusion(), len(self.tested))
                models[name] |= self._studied(trial)
        predicted = {trial.contender.name: trial.predicted for trial in self.trials}
        return {
            "data": self._described(),
            "costs": asdict(self._plan.costs),
            "models": models,
            "comparisons": metrics.comparisons(self._labels, predicted, self._folds),
            "warnings": list(self._warnings()),
        }

    def _described(self) -> Document:
        attacks = int(self._labels.sum())
        return {
            "examples": len(self.tested),
            "attacks": attacks,
            "method": self._method,
            "seed": self._seed,
        }

    def _warnings(self) -> Iterator[str]:
        if (attacks := self._labels.sum()) in (0, len(self.tested)):
            kind = "attacks" if attacks else "normal"
            yield f"The scored examples have one class: all are {kind}. Some metrics are undefined."
        if known := self._has_own_training_set and self._rounds[0].known:
            groups = duplicates([*known, *self.tested])
            if repeats := int(np.isin(groups[len(known) :], groups[: len(known)]).sum()):
                yield f"{counted(repeats, 'scored example')} had a duplicate in the training file."
        for trial in self.trials:
            if trial.unjudged:
                unjudged = counted(trial.unjudged, "example")
                yield f"{trial.contender.name} could not judge {unjudged}, and so flagged none."

    def _measured(self, trial: Trial) -> Document:
        found: Document = metrics.measure(self._labels, trial.predicted, trial.scores) | {
            "threshold": float(np.mean([scorer.threshold for scorer in trial.scorers])),
            "cost": Confusion.of(self._labels, trial.predicted).cost(self._plan.costs),
            "seconds_per_example": trial.seconds / len(self.tested),
            "fitting_seconds": trial.fitting_seconds,
            "unjudged": trial.unjudged,
            "f1_by_fold": metrics.f1_by_fold(self._labels, trial.predicted, self._folds),
            "curves": metrics.curves(self._labels, trial.scores),
        }
        if asked := [each for each in trial.scorers if isinstance(each, LlmScorer)]:
            found["llm"] = conduct(asked) | (asked[0].stability() if self._plan.has_studies else {})
            # A resumed run reads answers that took their time earlier.
            found["seconds_per_example"] = found["llm"]["seconds_per_question"]
        return found

    def _studied(self, trial: Trial) -> Document:
        """On the first round."""
        first, scorer = self._rounds[0], trial.scorers[0]
        is_llm = isinstance(scorer, LlmScorer)
        some = studies.sample(first.tested, STUDIED_BY_AN_LLM if is_llm else STUDIED, self._seed)
        noisy = studies.with_noise(some, self._settings, self._seed)
        found: Document = {
            "noise": {
                "examples": len(some),
                "f1": studies.rates(scorer, some)["f1"],
                "f1_with_noise": studies.rates(scorer, noisy)["f1"],
            }
        }
        if trial.contender.fit and not is_llm:
            found["unseen"] = {
                category: studies.unseen(trial.contender, scorer, first, category)
                for category in self._plan.leave_out or studies.commonest_category(first)
            }
        if isinstance(scorer, MatrixScorer):
            found["permutation_importance"] = studies.permutation_importance(
                scorer, some, self._seed
            )
        if isinstance(scorer, RecordModel):
            found["shap_importance"] = studies.shap_importance(scorer, some)
        return found
