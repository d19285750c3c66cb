"""PowerShell's events, whose details are one block of text in Windows and fields in ECS.

Sigma's rules use both forms, so each is made from the other.
"""

import re
from collections.abc import Iterator

from logwarden.core.protocols import Parser
from logwarden.core.records import Fields
from logwarden.parsers.ecs import as_list, for_sigma, renamed

_DETAILS = {
    "ProviderName": ["powershell.provider.name"],
    "NewProviderState": ["powershell.provider.new_state"],
    "NewEngineState": ["powershell.engine.new_state"],
    "PreviousEngineState": ["powershell.engine.previous_state"],
    "SequenceNumber": ["event.sequence"],
    "HostName": ["process.title"],
    "HostVersion": ["powershell.process.executable_version"],
    "HostId": ["process.entity_id"],
    "HostApplication": ["process.command_line"],
    "EngineVersion": ["powershell.engine.version"],
    "RunspaceId": ["powershell.runspace_id"],
    "PipelineId": ["powershell.pipeline_id"],
    "CommandName": ["powershell.command.name"],
    "CommandType": ["powershell.command.type"],
    "ScriptName": ["file.path"],
    "CommandPath": ["powershell.command.path"],
    "CommandLine": ["powershell.command.value"],
}
# \tHostName=ConsoleHost\n\tHostApplication=powershell.exe -nop
# A value can span lines, so only a known name starts the next one.
_NAME = re.compile(rf"^\t?({'|'.join(_DETAILS)}|UserId|DetailSequence|DetailTotal)=", re.MULTILINE)
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])")
# CommandInvocation(Get-Item): "Get-Item"
# ParameterBinding(Get-Item): name="Path"; value="C:\"
_STEP = re.compile(
    r'^(?:CommandInvocation\("?([^()"\n]++)'
    r'|ParameterBinding[^:\n]*+: name="?([^";\n]*+)"?; value=(.*))',
    re.MULTILINE,
)
_DATA = "winlog.event_data."
_SCRIPT_BLOCK = "powershell.file.script_block_text"
_INVOCATION = "powershell.command.invocation_details."


def translate(fields: Fields) -> Fields:
    channel = str(fields["winlog.channel"]).lower()
    if "powershell" not in channel:
        return {}
    code = str(fields.get("event.code"))
    values = _classic(fields, code) if channel == "windows powershell" else {}
    if code == "4103":
        lines = (
            f"{_BETWEEN_WORDS.sub(' ', name)} = {value}"
            for name, value in renamed(fields, _DETAILS).items()
        )
        values = {"ContextInfo": "\n".join(lines), "Payload": "\n".join(_invocations(fields))}
    values["PowerShellCode"] = _code_run(fields, code, values)
    return {"event.category": "process"} | for_sigma(values)


def _code_run(fields: Fields, code: str, values: Fields) -> str:
    """What was run, in one field, so that a rule holds for whichever logging is turned on."""
    match code:
        case "4104":
            text = fields.get(f"{_DATA}ScriptBlockText") or fields.get(_SCRIPT_BLOCK)
            return "\n".join(as_list(text))
        case "4103":
            return _pipeline(str(fields.get(f"{_DATA}Payload") or values["Payload"]))
        case "800":
            steps = fields.get(f"{_DATA}param3") or "\n".join(_invocations(fields))
            return "\n".join([*as_list(values.get("CommandLine")), _pipeline(str(steps))])
    return ""


def _pipeline(steps: str) -> str:
    """The steps as they could be typed. What flows between them is data, and is left out."""
    words = []
    for command, name, value in _STEP.findall(steps):
        if command:
            words += ["|", command]
        elif name != "InputObject":
            words += [f"-{name}", value.strip('"\r')]
    return " ".join(words[1:])


def _classic(fields: Fields, code: str) -> Fields:
    if block := fields.get(f"{_DATA}param{2 if code == '800' else 3}"):
        return _details_in(str(block))
    details = renamed(fields, _DETAILS) or _details_in(str(fields.get("message", "")))
    lines = [*(f"\t{name}={value}" for name, value in details.items()), *_invocations(fields)]
    return details | {"Data": "\n".join(lines)}


def _details_in(block: str) -> Fields:
    """A command can imitate a later line, so a name that comes twice keeps both values."""
    details: dict[str, list[str]] = {}
    parts = _NAME.split(block)
    for name, value in zip(parts[1::2], map(str.strip, parts[2::2]), strict=True):
        if value:
            details.setdefault(name, []).append(value)
    return {name: values if values[1:] else values[0] for name, values in details.items()}


def _invocations(fields: Fields) -> Iterator[str]:
    """ParameterBinding(Get-Item): name="Path"; value="C:\\", of which only bindings have a name."""
    kinds, commands, names, values = (
        iter(as_list(fields.get(_INVOCATION + part)))
        for part in ("type", "related_command", "name", "value")
    )
    for value in values:
        kind = next(kinds, "")
        named = f"name={next(names, '')}; value=" if kind == "ParameterBinding" else ""
        yield f"{kind}({next(commands, '')}): {named}{value}" if kind else value


PARSER = Parser(
    documents={"winlog.channel": translate},
    order=2,  # after Windows, which gives the event its code
    sigma_fields={
        **{name: [] for name in (*_DETAILS, "ContextInfo", "Payload", "PowerShellCode")},
        "Path": ["file.path"],
        "ScriptBlockId": ["powershell.file.script_block_id"],
        "ScriptBlockText": [_SCRIPT_BLOCK],
    },
)
