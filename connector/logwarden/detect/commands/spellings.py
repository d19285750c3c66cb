"""The spellings of a command line that rules and the classifier are shown."""

import re

from logwarden.core.memo import Memo
from logwarden.detect.commands import cmd, shell
from logwarden.detect.commands.programs import programs
from logwarden.detect.commands.reading import Reading, TooComplexError
from logwarden.parsers.normalizer import is_for_windows

MAX_LINE = 8191
"""The most that cmd.exe takes. A longer line is matched as it was written."""
MAX_COMMANDS = 100

# With one of these, what a search finds or echo prints may be run after all.
_RUNS_OUTPUT = re.compile(r"\$\(|`|<\(|\|\s*(?:\S*sh|python\S*|perl|ruby|php|xargs|at|crontab)\b")
_KEEPS_OUTPUT = re.compile(r"[|>]")


def _spellings(line: str) -> tuple[str, ...]:
    """The line as written, its canonical form, and each program in it with its arguments.

    A phrase that is only searched for or printed is left out of all of them.
    """
    if len(line) > MAX_LINE:
        return (line,)
    reading = Reading()
    try:
        whole = (cmd if is_for_windows(line) else shell).canonical(line, reading)
    except TooComplexError:
        return (line,)
    found = [line, whole, *reading.commands[:MAX_COMMANDS]]
    if reading.phrases and not _RUNS_OUTPUT.search(whole):
        inert = programs().searching | (
            set() if _KEEPS_OUTPUT.search(whole) else programs().printing
        )
        for program, phrase in reading.phrases:
            if program in inert:
                found = [_without(phrase, program, spelling) for spelling in found]
    return tuple(dict.fromkeys([found[0], *filter(None, found)]))


def _without(phrase: str, program: str, spelling: str) -> str:
    before, named, after = spelling.partition(program)
    return before + named + after.replace(phrase, "text", 1)


spellings_of = Memo(_spellings, budget=2_000_000).__getitem__
