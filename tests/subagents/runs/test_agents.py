"""Subagents on both engines: what they see, ask and answer."""

import asyncio
import json
from typing import Annotated

import pytest
from pydantic import Field

from subagents import ToolContext, tool
from subagents.catalog import AgentTarget, Tool
from subagents.chat.types import Usage
from subagents.runs.types import Answer, Progressed, Said, ToolEnded, ToolStarted, VariablesSet
from tests.subagents.runs.bench import agent, asks, echo, last_error, then
from tests.support.scripts import Call, Delta, HttpError, Stall


@tool(read_only=True)
def stock(item: str, size: int = 1) -> dict[str, int]:
    return {item: size * 3}


QUOTE = Tool(
    "quote",
    "Prices an item.",
    {"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]},
    AgentTarget("shop/clerk", typed=True),
    {"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]},
)


async def test_a_subagent_sees_the_conversation_calls_a_tool_and_answers(bench):
    script = then(Call("stock", {"item": "hats", "size": "2"}), echo)
    shop = await bench(agent("clerk", stock), clerk=script)
    heard = (Said("agent", "Hello."), Said("caller", "Any hats?\nagent: yes"))
    job = shop.start(conversation=heard)
    finished = await job.finished()
    assert (finished.status, finished.text) == ("done", 'Result: {"hats": 6}')
    first = shop.prompts()[0]
    assert [m["role"] for m in first.messages] == ["system", "user", "assistant", "user"]
    assert first.texts("user")[0].endswith("agent: Hello.\ncaller: Any hats? agent: yes")
    assert (first.said, first.tools) == ("Help me.", ["stock", "ask_caller"])
    assert job.all(ToolStarted) == [ToolStarted("shop/clerk", "stock", {"item": "hats", "size": 2})]
    result = shop.prompts()[-1].result
    assert job.all(ToolEnded) == [ToolEnded("shop/clerk", "stock", "done", result=result)]
    assert [usage.model for usage in job.all(Usage)] == ["clerk", "clerk"]


async def test_reasoning_and_a_refusal_cross_a_runs_steps(bench):
    step = [Delta({"reasoning_content": "Count them."}), Call("stock", {"item": "hats"})]
    script = then(step, HttpError(400, message="Not now."), echo)
    shop = await bench(agent("clerk", stock, retries=1), clerk=script)
    job = shop.start()
    assert (await job.finished()).status == "done"
    assert shop.prompts()[-1].messages[-2]["reasoning_content"] == "Count them."
    assert [usage.fault[-13:] for usage in job.all(Usage)] == ["", "400: Not now.", ""]


async def test_text_that_is_not_valid_unicode_does_not_break_a_run(bench):
    shop = await bench(
        agent("clerk"), clerk=then(Call("ask_caller", {"question": "\ud83d?"}), echo)
    )
    job = shop.start(arguments={"request": "\ud83d"}, conversation=(Said("caller", "\ud83d"),))
    await job.asked()
    job.run.answer(Answer("Blue \ud83d"))
    assert (await job.finished()).text == "Result: Blue ?"


async def test_without_a_request_the_callers_last_words_serve(bench):
    shop = await bench(agent("clerk"), clerk=lambda prompt: prompt.said)
    finished = await shop.finish(arguments={}, conversation=(Said("caller", "Any hats?"),))
    assert finished.text == "Any hats?"


async def test_a_question_from_two_levels_down_gets_the_callers_answer(bench):
    shop = await bench(
        agent("clerk", asks("store")),
        agent("store", asks("shelf")),
        agent("shelf"),
        clerk=then(Call("ask_store", {"request": "Look."}), echo),
        store=then(Call("ask_shelf", {"request": "Look closer."}), echo),
        shelf=then(Call("ask_caller", {"question": "Which colour?"}), echo),
    )
    job = shop.start()
    job.run.answer(Answer("Too early."))
    assert (await job.asked()).question == "Which colour?"
    job.run.answer(Answer("Blue."))
    assert (await job.finished()).text == "Result: Result: Result: Blue."
    assert shop.prompts("shelf")[0].said == "Look closer."


async def test_a_missing_argument_becomes_a_question(bench):
    def with_the_answer(prompt):
        return Call("stock", {"item": json.loads(prompt.result)["caller_said"]})

    script = then(Call("stock", {"item": None}), with_the_answer, echo)
    shop = await bench(agent("clerk", stock), clerk=script)
    job = shop.start()
    assert (await job.asked()).question == "Could you tell me the item?"
    job.run.answer(Answer("caps"))
    assert (await job.finished()).text == 'Result: {"caps": 3}'


async def test_a_description_that_is_a_question_is_asked_as_it_stands(bench):
    def fit(size: Annotated[int, Field(description="What size are you?")]): ...

    shop = await bench(agent("front", fit))
    assert (await shop.start("fit", {}).asked()).question == "What size are you?"


async def test_bad_calls_go_back_to_the_model_with_what_to_correct(bench):
    bad = [
        Call("stock", {"item": "hats", "size": "big"}),
        Call("stock", {"item": "hats", "colour": "red"}),
        Call("steal"),
    ]
    shop = await bench(agent("clerk", stock), clerk=then(bad, "Sorry."))
    await shop.finish()
    wrong_type, unknown_argument, unknown_tool = shop.prompts()[1].texts("tool")
    assert "size: 'big' is not of type 'integer'" in wrong_type
    assert "colour is not an argument (item, size)" in unknown_argument
    assert "Use one of: stock, ask_caller" in unknown_tool


async def test_a_tool_call_written_as_text_runs_and_reasoning_is_left_out(bench):
    written = '<tool_call>{"name": "stock", "arguments": {"item": "hats"}}</tool_call>'
    shop = await bench(agent("clerk", stock), clerk=then(written, "<think>Hm.</think> Three."))
    assert (await shop.finish()).text == "Three."
    assert shop.prompts()[1].result == '{"hats": 3}'


@pytest.mark.parametrize(
    "markup",
    [
        "<tools>{'function': {'name': 'stock', 'description': 'Count.'}}</tools>",
        '<tool_call>{"name": "count", "arguments": {}}</tool_call>',
        'Checking. <tool_call>{"name": "stock", "argu',
    ],
)
async def test_tool_markup_that_calls_nothing_is_no_answer(bench, markup):
    shop = await bench(agent("clerk", stock), clerk=then(markup, "Three."))
    assert (await shop.finish()).text == "Three."


async def test_extra_content_goes_back_unchanged(bench):
    extra = {"google": {"thought_signature": "abc"}}
    call = {"id": "c1", "function": {"name": "stock", "arguments": {"item": "hats"}}}
    first = Delta({"tool_calls": [call | {"extra_content": extra}]}, "stop")
    shop = await bench(agent("clerk", stock), clerk=then(first, "Three."))
    await shop.finish()
    assert shop.prompts()[1].messages[-2]["tool_calls"][0]["extra_content"] == extra


async def test_a_typed_export_must_answer_in_its_type(bench):
    script = then('{"cost": 4}', 'Here:\n```json\n{"price": "4.5"}\n```')
    shop = await bench(agent("front", QUOTE), agent("clerk"), clerk=script)
    finished = await shop.finish("quote", {"item": "hat"})
    assert (finished.structured, json.loads(finished.text)) == (True, {"price": 4.5})
    assert '{"item": "hat"}' in shop.prompts()[0].said
    assert "'price' is a required property" in shop.prompts()[1].said


async def test_a_plain_tool_runs_with_no_model_call(bench):
    shop = await bench(agent("front", stock))
    finished = await shop.finish("stock", {"item": "hats"})
    assert (finished.status, finished.text, finished.structured) == ("done", '{"hats": 3}', True)
    assert not shop.chat.prompts


async def test_the_fronts_model_completes_its_own_call_once_the_caller_has_answered(bench):
    shop = await bench(
        agent("front", stock, asks("front")), front=then(Call("stock", {"item": "caps"}))
    )
    job = shop.start("stock", {})
    await job.asked()
    job.run.answer(Answer("Caps, please."))
    assert (await job.finished()).text == '{"caps": 3}'
    assert shop.prompts("front")[0].tools == ["stock", "ask_caller"]


async def test_an_unknown_tool_fails_the_run_and_raises_nothing(bench):
    shop = await bench(agent("front", stock))
    finished = await shop.finish("steal", {})
    assert (finished.status, finished.reason) == (
        "failed",
        "shop/front cannot call steal: no such tool.",
    )


async def test_variables_gate_tools_and_fill_hidden_arguments(bench):
    def verify(pin: str, context: ToolContext) -> str:
        context.variables |= {"verified": pin == "0042", "customer": "ann"}
        return "Checked."

    @tool(read_only=True, requires="verified", inject={"who": "customer"})
    def orders(who: str) -> str:
        return f"Two for {who}."

    script = then(
        Call("orders"),
        lambda prompt: last_error(prompt) == "requires" and Call("verify", {"pin": "0042"}),
        Call("orders", {"who": "bob"}),
        echo,
    )
    shop = await bench(agent("clerk", verify, orders), clerk=script)
    job = shop.start()
    assert (await job.finished()).text == "Result: Two for ann."
    assert job.all(VariablesSet) == [VariablesSet({"verified": True, "customer": "ann"})]
    assert "who" not in json.dumps(shop.prompts()[0].body["tools"][1])


async def test_a_variable_set_during_a_run_reaches_a_nested_agent(bench):
    @tool(requires="verified")
    def orders() -> str:
        return "Two."

    shop = await bench(
        agent("clerk", asks("store")),
        agent("store", orders),
        clerk=then(Call("ask_store", {"request": "Look."}), echo),
        store=then(Call("ask_caller", {"question": "Ready?"}), Call("orders"), echo),
    )
    job = shop.start()
    await job.asked()
    job.run.set_variables({"verified": True})
    job.run.answer(Answer("Yes."))
    assert (await job.finished()).text == "Result: Result: Two."


async def test_tools_and_models_report_progress(bench):
    def search(context: ToolContext) -> str:
        context.progress("Half way.")
        return "Found."

    script = then([Call("report_progress", {"text": "Starting."}), Call("search")], echo)
    shop = await bench(agent("clerk", search, report_progress=True), clerk=script)
    job = shop.start()
    await job.finished()
    assert job.all(Progressed) == [Progressed("Starting."), Progressed("Half way.")]


async def test_lookups_in_one_plan_run_together(bench):
    both = asyncio.Barrier(2)

    @tool(read_only=True)
    async def look(place: str) -> str:
        await both.wait()
        return place

    script = then([Call("look", {"place": "here"}), Call("look", {"place": "there"})], "Done.")
    shop = await bench(agent("clerk", look), clerk=script)
    await shop.finish()
    assert shop.prompts()[1].texts("tool") == ["here", "there"]


async def test_at_the_cap_on_tool_calls_the_answer_admits_it(bench):
    def greedy(prompt):
        return (
            "There are three hats."
            if prompt.tool_choice == "none"
            else Call("stock", {"item": "hats"})
        )

    shop = await bench(agent("clerk", stock, max_tool_calls=2), clerk=greedy)
    job = shop.start()
    finished = await job.finished()
    assert finished.status == "failed"
    assert finished.text == "Sorry, I couldn't finish that. There are three hats."
    assert len(job.all(ToolStarted)) == 2


async def test_failures_in_a_row_end_the_run(bench):
    shop = await bench(agent("clerk", max_consecutive_failures=2), clerk=then(Call("steal")))
    finished = await shop.finish()
    assert (finished.status, finished.text) == ("failed", "Sorry, I couldn't finish that.")
    assert len(shop.prompts()) == 2


async def test_a_stalled_step_is_tried_again_as_the_policy_allows(bench):
    shop = await bench(agent("clerk", step_timeout=0.5, retries=20), clerk=then(Stall(), "Here."))
    assert (await shop.finish()).text == "Here."


async def test_a_model_that_refuses_fails_the_run_with_the_reason(bench):
    shop = await bench(agent("clerk", retries=0), clerk=then(HttpError(404, message="Gone.")))
    finished = await shop.finish()
    assert finished.status == "failed"
    assert finished.reason.endswith("answered 404: Gone.")


async def test_the_time_budget_ends_a_run(bench):
    shop = await bench(agent("clerk", time_budget=0.2, language="es"), clerk=then(Stall()))
    finished = await shop.finish()
    assert finished.status == "timed_out"
    assert finished.text == "Lo siento, tardó demasiado y no pude terminarlo."


async def test_a_run_whose_caller_has_gone_asks_nothing_more(bench):
    answered = asyncio.Queue()

    def note(prompt):
        answered.put_nowait(last_error(prompt))
        return "Left it."

    shop = await bench(agent("clerk"), clerk=then(Call("ask_caller", {"question": "Which?"}), note))
    job = shop.start()
    await job.asked()
    job.run.detach()
    assert await answered.get() == "no_answer"
    assert (await job.finished()).text == "Left it."
