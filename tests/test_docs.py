"""The manual keeps up with the code."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from docs import generate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


def anchors_in(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        url = urlsplit(link)
        target = page.parent / unquote(url.path) if url.path else page
        if not url.scheme and (
            not target.exists() or (url.fragment and url.fragment not in anchors_in(target))
        ):
            yield link


def test_the_generated_pages_are_current():
    pages = generate.pages()

    stale = [path.name for path in pages if path.read_text(encoding="utf-8") != pages[path]]

    assert not stale, "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# The `run` command\n```sh\n# comment\n```\n"
        "[a](#the-run-command) [b](a.md#comment) [c](gone.md) [d](https://example.org/#x)"
    )

    assert list(broken_links(page)) == ["a.md#comment", "gone.md"]
