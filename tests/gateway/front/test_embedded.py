from dataclasses import replace

import pytest

from gateway.delegation.actions import AskFront, TurnFacts
from gateway.delegation.events import Configured, Matched
from gateway.front.embedded import create_embedded_front
from gateway.service.types import Manners
from holdless.language.turns import read_turn
from subagents.catalog import AgentTarget, Tool
from subagents.chat.history import assistant_message, tool_message
from subagents.chat.types import ChatRequest, ToolCall, ToolSchema
from subagents.runs.types import Finished
from tests.gateway.front.desk import DESK

WORDS = {"properties": {"request": {"type": "string"}}, "required": ["request"]}
TOOLS = [
    Tool("ask_accounts", "Account balances and payments.", WORDS, AgentTarget("desk/accounts")),
    Tool("ask_cards", "Lost, stolen or damaged cards.", WORDS, AgentTarget("desk/cards")),
]
BUILT_IN = [
    ToolSchema("end_call", "", {}),
    ToolSchema(
        "transfer_call", "", {"properties": {"destination": {"enum": ["loans", "operator"]}}}
    ),
    ToolSchema("transfer_to_agent", "", {"properties": {"agent": {"enum": ["sales"]}}}),
]
REFUSAL = "Sorry, I can't help with that here. I can help with your accounts, or your cards."
CLOSE = replace(
    DESK,
    manners={
        "ask_accounts": Manners(("Freeze my account.", "Close my account."), topic="your accounts"),
        "ask_cards": Manners(("Freeze my card.", "Replace my card."), topic="your cards"),
    },
)


class Talk:
    """A conversation with the front, with the history that a call would keep."""

    def __init__(self, speaker=DESK, tools=TOOLS, built_in=BUILT_IN):
        self.speaker, self.own_tools = speaker, tools
        self.tools = [ToolSchema(t.name, t.description, t.parameters) for t in tools] + built_in
        self.messages = [{"role": "system", "content": "Answer the phone."}]

    async def say(self, text, tool_choice="auto", **facts):
        self.messages.append({"role": "user", "content": text})
        front = await create_embedded_front(self.speaker, self.own_tools)
        request = ChatRequest(list(self.messages), self.tools, tool_choice)
        ask = AskFront(
            1, "desk/front", request, TurnFacts(text, read_turn(text, "en").act, **facts)
        )
        events = [event async for event in front.reply(ask, None)]
        self.matches = [event for event in events if isinstance(event, Matched)]
        said = " ".join(event.text for event in events if isinstance(event, Configured))
        calls = [event for event in events if isinstance(event, ToolCall)]
        self.messages.append(assistant_message(said, calls))
        self.messages += [tool_message(call, "Done.") for call in calls]
        return [*([said] if said else []), *((c.name, *c.arguments.values()) for c in calls)]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("I lost my debit card.", [("ask_cards", "I lost my debit card.")]),
        ("What time do you close today?", ["We close at five."]),
        ("Bye now.", [("end_call",)]),
        ("Good afternoon!", ["Hello, what can I do for you?"]),
        ("Thank you so much.", ["You're welcome."]),
        ("Wait, is this a robot?", ["I'm an automated assistant."]),
        ("What are you able to do?", ["I can help with your accounts, or your cards."]),
        ("my name is patricia brown", ["What can I do for you?"]),
        ("I don't want a new card.", ["All right, what would you like instead?"]),
        ("Will it rain this weekend?", [REFUSAL]),
        (
            "My card was stolen, when do you close?",
            ["We close at five.", ("ask_cards", "My card was stolen")],
        ),
        (
            "What's my balance and can you replace my card?",
            [("ask_accounts", "What's my balance"), ("ask_cards", "and can you replace my card?")],
        ),
        ("Can I talk to a human being?", [("transfer_call", "operator")]),
        ("Put me through to loans, please.", [("transfer_call", "loans")]),
        ("I'd like to speak with sales.", [("transfer_to_agent", "sales")]),
        ("I don't want to speak to an operator.", ["All right, what would you like instead?"]),
    ],
)
async def test_each_kind_of_turn_gets_its_response(text, steps):
    assert await Talk().say(text) == steps


async def test_a_goodbye_after_a_request_does_not_hang_up_on_it():
    steps = await Talk().say("I lost my card. That is all, goodbye.")
    assert [step[0] for step in steps] == ["ask_cards"]


async def test_asking_for_a_person_is_refused_when_there_is_nobody_to_transfer_to():
    assert await Talk(built_in=[]).say("Can I talk to a human being?") == [REFUSAL]


@pytest.mark.parametrize(
    ("answer", "steps"),
    [
        ("The card.", [("ask_cards", "Freeze it, please. The card.")]),
        (
            "Not the card, my account.",
            [("ask_accounts", "Freeze it, please. Not the card, my account.")],
        ),
        ("Neither.", ["All right, what would you like instead?"]),
        ("When do you close?", ["We close at five."]),
    ],
)
async def test_two_close_tools_get_a_question_whose_answer_is_understood(answer, steps):
    talk = Talk(CLOSE)
    [question] = await talk.say("Freeze it, please.")
    assert question.startswith("Is that about your") and ", or about your" in question
    assert await talk.say(answer) == steps


