from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.gate.splitter import MAX_SENTENCE
from gateway.gate.stream import ReplyStream, judge, result_sentences, verdicts_on
from gateway.gate.types import Dropped, RecoveredCall, Sentence, Situation, Stalling

TOOLS = ("ask_accounts", "ask_cards", "transfer")
ARGUMENTS = '{"request": "My balance. Now!"}'
CALL = f'{{"name": "ask_accounts", "arguments": {ARGUMENTS}}}'
CALLS = [
    CALL,
    f"[{CALL}]",
    f"<tool_call>\n{CALL}\n</tool_call>",
    f"<tool_call>{CALL}",
    f"<|python_tag|>{CALL.replace('arguments', 'parameters')}<|eom_id|>",
    f"[TOOL_CALLS] [{CALL}]",
    f"[TOOL_CALLS]ask_accounts[ARGS]{ARGUMENTS}",
    f"```json\n{CALL}\n```",
    f"<function=ask_accounts>{ARGUMENTS}</function>",
    f"<ask_accounts>{ARGUMENTS}</ask_accounts>",
    f"ask_accounts({ARGUMENTS})",
    f"ask_accounts {ARGUMENTS}",
    f"Action: ask_accounts\nAction Input: {ARGUMENTS}",
    f"<|channel|>commentary to=functions.ask_accounts json<|message|>{ARGUMENTS}<|call|>",
    f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>ask_accounts<｜tool▁sep｜>{ARGUMENTS}<｜tool▁calls▁end｜>",
    f'{{"tool_calls": [{{"type": "function", "function": {CALL}}}]}}',
    '{"name": "ask_accounts", "arguments": "{\\"request\\": \\"My balance. Now!\\"}"}',
    "{'name': 'ask_accounts', 'arguments': {'request': 'My balance. Now!'}}",
    '[ask_accounts(request="My balance. Now!")]',
    '`functions.ask_accounts("My balance. Now!")`',
    "```tool_code\nprint(default_api.ask_accounts(request='My balance. Now!'))\n```",
    '<ask_accounts request="My balance. Now!"/>',
    "<ask_accounts>My balance. Now!</ask_accounts>",
    '<invoke name="ask_accounts"><parameter name="request">My balance. Now!</parameter></invoke>',
    "<tool_call><function=ask_accounts><parameter=request>\nMy balance. Now!\n</parameter>"
    "</function></tool_call>",
    "<tool_call>ask_accounts\n<arg_key>request</arg_key><arg_value>My balance. Now!</arg_value>"
    "</tool_call>",
]
REASONING = [
    "<think>They want money. I should look!</think>",
    "<THINKING>\n\nHmm. {\n</THINKING>",
    f"<think>Perhaps {CALL}</think>",
    "[THINK]They want money.[/THINK]",
    "<|channel|>analysis<|message|>They want money.<|end|><|start|>assistant"
    "<|channel|>final<|message|>",
    "they want money</think>",
    "<!-- A note. -->",
    "Thought: they want money.\n",
    "The user is asking about the branch. ",
]
MARKUP = {
    "**Good** _morning_ to `you`! 😀 ": ["Good morning to you!"],
    "**Mind the step. It is steep.** Bye.": ["Mind the step.", "It is steep.", "Bye."],
    "# Hours\n\n- Monday\n* Tuesday\n1. Friday": ["Hours", "Monday", "Tuesday", "Friday"],
    "| Day | Open |\n|---|---|\n| Monday | yes |": ["Day, Open", "Monday, yes"],
    "See [our site](https://x.com/a?b=1).": ["See our site."],
    "See https://www.x.com/help?id=2&b=c. Then call.": ["See x.com/help.", "Then call."],
    "Write to a_b@x.com or <c_d_e@x.com>.": ["Write to a_b@x.com or c_d_e@x.com."],
    "So 2 * 3 * 4 is 24, 2*3 is 6, and 1 < 2.": ["So 2 * 3 * 4 is 24, 2*3 is 6, and 1 < 2."],
    "Dial *611, or press * or #.": ["Dial *611, or press * or #."],
    "<p>Salt &amp; pepper<br>And <b>oil</b>.</p>": ["Salt & pepper", "And oil."],
    "Assistant: Good morning.<|im_end|>": ["Good morning."],
    "A line that is\nwrapped in two.": ["A line that is wrapped in two."],
    "Dr. Lee paid $1,204.37 at 5 p.m. on Jan. 3. Fine.": [
        "Dr. Lee paid $1,204.37 at 5 p.m. on Jan. 3.",
        "Fine.",
    ],
    "We shut at 5 p.m. Come early.": ["We shut at 5 p.m.", "Come early."],
    "-5 degrees is cold.": ["-5 degrees is cold."],
    "¡Hola! ¿Qué tal?": ["¡Hola!", "¿Qué tal?"],
}


