"""Generated training values: the patterns in examples/, filled in and encoded at random."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from logwarden.core.records import Context
from logwarden.core.shape import mask
from logwarden.detect.classifier.evidence import CONTEXTS

_FOLDER = Path(__file__).with_name("examples")
_WORDS = [
    "report",
    "backup",
    "index",
    "alpha",
    "orders",
    "cache",
    "maria",
    "update",
    "photo",
    "draft",
    "north",
    "invoice",
]


def example_lines(subject: str, kind: str, folder: Path = _FOLDER) -> list[str]:
    """The lines of a file of examples, without the first, which is a comment."""
    return (folder / f"{subject}.{kind}.txt").read_text("utf-8").splitlines()[1:]


def generated_values(seed: int, copies: int = 12) -> Iterator[tuple[Context, str, bool]]:
    """Each value with its context, and whether it is an attack."""
    rng = random.Random(seed)
    for context in CONTEXTS:
        for kind in ("attack", "ordinary"):
            for pattern in example_lines(context, kind) * copies:
                yield context, _as_logged(context, _fill(pattern, rng), rng), kind == "attack"


def _fill(pattern: str, rng: random.Random) -> str:
    """{n} is a number, {w} a word, {h} a host name and {a} an address."""

    def pick(slot: re.Match[str]) -> str:
        word = rng.choice(_WORDS)
        return {
            "n": str(rng.randrange(1, 9999)),
            "w": word,
            "h": f"{word}.example.net",
            "a": f"203.0.113.{rng.randrange(1, 255)}",
        }[slot[1]]

    return re.sub(r"\{([nwha])\}", pick, pattern)


def _as_logged(context: Context, value: str, rng: random.Random) -> str:
    if context == "text":
        return mask(value)
    return quote(value, safe="%") if context == "web" and rng.random() < 0.5 else value
