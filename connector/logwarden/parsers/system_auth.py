"""auth.log as Elastic Agent's `system` integration and Filebeat's module store it."""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers import pam
from logwarden.parsers.ecs import renamed

_DATASETS = ("system.auth", "system.syslog")
_LOGGING_HOST = {"host.name": ["log.syslog.hostname", "host.hostname"]}
# The lines that the shipper takes apart and drops, by a field that only each of them gives.
_MESSAGES = {
    "system.auth.useradd.home": (
        "new user: name={}, UID={}, GID={}, home={}, shell={}",
        "user.name user.id group.id system.auth.useradd.home system.auth.useradd.shell",
    ),
    "system.auth.ssh.method": (
        "{} {} for {} from {} port {} ssh2",
        "system.auth.ssh.event system.auth.ssh.method user.name source.ip source.port",
    ),
}


def translate(fields: Fields) -> Fields:
    dataset = fields.get("event.dataset") or fields.get("data_stream.dataset")
    if dataset not in (*_DATASETS, None):
        return {}
    if dataset or any(name.startswith("system.auth.") for name in fields):
        _name_the_logging_host(fields)
    if "system.auth.ssh.event" in fields and "user.name" in fields:
        fields["user.name"] = str(
            fields["user.name"]
        ).strip()  # after "invalid user" it has a space
    # The shipper names PAM's actions in its own way, takes the account that asked for the one that
    # was opened, and calls every other line of an `auth` module a successful login.
    if (message := str(fields.get("message"))).startswith("pam_"):
        for name in ("event.action", "event.category", "event.outcome"):
            fields.pop(name, None)
        fields |= pam.parse(message) or {}
    for marker, (form, names) in _MESSAGES.items():
        if marker in fields and "event.original" not in fields:
            return {"message": form.format(*(fields.get(name, "") for name in names.split()))}
    return {}


def _name_the_logging_host(fields: Fields) -> None:
    """`host.name` is the machine that the agent runs on, which may collect for many."""
    logged_by = str(renamed(fields, _LOGGING_HOST).get("host.name", "localhost"))
    short_names = (
        str(name).lower().partition(".")[0] for name in (logged_by, fields.get("host.name"))
    )
    if logged_by != "localhost" and len(set(short_names)) > 1:
        fields["host.name"] = logged_by


PARSER = Parser(documents={"process.name": translate})
