"""Rebuilds the classifier that ships in the package: python -m logwarden.learn.shipped DATA_DIR"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click
import numpy as np
from msgspec import json

from logwarden.detect.classifier import wording
from logwarden.detect.classifier.evidence import (
    CONTEXTS,
    INDICATORS,
    STRENGTHS,
    EvidenceFinder,
    features,
)
from logwarden.detect.classifier.model import MODEL_FILE, SHIPPED
from logwarden.detect.classifier.values import CONTEXT_OF, URL_FIELDS, url_parts, values_of
from logwarden.learn.generated import examples, generated_values
from logwarden.learn.wording import fit_wording
from logwarden.models.boosting import lightgbm
from logwarden.models.card import Card, write_card
from logwarden.normalize.clock import Clock
from logwarden.normalize.events import Normalizer, Skips
from logwarden.records import Context
from logwarden.sources.files import LogFile
from logwarden.text.layers import layers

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

Example = tuple[Context, str, bool]


def labelled_values(path: Path) -> Iterator[Example]:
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


def fit(values: Iterator[Example]) -> lightgbm.Booster:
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
        each for name in sources for each in labelled_values(data_dir / f"{name}.train.ndjson.gz")
    ]
    if out == SHIPPED:  # first, because it is one of the classifier's indicators
        values = sorted({layers(value)[-1] for _, value, _ in logged})
        fitted = fit_wording(examples("prose", "attack"), examples("prose", "ordinary"), values)
        wording.FILE.write_bytes(json.encode(fitted) + b"\n")
    booster = fit(chain(logged, generated_values(seed=0)))
    data = sources | {"generated": "written by a language model for this project"}
    out.mkdir(parents=True, exist_ok=True)
    booster.save_model(out / MODEL_FILE)
    write_card(Card(licence="Apache-2.0", data=data), out)


if __name__ == "__main__":
    main()
