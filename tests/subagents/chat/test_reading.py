"""The parts of the chat client that need no server."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subagents.chat.history import assistant_message, size, tool_message, trim
from subagents.chat.sse import DONE, DocumentReader
from subagents.chat.types import ToolCall
from subagents.chat.written import RecoveredCall, recover_calls, without_reasoning
from tests.support.strict import history_fault

FIRST, SECOND = {"text": "olá\u2028}"}, {"n": [2]}
SYSTEM = {"role": "system", "content": "Be brief."}


def spelled(document, **options):
    return json.dumps(document, ensure_ascii=False, **options)


@pytest.mark.parametrize("chunk_size", [1, 7, 10_000])
@pytest.mark.parametrize(
    ("body", "documents"),
    [
        (f"\ufeff: hi\r\n\r\nevent: x\r\ndata:{spelled(FIRST)}\r\n\r\ndata: [DONE]", [FIRST, DONE]),
        (f"data: ping\n\ndata: {spelled(FIRST)}\ndata: {spelled(SECOND)}\n", [FIRST, SECOND]),
        ('data: {"n":\ndata: [2]}\n\n', [SECOND]),
        (spelled({"a": FIRST, "b": SECOND}, indent=2), [{"a": FIRST, "b": SECOND}]),
    ],
)
def test_documents_are_the_same_however_the_bytes_arrive(body, documents, chunk_size):
    reader, data = DocumentReader(), body.encode()
    chunks = [data[at : at + chunk_size] for at in range(0, len(data), chunk_size)]
    assert [*(d for chunk in chunks for d in reader.feed(chunk)), *reader.finish()] == documents


def history_of(turns):
    messages = [SYSTEM]
    for number, steps in enumerate(turns):
        messages.append({"role": "user", "content": f"Turn {number}."})
        for step, lengths in enumerate(steps):
            calls = [ToolCall(f"{number}-{step}-{n}", "look", {}) for n in range(len(lengths))]
            messages.append(assistant_message("" if calls else "Well.", calls))
            messages += [tool_message(c, "x" * n) for c, n in zip(calls, lengths, strict=True)]
    return messages


RESULTS = st.lists(st.integers(1, 9000), max_size=3)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(RESULTS, max_size=5), min_size=1, max_size=5), st.integers(400, 4000))
def test_a_trimmed_history_fits_is_valid_and_keeps_the_request(turns, max_tokens):
    trimmed = trim(history_of(turns), max_tokens)
    assert history_fault(trimmed) is None
    assert size(trimmed) <= max_tokens
    assert (trimmed[0], trimmed[1]["role"]) == (SYSTEM, "user")
    assert {"role": "user", "content": f"Turn {len(turns) - 1}."} in trimmed


@pytest.mark.parametrize(
    "text",
    [
        'Sure. {"name": "look", "parameters": {"n": 1}}',
        '[TOOL_CALLS][{"name": "look", "arguments": "{\\"n\\": 1}"}]',
        '<function=look>{"n": 1}</function>',
        'look({"n": 1})',
        '```json\n{"function": {"name": "look", "arguments": {"n": 1}}}\n```',
        '[TOOL_CALLS]look[ARGS]{"n": 1}',
        "{'name': 'look', 'arguments': {'n': 1}}",
        'A {brace} first. {"tool_calls": [{"function": {"name": "look", "arguments": {"n": 1}}}]}',
    ],
)
@pytest.mark.parametrize("may_be_answer", [False, True])
def test_a_call_written_as_text_is_recovered(text, may_be_answer):
    calls = recover_calls(text, "", ["look"], may_be_answer=may_be_answer)
    assert calls == [RecoveredCall("look", {"n": 1})]


def test_an_argument_may_be_named_like_a_result():
    calls = recover_calls('look({"status": "open"})', "", ["look"])
    assert calls == [RecoveredCall("look", {"status": "open"})]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Ann"} [1] {',
        "Your refund(s) went through.",
        "That is done.\nrefund policies are on our site.",
        "I ran refund() for you.",
        '{"action": "refund", "amount": 5}',
        '{"refund": {"amount": 5}}',
        '{"steps": [{"name": "refund"}]}',
        '{"name": "refund", "arguments": "{\\"amount\\": "}',
        'refund({"amount": NaN})',
        'refund({"amount": 5, "to": {"id": 1}, ',
        '<refund>{"status": "done"}</refund>',
    ],
)
def test_an_answer_that_mentions_a_tool_or_breaks_off_is_no_call(text):
    assert recover_calls(text, "", ["refund"], may_be_answer=True) == []


@pytest.mark.parametrize("text", ["<think>a\nb</think> Hi.", "a</think>Hi.", "Hi. <think>a"])
def test_reasoning_is_removed_even_when_one_tag_is_missing(text):
    assert without_reasoning(text) == "Hi."
