"""The session models side by side: python -m benchmarks.sequences DATA_DIR [PART...]

The parts are sequence, lstm-transformer, web and sources. Each model learns from a `.train`
file, which also sets its threshold, and is scored once on the `.test` file.
"""

import sys
import time
from functools import cache
from pathlib import Path
from random import Random

from sklearn.metrics import accuracy_score, precision_recall_fscore_support, roc_auc_score

from logwarden.core.clock import Clock
from logwarden.core.model_card import Sessions
from logwarden.core.settings import load_settings
from logwarden.parsers.normalizer import Normalizer
from logwarden.research.labelled import read_labelled
from logwarden.research.models.base import Item, Options, model_class
from logwarden.research.models.sessions import with_noise
lazy from logwarden.research.models.neural import sync_attention

CITIES = ["Lisbon", "Tokyo", "Nairobi", "Toronto", "Oslo", "Lima", "Perth", "Delhi"]
CHORES = {
    "door": ["lift called", "locker opened", "canteen payment taken"],
    "vpn": ["keys renewed", "route pushed", "client version checked"],
    "mail": ["message sent", "calendar read", "attachment scanned"],
}
SEEDS = 3


@cache
def split(data, name):
    files = (data / f"{name}.{part}.ndjson.gz" for part in ("train", "test"))
    sessions = Sessions() if name.startswith("sequences/") else None
    return [read_labelled([file], load_settings(), sessions=sessions) for file in files]


def show(name, labels, scores, threshold, note):
    flagged = scores >= threshold
    precision, recall, f1, _ = precision_recall_fscore_support(labels, flagged, average="binary")
    figures = precision, recall, f1, accuracy_score(labels, flagged), roc_auc_score(labels, scores)
    print(f"| {name} | {' | '.join(f'{each:.3f}' for each in figures)} | {note} |", flush=True)


def measure(name, kind, training, test, options=Options(), noisy=False):
    started = time.process_time()
    model = kind.fit(training, options)
    seconds = f"{time.process_time() - started:.0f} s"
    labels = [item.label for item in test]
    show(name, labels, model.scores(test), model.threshold, seconds)
    if noisy:
        random = Random(1)
        sessions = [with_noise(model.steps_of(item), random) for item in test]
        show(f"{name}, 10% noise", labels, model.score_sessions(sessions), model.threshold, "")


def sessions(data, kind):
    for name in ("hdfs_raw", "hdfs", "adfa_ld"):
        files = split(data, f"sequences/{name}")
        measure(f"{name}, {kind}", model_class(kind), *files, noisy=name == "hdfs_raw")
        if kind == "sequence":
            only = Options(normal_only=True)
            measure(f"{name}, normal only", model_class(kind), *files, only, name == "hdfs_raw")


def ablations():
    """Variants of sync-attention. They share one encoder, so only the first is timed encoding."""
    sync_attention.TextEncoder = cache(sync_attention.TextEncoder)
    whole = model_class("sync-attention")
    for name, changes in {
        "sync-attention": {},
        "plain attention": {"is_plain": True},
        "plain cross-entropy": {"pull": 0},
        "both plain": {"is_plain": True, "pull": 0},
    }.items():
        yield name, type(name, (whole,), changes)


def working_days(count, random):
    """One person's events from three sources. In an attack, one source names another city."""
    normalizer = Normalizer(Clock())
    for number in range(count):
        cities, is_attack = [random.choice(CITIES)] * 3, random.random() < 0.2
        if is_attack:
            cities[random.randrange(3)] = random.choice([c for c in CITIES if c != cities[0]])
        places = ("badge shown in", "tunnel opened from", "mailbox opened from")
        rows = [
            {"event.dataset": source, "message": message}
            for (source, chores), place, city in zip(CHORES.items(), places, cities, strict=True)
            for message in (f"{place} {city}", *random.choices(chores, k=random.randint(1, 5)))
        ]
        random.shuffle(rows)
        yield Item(str(number), normalizer.normalize([("", row) for row in rows]), is_attack)


def web(data):
    for name, kind in ablations():
        measure(f"web_params, {name}", kind, *split(data, "events/web_params"))


def sources(_):
    training, test = (list(working_days(1000, Random(seed))) for seed in (0, 1))
    for name, kind in [*ablations(), ("sequence", model_class("sequence"))]:
        for seed in range(SEEDS):
            measure(f"three sources, {name}, seed {seed}", kind, training, test, Options(seed=seed))


PARTS = {
    "sequence": lambda data: sessions(data, "sequence"),
    "lstm-transformer": lambda data: sessions(data, "lstm-transformer"),
    "web": web,
    "sources": sources,
}

if __name__ == "__main__":
    print("| Data and model | Precision | Recall | F1 | Accuracy | AUC | Training, CPU time |")
    print("|---|---|---|---|---|---|---|")
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
