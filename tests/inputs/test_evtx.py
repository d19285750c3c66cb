"""Windows event logs, as .evtx files and as XML."""

import pytest

from logwarden.core.failures import Skips
from logwarden.inputs.evtx import to_document
from logwarden.inputs.files import LogFile
from tests.inputs.evtx_files import CHUNK_BYTES, HEADER_BYTES, evtx_file

CLEARED = 1102


def event(code=4634, body="", keywords="0x8020000000000000"):
    return (
        "<Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'><System>"
        f"<Provider Name='Auditing'/><EventID>{code}</EventID><Keywords>{keywords}</Keywords>"
        "<TimeCreated SystemTime='2026-03-02T10:00:00.1234567Z'/><EventRecordID>7</EventRecordID>"
        f"<Channel>Security</Channel><Computer>pc1</Computer></System>{body}</Event>"
    )


def data(*values):
    return f"<EventData>{''.join(f'<Data>{value}</Data>' for value in values)}</EventData>"


def read(tmp_path, content):
    (tmp_path / "log").write_bytes(content)
    return [document for _, document in LogFile(tmp_path / "log", Skips()).records()]


def test_a_record_becomes_the_document_that_winlogbeat_ships(tmp_path):
    body = "<EventData><Data Name='TargetUserName'>zoë &amp; co</Data><Data Name='Id'/></EventData>"

    assert read(tmp_path, evtx_file({1: event(4625, body, "0x8010000000000000")})) == [
        {
            "@timestamp": "2026-03-02T10:00:00.1234567Z",
            "host": {"name": "pc1"},
            "event": {
                "kind": "event",
                "code": "4625",
                "provider": "Auditing",
                "outcome": "failure",
            },
            "winlog": {
                "channel": "Security",
                "provider_name": "Auditing",
                "event_id": "4625",
                "computer_name": "pc1",
                "record_id": 7,
                "event_data": {"TargetUserName": "zoë & co"},
            },
        }
    ]


def test_values_without_names_keep_their_places():
    winlog = to_document(event(body=data("a", "", "c")))["winlog"]

    assert winlog["event_data"] == {"param1": "a", "param3": "c"}


def test_user_data_is_read():
    body = (
        "<UserData><Cleared xmlns='x'><SubjectUserName>ana</SubjectUserName></Cleared></UserData>"
    )

    assert to_document(event(body=body))["winlog"]["user_data"] == {"SubjectUserName": "ana"}


def test_a_control_character_does_not_hide_its_event():
    assert to_document(event(body=data("a\x01b")))["winlog"]["event_data"] == {"param1": "a\ufffdb"}


def test_a_log_that_has_wrapped_around_is_read_oldest_first(tmp_path):
    content = evtx_file({3: event(3)}, {1: event(1), 2: event(2)}) + bytes(CHUNK_BYTES)

    assert [each["event"]["code"] for each in read(tmp_path, content)] == ["1", "2", "3"]


def test_an_evtx_file_is_scanned_whatever_its_name(scan):
    result = scan(evtx_file({1: event(), 2: event(CLEARED)}), "--no-llm")

    assert (result.summary["events"], len(result.alerts)) == (2, 1)


def test_a_folder_stands_for_the_evtx_files_under_it(scan, tmp_path):
    (tmp_path / "logs/pc1").mkdir(parents=True)
    (tmp_path / "logs/pc1/Security.evtx").write_bytes(evtx_file({1: event(CLEARED)}))
    (tmp_path / "logs/System.bak").write_bytes(evtx_file({1: event()}))
    (tmp_path / "logs/Unused.evtx").write_bytes(evtx_file() + bytes(CHUNK_BYTES))
    (tmp_path / "logs/notes.txt").write_text("Collected on Monday.")

    result = scan(["a line"], "logs", "--no-llm")

    assert (result.summary["events"], len(result.alerts)) == (3, 1)
    assert "empty" not in result.output


def test_a_folder_without_evtx_files_is_refused(scan, tmp_path):
    (tmp_path / "logs").mkdir()

    assert "logs is a folder with no .evtx" in scan(["a line"], "logs", "--no-llm", status=1).output


@pytest.mark.parametrize("place", [0, 512, 540], ids=["chunk", "record", "xml"])
def test_the_chunks_around_a_damaged_one_are_read(scan, place):
    content = bytearray(evtx_file({1: event()}, {2: event()}, {3: event(CLEARED)}))
    start = HEADER_BYTES + CHUNK_BYTES + place
    content[start : start + 8] = b"\xff" * 8

    result = scan(bytes(content), "--no-llm", status=1)

    assert "input.log is damaged in 1 chunk" in result.output
    assert (result.summary["events"], len(result.alerts)) == (2, 1)


def test_a_damaged_record_does_not_cost_those_after_it(scan):
    content = bytearray(evtx_file({1: event(), 2: event(CLEARED)}))
    content[HEADER_BYTES + 540] = 0xFF

    assert len(scan(bytes(content), "--no-llm", status=1).alerts) == 1


@pytest.mark.parametrize(("size", "events"), [(20, 0), (HEADER_BYTES + 4000, 1)])
def test_a_file_that_is_cut_short_is_read_up_to_the_cut(scan, size, events):
    result = scan(evtx_file({1: event()}, {2: event()})[:size], "--no-llm", status=1)

    assert "input.log is cut short" in result.output
    assert result.summary["events"] == events


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("layout", ["{}\r\n{}\r\n", "<?xml version='1.0'?>\n<Events>{}{}</Events>"])
def test_events_exported_as_xml_are_read(tmp_path, layout, encoding):
    content = layout.format(event(body=data("one\ntwo")), event(body=data("three")))

    documents = read(tmp_path, content.encode(encoding))

    assert [each["winlog"]["event_data"]["param1"] for each in documents] == ["one\ntwo", "three"]


def test_a_broken_event_in_an_export_is_skipped_and_counted(scan):
    result = scan([event(), event(body="<open>"), event(body=data("&x;")), event()], "--no-llm")

    assert (result.summary["events"], result.summary["skipped"]) == (2, 2)


def test_an_export_that_is_cut_short_says_so(scan):
    assert "is cut short" in scan([event(), event()[:-30]], "--no-llm", status=1).output
