"""What a run tells a developer of its tool calls and its model."""

import json

from subagents import ToolContext, ToolError, tool
from subagents.chat.types import ChatRequest
from subagents.runs.exchanges import REQUEST_CHARACTERS, shown_request
from subagents.runs.shortening import shortened
from subagents.runs.types import Answer, ModelExchange, ToolEnded, ToolStarted
from tests.subagents.runs.bench import agent, asks, echo, open_bench, then
from tests.support.scripts import Call


@tool(read_only=True)
def stock(item: str, context: ToolContext) -> dict:
    if item == "gold":
        raise ToolError("We sell no gold.")
    context.variables["item"] = item
    return {"hats": {"left": 6}, "nails": {"list": "nail " * 1000}}[item]


@tool(confirm="Order {item}?")
def order(item: str) -> str:
    return "Ordered."


def nested(bench, *replies, **policy):
    clerk = then(Call("ask_store", {"request": "Look."}), echo)
    agents = agent("clerk", asks("store")), agent("store", stock, order, **policy)
    return bench(*agents, clerk=clerk, store=then(*replies))


async def test_each_call_of_a_nested_agent_ends_with_its_result_or_its_reason(bench):
    calls = [Call("stock", {"item": item}) for item in ("hats", "gold", "nails", "key-4471")]
    shop = await nested(bench, *calls, Call("stok", {"item": "hats"}), "Six.", retries=0)
    job = shop.start()
    await job.finished()
    hats, gold, nails, crash, unknown, store = job.all(ToolEnded)
    assert (hats.outcome, hats.result, hats.variables) == ("done", '{"left": 6}', {"item": "hats"})
    assert hats.call == job.all(ToolStarted)[1].call != gold.call
    assert (gold.outcome, gold.detail) == ("failed", "We sell no gold.")
    assert nails.result.endswith("more characters)") and len(nails.result) < 2100
    line = stock.__code__.co_firstlineno + 5
    place = f"runs/test_explanations.py:{line}, in stock"
    assert crash.detail == f"The tool failed with KeyError at {place}: 'key-4471'"
    assert "test_explanations" not in str(shop.prompts("store"))
    assert (unknown.outcome, unknown.arguments) == ("refused", {"item": "hats"})
    assert (store.tool, store.result) == ("ask_store", "Six.")
    assert not job.all(ModelExchange)


async def test_calls_that_were_declined_overtaken_or_over_the_limit_have_an_end(bench):
    tea, hats = Call("order", {"item": "tea"}), Call("stock", {"item": "hats"})
    shop = await nested(bench, [tea, hats], hats, hats, "Six.", max_tool_calls=2)
    job = shop.start()
    await job.asked()
    job.run.answer(Answer("No.", declined=True))
    await job.finished()
    assert [(each.outcome, each.detail) for each in job.all(ToolEnded)] == [
        ("declined", "The caller did not agree to: Order tea?"),
        ("refused", "It was chosen before the caller had answered."),
        ("done", ""),
        ("refused", "The run reached its max_tool_calls."),
        ("failed", "The run reached its max_tool_calls."),
    ]


async def test_a_call_that_is_cancelled_at_its_read_back_ends_once(bench):
    shop = await bench(agent("clerk", order), clerk=then(Call("order", {"item": "tea"})))
    job = shop.start()
    await job.asked()
    job.run.cancel()
    await job.finished()
    reason, arguments = "The call cancelled the run.", {"item": "tea"}
    assert job.all(ToolEnded) == [
        ToolEnded("shop/clerk", "order", "refused", reason, "", arguments)
    ]


async def test_each_model_request_and_reply_is_told_when_asked_for(bench):
    shop = await nested(bench, Call("stock", {"item": "hats"}), "Six.")
    job = shop.start(model_exchanges=True)
    await job.finished()
    exchanges = job.all(ModelExchange)
    assert [each.model for each in exchanges] == ["clerk", "store", "store", "clerk"]
    assert exchanges[1].reply["tool_calls"] == [{"name": "stock", "arguments": {"item": "hats"}}]
    assert exchanges[2].request["messages"] == shop.prompts("store")[1].messages
    assert exchanges[2].request["tools"] == ["stock", "order", "ask_caller"]
    assert exchanges[2].reply == {"text": "Six.", "tool_calls": []}


def test_a_long_request_keeps_its_first_and_latest_messages():
    messages = [{"role": "user", "content": f"{n}:" + "word " * 2000} for n in range(40)]
    shown = shown_request(ChatRequest(messages))
    kept = len(shown["messages"]) - 1
    assert shown["messages"] == [messages[0], *messages[-kept:]]
    assert shown["messages_left_out"] == 39 - kept
    assert len(json.dumps(shown["messages"])) <= REQUEST_CHARACTERS


def test_a_text_is_never_cut_inside_a_number():
    for most in range(6, 24):
        assert shortened("Card 4111 1111-1111 1111 is on file.", most).startswith("Card… (")


async def test_a_workflow_leaves_out_the_messages_that_its_history_has_no_room_for(
    temporal, monkeypatch
):
    monkeypatch.setattr("subagents.runs.temporal.workflow.EXCHANGE_BYTES", 0)
    runs = {"engine": "temporal", "address": temporal}
    async with open_bench((agent("clerk"),), {"clerk": then("Six.")}, runs) as shop:
        job = shop.start(model_exchanges=True)
        await job.finished()
        sent = len(shop.prompts()[0].messages)
    (exchange,) = job.all(ModelExchange)
    assert (exchange.request["messages"], exchange.request["messages_left_out"]) == ([], sent)
    assert exchange.reply["text"] == "Six."
