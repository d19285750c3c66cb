"""Whether each loaded rule can match: by its names, and by the events that were really seen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from logwarden.core.display import listed
from logwarden.core.settings import RULES, Settings
from logwarden.detect.sigma.cache import cached_rules
from logwarden.detect.sigma.linting import Linter
from logwarden.detect.sigma.liveness import Liveness
from logwarden.runtime.analysis import Batch
from logwarden.runtime.coverage import sources_of

LIVE = "live"


class Review:
    def __init__(
        self, liveness: Liveness, batches: Iterable[Batch] | None, settings: Settings
    ) -> None:
        self._liveness = liveness
        self._rule_set = rule_set = liveness.rule_set
        self._seen = None if batches is None else sources_of(batches, liveness, settings).profiles
        self._live = liveness.live(self._seen or ())
        self._bundled = cached_rules([RULES]).rules
        linter = Linter(self._bundled.values(), self._seen or ())
        self._flaws = {id: linter.flaws(rule) for id, rule in rule_set.rules.items()}
        self.mistaken = [id for id, flaws in self._flaws.items() if any(f.is_error for f in flaws)]

    def state_of(self, id: str) -> str:
        """`live`, or why not. The classifier and other detectors apply to any event."""
        if id in self._rule_set.correlations and id not in self._live:
            states = [self.state_of(it.rule_id) for it in self._rule_set.correlations[id].steps]
            is_sequence = self._rule_set.correlations[id].distinct_steps > 1
            if (idle := [it for it in states if it != LIVE]) and (
                is_sequence or LIVE not in states
            ):
                return idle[0]
        elif id not in self._rule_set.rules:
            return LIVE
        flaws = self._flaws.get(id, [])
        if fatal := [flaw for flaw in flaws if flaw.is_fatal and (flaw.is_error or not self._seen)]:
            return f"cannot match: {fatal[0].text}"
        if self._seen is None or id in self._live:
            return LIVE
        return f"cannot match these events: {self._liveness.why_idle(id, self._seen)}"

    def remarks(self) -> Iterator[str]:
        """One line for each fault, with the rules that have it."""
        rules: dict[str, list[str]] = defaultdict(list)
        for id, rule in self._rule_set.rules.items():
            for flaw in self._flaws[id]:
                rules[f"{'Error' if flaw.is_error else 'Note'}: {flaw.text}"].append(
                    rule.detector.name
                )
            # Most bundled rules are for products that a site does not have.
            if not (self._flaws[id] or id in self._bundled or (state := self.state_of(id)) == LIVE):
                rules[f"Note: {state}"].append(rule.detector.name)
        return (f"{text} ({listed(names)})" for text, names in sorted(rules.items()))

    def summary(self) -> str:
        states = [self.state_of(each.id) for each in self._rule_set.alerting()]
        events = "" if self._seen is None else " these events"
        return f"Of the {len(states):,} that alert, {states.count(LIVE):,} can match{events}."
