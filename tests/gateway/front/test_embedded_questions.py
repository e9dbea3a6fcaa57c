"""Whether a turn is for the documents, for a subagent, or for nobody."""

from dataclasses import replace

import pytest

from gateway.service.types import Manners
from subagents.catalog import AgentTarget, Tool
from subagents.documents.search import open_search
from subagents.documents.types import DocumentsTarget, Passage
from tests.gateway.front.desk import DESK
from tests.gateway.front.test_embedded import WORDS, Talk, asked_by

FACTS = DocumentsTarget(
    (
        Passage("Engineer visits", ("An adult must be at home when the engineer comes.",)),
        Passage("Is there parking?", ("You can park behind the shop.",)),
        Passage("Can I get a refund?", ("Fees are refunded until the second visit.",)),
        Passage("What does a visit cost?", ("A visit costs forty dollars.",)),
    )
)
TOOLS = [
    Tool("ask_visits", "Books visits.", WORDS, AgentTarget("desk/visits")),
    Tool("ask_bills", "Takes payments.", WORDS, AgentTarget("desk/bills")),
    Tool("search_documents", "Answers general questions.", WORDS, FACTS),
]
VISITS = ("I need an engineer.", "Can you come on Friday?", "When is my engineer coming?")
LINE = replace(
    DESK,
    replies=(),
    manners={
        "ask_visits": Manners(VISITS, topic="a visit"),
        "ask_bills": Manners(("I want to pay my bill.", "What do I owe?"), topic="your bill"),
    },
)


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("Do I need to be in when the engineer comes?", "search_documents"),
        ("We're coming by on Friday, is there anywhere to park?", "search_documents"),
        ("What time is my engineer coming?", "ask_visits"),
        ("Can you send an engineer to my home?", "ask_visits"),
    ],
)
async def test_a_general_question_on_a_subagents_subject_is_for_the_documents(text, tool):
    assert await Talk(LINE, TOOLS).say(text) == [(tool, text)]


async def test_a_question_of_price_prefers_a_passage_with_a_sum():
    search = await open_search(FACTS)
    assert search.answer("What are the fees?") == "A visit costs forty dollars."
    assert search.answer("How much is a tattoo?") is None


async def test_a_passage_that_stands_out_answers_a_question_in_other_words():
    jabs = Passage("Vaccinations", ("Every animal must be vaccinated. Bring the certificate.",))
    search = await open_search(DocumentsTarget((jabs, *FACTS.passages[1:])))
    assert search.answer("Does he need to have had his jabs?") == jabs.text


async def test_a_near_miss_takes_no_request_from_a_subagent():
    text = "I'm on the late shift that night. Is there any way we could do another day?"
    assert ("search_documents", text) not in await Talk(LINE, TOOLS).say(text)


async def test_a_price_that_is_asked_for_during_a_job_is_that_of_its_topic():
    talk = Talk(LINE, TOOLS)
    talk.messages += asked_by("ask_visits", "I need an engineer.", "Which day?")
    steps = await talk.say("What does it cost?", meant=("ask_visits",), run_asked=True)
    assert steps == [("search_documents", "What does it cost? (a visit)")]


async def test_an_answer_that_is_one_of_the_options_is_for_the_job_that_asked():
    talk = Talk(LINE, TOOLS)
    talk.messages += asked_by("ask_visits", "Come out.", "Will you pay the bill now, or later?")
    steps = await talk.say("Pay the bill now.", meant=("ask_visits",), run_asked=True)
    assert steps == [("ask_visits", "Pay the bill now.")]


async def test_a_refusal_that_is_explained_is_asked_about_and_kept():
    talk, text = (
        Talk(LINE, TOOLS),
        "The line works again so there's no need for anyone to drive out.",
    )
    [question] = await talk.say(text)
    assert question.startswith("Is that about")
    assert await talk.say("A visit.") == [("ask_visits", text)]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("Thanks, I'll pay my bill later. Bye.", ["Goodbye.", ("end_call",)]),
        ("Okay, I'd better go. Bye.", ["Goodbye.", ("end_call",)]),
        ("Okay, I'll drop by. Thanks, bye.", ["Goodbye.", ("end_call",)]),
        ("That's it, thanks.", [("end_call",)]),
        ("Oh, that's handy.", []),
        ("Oh nice, that's easy.", []),
    ],
)
async def test_words_after_a_result_start_no_job(text, steps):
    talk = Talk(LINE, TOOLS)
    talk.messages += asked_by("ask_bills", "What do I owe?", "You owe ninety dollars.")
    assert await talk.say(text) == steps


async def test_a_whole_question_is_no_follow_up_for_opening_with_and():
    talk, text = Talk(LINE, TOOLS), "And must an adult be there?"
    talk.messages += asked_by("ask_bills", "What do I owe?", "You owe ninety dollars.")
    assert await talk.say(text) == [("search_documents", text)]


async def test_calling_off_a_numbered_thing_is_no_mere_backing_out():
    assert await Talk(LINE, TOOLS).say("Please scrap 6190.")
