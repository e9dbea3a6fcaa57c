"""A guardrail's examples are found by meaning, and not in their denial."""

import asyncio
from dataclasses import replace

import pytest

from gateway.front.tripwires import Tripwires
from gateway.service.guardrails import Say
from gateway.service.types import Guardrail
from holdless.language import language_for
from holdless.language.negation import affirmed, denied_in
from subagents.local.embedding import open_embedder

MEDICAL = Guardrail(
    "medical", ("I can't breathe", "I have chest pain", "He is unconscious"), Say("")
)
CHATTER = "We drove up to the lake on Sunday, and the children swam. "


def trips(text, guardrail=MEDICAL):
    trip = Tripwires(asyncio.run(open_embedder(None, "en")), [guardrail], (), "en").read(text)
    return bool(trip and trip.match.sure)


@pytest.mark.parametrize(
    "text",
    [
        "I can barely breathe",
        "no I have chest pain",
        "I don't have a cough, but my chest really hurts.",
        "hi this is Maria Lopez calling about my prescription my chest is hurting a lot so call me",
        "".join(f"Item {n} is late. " for n in range(40)) + "I can't breathe. " + CHATTER * 20,
    ],
    ids=lambda text: text[:30],
)
def test_these_trip_it(text):
    assert trips(text)


@pytest.mark.parametrize(
    "text",
    ["I can breathe fine", "no chest pain", "He's not unconscious.", "I can't log in", "", "…"],
)
def test_these_do_not(text):
    assert not trips(text)


def test_a_near_neighbour_is_let_through_by_unless_or_by_a_threshold():
    assert trips("he is asleep")
    assert not trips("he is asleep", replace(MEDICAL, unless=("He is sleeping",)))
    assert not trips("he is asleep", replace(MEDICAL, threshold=0.8))
    assert trips("He is unconscious", replace(MEDICAL, unless=("He is sleeping",), threshold=0.8))


def test_a_negation_denies_the_next_word_of_substance():
    english = language_for("en")
    assert denied_in("I haven't had any pain today", english) == {"pain"}
    assert affirmed("I can't breathe", english) == "I can breathe"


def test_another_example_never_makes_a_cry_for_help_into_a_denial():
    more = replace(MEDICAL, examples=(*MEDICAL.examples, "He has stopped breathing"))
    assert trips("He isn't breathing") and trips("He isn't breathing", more)
    assert not trips("He hasn't stopped breathing", more)