def gate():
    return ReplyStream("en", TOOLS)


def parts(*chunks):
    speech = gate()
    return [part for chunk in chunks for part in speech.push(chunk)] + speech.finish()


def verdicts(text):
    return verdicts_on(text, "en", TOOLS, Situation())


def spoken(text):
    return [each.text for each in verdicts(text) if isinstance(each, Sentence | Stalling)]


def recovered(text):
    return [each for each in verdicts(text) if isinstance(each, RecoveredCall)]


@pytest.mark.parametrize("call", CALLS)
def test_a_call_written_as_text_is_made_and_never_spoken(call):
    text = f"Good morning. {call}"
    assert spoken(text) == ["Good morning."]
    assert recovered(text) == [RecoveredCall("ask_accounts", {"request": "My balance. Now!"})]


def test_two_calls_in_one_block_are_both_recovered():
    calls = recovered('[ask_accounts(request="a"), ask_cards(request="b")]')
    assert [(call.name, call.arguments["request"]) for call in calls] == [
        ("ask_accounts", "a"),
        ("ask_cards", "b"),
    ]


def test_a_call_with_broken_arguments_is_recovered_without_them():
    assert recovered('{"name": "ask_cards", "arguments": {"request": "a') == [
        RecoveredCall("ask_cards", {})
    ]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "wire_money", "arguments": {"request": "use ask_cards"}}',
        '{"tool": "ask_accounts", "status": "pending"}',
        f"<tool_response>{CALL}</tool_response>",
        'look_up(account="mine")',
        'The result is {"balance": 5} as of today.',
        "I will use {@TOOL: ask_cards} for that.",
        "Your balance is [insert balance].",
        "Your balance is {balance}.",
        "[Calling the bank]",
        "*checks the account*",
        "User: thanks a lot.",
        "I'll call ask_accounts now.",
        "<tool_ca",
    ],
)
def test_other_machinery_is_neither_spoken_nor_run(text):
    assert not [each for each in verdicts(text) if not isinstance(each, Dropped)]


def test_a_tool_whose_name_is_an_ordinary_word_can_be_spoken_of():
    assert spoken("You can transfer money online.") == ["You can transfer money online."]


@pytest.mark.parametrize("reasoning", REASONING)
def test_reasoning_is_never_spoken(reasoning):
    first, *rest = verdicts(f"{reasoning}We open early.")
    assert first.reason == "reasoning"
    assert [each for each in rest if not isinstance(each, Dropped)] == [Sentence("We open early.")]


def test_reasoning_that_never_closes_is_never_spoken():
    assert spoken("Hello. <think>They want money. I should look.") == ["Hello."]


@pytest.mark.parametrize(("text", "sentences"), MARKUP.items())
def test_markup_becomes_clean_speech_in_replies_and_in_results(text, sentences):
    assert spoken(text) == result_sentences(text, "en") == sentences


