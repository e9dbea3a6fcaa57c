import json
import random

import pytest

from gateway.gate import stream
from gateway.gate.splitter import Splitter
from gateway.gate.stream import result_sentences
from holdless.language import language_for
from holdless.language.figures import support, unsupported


def test_a_long_result_keeps_its_words_and_goes_on_in_paragraphs():
    sentences = result_sentences("<think>" + "Hm. " * 9000 + "</think>" + "Yes. " * 6000, "en")
    assert sentences[:50] == ["Yes."] * 50 and len(sentences) < 250
    assert " ".join(sentences).split() == ["Yes."] * 6000


@pytest.mark.parametrize("unit", ["a(", "<a b>", "- item\n", "{a}", "Yes. "])
def test_the_work_on_a_result_is_bounded_whatever_it_holds(unit, monkeypatch):
    read, steps = Splitter._read, []
    monkeypatch.setattr(Splitter, "_read", lambda *given: (steps.append(1), read(*given)))
    assert len(result_sentences(unit * 100_000, "en")) < 2 * stream.MOST_PIECES
    assert len(steps) < 11_000


def test_reading_in_runs_changes_nothing(monkeypatch):
    parts = [
        " ",
        "\n",
        "Yes",
        "no.",
        "Dr.",
        "?",
        "3.5",
        "<think>",
        "</THINK>",
        '{"a": "b\\"}"',
        "}",
    ]
    parts += ["```", "<|channel|>", "analysis", "<|end|>", "<!--", "-->", "a_b(", ")", "it's", "。"]
    draw = random.Random(0)
    texts = ["".join(draw.choices(parts, k=25)) for _ in range(300)] + ["a" * 3000]

    def split(text):
        splitter = Splitter(language_for("en"), ())
        return splitter.push(text) + splitter.finish()

    in_runs = list(map(split, texts))
    monkeypatch.setattr(Splitter, "_read_run", lambda self, text, at: at)
    assert in_runs == list(map(split, texts))


def test_a_figure_is_looked_for_in_a_small_part_of_a_large_result(monkeypatch):
    rows = [{"id": 50_000 + row, "paid": 100 + row * 7.25} for row in range(900)]
    known, read, figures_in = ["Be brief.", json.dumps(rows)], [], support.figures_in
    monkeypatch.setattr(support, "figures_in", lambda *a: (read.append(a[0]), figures_in(*a))[1])
    assert unsupported("You paid $6,600.10.", known, "en")
    assert sum(map(len, read)) < len(known[1]) / 5
    assert not unsupported("Of 900 payments, the last was $6,617.75.", known, "en")
