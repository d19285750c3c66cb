"""What the team wants alerts about: the rules and its own models, less the exceptions."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec import json

from logwarden import bundled
from logwarden.detect.other_tools import as_reported
from logwarden.detect.sigma.cache import cached_rules
from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.detect.trained import link_model, trained_models
from logwarden.records import Event, Finding, stable_id
from logwarden.settings import Settings
from logwarden.triage.decisions import SCORING_DETECTORS
from logwarden.triage.exceptions import ExceptionFilter, load_exceptions

log = logging.getLogger(__name__)


class Policy:
    def __init__(self, settings: Settings) -> None:
        self.rule_set = rule_set = cached_rules([bundled.RULES, *settings.rules])
        self.sigma = SigmaEngine(rule_set)
        self.models = trained_models(settings)
        self.link_model = link_model(settings)
        detectors = [*rule_set.alerting(), *(each.detector for each in self.models)]
        self.alerting = SCORING_DETECTORS | {each.id: each for each in detectors}
        named = {each for detector in self.alerting.values() for each in detector.techniques}
        self.techniques = named | {each.partition(".")[0] for each in named}
        self.exceptions = load_exceptions(settings.exceptions)
        self._filter = ExceptionFilter(self.exceptions, self.alerting.values(), rule_set)
        for problem in rule_set.problems:
            log.warning("Rule not loaded: %s", problem)
        hint = " If that is another tool's alert, add its `tool`."
        for name in self._filter.unknown_rules:
            log.warning("An exception names the rule %r, which is not loaded.%s", name, hint)

    @cached_property
    def fingerprint(self) -> str:
        """Equal on two machines only if they look for the same."""
        rules = self.rule_set.rules, self.rule_set.correlations
        others = [each.detector.id for each in self.models], [each.id for each in self.exceptions]
        return stable_id(json.encode([rules, others], order="deterministic"))

    def findings(self, events: list[Event], scored: Iterable[Finding]) -> list[Finding]:
        """The rules' findings, and the classifier's on events that no rule reports as gravely."""
        findings = list(self.sigma.findings(events))
        reported: dict[str, int] = defaultdict(int)
        for finding in findings:
            if finding.fired_at is not None:
                reported[finding.ref] = max(reported[finding.ref], self._severity(finding))
        findings += [each for each in scored if self._severity(each) > reported[each.ref]]
        for model in self.models:
            findings += model.findings(events)
        self._filter.apply(findings, events)
        return findings

    def _severity(self, finding: Finding) -> int:
        return as_reported(self.alerting[finding.detector], finding.entity).severity
