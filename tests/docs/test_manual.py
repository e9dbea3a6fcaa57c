from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.command_lines import command_lines, fault_in
from tests.docs.pages import Page
from tests.docs.reader import follow


@pytest.mark.timeout(900)  # The first run downloads the embedded models.
async def test_the_examples_run_as_written(page, tmp_path, closed_port):
    await follow(page, tmp_path, closed_port)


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