@pytest.mark.parametrize(
    ("question", "answer", "tools"),
    [
        ("Is that about your cards, or about your accounts?", "The first one.", ["ask_cards"]),
        ("Is that about your cards, or about your accounts?", "um the second", ["ask_accounts"]),
        (
            "Is that about your cards, or about your accounts?",
            "Both.",
            ["ask_cards", "ask_accounts"],
        ),
        ("Is that about your cards?", "Yes, please.", ["ask_cards"]),
        ("Is that about your cards?", "Yes, that's right.", ["ask_cards"]),
    ],
)
async def test_an_answer_that_only_points_sends_the_original_words(question, answer, tools):
    talk = Talk()
    talk.messages += [{"role": "user", "content": "It's gone."}, assistant_message(question)]
    assert await talk.say(answer) == [(tool, "It's gone.") for tool in tools]


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("And my savings?", "ask_accounts"),
        ("What about last month?", "ask_accounts"),
        ("No, I meant the joint one.", "ask_accounts"),
        ("And I lost my card.", "ask_cards"),
    ],
)
async def test_a_follow_up_goes_to_the_tool_last_used_unless_it_names_another(text, tool):
    talk = Talk()
    await talk.say("What's my balance?")
    assert await talk.say(text) == [(tool, text)]


async def test_a_follow_up_on_something_else_entirely_is_refused():
    talk = Talk()
    await talk.say("What's my balance?")
    assert await talk.say("And the weather tomorrow?") == [REFUSAL]


async def test_a_tool_without_examples_is_matched_by_its_description():
    steps = await Talk(replace(DESK, manners={})).say("My card is damaged.")
    assert steps == [("ask_cards", "My card is damaged.")]


async def test_a_tool_with_typed_arguments_is_never_called_with_made_up_ones():
    typed = replace(TOOLS[1], parameters={"properties": {"card": {}}, "required": ["card"]})
    [said] = await Talk(tools=[TOOLS[0], typed]).say("I lost my card.")
    assert said.startswith("Sorry, I can't help")


async def test_no_tool_is_called_when_the_request_forbids_it():
    assert await Talk().say("I lost my card.", tool_choice="none") == []


async def test_a_structured_result_is_read_out_in_words():
    result = Finished("done", '{"balance_due": 5}', structured=True)
    assert await Talk().say("What's my balance?", results=(result,)) == ["balance due 5."]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("Let's not do that after all.", [("cancel_job", "ask_accounts")]),
        ("Never mind the balance.", [("cancel_job", "ask_accounts")]),
        ("Are you still there?", []),
        ("No, Friday.", []),
        ("Only half of it.", [("ask_accounts", "Only half of it.")]),
        ("When do you close?", ["We close at five."]),
    ],
)
async def test_during_a_job_it_cancels_or_leaves_the_turn_to_the_runtime(text, steps):
    assert await Talk().say(text, meant=("ask_accounts",)) == steps


async def test_the_rest_of_a_sentence_joins_its_beginning_or_its_job():
    assert await Talk().say("my card", begins_with="I have lost") == [
        ("ask_cards", "I have lost my card")
    ]
    assert await Talk().say("the blue one", completes="ask_cards") == [
        ("ask_cards", "the blue one")
    ]


@pytest.mark.parametrize("wrote", [False, True])
async def test_cancel_that_with_no_job_open_goes_to_the_last_tool_unless_it_wrote(wrote):
    talk, words = Talk(), "Can you cancel that please?"
    await talk.say("Did my payment go through?")
    steps = await talk.say(words, follows_a_write=wrote)
    assert steps == ([] if wrote else [("ask_accounts", words)])


@pytest.mark.parametrize(
    "text",
    [
        "Go ahead with the payment.",
        "I don't want to be late with it.",
        "I don't want my gas cut off.",
    ],
)
async def test_a_caller_who_urges_a_job_on_does_not_cancel_it(text):
    assert ("cancel_job", "ask_accounts") not in await Talk().say(text, meant=("ask_accounts",))


def asked_by(tool, request, question):
    call = ToolCall("1", tool, {"request": request})
    return [
        {"role": "user", "content": request},
        assistant_message("", [call]),
        tool_message(call, "Working."),
        assistant_message(question),
    ]


@pytest.mark.parametrize(
    ("question", "text", "steps"),
    [
        ("Which account?", "Sorry, I need a replacement card too.", []),
        ("Which account?", "No, I wanted a replacement card.", [("cancel_job", "ask_accounts")]),
    ],
)
async def test_a_request_in_place_of_a_job_ends_that_job(question, text, steps):
    talk = Talk()
    talk.messages += asked_by("ask_accounts", "It's gone.", question)
    done = await talk.say(text, meant=("ask_accounts",), run_asked=True)
    assert done == [*steps, ("ask_cards", text)]


@pytest.mark.parametrize("before", ["", "One second. "])
async def test_a_request_moves_on_whole_from_a_subagent_that_was_the_wrong_guess(before):
    talk, question = Talk(), f"{before}Would you like me to pay?"
    talk.messages += asked_by("ask_accounts", "The blue one went.", question)
    assert await talk.say(
        "I need a replacement card.", meant=("ask_accounts",), run_asked=True
    ) == [
        ("cancel_job", "ask_accounts"),
        ("ask_cards", "The blue one went. I need a replacement card."),
    ]


async def test_the_first_request_outlasts_a_question_about_the_wrong_topic():
    talk = Talk()
    talk.messages += [
        {"role": "user", "content": "The blue one went."},
        assistant_message("Is that about your accounts?"),
    ]
    assert await talk.say("I lost my card.") == [
        ("ask_cards", "The blue one went. I lost my card.")
    ]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("My card got stolen.", ("tool", "ask_cards", "My card was stolen.", None)),
        ("Put me through to loans.", "it asks to be put through"),
        ("Will it rain this weekend?", "nothing resembles it"),
    ],
)
async def test_each_decision_says_why(text, why):
    talk = Talk()
    await talk.say(text)
    [match] = talk.matches
    told = (match.kind, match.name, match.example, match.reason)
    assert match.reason.startswith(why) if isinstance(why, str) else told == why
