"""PowerShell's command line, and its scripts, which are parsed with tree-sitter's grammar."""

import binascii
import re
from contextlib import suppress
from functools import partial

lazy import tree_sitter_powershell
lazy from tree_sitter import Node

from logwarden.detect.commands.programs import programs
from logwarden.detect.commands.reading import Reading, rewritten, text_of

# The program's own options, in the order in which it tries them on an abbreviation.
_VALUED = (
    "encodedcommand",
    "executionpolicy",
    "windowstyle",
    "file",
    "version",
    "outputformat",
    "inputformat",
    "configurationname",
)
_SWITCHES = ("command", "noprofile", "noninteractive", "nologo", "noexit", "sta", "mta")
_OTHER_SPELLINGS = {"ec": "encodedcommand", "ep": "executionpolicy"}
_OPTION = re.compile(r'\s*+"?[-/]{1,2}([\w"^]++)')
_VALUE = re.compile(r'[\s:]*+("[^"]*+"?|\S++)')
_LITERALS = ("verbatim_string_characters", "expandable_string_literal")


def canonical(arguments: str, reading: Reading) -> str:
    """An encoded script is opened, and counts as a command of its own."""
    words, position = ["powershell"], 0
    while found := _OPTION.match(arguments, position):
        given, position = re.sub(r'["^]', "", found[1]).lower(), found.end()
        longer = (name for name in (*_SWITCHES[:1], *_VALUED, *_SWITCHES) if name.startswith(given))
        name = _OTHER_SPELLINGS.get(given) or next(longer, given)
        if name == "command":
            break
        # Management tools spell this option out and attackers seldom do, so that stays visible.
        words.append("-enc" if name == "encodedcommand" != given else f"-{name}")
        if name in _VALUED and (value := _VALUE.match(arguments, position)):
            words.append(value[1].replace('"', ""))
            position = value.end()
            if name == "file":
                return " ".join([*words, arguments[position:].strip()])
            if name == "encodedcommand":
                reading.commands.append(_script(_decoded(words[-1]), reading))
    script = re.sub(r'(?<!\\)"', "", arguments[position:]).replace('\\"', '"')
    return " ".join([*words, _script(script, reading)]).strip()


def _decoded(encoded: str) -> str:
    with suppress(ValueError):
        return binascii.a2b_base64(encoded + "==").decode("utf-16-le", errors="replace")
    return ""


def _script(script: str, reading: Reading) -> str:
    tree = reading.tree(script.strip(), tree_sitter_powershell.language)
    return _rewrite(reading, tree) if script.strip() else ""


def _rewrite(reading: Reading, node: Node) -> str:
    node = _innermost(node)
    with reading:
        if (value := _constant(reading, node)) is not None and node.type not in _LITERALS:
            return value
        if node.type == "assignment_expression":
            value = _constant(reading, node.children[-1])
            variable = text_of(node.children[0]).strip().lower()
            reading.variables.pop(variable, None)
            if value is not None:
                reading.variables[variable] = value
                return f"{variable}='{value}'"
        text = rewritten(node, partial(_rewrite, reading))
        return _with_full_names(text) if node.type == "command" else text


def _innermost(node: Node) -> Node:
    """The grammar has a node for each level of precedence, around even a bare word."""
    while node.child_count == 1 and (child := node.children[0]).byte_range == node.byte_range:
        if node.type in ("command", *_LITERALS):
            break
        node = child
    return node


def _constant(reading: Reading, node: Node) -> str | None:
    """The text that an expression stands for, such as `('{1}{0}' -f 'x', 'ie') + $rest`."""
    node = _innermost(node)
    if node.type in _LITERALS:
        return text_of(node).strip()[1:-1].replace("`", "")
    if node.type == "variable":
        return reading.value_of(text_of(node).lower())
    if node.type not in ("parenthesized_expression", "additive_expression", "format_expression"):
        return None
    operands = [it for it in node.named_children if it.type != "format_operator"]
    if node.type == "format_expression" and operands:
        last = _innermost(operands[-1])
        operands[-1:] = last.named_children if last.type == "array_literal_expression" else [last]
    values = []
    with reading:
        for operand in operands:
            if (value := _constant(reading, operand)) is None:
                return None
            values.append(value)
    if node.type == "format_expression":
        parts = dict(enumerate(values[1:]))
        return re.sub(r"\{(\d{1,3})\}", lambda it: parts.get(int(it[1]), it[0]), values[0])[:8000]
    return "".join(values)


def _with_full_names(command: str) -> str:
    known = programs().powershell
    name, space, rest = command.replace("`", "").lstrip("&. ").partition(" ")
    name = known.aliases.get(name.strip("'\"").lower(), name.strip("'\""))
    parameters = known.parameters.get(name.lower(), [])

    def in_full(found: re.Match[str]) -> str:
        longer = (each for each in parameters if each.lower().startswith(found[1].lower()))
        return f"-{next(longer, found[1])} "

    return (name + space + re.sub(r"(?<!\S)-([A-Za-z]++)(?::\s*+|\s++)", in_full, rest)).rstrip()