FRAGMENTS = [
    *CALLS,
    *REASONING,
    *MARKUP,
    "Let me check.",
    "The result is pending.",
    *".?!\n {}[]<>`*",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=6).map("".join)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(TEXTS, st.lists(st.integers(0, 400), max_size=12))
def test_the_parts_are_the_same_at_any_chunk_size(text, cuts):
    edges = [0, *sorted(cuts), None]
    chunks = [text[start:end] for start, end in pairwise(edges)]
    assert parts(*chunks) == parts(*text) == parts(text)


@pytest.mark.parametrize("text", ["We open early. ", "How are you?", "Good morning!", "Hours\n\n"])
def test_a_sentence_is_released_by_the_character_that_ends_it(text):
    speech = gate()
    assert speech.push(text[:-1]) == []
    assert speech.push(text[-1]) == [text.strip()]


def test_a_pause_releases_a_sentence_with_its_full_stop_but_not_half_a_figure():
    speech = gate()
    assert speech.push("We open early.") + speech.flush() == ["We open early."]
    assert speech.push(" It costs $3.") + speech.flush() == []
    assert speech.push("50.") + speech.finish() == ["It costs $3.50."]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("hi", ["नमस्ते।", "मैं यहाँ हूँ।"]),
        ("ur", ["شکریہ۔", "میں حاضر ہوں۔"]),
        ("zh", ["你好。", "我在。"]),
    ],
)
def test_other_scripts_full_stops_release_a_sentence_at_once(language, sentences):
    stream = ReplyStream(language, TOOLS)
    assert [stream.push(sentence) for sentence in sentences] == [[each] for each in sentences]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["St. Mary is on Main St.", "Take bus No. 5.", "No.", "Walk."]),
        ("de", ["Dr. Weber kommt am 3. Mai, z.B. um neun.", "Bis dann."]),
        ("fr", ["M. Martin est là.", "Entrez."]),
        ("es", ["La Sra. Ruiz vive en la Avda. Sol.", "Adiós."]),
    ],
)
def test_a_languages_abbreviations_end_no_sentence(language, sentences):
    assert result_sentences(" ".join(sentences), language) == sentences


def test_the_stream_judges_nothing():
    assert parts("It is booked. The user wants it.") == ["It is booked.", "The user wants it."]


@pytest.mark.parametrize("unit", ["word ", "x", "{", "[", "<", "a(", "*a", "1 ", "{a}", "<think>"])
def test_a_model_that_rambles_or_nests_without_end_is_taken_in_bounded_pieces(unit):
    assert all(len(text) <= 2 * MAX_SENTENCE + 1 for text in spoken(unit * 3000))


def test_whole_text_is_dropped_if_any_part_of_it_is():
    text = "Hello. The result is pending."
    assert judge(text, "en", TOOLS, Situation()) == Dropped(text, "pending")
    assert judge("Sure. One moment.", "en", TOOLS, Situation()) == Stalling("Sure. One moment.")


@pytest.mark.parametrize(
    "text",
    [
        "Your payment is still pending.",
        "Your test results are pending, and we will let you know as soon as they arrive.",
        "Order #W12 (status: pending) has the drill tool.",
        "Transfer complete.",
        "Plan: Gold costs $5 a month.",
        "The customer has two cards.",
        "The customer asked for a refund on Monday.",
        "Never tell the caller your PIN.",
        "Use the code <SAVE10> today.",
    ],
)
def test_a_result_keeps_every_fact_about_the_world(text):
    assert result_sentences(text, "en", TOOLS) == [text]


def test_a_result_loses_its_reasoning_and_machinery():
    text = f"Hm. Yes.</think>I called ask_cards. {CALL} Your card is **blocked**."
    assert result_sentences(text, "en", TOOLS) == ["Your card is blocked."]


def test_a_result_wrapped_in_json_is_unwrapped():
    assert result_sentences('```json\n{"answer": "It is $5. Bye."}\n```', "en") == [
        "It is $5.",
        "Bye.",
    ]
    assert result_sentences('{"balance": 5}', "en") == []
