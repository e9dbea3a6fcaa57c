from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.command_lines import command_lines, fault_in
from tests.docs.pages import ROOT, Page, page_paths
from tests.docs.reader import follow

MARKS = dict.fromkeys(("keyless", "browser", "documents"), pytest.mark.hungry)
MARKS["load-testing"] = pytest.mark.real_time


def followed(path):
    return pytest.param(path, marks=MARKS.get(path.stem, ()), id=path.relative_to(ROOT).as_posix())


@pytest.mark.timeout(1800)  # The first run downloads the embedded models.
@pytest.mark.parametrize("path", [followed(path) for path in page_paths()])
async def test_the_examples_run_as_written(path, tmp_path, closed_port):
    await follow(Page(path), tmp_path, closed_port)


def test_every_command_line_parses(page):
    texts = [(block.text, True) for block in page.blocks]
    texts += [(span, False) for span in page.code_spans]
    faults = {
        " ".join(words): fault
        for text, whole in texts
        for words in command_lines(text)
        if (fault := fault_in(words, whole=whole))
    }
    assert faults == {}


def test_every_relative_link_leads_somewhere(page):
    assert [link for link in page.links if not leads_somewhere(link, page.path)] == []


def leads_somewhere(link, origin):
    parts = urlsplit(link)
    if parts.scheme:
        return True
    target = (origin.parent / unquote(parts.path)).resolve() if parts.path else origin.resolve()
    return target.exists() and (
        not parts.fragment or unquote(parts.fragment) in Page(target).anchors
    )
