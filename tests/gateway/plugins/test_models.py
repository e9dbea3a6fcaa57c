from contextlib import aclosing, asynccontextmanager

import pytest

from audio.errors import AudioError
from gateway.front.plugin import PluginModel
from gateway.runtime.models import create_model
from subagents.chat.faults import PassingFault
from subagents.chat.history import assistant_message, tool_message
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, TextDelta, ToolCall, ToolSchema, Usage
from subagents.errors import ModelError
from tests.gateway.plugins.conftest import WRONG_KEY
from tests.support.scripts import SMALL_TALK, Call, HttpError, in_turn

ASKED = {"role": "user", "content": "Which cards do I have?"}
TOOLS = [ToolSchema("list_cards", "Lists cards.", {"type": "object", "properties": {}})]
both = pytest.mark.parametrize("name", ["anthropic", "gemini"])


@asynccontextmanager
async def started(settings):
    async with aclosing(create_model(ModelSettings(**settings))) as model:
        await model.start()
        yield model


async def reply(model, *messages):
    return [event async for event in model.stream(ChatRequest([ASKED, *messages], TOOLS))]


def text(events):
    return "".join(event.text for event in events if isinstance(event, TextDelta))


def step(call, result):
    return assistant_message("", [call]), tool_message(call, result)


@both
@pytest.mark.parametrize("result", ['[{"card": 1234}]', " [1, 2]", "[]", "[none] were found"])
async def test_a_tool_step_survives_any_result_and_keeps_its_signature(vendors, name, result):
    vendor = vendors[name]
    async with started(vendor.settings()) as model:
        vendor.script = in_turn(Call("list_cards"), "You have one.")
        [call] = [event for event in await reply(model) if isinstance(event, ToolCall)]
        assert text(await reply(model, *step(call, result))) == "You have one."
    assert call.arguments == {}
    assert result in vendor.prompts[-1].result
    assert not vendor.refusals


async def test_gemini_goes_on_from_a_tool_call_that_was_made_elsewhere(vendors):
    async with started(vendors["gemini"].settings()) as model:
        events = await reply(model, *step(ToolCall("call_1", "list_cards", {}), "One card."))
    assert text(events) == SMALL_TALK
    assert vendors["gemini"].prompts[-1].texts("tool") == ["One card."]


async def test_claude_is_not_sent_a_prefill_or_blank_text(vendors):
    async with started(vendors["anthropic"].settings()) as model:
        events = await reply(model, assistant_message(" "), assistant_message("Let me check."))
    assert text(events) == SMALL_TALK


@pytest.mark.parametrize("name, reasoning", [("anthropic", 0), ("gemini", 7)])
async def test_usage_comes_once_with_cached_and_reasoning_tokens(vendors, name, reasoning):
    async with started(vendors[name].settings()) as model:
        usages = [event for event in await reply(model) if isinstance(event, Usage)]
    assert usages == [Usage(vendors[name].model, 100, 12, 80, reasoning)]


async def test_geminis_thoughts_are_a_sign_of_life_and_no_text(vendors):
    async with aclosing(PluginModel(ModelSettings(**vendors["gemini"].settings()))) as model:
        events = await reply(model)
    assert (events[0], text(events)) == (TextDelta(""), SMALL_TALK)


@pytest.mark.parametrize("name, status", [("anthropic", 429), ("anthropic", 529), ("gemini", 429)])
async def test_a_busy_model_starts_and_is_asked_again(vendors, name, status):
    vendors[name].script = in_turn(HttpError(status), HttpError(status), "One card.")
    async with started(vendors[name].settings()) as model:
        assert text(await reply(model)) == "One card."


@both
async def test_a_busy_model_names_the_time_to_wait(vendors, name):
    vendors[name].script = lambda prompt: HttpError(429)
    async with aclosing(PluginModel(ModelSettings(**vendors[name].settings()))) as model:
        with pytest.raises(PassingFault) as fault:
            await reply(model)
    assert fault.value.wait == 0


@pytest.mark.parametrize("name, spare", [("anthropic", "gemini"), ("gemini", "anthropic")])
@pytest.mark.parametrize("status, next_reply", [(400, "First."), (403, SMALL_TALK)])
async def test_a_refused_request_demotes_no_model(vendors, name, spare, status, next_reply):
    async with started(vendors[name].settings(fallback=[vendors[spare].settings()])) as model:
        vendors[name].script = in_turn(HttpError(status), "First.")
        assert [text(await reply(model)), text(await reply(model))] == [SMALL_TALK, next_reply]


@both
@pytest.mark.parametrize(
    "change, reason",
    [({"api_key": WRONG_KEY}, r"The key \*\*\* is not valid"), ({"model": "x"}, "no model x")],
)
async def test_a_fault_shows_at_start_up_in_the_providers_words(vendors, name, change, reason):
    with pytest.raises(ModelError, match=reason):
        async with started(vendors[name].settings(**change)):
            pass


async def test_a_key_from_the_environment_is_hidden_too(vendors, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", WRONG_KEY)
    with pytest.raises(ModelError, match=r"The key \*\*\* is not valid"):
        async with started(vendors["anthropic"].settings(api_key=None)):
            pass


async def test_a_model_that_cannot_be_reached_does_not_start(vendors, closed_port):
    with pytest.raises(ModelError, match="Connection error"):
        async with started(
            vendors["anthropic"].settings(base_url=f"http://127.0.0.1:{closed_port}")
        ):
            pass


async def test_a_class_deep_in_a_plugin_is_reached_by_its_dotted_name(vendors):
    async with started(vendors["responses"].settings()) as model:
        assert text(await reply(model)) == SMALL_TALK
    with pytest.raises(AudioError, match=r"has no responses\.Nothing"):
        create_model(ModelSettings(provider="openai.responses.Nothing"))
