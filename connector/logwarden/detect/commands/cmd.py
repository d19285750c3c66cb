"""Windows command lines, by the rules of cmd.exe, for which there is no grammar to use."""

import re
import unicodedata
from functools import partial
from pathlib import PureWindowsPath

from logwarden.detect.commands import powershell
from logwarden.detect.commands.programs import programs
from logwarden.detect.commands.reading import Reading

# Programs take these for a hyphen or a slash, and the others for plain quotes.
_LOOK_ALIKES = str.maketrans(
    "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2044\u2215\u201c\u201d", '-------//""'
)
_PIECE = re.compile(r'(?:"[^"]*+"?|\^.?|[^"^&|]|(?<=>)&)++|[&|]++', re.DOTALL)
_CARET = re.compile(r'("[^"]*+"?)|\^(.?)', re.DOTALL)
_PROGRAM = re.compile(r'[\s,;(@]*+((?:"[^"]*+"?|[^\s",;/])++)')
_RUNS_THE_REST = re.compile(r"(?i)[\s,;]*+(?:/[a-bd-jl-qs-z][\w:]*+[\s,;]*+)*+[-/][ckr][\s,;]*+")
_SET = re.compile(r'(?i)\s*+"?(\w++)=(.*?)"?$', re.DOTALL)
_VARIABLE = re.compile(r"[%!](\w++)(?::~(-?\d{1,4})(?:,(-?\d{1,4}))?)?[%!]")


def canonical(line: str, reading: Reading, in_a_shell: bool = False) -> str:
    """Outside a shell the line is one program's, and its carets and ampersands are only text."""
    line = unicodedata.normalize("NFKC", line).translate(_LOOK_ALIKES)
    with reading:
        if not in_a_shell:
            return _command(line, reading)
        return " ".join(
            piece if piece[0] in "&|" else _command(_expanded(piece, reading), reading)
            for piece in _PIECE.findall(line)
        )


def _expanded(piece: str, reading: Reading) -> str:
    without_carets = _CARET.sub(lambda found: found[1] or found[2], piece)
    return _VARIABLE.sub(partial(_value, reading), without_carets)


def _value(reading: Reading, found: re.Match[str]) -> str:
    """`%name:~2,3%` is three of its characters, after the first two."""
    if (value := reading.value_of(found[1].lower())) is None:
        return found[0]
    return value[int(found[2] or 0) :][: int(found[3]) if found[3] else None]


def _command(line: str, reading: Reading) -> str:
    if not (found := _PROGRAM.match(line)):
        return line.strip()
    path, rest = found[1].replace('"', ""), line[found.end() :]
    name = PureWindowsPath(path).name.lower().removesuffix(".exe")
    name = programs().windows_names.get(name, name)
    if name in ("cmd", "%comspec%") and (switches := _RUNS_THE_REST.match(rest)):
        inner = rest[switches.end() :].rstrip()
        first_quoted = inner[1:].partition('"')[0].lower()
        is_quoted_whole = inner[:1] == inner[-1:] == '"' and not first_quoted.endswith(".exe")
        return canonical(inner[1:-1] if is_quoted_whole else inner, reading, in_a_shell=True)
    if name == "call":
        return canonical(_expanded(rest, reading), reading)
    if name == "set" and (assigned := _SET.match(rest)):
        reading.variables[assigned[1].lower()] = assigned[2]
    if name == "powershell":
        command = powershell.canonical(rest, reading)
    else:
        words = rest.replace('"', "").split()
        if name in programs().slashed:
            words = [re.sub(r"^-(?=\w)", "/", word) for word in words]
        is_a_system_program = "\\" not in path or "\\windows\\sys" in path.lower()
        command = " ".join([name if is_a_system_program else path, *words])
    reading.commands.append(command)
    return command
