from html.parser import HTMLParser

from markdown_it import MarkdownIt

from tests.logs import guesses, intrusion

HOSTILE = "<img/src=x>[a](http://x.example)![b](c)\x1b[2J`*_|"


def tags_in(html):
    parser, tags = HTMLParser(), set()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(html)
    return tags


def test_log_text_stays_text(scan, cli):
    lines = [{"message": line, "host.name": HOSTILE} for line in ["${jndi:x}" + HOSTILE]]
    result = scan([*lines, *guesses(5, user=HOSTILE)])

    html = (result.folder / "report.html").read_text()
    markdown = cli("report", "--scan", result.folder, "--format", "md").output

    assert "&lt;img/src=x&gt;" in html
    assert "img" not in tags_in(html)
    assert not {"img", "a", "code", "em"} & tags_in(MarkdownIt().render(markdown))
    assert "\x1b" not in html + markdown + result.output


def test_a_report_covers_one_incident_or_a_date_range(scan, cli):
    result = scan([*intrusion(), *guesses(5, start=86_400, address="192.0.2.200")])
    report = ("report", "--scan", result.folder, "--format", "md")

    one = cli(*report, result.incidents[0]["logwarden"]["id"]).output
    next_day = cli(*report, "--from", "2026-03-03", "--to", "2026-03-04").output

    assert "1 incident from 4 alerts" in one
    assert "/usr/bin/cat /etc/shadow" in one
    assert "1 incident from 1 alert" in next_day
    assert "192.0.2.200" in next_day
    assert "no incident nope" in cli(*report, "nope", status=1).output
