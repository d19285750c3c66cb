"""Finds the parsers, and chooses the one for each line, message and document."""

import re
from importlib import import_module
from pkgutil import iter_modules

from logwarden import parsers
from logwarden.core.clock import has_zone
from logwarden.core.decoding import without_colours
from logwarden.core.memo import Memo
from logwarden.core.patterns import PatternSet
from logwarden.core.protocols import Parser, TextParser, plugins
from logwarden.core.records import Fields
from logwarden.parsers.containers import without_prefix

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
_DOCUMENTS = [pair for each in PARSERS for pair in each.documents.items()]
_NAMES = {name for each in PARSERS for name in each.programs}
_FOR_ANY_PROGRAM = [each.programs["*"] for each in PARSERS if "*" in each.programs]


def _usual_name(product: Parser, parse: TextParser) -> Fields:
    names = (name for name, it in product.programs.items() if it is parse and name.isalnum())
    return next(({"process.name": name} for name in names), {})


# A key of `programs` that starts with ^ is an RE2 pattern of how the program's messages start.
# It finds them where the header is missing, or names the program in a way that we do not know.
_BY_OPENING = [
    (opening, parse, _usual_name(each, parse))
    for each in PARSERS
    for opening, parse in each.programs.items()
    if opening.startswith("^")
]
_OPENINGS = PatternSet(opening for opening, _, _ in _BY_OPENING)

# message repeated 5 times: [ Failed password for root from 203.0.113.9 port 37647 ssh2]
_REPEATED = re.compile(r"message repeated (\d{1,6}) times: \[ ?(.*)\]")
# sshd[2738]: Failed password for root
_TAG = re.compile(r"([\w./-]++)(?:\[(\d{1,10})\])?: ++")


def _parsers_of(program: str) -> list[TextParser]:
    """The name may also be written as /usr/sbin/sshd, postfix/smtpd or sshd(pam_unix)."""
    name = program.lower().partition("(")[0]
    name = name.rpartition("/")[2] if name.startswith("/") else name.partition("/")[0]
    own = [each.programs[name] for each in PARSERS if name in each.programs and name != "*"]
    return own and own + _FOR_ANY_PROGRAM


_BY_PROGRAM = Memo(_parsers_of, budget=1_000_000)


def has_parser(program: str) -> bool:
    return bool(_BY_PROGRAM[program])


def parse_line(line: str, program: str = "") -> Fields:
    """`program` is the one that a shipper named when it took the header off.

    What a terminal, an editor or a web page added to a line does not change its fields.
    """
    line = without_colours(line.strip().replace("\xa0", " "))
    if prefixed := without_prefix(line):
        return _parse_bare_line(prefixed[1], program) | prefixed[0]
    return _parse_bare_line(line, program)


def _parse_bare_line(line: str, program: str) -> Fields:
    for parse, is_envelope in _BY_START.get(line[:1]) or _BY_START[""]:
        if fields := parse(line):
            return _opened(fields, program) if is_envelope else fields
    if not program and (tag := _TAG.match(line)) and (tag[2] or tag[1] in _NAMES):
        fields = {"message": line[tag.end() :], "process.name": tag[1], "host.os.type": "linux"}
        return _opened(fields | ({"process.pid": int(tag[2])} if tag[2] else {}), program)
    return _opened({"message": line}, program)


def _opened(envelope: Fields, program: str) -> Fields:
    """Adds the message's fields. Of two times, one with a zone is better than one without."""
    if not (inner := parse_message(envelope.get("process.name", program), envelope["message"])):
        return envelope
    stamps = str(envelope.get("@timestamp", "")), str(inner.get("@timestamp", ""))
    if stamps[1] and has_zone(stamps[0]) and not has_zone(stamps[1]):
        del inner["@timestamp"]
    return envelope | inner


def parse_message(program: str, message: str) -> Fields:
    fields: Fields = {}
    if repeated := _REPEATED.match(message):
        fields["logwarden.repeats"], message = int(repeated[1]), repeated[2]
    own = _BY_PROGRAM[program]
    for parse in own or _FOR_ANY_PROGRAM:
        if found := parse(message):
            return found | fields
    for position in () if own else sorted(_OPENINGS.matches(message)):
        _, parse, usual_name = _BY_OPENING[position]
        if found := parse(message):
            return found | fields | ({} if program else usual_name)
    return fields


def translate_document(fields: Fields) -> Fields:
    """The document's own fields win over those that are derived from them."""
    for marker, translate in _DOCUMENTS:
        if marker in fields:
            fields = translate(fields) | fields
    return fields
