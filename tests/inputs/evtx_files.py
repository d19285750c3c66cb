"""Writes the smallest .evtx files that hold given events: binary XML without templates."""

import struct
import zlib
from xml.etree import ElementTree

HEADER_BYTES = 4096
CHUNK_BYTES = 65536
_RECORDS_START = 512


def evtx_file(*chunks):
    """Each chunk is a mapping from a record's number to its XML."""
    last = max(len(chunks) - 1, 0)
    header = struct.pack("<8sQQQIHHHH", b"ElfFile\0", 0, last, 1, 128, 1, 3, 4096, len(chunks))
    header = header.ljust(120, b"\0")
    header += struct.pack("<II", 0, zlib.crc32(header))
    return header.ljust(HEADER_BYTES, b"\0") + b"".join(map(_chunk, chunks))


def _chunk(records):
    chunk = bytearray(_RECORDS_START)
    for number, xml in records.items():
        start = len(chunk)
        chunk += struct.pack("<4sIQQ", b"**\0\0", 0, number, 134_000_000_000_000_000)
        chunk += b"\x0f\x01\x01\x00"
        _write_element(chunk, ElementTree.fromstring(xml))
        chunk += b"\0"
        size = struct.pack("<I", len(chunk) + 4 - start)
        chunk += size
        chunk[start + 4 : start + 8] = size
    numbers = (min(records), max(records)) * 2
    checksum = zlib.crc32(chunk[_RECORDS_START:])
    struct.pack_into("<8s4Q4I", chunk, 0, b"ElfChnk\0", *numbers, 128, start, len(chunk), checksum)
    struct.pack_into("<I", chunk, 124, zlib.crc32(chunk[:120] + chunk[128:_RECORDS_START]))
    return bytes(chunk).ljust(CHUNK_BYTES, b"\0")


def _write_element(chunk, element):
    chunk += b"\x41" if element.attrib else b"\x01"
    size_at = len(chunk)
    chunk += bytes(4)
    _write_name(chunk, element.tag.rpartition("}")[2])
    if element.attrib:
        attributes_at = len(chunk)
        chunk += bytes(4)
        for name, value in element.items():
            chunk += b"\x06"
            _write_name(chunk, name)
            chunk += b"\x05\x01" + _text(value)
        struct.pack_into("<I", chunk, attributes_at, len(chunk) - attributes_at - 4)
    chunk += b"\x02"
    if element.text:
        chunk += b"\x05\x01" + _text(element.text)
    for child in element:
        _write_element(chunk, child)
    chunk += b"\x04"
    struct.pack_into("<I", chunk, size_at, len(chunk) - size_at - 4)


def _write_name(chunk, name):
    chunk += struct.pack("<IIH", len(chunk) + 4, 0, 0) + _text(name) + b"\0\0"


def _text(text):
    return struct.pack("<H", len(text)) + text.encode("utf-16-le")
