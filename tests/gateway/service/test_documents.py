"""A folder of documents, from its files to what a caller hears."""

import pytest

from gateway.service import documents
from subagents.documents.passages import MAX_PASSAGE_CHARACTERS, Passage, passages_in
from subagents.tools.toolbox import Toolbox
from subagents.tools.types import Invocation
from tests.gateway.service.folders import faults, holdless, load, write

GUIDE = """\
---
title: Not to be spoken
---
# Is there a lift?

Yes. It serves every floor.

# Parking

Cars can be left in the **yard** behind the [café](https://example.com/cafe).
"""
FRONT = "instructions: Be brief.\nuse: [{toolset: {documents: guide}}]\n"
HOSTED = "root: front\nmodels: {m: {provider: openai, model: m, base_url: 'http://127.0.0.1:1'}}\n"
FILES = {"agents/front.yaml": FRONT, "guide/a.md": GUIDE}


def search_of(service):
    return service.catalog.agents[service.root].tools["search_documents"]


async def ask(service, question):
    toolbox = Toolbox(service.catalog)
    await toolbox.start()
    invocation = Invocation(service.root, "search_documents", {"request": question}, 60, True)
    outcome = await toolbox.call(invocation, print)
    await toolbox.aclose()
    return outcome.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_document_is_read_however_it_was_saved(tmp_path, encoding):
    service = load(tmp_path, FILES | {"guide/a.md": GUIDE.replace("\n", "\r\n").encode(encoding)})
    assert search_of(service).target.passages == (
        Passage("Is there a lift?", ("Yes.", "It serves every floor.")),
        Passage("Parking", ("Cars can be left in the yard behind the café.",)),
    )
    assert search_of(service).rules.read_only
    examples = service.speakers[service.root].manners["search_documents"].examples
    assert examples == ("Is there a lift?", "Parking")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bring:\n\n- a towel\n- a hat", [("", "Bring: a towel, a hat.")]),
        ("1. Sign in\n2. Sit down", [("", "Sign in. Sit down.")]),
        (
            "| Room | Beds | Price |\n|-|-|-|\n| Attic | 2 | $9 |",
            [("", "Attic: Beds 2, Price $9.")],
        ),
        ("Q: Any dogs?\nA: On a lead.", [("Any dogs?", "On a lead.")]),
        ("Pets\n\nDogs are welcome.", [("Pets", "Dogs are welcome.")]),
        ("No dogs\n\nNo smoking", [("", "No dogs."), ("", "No smoking.")]),
        ("```\ncode\n```\n<!-- note -->\n\n![map](m.png)\n\n> Ask us.", [("", "Ask us.")]),
        ("---\n\nA rule is no front matter.\n\n---\n", [("", "A rule is no front matter.")]),
    ],
)
def test_markup_becomes_sentences(text, expected):
    assert [(each.heading, each.text) for each in passages_in(text)] == expected


def test_indented_text_is_kept_and_a_wall_of_it_is_cut():
    passages = passages_in("    " + "word " * 1000, markdown=False)
    assert sum(each.text.count("word") for each in passages) == 1000
    assert max(len(each.text) for each in passages) <= MAX_PASSAGE_CHARACTERS


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({}, "There is no folder `guide`."),
        ({"guide/a.pdf": "%PDF", "guide/.b.md": "Hidden."}, "has no text to search"),
        ({"guide/a.md": "# Only a heading"}, "has no text to search"),
        ({"guide/a.md": "Some text.", "guide/b.md": "More text. " * 10}, "has more than"),
    ],
)
def test_a_folder_that_cannot_be_searched_is_a_fault(tmp_path, monkeypatch, files, fault):
    monkeypatch.setattr(documents, "MAX_BYTES", 100)
    (found,) = faults(tmp_path, {"agents/front.yaml": FRONT} | files)
    assert found.startswith("agents/front.yaml:2:") and fault in found


async def test_the_embedded_models_get_sentences_and_a_larger_one_gets_passages(tmp_path):
    embedded = load(tmp_path / "a", FILES)
    assert (
        await ask(embedded, "Where do I park?") == "Cars can be left in the yard behind the café."
    )
    assert (await ask(embedded, "Do I have to use stairs or a lift?")).startswith(
        "Is there a lift?"
    )
    hosted = load(tmp_path / "b", FILES | {"service.yaml": HOSTED})
    assert (await ask(hosted, "Where do I park?")).startswith("Parking\nCars")
    assert await ask(hosted, "Who wrote Hamlet?") == "Sorry, I couldn't find anything about that."


def test_the_embedded_front_answers_from_documents_or_says_that_it_cannot(tmp_path):
    script = """
        turns:
          - {say: "Where can I leave my car?", hear: [in the yard]}
          - {say: "Who wrote Hamlet?", hear: [Not in our guide]}
    """
    front = FRONT + "phrases: {not_found: Not in our guide.}\n"
    write(tmp_path, FILES | {"agents/front.yaml": front, "tests/ask.yaml": script})
    finished = holdless("test", tmp_path)
    assert finished.code == 0, finished
