"""What a command line says about its process, where the log says nothing more."""

import re

from logwarden.records import Fields

_PROGRAM = re.compile(r'\s*+(?:"([^"]*+)"|(\S*+))')
_ON_WINDOWS = re.compile(
    r"[a-z]:\\|\\\\|.*\.(?:exe|com|bat)$"
    r"|(?:cmd|powershell|reg|wmic|certutil|rundll32|regsvr32|mshta|schtasks|netsh|vssadmin"
    r"|wevtutil|bitsadmin|bcdedit|nltest|net1?)$",
    re.IGNORECASE,
)


def complete_process(fields: Fields) -> None:
    found = _PROGRAM.match(fields["process.command_line"])
    program = fields.get("process.executable") or (found and (found[1] or found[2])) or ""
    os = fields.setdefault("host.os.type", "windows" if _ON_WINDOWS.match(program) else "linux")
    # Sigma's rules test the end of a path, such as /curl or \reg.exe, which a bare name lacks.
    if os != "windows":
        fields["logwarden.image"] = program if program.startswith("/") else f"/{program}"
    elif "process.executable" not in fields:
        fields["logwarden.image"] = f"\\{program}" + ("" if "." in program[-4:] else ".exe")
