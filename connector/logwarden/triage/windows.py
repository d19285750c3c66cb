"""Decides which of a correlation's stored findings are evidence."""

from logwarden.detect.sigma.correlation import Correlation
from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.records import Finding
from logwarden.state.findings import FindingStore, Span


def evaluate_windows(
    correlation: Correlation, changed: Span, store: FindingStore, engine: SigmaEngine
) -> list[Span]:
    """Looks at each window that the change can reach. Returns the spans that satisfy the rule."""
    reach = correlation.timespan
    nearby = changed._replace(first=changed.first - reach, last=changed.last + reach)
    bursts: list[tuple[Span, int]] = []
    passed_on: list[Finding] = []
    for completion in correlation.completions(store.within(nearby)):
        if completion.time < changed.first:
            continue  # only part of its window was read, and nothing in that window changed
        window = changed._replace(first=completion.time - reach, last=completion.time)
        raised = completion.time
        if bursts and window.first <= bursts[-1][0].last:
            burst, raised = bursts.pop()
            window = window._replace(first=burst.first)
        bursts.append((window, raised))
        passed_on += engine.passed_on(completion)
    for burst, raised in bursts:
        store.fire(burst, raised)
    if passed_on:
        store.add(passed_on)
    return [burst for burst, _ in bursts]
