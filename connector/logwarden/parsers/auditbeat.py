"""Linux audit events as Auditbeat, the auditd manager and Filebeat's auditd module store them.

The first two join an event's records into one document. Sigma's rules are written for one record
each, so that document is given the types and fields of them all.
"""

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import as_list, for_sigma, renamed

MAX_ARGUMENTS = 16

_NAMES = {
    "key": ["tags"],
    "name": ["auditd.paths.name", "file.path"],
    "nametype": ["auditd.paths.nametype", "auditd.paths.objtype"],
    "comm": ["process.name"],
    "cwd": ["process.working_directory"],
    "proctitle": ["process.title"],
    "uid": ["user.id"],
    "euid": ["user.effective.id", "user.id"],
    "auid": ["user.audit.id", "auditd.user.audit.id"],
    "pid": ["process.pid"],
    "ppid": ["process.parent.pid", "process.ppid"],
    "res": ["auditd.result"],
    "SYSCALL": ["auditd.data.syscall"],
}
# A field that shows that the event had a record of each further type.
_RECORDS = {
    "SYSCALL": "auditd.data.syscall",
    "EXECVE": "process.args",
    "PATH": "auditd.paths.name",
    "CWD": "process.working_directory",
    "PROCTITLE": "process.title",
}


def translate(fields: Fields) -> Fields:
    types = [str(fields["auditd.message_type"]).upper()]
    types += [record for record, name in _RECORDS.items() if name in fields and record not in types]
    values = renamed(fields, _NAMES) | _arguments(fields) | {"type": types}
    return for_sigma(values) | {"event.dataset": "auditd", "host.os.type": "linux"}


def _translate_record(fields: Fields) -> Fields:
    """Filebeat keeps one record to a document, and moves its type to `event.action`."""
    kind = None if "auditd.log.record_type" in fields else fields.get("event.action")
    values = renamed(fields, {name: _NAMES[name] for name in ("comm", "cwd", "uid", "euid")})
    return for_sigma(values | _arguments(fields) | {"type": kind}) | {"event.dataset": "auditd.log"}


def _arguments(fields: Fields) -> Fields:
    arguments = as_list(fields.get("process.args"))[:MAX_ARGUMENTS]
    return {f"a{position}": argument for position, argument in enumerate(arguments)}


PARSER = Parser(
    documents={"auditd.message_type": translate, "auditd.log.sequence": _translate_record},
    sigma_prefixes=["auditd.data."],
)
