"""The loaded rules, models and plugins, and the exceptions to them."""

import logging
from functools import cached_property

from msgspec import json

from logwarden.core.protocols import Detector, plugins
from logwarden.core.records import stable_id
from logwarden.core.settings import Settings
from logwarden.correlate.exceptions import ExceptionFilter, load_exceptions
from logwarden.detect.sigma.cache import cached_rules
from logwarden.detect.sigma.community import rule_folders
from logwarden.detect.sigma.engine import SigmaEngine
from logwarden.detect.sigma.liveness import Liveness
from logwarden.detect.trained import link_model, trained_models
from logwarden.detect.verdicts import SCORING_DETECTORS

log = logging.getLogger(__name__)


class Policy:
    def __init__(self, settings: Settings) -> None:
        self.rule_set = rule_set = cached_rules(rule_folders(settings))
        self.sigma = SigmaEngine(rule_set)
        self.models = trained_models(settings)
        self.link_model = link_model(settings)
        self.detectors: list[Detector] = [
            *self.models,
            *(make(settings) for make in plugins("detectors")),
        ]
        """Those other than the rules and the classifier."""
        detectors = [
            *rule_set.alerting(),
            *(it for each in self.detectors for it in each.describes),
        ]
        self.alerting = SCORING_DETECTORS | {each.id: each for each in detectors}
        named = {each for detector in self.alerting.values() for each in detector.techniques}
        self.techniques = named | {each.partition(".")[0] for each in named}
        self.exceptions = load_exceptions(settings.exceptions)
        self.filter = ExceptionFilter(self.exceptions, self.alerting.values(), rule_set)
        for problem in rule_set.problems:
            log.warning("Rule not loaded: %s", problem)
        hint = " If that is another tool's alert, add its `tool`."
        for name in self.filter.unknown_rules:
            log.warning("An exception names the rule %r, which is not loaded.%s", name, hint)

    @cached_property
    def liveness(self) -> Liveness:
        return Liveness(self.rule_set)

    @cached_property
    def fingerprint(self) -> str:
        """Equal on two machines only if they look for the same."""
        rules = self.rule_set.rules, self.rule_set.correlations
        others = [*self.alerting], [each.id for each in self.exceptions]
        return stable_id(json.encode([rules, others], order="deterministic"))
