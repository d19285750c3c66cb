"""An evaluation from start to end: every candidate on the same examples."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from logwarden.core.display import counted
from logwarden.core.records import Document
from logwarden.core.settings import Settings
from logwarden.research.evaluation import metrics, studies
from logwarden.research.evaluation.candidates import Candidate
from logwarden.research.evaluation.metrics import Breakdown, Confusion, Costs
from logwarden.research.evaluation.runs import ModelRun, Progress, Round, Split, run_candidate
from logwarden.research.evaluation.scorers import LlmScorer, conduct
from logwarden.research.labelled import LabelledItem
from logwarden.research.models.records import MatrixScorer, RecordModel
from logwarden.research.models.training import duplicates, labels_of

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
        candidates: Sequence[Candidate],
        examples: Sequence[LabelledItem],
        known: Sequence[LabelledItem],
        plan: Plan,
        settings: Settings,
    ) -> None:
        """Those that need fitting learn from `known`, or without it from a part of `examples`."""
        self._candidates, self._plan, self._settings = candidates, plan, settings
        self._seed = plan.split.seed
        if not any(each.fit for each in candidates):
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
        self.model_runs: list[ModelRun] = []

    def _sampled(self, tested: Sequence[LabelledItem], rounds: int) -> Sequence[LabelledItem]:
        if not self._plan.sample:
            return tested
        places = np.random.default_rng(self._seed).permutation(len(tested)).tolist()
        return [tested[place] for place in sorted(places[: max(1, self._plan.sample // rounds)])]

    def run(self, progress: Progress) -> Document:
        """What metrics.json holds."""
        self.model_runs = [run_candidate(each, self._rounds, progress) for each in self._candidates]
        breakdown, models = Breakdown(self.tested), {}
        for model_run in self.model_runs:
            name = model_run.candidate.name
            models[name] = self._measured(model_run) | breakdown.of(model_run.predicted)
            if self._plan.has_studies:
                progress(f"{name}: robustness", Confusion(), len(self.tested))
                models[name] |= self._studied(model_run)
        predicted = {model_run.candidate.name: model_run.predicted for model_run in self.model_runs}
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
        for model_run in self.model_runs:
            if model_run.unjudged:
                unjudged = counted(model_run.unjudged, "example")
                yield f"{model_run.candidate.name} could not judge {unjudged}, and so flagged none."

    def _measured(self, model_run: ModelRun) -> Document:
        found: Document = metrics.measure(self._labels, model_run.predicted, model_run.scores) | {
            "threshold": float(np.mean([scorer.threshold for scorer in model_run.scorers])),
            "cost": Confusion.of(self._labels, model_run.predicted).cost(self._plan.costs),
            "seconds_per_example": model_run.seconds / len(self.tested),
            "fitting_seconds": model_run.fitting_seconds,
            "unjudged": model_run.unjudged,
            "f1_by_fold": metrics.f1_by_fold(self._labels, model_run.predicted, self._folds),
            "curves": metrics.curves(self._labels, model_run.scores),
        }
        if asked := [each for each in model_run.scorers if isinstance(each, LlmScorer)]:
            found["llm"] = conduct(asked) | (asked[0].stability() if self._plan.has_studies else {})
            # A resumed run reads answers that took their time earlier.
            found["seconds_per_example"] = found["llm"]["seconds_per_question"]
        return found

    def _studied(self, model_run: ModelRun) -> Document:
        """On the first round."""
        first, scorer = self._rounds[0], model_run.scorers[0]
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
        if model_run.candidate.fit and not is_llm:
            found["unseen"] = {
                category: studies.unseen(model_run.candidate, scorer, first, category)
                for category in self._plan.leave_out or studies.commonest_category(first)
            }
        if isinstance(scorer, MatrixScorer):
            found["permutation_importance"] = studies.permutation_importance(
                scorer, some, self._seed
            )
        if isinstance(scorer, RecordModel):
            found["shap_importance"] = studies.shap_importance(scorer, some)
        return found
