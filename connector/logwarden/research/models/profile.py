"""A profile of normal sessions, and four measures of how far another session departs from it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from msgspec import Struct, json
from scipy.sparse import diags
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import manhattan_distances
from sklearn.preprocessing import StandardScaler

from logwarden.core.display import counted
from logwarden.research.models.base import Scores
from logwarden.research.models.sessions import LabelledSession, Steps
from logwarden.research.models.steps import quoted

FALSE_ALARMS = (0.01, 0.0001, 0.0001, 0.0005)
"""The share of normal sessions that may be flagged for their steps, pairs, length and counts.
The first is larger, so that a few stray lines in training do not excuse every new one."""
MAX_SESSIONS = 5000
"""How many count vectors are kept, and how many sessions the limits are taken from."""

_BOUNDARY = ""
"""A pseudo-step before a session's first step and after its last."""
_RARE = 0.001
_BATCH = 500
_FILE = "normal.json"


class _Statistics(Struct):
    """For each step, pair, length and count vector, how many normal sessions had it."""

    steps: dict[str, float]
    pairs: dict[str, dict[str, float]]
    lengths: dict[int, float]
    counts: list[tuple[dict[str, int], float]]
    limits: list[float] = []


def pairs_of(steps: Steps) -> Iterator[tuple[str, str]]:
    return pairwise([_BOUNDARY, *steps, _BOUNDARY])


