"""Windows events that have values but no message, as in an .evtx file."""

import pytest

from logwarden.parsers.documents import read_document

POWERSHELL = "Microsoft-Windows-PowerShell/Operational"
STEPS = (
    'CommandInvocation(Get-Item): "Get-Item"\r\n'
    'ParameterBinding(Get-Item): name="Path"; value="a.txt"\r\n'
    'CommandInvocation(Out-Host): "Out-Host"\r\n'
    'ParameterBinding(Out-Host): name="InputObject"; value="Clear-EventLog System"\r\n'
)
AUDITED = "n:1\naction_id:LGIF\nstatement:Login failed for user 'sa'. Reason. [CLIENT: 10.0.0.9]\n"


def read(channel, code, data):
    return read_document({"winlog": {"channel": channel, "event_id": code, "event_data": data}})[1]


@pytest.mark.parametrize(
    "event",
    [
        (POWERSHELL, 4104, {"ScriptBlockText": "Get-Item -Path a.txt | Out-Host"}),
        (POWERSHELL, 4103, {"Payload": STEPS}),
        ("Windows PowerShell", 800, {"param2": "\tHostName=ConsoleHost", "param3": STEPS}),
    ],
    ids=["script block", "module", "classic"],
)
def test_each_kind_of_powershell_logging_gives_the_code_and_not_its_output(event):
    assert read(*event)["logwarden.sigma.PowerShellCode"] == "Get-Item -Path a.txt | Out-Host"


@pytest.mark.parametrize(
    "event",
    [
        ("OpenSSH/Operational", 4, {"payload": "Failed password for sa from 10.0.0.9 port 5 ssh2"}),
        ("Application", 18456, {"param1": "sa", "param3": " [CLIENT: 10.0.0.9]"}),
        ("Application", 33205, {"param1": AUDITED}),
    ],
    ids=["sshd", "SQL Server", "SQL Server's audit"],
)
def test_a_servers_failed_login_is_read_from_its_values(event):
    fields = read(*event)

    assert [fields[name] for name in ("event.outcome", "user.name", "source.ip")] == [
        "failure",
        "sa",
        "10.0.0.9",
    ]


def test_a_statement_cannot_pose_as_a_failed_login():
    fields = read("Application", 33205, {"param1": AUDITED.replace("LGIF", "BCM")})

    assert "source.ip" not in fields
