"""Generated events of many kinds, so that a judge tuned on a few kinds stays a general one."""

import random
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote_plus

import yaml

from logwarden.learn.generated import generated_values
from logwarden.learn.tuning.lessons import Lesson

_FOLDER = Path(__file__).parent


def general_lessons(seed: int) -> Iterator[Lesson]:
    rng = random.Random(seed)
    carriers: dict[str, list[str]] = yaml.safe_load((_FOLDER / "carriers.yml").read_bytes())

    def logged(context: str, value: str) -> str:
        """Both labels share the carriers, so that only the value can tell them apart."""
        return rng.choice(carriers[context]).format(
            value=value, encoded=quote_plus(value, safe="%"), agent=rng.choice(carriers["agents"])
        )

    for context, value, is_attack in generated_values(seed):
        yield Lesson(logged(context, value), is_attack, context)
    for name, is_attack in (("attack", True), ("ordinary", False)):
        for sentence in _lines(_FOLDER.with_name("examples") / f"prose.{name}.txt"):
            yield Lesson(logged("prose", sentence), is_attack, "prose")
        for line in _lines(_FOLDER / f"lines.{name}.txt"):
            yield Lesson(line, is_attack, "line")


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()[1:]