class NormalProfile:
    def __init__(self, seen: _Statistics) -> None:
        self._seen = seen
        self._vectorizer = CountVectorizer(analyzer=iter)
        sessions = (Counter(counts).elements() for counts, _ in seen.counts)
        logs = self._vectorizer.fit_transform(sessions).log1p()
        weights = np.array([weight for _, weight in seen.counts])
        variances = StandardScaler(with_mean=False).fit(logs, sample_weight=weights).var_
        # One more of a step whose count hardly varies means more than ten more of one that does.
        self._importance = diags(1 / (np.sqrt(variances) + 0.1))
        self._vectors = logs @ self._importance
        self._is_unique = weights <= 1

    @classmethod
    def fit(cls, normal: Sequence[LabelledSession]) -> Self:
        seen, vectors = _Statistics({}, {}, {}, []), dict[tuple[tuple[str, int], ...], float]()
        for steps, _, weight in normal:
            vector = tuple(sorted(Counter(steps).items()))
            _add_weight(vectors, [vector], weight)
            _add_weight(seen.lengths, [len(steps)], weight)
            _add_weight(seen.steps, dict(vector), weight)
            for step, following in dict.fromkeys(pairs_of(steps)):
                _add_weight(seen.pairs.setdefault(step, {}), [following], weight)
        commonest = Counter(vectors).most_common(MAX_SESSIONS)
        seen.counts = [(dict(vector), weight) for vector, weight in commonest]
        model, sample = cls(seen), normal[:: len(normal) // MAX_SESSIONS + 1]
        measures = model._measures([each.steps for each in sample], own=1)
        weights = [each.weight for each in sample]
        seen.limits = [
            float(np.quantile(measure, 1 - share, method="inverted_cdf", weights=weights))
            for measure, share in zip(measures.T, FALSE_ALARMS, strict=True)
        ]
        return model

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.decode((folder / _FILE).read_bytes(), type=_Statistics))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(json.encode(self._seen))

    def scores(self, sessions: Sequence[Steps]) -> Scores:
        """Score each session. A score is over 0.5 when any measure is past its limit."""
        scaled = [
            np.interp(measure, [0, limit + 1e-6, 1 + 2e-6], [0, 0.5, 1])
            for measure, limit in zip(self._measures(sessions).T, self._seen.limits, strict=True)
        ]
        return np.asarray(np.max(scaled, axis=0))

    def unseen(self, steps: Steps, own: int = 0) -> list[int]:
        """The positions of the steps that no more than `own` normal sessions had."""
        return [at for at, step in enumerate(steps) if self._seen.steps.get(step, 0) <= own]

    def difference(self, steps: Steps) -> tuple[int, str] | None:
        """The position and description of the clearest difference from normal sessions."""
        seen_in = [self._seen.steps.get(step, 0) for step in steps]
        if (fewest := min(seen_in)) <= _RARE * sum(self._seen.lengths.values()):
            at = seen_in.index(fewest)
            sessions = counted(round(fewest), "normal session")
            few = f"only {sessions}" if fewest else "no normal session"
            return at, f"Step {at + 1}, {quoted(steps[at])}, is in {few}."
        distances, pairs = self._distances([steps])[0], self._unseen_pairs(steps)
        if pairs and distances.min() <= self._seen.limits[-1]:
            return _out_of_order(steps, pairs[0])
        if np.isclose(distances.min(), 0):
            return None
        nearest = distances.argmin()
        gaps = abs(self._vectors_of([steps]) - self._vectors[nearest])
        step = self._vectorizer.get_feature_names_out()[gaps.argmax()]
        count, usual = steps.count(step), self._seen.counts[nearest][0].get(step, 0)
        found = f"occurs {counted(count, 'time')}" if count else "is missing"
        expected = f"has it {counted(usual, 'time')}" if usual else "lacks it"
        sentence = f"The step {quoted(step)} {found}; the nearest normal session {expected}."
        return self._position_of(step, steps), sentence

    def _measures(self, sessions: Sequence[Steps], own: int = 0) -> Scores:
        """The four measures of each session, from 0 to 1.

        For training sessions pass `own=1`, so that a session is not compared with itself.
        """
        rows = [
            (
                len(self.unseen(steps, own)) / len(steps),
                len(self._unseen_pairs(steps, own)) / (len(steps) + 1),
                self._length_excess(len(steps), own),
            )
            for steps in sessions
        ]
        nearest = []
        for start in range(0, len(sessions), _BATCH):
            distances = self._distances(sessions[start : start + _BATCH])
            if own:
                distances[np.isclose(distances, 0) & self._is_unique] = 1
            nearest += distances.min(axis=1).tolist()
        return np.column_stack([rows, nearest])

    def _length_excess(self, length: int, own: int) -> float:
        """How far the length lies outside the range of normal lengths, from 0 to 1."""
        lengths = [
            each for each, seen in self._seen.lengths.items() if each != length or seen > own
        ]
        return max(0, 1 - length / min(lengths), 1 - max(lengths) / length) if lengths else 0

    def _distances(self, sessions: Sequence[Steps]) -> Scores:
        """The Bray-Curtis distance from each session's weighted counts to each normal one's."""
        vectors = self._vectors_of(sessions)
        totals = np.asarray(vectors.sum(axis=1) + self._vectors.sum(axis=1).T)
        distances: Scores = manhattan_distances(vectors, self._vectors) / totals
        return distances

    def _vectors_of(self, sessions: Sequence[Steps]) -> Any:
        return self._vectorizer.transform(sessions).log1p() @ self._importance

    def _unseen_pairs(self, steps: Steps, own: int = 0) -> list[int]:
        seen = (self._seen.pairs.get(step, {}).get(then, 0) for step, then in pairs_of(steps))
        return [at for at, sessions in enumerate(seen) if sessions <= own]

    def _position_of(self, step: str, steps: Steps) -> int:
        """The step's last occurrence, or else the position of the step that it usually follows."""

        def closeness(at: int) -> tuple[bool, float, int]:
            return steps[at] == step, self._seen.pairs[steps[at]].get(step, 0), at

        return max(range(len(steps)), key=closeness)


def _add_weight(counts: dict[Any, float], keys: Iterable[Any], weight: float) -> None:
    for key in keys:
        counts[key] = counts.get(key, 0) + weight


def _out_of_order(steps: Steps, at: int) -> tuple[int, str]:
    if at == len(steps):
        return at - 1, f"No normal session ends with {quoted(steps[-1])}."
    index = f"after {quoted(steps[at - 1])}" if at else "first"
    return at, f"Step {at + 1}, {quoted(steps[at])}, comes {index}, as in no normal session."
