"""Reading records and whole files into events, for the tests of each product."""

from logwarden.core.clock import Clock, as_iso
from logwarden.core.failures import Skips
from logwarden.inputs.files import LogFile
from logwarden.parsers.normalizer import Normalizer

CLIENT = "203.0.113.9"
FORGED = "192.0.2.1"
TIME = "2026-03-02T10:00:00.000Z"


def _fields(records, clock=None):
    normalizer = Normalizer(clock or Clock(year=2026))
    events = normalizer.normalize(records)
    assert not normalizer.take_failures()
    return [each.fields | {"time": as_iso(each.time)} for each in events]


def read(record):
    """The event's fields, and its `time`."""
    return _fields([("ref", record)])[0]


def read_file(folder, *lines, clock=None):
    path = folder / "sample.log"
    path.write_text("\n".join(lines))
    return _fields(LogFile(path, Skips()).records(), clock)


def assert_fields(found, expected):
    """A field that is expected to be None must be absent."""
    actual = {name: found.get(name) for name in expected}
    assert actual == expected, actual
