"""Rules and exceptions are read again when their files change. A bad edit changes nothing."""

import logging
from pathlib import Path

from logwarden.detect.sigma.files import rule_files
from logwarden.errors import LogwardenError, RuleError
from logwarden.settings import Settings
from logwarden.triage.policy import Policy

log = logging.getLogger(__name__)


class Reloader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._seen = self._versions()

    def newer_than(self, current: Policy) -> Policy | None:
        versions = self._versions()
        if versions == self._seen:
            return None
        self._seen = versions
        try:
            policy = Policy(self._settings)
            if set(policy.rule_set.problems) - set(current.rule_set.problems):
                raise RuleError("A rule that was edited or added cannot run.")
        except (LogwardenError, OSError) as error:
            log.error("The earlier rules and exceptions stay in force. %s", error)
            return None
        log.info("Reloaded the rules and exceptions.")
        return policy

    def _versions(self) -> dict[Path, int]:
        paths = [path for folder in self._settings.rules for path in rule_files(folder)]
        paths += filter(None, [self._settings.exceptions])
        return {path: path.stat().st_mtime_ns for path in paths if path.exists()}
