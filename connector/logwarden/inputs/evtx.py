"""Windows event logs, as .evtx files or exported as XML, in the form that Winlogbeat ships them."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO
lazy from xml.etree import ElementTree

lazy from evtx import PyEvtxParser

from logwarden.core.display import counted
from logwarden.core.errors import InputError
from logwarden.core.failures import Skips
from logwarden.core.records import Document, Raw
from logwarden.inputs.text import MAX_LINE

# A file is a header and then chunks, each of which can be read without the others.
_SIGNATURE = b"ElfFile\0"
_HEADER_BYTES = 4096
_CHUNK_BYTES = 65536
_MOST_RECORDS = _CHUNK_BYTES // 28  # the size of an empty one
_HEADER = struct.Struct("<42xH")  # how many chunks there are
_CHUNK = struct.Struct("<8sQQ")  # a signature, and the numbers of the first and last record

# <Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'><System>
_EVENT = re.compile(r"""<Event xmlns=["']http://schemas\.microsoft\.com/win/2004/08/events/event""")
_EXPORT = re.compile(rf"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<\w++>\s*+)?{_EVENT.pattern}")
_END = "</Event>"
# Windows logs these, although XML forbids them. One in a command must not hide its event.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_AUDIT_FAILURE = 1 << 52
_AUDIT_SUCCESS = 1 << 53


def is_evtx(path: Path) -> bool:
    with suppress(OSError):  # the fault is reported when the file is read as text
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                return file.read(len(_SIGNATURE)) == _SIGNATURE
    return False


def is_export(head: list[str]) -> bool:
    return bool(_EXPORT.match("\n".join(head)))


def read_evtx(path: Path, name: str) -> Iterator[tuple[str, str]]:
    """Each record's XML. Damage costs only its own chunk, and is raised after the others."""
    try:
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES)
            offsets = _oldest_first(file, path.stat().st_size)
            expected = _HEADER.unpack_from(header)[0] if len(header) == _HEADER_BYTES else 1
            # An empty log counts one chunk, which it has not begun to write.
            is_cut = path.stat().st_size < _HEADER_BYTES + expected * _CHUNK_BYTES
            damaged = 0
            for offset in offsets:
                file.seek(offset)
                records, is_whole = _read_chunk(header, file.read(_CHUNK_BYTES))
                damaged += not is_whole
                yield from ((f"{name}:{number}", xml) for number, xml in records)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    if is_cut:
        raise InputError(f"{name} is cut short. The events before the cut were read.")
    if damaged:
        raise InputError(f"{name} is damaged in {counted(damaged, 'chunk')}. The rest was read.")


def _oldest_first(file: BinaryIO, size: int) -> list[int]:
    """Where the chunks in use begin. A full log overwrites its oldest, so it may start anywhere."""
    chunks = []
    for offset in range(_HEADER_BYTES, size - _CHUNK.size, _CHUNK_BYTES):
        file.seek(offset)
        if any(start := file.read(_CHUNK.size)):
            chunks.append((_CHUNK.unpack(start)[1], offset))
    return [offset for _, offset in sorted(chunks)]


def _read_chunk(header: bytes, chunk: bytes) -> tuple[list[tuple[int, str]], bool]:
    """The library passes over some damage in silence, so its records are counted."""
    _, first, last = _CHUNK.unpack_from(chunk)
    alone = BytesIO(header + chunk.ljust(_CHUNK_BYTES, b"\0"))
    records = []
    with suppress(RuntimeError, OSError):
        found = PyEvtxParser(alone, number_of_threads=1).records()
        for _ in range(_MOST_RECORDS):
            with suppress(RuntimeError):  # the library goes on after a record that it cannot read
                if not isinstance(record := next(found, None), dict):
                    break
                records.append((record["event_record_id"], record["data"]))
    return records, len(records) > last - first


def read_export(lines: Iterator[str], name: str) -> Iterator[tuple[str, str]]:
    """Each event's XML, whether events share a line or one spans many."""
    pieces: list[str] = []
    size = 0
    for number, line in enumerate(lines, 1):
        *endings, rest = line.split(_END)
        for place, ending in enumerate(endings, 1):
            text = "\n".join([*pieces, ending + _END])
            start = _EVENT.search(text)
            yield f"{name}:{number}.{place}", text[start.start() if start else 0 :]
            pieces, size = [], 0
        if (size := size + len(rest) + 1) <= MAX_LINE:
            pieces.append(rest)
    if _EVENT.search("\n".join(pieces)):
        raise InputError(f"{name} is cut short. The events before the cut were read.")


def documents(events: Iterator[tuple[str, str]], skips: Skips) -> Iterator[Raw]:
    for ref, xml in events:
        try:
            yield ref, to_document(xml)
        except ElementTree.ParseError, ValueError:
            skips.add(ref, "not a valid Windows event")


def to_document(xml: str) -> Document:
    event = ElementTree.fromstring(_FORBIDDEN.sub("\ufffd", xml))
    system = {_name(part): part for part in event.iterfind("{*}System/*")}
    text = {name: (part.text or "").strip() for name, part in system.items()}
    attributes = {name: value for part in system.values() for name, value in part.items()}
    if not text.get("EventID"):
        raise ValueError("The event has no id.")
    winlog = {
        "channel": text.get("Channel"),
        "provider_name": attributes.get("Name"),
        "event_id": text["EventID"],
        "computer_name": text.get("Computer"),
        "record_id": int(text.get("EventRecordID") or 0),
        "user": _present({"identifier": attributes.get("UserID")}),
        "event_data": _event_data(event),
        "user_data": _present({_name(it): it.text for it in event.iterfind("{*}UserData/*/*")}),
    }
    summary = {
        "kind": "event",
        "code": text["EventID"],
        "provider": attributes.get("Name"),
        "outcome": _outcome(int(text.get("Keywords") or "0", 16)),
    }
    return _present(
        {
            "@timestamp": attributes.get("SystemTime"),
            "message": event.findtext("{*}RenderingInfo/{*}Message"),
            "host": _present({"name": text.get("Computer")}),
            "event": _present(summary),
            "winlog": _present(winlog),
        }
    )


def _event_data(event: ElementTree.Element) -> Document:
    """Older providers do not name their values, which are then numbered."""
    values = event.iterfind("{*}EventData/{*}Data")
    return _present({it.get("Name") or f"param{n}": it.text for n, it in enumerate(values, 1)})


def _outcome(keywords: int) -> str | None:
    if keywords & _AUDIT_FAILURE:
        return "failure"
    return "success" if keywords & _AUDIT_SUCCESS else None


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _present(values: Document) -> Document:
    """The library indents its XML, which leaves white space in an empty element."""
    return {name: it for name, it in values.items() if (it.strip() if type(it) is str else it)}
