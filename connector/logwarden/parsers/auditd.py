"""Linux audit records, as auditd writes them or as the kernel sends them to syslog."""

import re

from logwarden.core.addresses import source_fields
from logwarden.core.protocols import Parser
from logwarden.core.records import Fields

# node=db01 type=EXECVE msg=audit(1581371984.206:579393): argc=2 a0="sh" a1=2D6320696420
_HEAD = re.compile(r"(?:node=(\S++) )?type=(\S++) (?:msg=)?audit\((\d{9,10}\.\d++):\d++\):? *+")
_PAIR = re.compile(r"""(?:^|[\s'(\x1d])([\w\[\]-]++)=(?:"([^"]*+)"|([^\s',)\x1d]++))""")
_ARGUMENT = re.compile(r"a(\d++)(\[\d++\])?")
_HEX = re.compile(r"(?:[0-9A-F]{2})++")

# Text is written in hex, without quotes, when it holds a space or another awkward character.
_MAY_BE_HEX = frozenset({"proctitle", "cmd", "exe", "comm", "cwd", "name", "acct", "key"})
_KERNEL_TYPES = {"1300": "SYSCALL", "1302": "PATH", "1309": "EXECVE", "1327": "PROCTITLE"}
_OUTCOMES = {"success": "success", "yes": "success", "failed": "failure", "no": "failure"}
_ACCOUNT_CHANGES = ("ADD_USER", "DEL_USER", "ADD_GROUP", "DEL_GROUP", "USER_MGMT", "USER_CHAUTHTOK")
_ECS = {
    "exe": "process.executable",
    "cwd": "process.working_directory",
    "user": "user.name",
    "acct": "user.name",
    "cmd": "process.command_line",
    "proctitle": "process.command_line",
}


def parse(line: str) -> Fields | None:
    head = _HEAD.match(line)
    if not head:
        return None
    node, kind, stamp = head.groups()
    kind, body = _KERNEL_TYPES.get(kind, kind), line[head.end() :]
    values = {"type": kind}
    for name, quoted, bare in _PAIR.findall(body):
        is_text = name in _MAY_BE_HEX or (kind == "EXECVE" and _ARGUMENT.fullmatch(name))
        if (value := _unhex(bare) if is_text and bare else quoted or bare) != "?":
            values.setdefault(name, value)

    fields: Fields = {f"auditd.log.{name}": value for name, value in values.items()}
    fields |= {ecs: values[name] for name, ecs in _ECS.items() if name in values}
    fields |= {"@timestamp": stamp, "event.dataset": "auditd.log", "message": f"{kind} {body}"}
    if kind == "EXECVE":
        fields["process.command_line"] = _command_line(values)
    if outcome := _OUTCOMES.get(values.get("res") or values.get("success", "")):
        fields["event.outcome"] = outcome
    if kind == "USER_LOGIN":  # USER_AUTH and the like are steps of the same login
        fields["event.category"] = "authentication"
    elif kind in _ACCOUNT_CHANGES:
        fields["event.category"] = "iam"
    if address := values.get("addr") or values.get("src"):
        fields |= source_fields(address)
    if node:
        fields["host.name"] = node
    return fields


def _unhex(value: str) -> str:
    if not _HEX.fullmatch(value):
        return value
    return bytes.fromhex(value).replace(b"\0", b" ").decode(errors="replace")


def _command_line(values: dict[str, str]) -> str:
    """A long argument comes in pieces: a2[0], a2[1] and so on."""
    arguments: dict[str, list[str]] = {}
    for name, value in values.items():
        if argument := _ARGUMENT.fullmatch(name):
            arguments.setdefault(argument[1], []).append(value)
    return " ".join("".join(pieces) for pieces in arguments.values())


PARSER = Parser(
    line=parse,
    line_starts="tn",
    order=1,
    programs={
        "audispd": parse,
        "audisp-syslog": parse,
        "kernel": lambda message: parse(message.partition("audit: ")[2]),
    },
    sigma_fields={"exe": ["process.executable"], "type": ["auditd.log.record_type"]},
    sigma_prefixes=["auditd.log."],
    log_sources=lambda origin: ["product:linux"] * origin.dataset.lower().startswith("auditd"),
)
