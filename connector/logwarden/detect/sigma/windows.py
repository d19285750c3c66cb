"""Sliding windows over a correlation's findings, and what is measured in them."""

import math
import statistics
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import pairwise

from logwarden.core.records import CANCELLING, HOUR, MINUTE, SECOND, Finding
from logwarden.detect.sigma.rules import Correlation


def completions(rule: Correlation, findings: Iterable[Finding]) -> Iterator[tuple[Finding, int]]:
    """Of one group's findings in time order, each that ends a satisfying window, and its span."""
    kind = _WINDOWS[rule.kind]
    windows = [(kind(rule, timespan), threshold) for timespan, threshold in rule.windows]
    for finding in findings:
        satisfied = None
        for window, threshold in windows:
            if finding.step == CANCELLING:
                window.cancel(finding.value)
                continue
            window.slide_to(finding)
            measure = window.measure()
            if measure > threshold or (rule.inclusive and measure == threshold):
                satisfied = satisfied or window
        if satisfied:
            yield finding, satisfied.evidence_span


class _Window:
    """Measures the number of events."""

    def __init__(self, rule: Correlation, timespan: int) -> None:
        self.timespan = self.evidence_span = timespan
        self._rule = rule
        self._findings: deque[Finding] = deque()
        self._values: Counter[str] = Counter()
        self._total = 0.0

    def slide_to(self, newest: Finding) -> None:
        self._findings.append(newest)
        self._count(newest, +1)
        while newest.time - self._findings[0].time > self.timespan:
            self._count(self._findings.popleft(), -1)

    def cancel(self, value: str) -> None:
        if value in self._values:
            for each in self._findings:
                if each.value == value:
                    self._count(each, -1)
            self._findings = deque(each for each in self._findings if each.value != value)

    def measure(self) -> float:
        return self._total

    def _count(self, finding: Finding, sign: int) -> None:
        self._total += sign * self._amount(finding)
        self._values[finding.value] += sign
        if not self._values[finding.value]:
            del self._values[finding.value]

    def _amount(self, finding: Finding) -> float:
        return finding.weight


class _Distinct(_Window):
    def measure(self) -> float:
        return len(self._values)


class _Sum(_Window):
    def _amount(self, finding: Finding) -> float:
        return float(finding.value)


class _Average(_Sum):
    def measure(self) -> float:
        return self._total / len(self._findings)


class _Percentile(_Window):
    def measure(self) -> float:
        values = [float(finding.value) for finding in self._findings]
        if len(values) == 1:
            return values[0]
        return statistics.quantiles(values, n=100, method="inclusive")[self._rule.percentile - 1]


class _Steps(_Window):
    """How many of the rules have matched."""

    def __init__(self, rule: Correlation, timespan: int) -> None:
        super().__init__(rule, timespan)
        self._starts: dict[int, int] = {}

    def slide_to(self, newest: Finding) -> None:
        self._newest = newest
        self._starts[newest.step] = newest.time

    def measure(self) -> float:
        return sum(self._newest.time - start <= self.timespan for start in self._starts.values())


class _Chain(_Steps):
    """How many have matched in order. Each step has the latest start of a chain that reached it."""

    def slide_to(self, newest: Finding) -> None:
        self._newest = newest
        start = self._starts.get(newest.step - 1) if newest.step else newest.time
        if start is not None:
            self._starts[newest.step] = start

    def measure(self) -> float:
        start = self._starts.get(self._newest.step, -math.inf)
        return self._newest.step + 1 if self._newest.time - start <= self.timespan else 0


class _Regularity(_Window):
    """The percentage of the latest intervals that are close to their median."""

    BURST = 2 * SECOND
    """Events closer together than this are one call, and its retries."""
    JITTER = 0.35
    """Random traffic has a quarter of its intervals this close."""
    LEAST_INTERVALS, MOST_INTERVALS = 15, 150
    LEAST_DURATION = 10 * MINUTE

    def __init__(self, rule: Correlation, timespan: int) -> None:
        super().__init__(rule, timespan)
        self._calls: deque[int] = deque(maxlen=self.MOST_INTERVALS + 1)
        self._previous = -math.inf
        self._is_a_call = False

    def slide_to(self, newest: Finding) -> None:
        self._is_a_call, self._previous = newest.time - self._previous > self.BURST, newest.time
        if self._is_a_call:
            self._calls.append(newest.time)
            while newest.time - self._calls[0] > self.timespan:
                self._calls.popleft()

    def measure(self) -> float:
        calls = self._calls
        is_enough = (
            len(calls) > self.LEAST_INTERVALS and calls[-1] - calls[0] >= self.LEAST_DURATION
        )
        if not (self._is_a_call and is_enough):
            return 0
        intervals = [later - earlier for earlier, later in pairwise(calls)]
        usual = statistics.median(intervals)
        regular = sum(abs(interval - usual) <= self.JITTER * usual for interval in intervals)
        return 100 * regular / len(intervals)


class _Speed(_Window):
    """The km/h between two places, at least one of which came from the second rule."""

    MOST_PLACES = 50

    def __init__(self, rule: Correlation, timespan: int) -> None:
        super().__init__(rule, timespan)
        self._visits: dict[tuple[str, int], int] = {}

    def slide_to(self, newest: Finding) -> None:
        self._newest = newest
        self._visits.pop((newest.value, newest.step), None)
        self._visits[newest.value, newest.step] = newest.time
        if len(self._visits) > self.MOST_PLACES:
            del self._visits[next(iter(self._visits))]

    def measure(self) -> float:
        newest = self._newest
        journeys = (
            (_least_distance(place, newest.value), newest.time - time)
            for (place, step), time in self._visits.items()
            if (step or newest.step) and newest.time - time <= self.timespan
        )
        speeds = ((distance * HOUR / max(time, 1), time) for distance, time in journeys)
        speed, self.evidence_span = max(speeds, default=(0, 0))
        return speed


def _least_distance(one: str, other: str) -> float:
    """In km, between places such as `NO 59.9 10.7`, allowing for errors in locating an address."""
    (country, *here), (other_country, *there) = one.split(" "), other.split(" ")
    try:
        north, east, other_north, other_east = (math.radians(float(it)) for it in here + there)
    except ValueError:  # only the countries are known
        return 1000 * (country != other_country)
    cosine = math.sin(north) * math.sin(other_north)
    cosine += math.cos(north) * math.cos(other_north) * math.cos(east - other_east)
    # A mobile network's customers can all be placed in the middle of their country.
    error = 2500 if country and country == other_country else 500
    return max(0, 6371 * math.acos(max(-1, min(1, cosine))) - error)


STATISTICS: dict[str, type[_Window]] = {"regularity": _Regularity, "speed": _Speed}
_WINDOWS = STATISTICS | {
    "event_count": _Window,
    "value_count": _Distinct,
    "value_sum": _Sum,
    "value_avg": _Average,
    "value_percentile": _Percentile,
    "value_median": _Percentile,
    "temporal": _Steps,
    "temporal_ordered": _Chain,
}
