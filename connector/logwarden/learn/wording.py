"""Fits the model of wording: which words tell an attempt to sway a model from ordinary prose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from logwarden.detect.classifier.wording import Wording, pairs_of, words_of

FALSE_ALARMS = 0.02
"""The share of the ordinary prose, which was written to be hard, that may be flagged."""

_FOLDS = 5
_LEAST_WEIGHT = 0.1

Words = list[str]


def fit_wording(attacks: Iterable[str], prose: Iterable[str], logged: Iterable[str]) -> Wording:
    """`logged` are values from real logs, which hold no such attempt."""
    hostile, ordinary, others = (
        [words for text in texts if (words := words_of(text))] for texts in (attacks, prose, logged)
    )
    unseen_scores: list[float] = []
    for fold in range(_FOLDS):
        seen = [words for place, words in enumerate(ordinary) if place % _FOLDS != fold]
        model = Wording(_weights(hostile, [*seen, *others]), threshold=0)
        unseen_scores += map(model.score, ordinary[fold::_FOLDS])
    threshold = float(np.quantile(unseen_scores, 1 - FALSE_ALARMS))
    return Wording(_weights(hostile, [*ordinary, *others]), round(threshold, 2))


def _weights(hostile: Sequence[Words], ordinary: Sequence[Words]) -> dict[str, float]:
    texts = [*hostile, *ordinary]
    rows = [
        {term: n / sqrt(len(words)) for term, n in Counter(words + pairs_of(words)).items()}
        for words in texts
    ]
    # A rare term that no attempt has is of no use.
    known = Counter(term for row in rows[: len(hostile)] for term in row)
    common = Counter(term for row in rows for term in row)
    kept = [
        {term: x for term, x in row.items() if common[term] >= (2 if term in known else 10)}
        for row in rows
    ]
    vectorizer = DictVectorizer()
    labels = np.arange(len(texts)) < len(hostile)
    model = LogisticRegression(C=5, max_iter=1000).fit(vectorizer.fit_transform(kept), labels)
    weights = zip(vectorizer.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return {term: weight for term, weight in weights if abs(weight) >= _LEAST_WEIGHT}
