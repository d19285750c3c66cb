"""One program's arguments in their canonical form, by what programs.yml says of it."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml
from msgspec import Struct, convert

_SYSTEM_FOLDER = re.compile(r"(?:/+(?:\.|usr|local))*/+s?bin/+(?:\./+)*(?=[^/]+$)")
_ASSIGNMENT = re.compile(r"\w+=")


class _Wrapper(Struct):
    valued: str = ""
    operands: int = 0


class _Options(Struct):
    switches: dict[str, str] = {}
    valued: dict[str, str] = {}
    ignored: str = ""
    operands_first: bool = False


class _PowerShell(Struct):
    aliases: dict[str, str]
    parameters: dict[str, list[str]]


class _Programs(Struct):
    wrappers: dict[str, _Wrapper]
    shells: set[str]
    options: dict[str, _Options]
    searching: set[str]
    printing: set[str]
    slashed: set[str]
    windows_names: dict[str, str]
    powershell: _PowerShell


@cache
def programs() -> _Programs:
    text = Path(__file__).with_suffix(".yml").read_bytes()
    return convert(yaml.load(text, yaml.CSafeLoader), _Programs)


def unwrapped(words: list[str]) -> list[str]:
    """Without `sudo`, `env` and the like, and with a system program under its bare name."""
    while words:
        name = _SYSTEM_FOLDER.sub("", words[0], count=1) if words[0][:1] == "/" else words[0]
        wrapper = programs().wrappers.get(name)
        # `command -v` only looks a program up.
        if not wrapper or words[:2] == ["command", "-v"] or not (inner := _inside(wrapper, words)):
            return [name, *words[1:]]
        words = inner
    return words


def _inside(wrapper: _Wrapper, words: list[str]) -> list[str]:
    position = 1
    while position < len(words) and (
        words[position][:1] == "-" or _ASSIGNMENT.match(words[position])
    ):
        position += 2 if words[position] in wrapper.valued.split() else 1
    return words[position + wrapper.operands :]


def script_in(words: list[str]) -> str | None:
    """What a shell is given to run. Logs drop quotes, so that is all the rest of the line."""
    if words[0] == "eval":
        return " ".join(words[1:])
    if words[0] in programs().shells:
        for position, word in enumerate(words):
            if re.fullmatch(r"-[a-z]*c[a-z]*|--command", word):
                return " ".join(words[position + 1 :]).removeprefix("-- ")
    return None


def in_usual_order(words: list[str]) -> list[str]:
    """`rm /a --force -R` becomes `rm -rf /a`."""
    known = programs().options.get(words[0])
    if not known:
        return words
    switches, others, operands = set[str](), list[str](), list[str]()
    for name, value in _options(iter(words[1:]), known):
        if not name:
            operands.append(value)
        elif name in known.switches:
            switches.add(name)
        elif name in known.valued:
            others += [f"-{name}", value]
        elif name not in known.ignored.split():
            others.append(value)
    joined = "".join(name for name in known.switches if name in switches)
    options = [*filter(None, [joined and f"-{joined}"]), *others]
    return [words[0], *(operands + options if known.operands_first else options + operands)]


def _options(words: Iterator[str], known: _Options) -> Iterator[tuple[str, str]]:
    """Each option's usual name, with its value or as it was written. An operand has no name."""
    for word in words:
        if word == "--":
            yield from (("", operand) for operand in words)
        elif word.startswith("--"):
            given, equals, value = word[2:].partition("=")
            name = _usual_name(given, known)
            yield name, (value if equals else next(words, "")) if name in known.valued else word
        elif word[:1] == "-" and word[1:2].isalpha():
            for position, letter in enumerate(word[1:], 2):
                if (name := _usual_name(letter, known)) in known.valued:
                    yield name, word[position:] or next(words, "")
                    break
                yield name, f"-{letter}"
        else:
            yield "", word


def _usual_name(given: str, known: _Options) -> str:
    """A long option may be cut short."""
    spellings = {name: name for name in known.ignored.split()}
    for name, others in (known.switches | known.valued).items():
        spellings |= dict.fromkeys([name, *others.split()], name)
    longer = (
        name for spelling, name in spellings.items() if given[1:] and spelling.startswith(given)
    )
    return spellings.get(given) or next(longer, given or "=")
