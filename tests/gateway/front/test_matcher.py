import asyncio
import threading
from dataclasses import replace

import pytest
from click.testing import CliRunner

from gateway.cli.main import holdless
from gateway.front.matcher import create_matcher, scores
from gateway.front.matcher.scores import Scorer
from gateway.service.types import Manners, Speaker
from subagents.errors import SubagentError
from tests.gateway.front.desk import DESK, HOURS


async def matches(text, speaker=DESK):
    matcher = await create_matcher(speaker)
    return [(match.tool, match.request) for match in await matcher.sure(text)]


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("how much have I got in the bank", "ask_accounts"),
        ("I don't know what my balance is.", "ask_accounts"),
        ("My payment didn't go through.", "ask_accounts"),
        ("What's the balance of my checking and my savings account?", "ask_accounts"),
        ("hello this is maren okafor and i was hoping to hear my balance", "ask_accounts"),
        ("Somebody took my debit card.", "ask_cards"),
        ("I can't find my card anywhere.", "ask_cards"),
        ("And I have lost my credit card. Could you post me another?", "ask_cards"),
        ("It was a long weekend, we drove to the coast, and I lost my card there.", "ask_cards"),
    ],
)
async def test_a_request_in_other_words_goes_whole_to_its_tool(text, tool):
    assert await matches(text) == [(tool, text)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "?!",
        "\ud800",
        "How are you today?",
        "Hi, my name is Linda Rodriguez.",
        "I lost my umbrella.",
        "How much is a ticket to Rome?",
        "I don't need a replacement card.",
        "I didn't lose my card.",
        "I'm not calling about my balance.",
    ],
)
async def test_words_that_ask_for_no_tool_match_none(text):
    assert await matches(text) == []


@pytest.mark.parametrize(
    "refusal", ["I don't want a new card,", "My card wasn't stolen.", "i don't need a new card"]
)
async def test_what_the_caller_does_not_want_is_left_out_of_the_request(refusal):
    wanted = "I just need my balance"
    assert await matches(f"{refusal} {wanted}") == [("ask_accounts", wanted)]


async def test_a_refusal_that_the_service_gives_as_an_example_is_a_request():
    speaker = Speaker("shop/front", manners={"cancel": Manners(("I don't want my subscription.",))})
    assert await matches("I do not need this subscription any more.", speaker)


async def test_two_requests_in_one_sentence_each_get_their_own_words():
    assert await matches("Hello, I lost my card and what is my balance?") == [
        ("ask_cards", "Hello, I lost my card"),
        ("ask_accounts", "and what is my balance?"),
    ]


async def test_an_example_overrules_the_built_in_sentence_that_it_resembles():
    speaker = Speaker("diner/front", manners={"order": Manners(("I'd like to order a pizza.",))})
    assert await matches("Can I order two pizzas?", speaker)


async def test_a_reply_is_offered_only_when_it_answers_the_whole_turn():
    matcher = await create_matcher(DESK)
    assert await matcher.reply("What time do you shut?") == HOURS
    assert await matcher.reply("I lost my card, and when do you close?") is None
    assert await matcher.reply("What is my balance?") is None


async def test_a_speaker_without_examples_loads_no_model():
    matcher = await create_matcher(Speaker("desk/front", matcher="./no-such-model"))
    assert await matcher.sure("I lost my card.") == ()
    assert await matcher.reply("Hello.") is None


async def test_a_model_that_is_missing_or_broken_is_named_in_one_sentence(tmp_path):
    with pytest.raises(SubagentError, match=r"^The model path ./absent does not exist\.$"):
        await create_matcher(replace(DESK, matcher="./absent"))
    with pytest.raises(SubagentError, match=rf"^The matching model in {tmp_path} cannot be loaded"):
        await create_matcher(replace(DESK, matcher=str(tmp_path)))


async def test_an_endless_turn_is_scored_a_bounded_number_of_times_off_the_loop(monkeypatch):
    matcher, threads, guess = await create_matcher(DESK), [], Scorer.guess

    def watched(scorer, text):
        threads.append(threading.current_thread())
        return guess(scorer, text)

    monkeypatch.setattr(Scorer, "guess", watched)
    await matcher.sure("I lost my card and " * 50_000)
    assert 0 < len(threads) <= 8
    assert threading.current_thread() not in threads


async def test_many_callers_at_once_get_what_each_would_get_alone():
    texts = ["I lost my card.", "What's my balance?", "Nice day."] * 10
    assert await asyncio.gather(*map(matches, texts)) == [await matches(text) for text in texts]


def test_route_prints_one_line_for_each_line_and_needs_no_model_server(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "service.yaml").write_text(
        'root: front\nmodels: {fast: {provider: openai, model: m, base_url: "${UNSET_URL}"}}\n'
    )
    (tmp_path / "agents/cards.yaml").write_text("description: Cards.\ninstructions: Help.\n")
    (tmp_path / "agents/front.yaml").write_text(
        "instructions: Talk.\nuse: [{agent: cards, name: ask_cards, examples: [I lost my card.]}]\n"
    )
    lines = b"\xef\xbb\xbfmy card is lost\r\n\ntell me a joke \xff\nI have lost a card"
    result = CliRunner().invoke(holdless, ["route", str(tmp_path)], input=lines)
    assert (result.exit_code, result.stdout) == (0, "ask_cards\n-\n-\nask_cards\n")


def test_a_fit_with_too_many_examples_thins_the_largest_groups(monkeypatch):
    assert scores._evenly([2, 8, 1]).tolist() == list(range(11))
    monkeypatch.setattr(scores, "MAX_FITTED", 7)
    assert scores._evenly([2, 8, 1]).tolist() == [0, 1, 2, 4, 6, 8, 10]
