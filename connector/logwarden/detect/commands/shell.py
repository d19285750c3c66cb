"""Unix shell lines, parsed with tree-sitter's grammar of bash."""

import re
from functools import partial
from itertools import pairwise
from posixpath import basename

lazy import tree_sitter_bash
lazy from tree_sitter import Node

from logwarden.detect.commands.programs import in_usual_order, programs, script_in, unwrapped
from logwarden.detect.commands.reading import Reading, rewritten, text_of

_WORDS = ("word", "string", "raw_string", "ansi_c_string", "concatenation", "command_name")
_VARIABLES = ("simple_expansion", "expansion")
# A command line has no arguments of its own, so these are put inside a word to break it up.
_EMPTY = re.compile(r"(?<=\w)\$(?:[@*]|\{[@*]\}|\(\))|(?<=IFS)\$\d|(?<=IFS\})\$\d")
_BETWEEN_WORDS = "\0"
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_URL = re.compile(r"(?:\w+://|\d+\.\d+\.\d+\.\d+[:/])")
_CODE = re.compile(r"\\x([0-9a-fA-F]{1,2})|\\([0-7]{1,3})")
_SAME_PATH = re.compile(r"(?<![:/])(?:/\.?)+(?=/)")


def canonical(script: str, reading: Reading) -> str:
    with reading:
        return _statement(reading, reading.tree(_EMPTY.sub("", script), tree_sitter_bash.language))


def _statement(reading: Reading, node: Node) -> str:
    with reading:
        if node.type == "command":
            return _command(reading, node)
        if node.type == "variable_assignment" and (value := node.child_by_field_name("value")):
            name = text_of(node).partition("=")[0]
            reading.variables[name] = _word(reading, value).replace(_BETWEEN_WORDS, " ")
            return f"{name}={reading.variables[name]}"
        if node.type in _WORDS or node.type in _VARIABLES:
            return _word(reading, node).replace(_BETWEEN_WORDS, " ")
        return rewritten(node, partial(_statement, reading))


def _command(reading: Reading, node: Node) -> str:
    named = [node.child_by_field_name("name"), *node.children_by_field_name("argument")]
    parts = [each for each in named if each]
    rest = [_statement(reading, each) for each in node.children if each not in parts]
    if not (words := unwrapped(_words(reading, parts))):
        return " ".join(rest)
    redirects = [each for each in rest if not re.match(r"\w+=", each)]
    if (script := script_in(words)) is not None:
        return " ".join([canonical(script, reading), *redirects])
    reading.phrases += ((words[0], text_of(each)[1:-1]) for each in parts if _is_a_phrase(each))
    words = in_usual_order(words)
    _follow_downloads(reading, words)
    reading.commands.append(" ".join([*words, *redirects]))
    return reading.commands[-1]


def _words(reading: Reading, parts: list[Node]) -> list[str]:
    text, end = "", -1
    for part in parts:
        # The grammar ends a word at a backslash after a quote, where the shell goes on.
        text += _BETWEEN_WORDS * (part.start_byte != end) + _word(reading, part)
        end = part.end_byte
    return [word for word in text.split(_BETWEEN_WORDS) if word]


def _follow_downloads(reading: Reading, words: list[str]) -> None:
    """No one command says that a fetched file is then run, so a spelling is added that does."""
    program, *arguments = words
    if program in ("curl", "wget") and (url := next(filter(_URL.match, arguments), None)):
        saved_as = [name for option, name in pairwise(arguments) if option in ("-o", "-O")]
        reading.downloads |= dict.fromkeys(map(basename, [url, *saved_as]), url)
    is_a_script = program in programs().shells | {".", "source", "perl", "python", "python3"}
    ran = next((it for it in arguments if it[0] != "-"), "") if is_a_script else program
    if (is_a_script or "/" in ran) and ran and (url := reading.downloads.get(basename(ran))):
        reading.commands.append(f"fetch-and-run {url}")


def _is_a_phrase(node: Node) -> bool:
    is_literal = all(each.type == "string_content" for each in node.named_children)
    return node.type in ("string", "raw_string") and is_literal and " " in text_of(node)


def _word(reading: Reading, node: Node) -> str:
    """Without its quotes, and with _BETWEEN_WORDS where a variable splits it."""
    text = text_of(node)
    with reading:
        match node.type:
            case "word":
                return _SAME_PATH.sub("", _ESCAPED.sub(r"\1", text))
            case "raw_string":
                return text[1:-1]
            case "ansi_c_string":
                return _CODE.sub(
                    lambda it: chr(int(it[1], 16) if it[1] else int(it[2], 8)), text[2:-1]
                )
            case "string_content":
                return re.sub(r'\\(["$`\\])', r"\1", text)
            case "string":
                inner = rewritten(node, partial(_word, reading))
                return inner[1:].removesuffix('"').replace(_BETWEEN_WORDS, " ")
            case "concatenation" | "command_name":
                return "".join(_word(reading, each) for each in node.children)
            case "simple_expansion" | "expansion":
                name = text.strip("${} ")
                value = " " if name == "IFS" else reading.value_of(name)
                return text if value is None else value.replace(" ", _BETWEEN_WORDS)
            case "command_substitution" | "process_substitution":
                inner = _statement(reading, node)
                echoed = re.fullmatch(r"(?:\$\(|`)\s*(?:echo|printf|which) ([\w./ -]*)[)`]", inner)
                return echoed[1].replace(" ", _BETWEEN_WORDS) if echoed else inner
    return text
