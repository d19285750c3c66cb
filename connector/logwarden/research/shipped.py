"""Rebuilds the shipped classifier: python -m logwarden.research.shipped DATA_DIR"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import sqrt
from pathlib import Path

import click
import numpy as np
from msgspec import json
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from logwarden.core.boosting import lightgbm
from logwarden.core.clock import Clock
from logwarden.core.decoding import layers
from logwarden.core.failures import Skips
from logwarden.core.model_card import Card, write_card
from logwarden.core.records import Context
from logwarden.detect.classifier.evidence import (
    CONTEXTS,
    INDICATORS,
    STRENGTHS,
    WORDING_FILE,
    EvidenceFinder,
    Wording,
    features,
    pairs_of,
    words_of,
)
from logwarden.detect.classifier.generated import example_lines, generated_values
from logwarden.detect.classifier.model import MODEL_FILE, SHIPPED
from logwarden.detect.classifier.scoring import CONTEXT_OF, URL_FIELDS, url_parts, values_of
from logwarden.inputs.files import LogFile
from logwarden.parsers.normalizer import Normalizer

# Only data whose licence allows shipping a model trained on it.
SOURCES = {
    "web_params": "HttpParamsDataset, (c) 2016 Morzeux, MIT",
    "web_site": "Elastic examples (Apache logs), Apache-2.0; model-labelled",
    "cmd_linux": "slp, (c) 2021 Dmitrijs Trizna, MIT; SSH-Honeypot-Dataset by samdavi, MIT; "
    "NL2Bash, (c) 2020, MIT; tldr pages, (c) the tldr-pages team and contributors, CC BY 4.0",
    "auth_ssh": "Elastic examples (auth.log), Apache-2.0; model-labelled",
    "system_kafka": "Elastic examples (Kafka logs), Apache-2.0; assumed benign",
}

# These lines are attacks by their number, not their content. Counting rules find them.
NOT_IN_THE_CONTENT = ("bruteforce", "scan")

FALSE_ALARMS = 0.02
"""The share of the ordinary prose, which was written to be hard, that may be flagged."""

_FOLDS = 5
_LEAST_WEIGHT = 0.1

Words = list[str]
LabelledValue = tuple[Context, str, bool]


def _fit_wording(attacks: Iterable[str], prose: Iterable[str], logged: Iterable[str]) -> Wording:
    """Fit the prompt-injection wording model. `logged` are harmless values from real logs."""
    hostile, ordinary, others = (
        [words for text in texts if (words := words_of(text))] for texts in (attacks, prose, logged)
    )
    unseen_scores: list[float] = []
    for fold in range(_FOLDS):
        seen = [words for index, words in enumerate(ordinary) if index % _FOLDS != fold]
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
    # Keep terms that occur twice, or ten times if no attack has them.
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


def _labelled_values(path: Path) -> Iterator[LabelledValue]:
    normalizer = Normalizer(Clock())
    for ref, row in LogFile(path, Skips()).records():
        if isinstance(row, str) or row["category"] in NOT_IN_THE_CONTENT:
            continue
        (event,) = normalizer.normalize([(ref, row)])
        values = [
            (CONTEXT_OF[field], part)
            for field, value in values_of(event)
            for part in (url_parts(value)[::-1] if field in URL_FIELDS else [value])
        ]
        # In these files an attack is in the URL's last parameter, or is the whole command.
        for context, value in values[:1] if row["label"] else values:
            yield context, value, bool(row["label"])


def _fit_classifier(values: Iterator[LabelledValue]) -> lightgbm.Booster:
    finders = {context: EvidenceFinder(context) for context in CONTEXTS}
    counts = Counter(
        (context, finders[context].find(value), attack) for context, value, attack in values
    )
    names = [*CONTEXTS, *STRENGTHS, *(indicator.name for indicator in INDICATORS)]
    rows = [features(context, evidence) for context, evidence, _ in counts]
    data = lightgbm.Dataset(
        np.array([[row.get(name, 0) for name in names] for row in rows], dtype=np.float32),
        label=np.array([attack for _, _, attack in counts], dtype=np.float32),
        weight=np.array(list(counts.values()), dtype=np.float32),
        feature_name=names,
    )
    parameters = {
        "objective": "binary",
        "monotone_constraints": [int(name not in CONTEXTS) for name in names],
        "num_leaves": 6,
        "learning_rate": 0.1,
        "lambda_l2": 2.0,
        "min_data_in_leaf": 1,
        "min_data_in_bin": 1,
        "deterministic": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    return lightgbm.train(parameters, data, num_boost_round=150)


@click.command()
@click.argument("data_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED)
@click.option("--without", type=click.Choice(list(SOURCES)), help="Leave a source out.")
def main(data_dir: Path, out: Path, without: str | None) -> None:
    """Train on DATA_DIR/<source>.train.ndjson.gz and on generated examples."""
    sources = {name: credit for name, credit in SOURCES.items() if name != without}
    logged = [
        each for name in sources for each in _labelled_values(data_dir / f"{name}.train.ndjson.gz")
    ]
    if out == SHIPPED:  # first, because it is one of the classifier's indicators
        values = sorted({layers(value)[-1] for _, value, _ in logged})
        fitted = _fit_wording(
            example_lines("prose", "attack"), example_lines("prose", "ordinary"), values
        )
        WORDING_FILE.write_bytes(json.encode(fitted) + b"\n")
    booster = _fit_classifier(chain(logged, generated_values(seed=0)))
    data = sources | {"generated": "written by a language model for this project"}
    out.mkdir(parents=True, exist_ok=True)
    booster.save_model(out / MODEL_FILE)
    write_card(Card(licence="Apache-2.0", data=data), out)


if __name__ == "__main__":
    main()
