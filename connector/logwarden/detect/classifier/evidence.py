"""The classifier's features: named signs of attack, each of which can only raise a score."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import yaml

from logwarden.detect.classifier import wording
from logwarden.records import Context, Detector, Severity
from logwarden.text.layers import layers
from logwarden.text.patterns import PatternFilter

CONTEXTS: tuple[Context, ...] = get_args(Context)
STRENGTHS = ("strong", "weak")


@dataclass(frozen=True)
class Indicator:
    name: str
    category: str
    strength: str
    says: str
    pattern: str
    contexts: list[Context]


def _load() -> tuple[dict[str, Detector], list[Indicator]]:
    categories, indicators = {}, []
    for path in sorted(Path(__file__).with_name("indicators").glob("*.yml")):
        for category, about in yaml.load(path.read_bytes(), yaml.CSafeLoader).items():
            categories[category] = Detector(
                id=f"classifier-{category}",
                name=about["name"],
                description="",
                severity=Severity[about["severity"].upper()],
                by="lightgbm",
                tactics=tuple(about["tactics"]),
                techniques=tuple(about["techniques"]),
            )
            indicators += [
                Indicator(
                    name=name,
                    category=category,
                    strength=strength,
                    says=entry["says"],
                    # Line breaks in a pattern are only layout.
                    pattern=entry.get("pattern", "")
                    .replace("\n", "")
                    .replace(" ", about.get("space", " ")),
                    contexts=entry.get("in", about["in"]),
                )
                for strength in STRENGTHS
                for name, entry in about.get(strength, {}).items()
            ]
    return categories, indicators


CATEGORIES, INDICATORS = _load()


class EvidenceFinder:
    def __init__(self, context: Context) -> None:
        self._indicators = [
            each for each in INDICATORS if each.pattern and context in each.contexts
        ]
        self._patterns = PatternFilter(f"(?is){each.pattern}" for each in self._indicators)
        self._wording = wording.shipped_wording()

    def find(self, value: str) -> tuple[str, ...]:
        """The names of the indicators in the value, or in anything that it decodes to."""
        decoded = layers(value)
        found = {position for layer in decoded for position in self._patterns.matches(layer)}
        names = [self._indicators[position].name for position in sorted(found)]
        if self._wording.matches(decoded[-1]):
            names.append(wording.INDICATOR)
        return tuple(names)


_STRENGTH = {each.name: each.strength for each in INDICATORS}


def features(context: Context, evidence: tuple[str, ...]) -> dict[str, int]:
    """The counts let an indicator that is rare in training borrow from others of its strength."""
    strengths = [_STRENGTH[name] for name in evidence]
    counts = {strength: strengths.count(strength) for strength in STRENGTHS}
    return {context: 1} | counts | dict.fromkeys(evidence, 1)
