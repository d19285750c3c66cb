"""Finds the parsers, and chooses the one for each line, message and document."""

import re
from importlib import import_module
from pkgutil import iter_modules

from logwarden import parsers
from logwarden.core.protocols import Parser, plugins
from logwarden.core.records import Fields

_BUILT_ON_THIS = ("documents", "normalizer", "registry")
_MODULES = (
    import_module(f"{parsers.__name__}.{module.name}")
    for module in iter_modules(parsers.__path__)
    if module.name not in _BUILT_ON_THIS
)
_OURS = (module.PARSER for module in _MODULES if hasattr(module, "PARSER"))
PARSERS: list[Parser] = sorted([*plugins("parsers"), *_OURS], key=lambda parser: parser.order)

_BY_START = {
    start: [
        (each.line, each.is_envelope)
        for each in PARSERS
        if each.line and (not each.line_starts or start in [*each.line_starts])
    ]
    for start in {"", *"".join(each.line_starts for each in PARSERS)}
}
_BY_PROGRAM = {
    program: [it.programs[name] for name in (program, "*") for it in PARSERS if name in it.programs]
    for program in {name for each in PARSERS for name in each.programs}
}
_FOR_ANY_PROGRAM = [each.programs["*"] for each in PARSERS if "*" in each.programs]
_DOCUMENTS = [pair for each in PARSERS for pair in each.documents.items()]

_COLOURS = re.compile(r"\x1b\[[\d;]*+[mK]")
# message repeated 5 times: [ Failed password for root from 203.0.113.9 port 37647 ssh2]
_REPEATED = re.compile(r"message repeated (\d{1,6}) times: \[ ?(.*)\]")


def parse_line(line: str) -> Fields:
    """What a terminal, an editor or a web page added to a line does not change its fields."""
    line = line.strip().replace("\xa0", " ")
    if "\x1b" in line:
        line = _COLOURS.sub("", line)
    for parse, is_envelope in _BY_START.get(line[:1]) or _BY_START[""]:
        if fields := parse(line):
            if is_envelope:
                fields |= parse_message(fields.get("process.name", ""), fields["message"])
            return fields
    return {"message": line}


def parse_message(program: str, message: str) -> Fields:
    fields: Fields = {}
    if repeated := _REPEATED.match(message):
        fields["logwarden.repeats"], message = int(repeated[1]), repeated[2]
    for parse in _BY_PROGRAM.get(program.lower()) or _FOR_ANY_PROGRAM:
        if found := parse(message):
            return fields | found
    return fields


def translate_document(fields: Fields) -> Fields:
    """The document's own fields win over those that are derived from them."""
    for marker, translate in _DOCUMENTS:
        if marker in fields:
            fields = translate(fields) | fields
    return fields
