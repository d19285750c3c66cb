"""Failures that a user can act on. The CLI prints their message and no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class LogwardenError(Exception):
    exit_status = 1


class UsageError(LogwardenError):
    """The arguments or the settings are wrong."""

    exit_status = 2


class InputError(LogwardenError):
    """A file, or a record in it, cannot be read."""


class ClusterError(LogwardenError):
    """The cluster cannot be reached, or refused a request."""


class StateError(LogwardenError):
    """The state file cannot be used."""


class LlmError(LogwardenError):
    """Ollama cannot be reached, or cannot run the model."""


class NotificationError(LogwardenError):
    """A notification channel did not take a message."""


class RuleError(LogwardenError):
    """A Sigma rule asks for something that cannot run."""


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Turns a failed import into advice to install the optional extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(
            f"{feature} needs {error.name}. In logwarden's folder, run: pip install '.[{extra}]'"
        ) from error
