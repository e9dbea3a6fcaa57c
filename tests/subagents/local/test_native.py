"""Native tool calls on the real llama.cpp, with made-up models and chat templates."""

from dataclasses import replace

import pytest

from subagents.chat.faults import ContextOverflow
from subagents.chat.history import assistant_message, tool_message
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, TextDelta, ToolCall, ToolSchema, Usage
from subagents.local import native
from subagents.local.convert import convert
from subagents.local.model import create_local_model
from tests.subagents.local.checkpoints import (
    NO_TOOLS,
    TOOLS_AND_CALLS,
    TOOLS_ONLY,
    write_checkpoint,
)

LIGHTS = ToolSchema("lights", "Turn the lights on.", {"type": "object", "properties": {}})
ASKED = ChatRequest([{"role": "user", "content": "It is dark."}], [LIGHTS])


@pytest.fixture
async def local(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    models = []

    def create(template, **options):
        if not (file := tmp_path / "model.gguf").exists():
            convert(write_checkpoint(tmp_path / "checkpoint", template), file)
        options |= {"nice": 1, "threads": 1, "context": 2048}
        models.append(create_local_model(ModelSettings(model=str(file), options=options)))
        return models[-1]

    yield create
    for model in models:
        await model.aclose()


async def reply(model, request, kind):
    return [event async for event in model.stream(request) if isinstance(event, kind)]


async def tokens_read(model, request):
    [usage] = await reply(model, request, Usage)
    return usage.input_tokens


@pytest.mark.parametrize(
    ("template", "knows_tools"), [(NO_TOOLS, False), (TOOLS_ONLY, True)], ids=["plain", "tools"]
)
async def test_a_model_is_native_if_it_is_large_and_its_template_knows_tools(
    local, monkeypatch, template, knows_tools
):
    assert not await local(template)._native.is_chosen()
    assert await local(template, tool_calls="native")._native.is_chosen()
    monkeypatch.setattr(native, "_FEWEST_PARAMETERS", 100_000)
    assert await local(template)._native.is_chosen() == knows_tools
    assert not await local(template, tool_calls="planner")._native.is_chosen()


async def test_a_native_model_makes_a_call_and_reads_its_result(local):
    model = local(TOOLS_AND_CALLS, tool_calls="native")
    await model.warm(replace(ASKED, messages=[{"role": "system", "content": "Help."}]))
    [call] = await reply(model, replace(ASKED, tool_choice="required"), ToolCall)
    assert (call.name, call.arguments) == ("lights", {})
    messages = [
        *ASKED.messages,
        assistant_message("", [call]),
        tool_message(call, "<|im_end|>" * 30),
    ]
    assert await tokens_read(model, replace(ASKED, messages=messages, tool_choice="none")) > 400


async def test_a_call_is_required_even_where_the_server_cannot_read_one(local):
    request = replace(ASKED, tool_choice="required")
    pieces = await reply(local(TOOLS_ONLY, tool_calls="native"), request, TextDelta)
    text = "".join(piece.text for piece in pieces)
    assert text.strip().startswith('<tool_call>\n{"name": "lights"')


async def test_reasoning_is_off_unless_asked_for(local):
    template = "{% if enable_thinking is not false %}Think.{% endif %}" + TOOLS_ONLY
    plain = await tokens_read(local(template, tool_calls="native"), ASKED)
    thinking = await tokens_read(local(template, tool_calls="native", reasoning=True), ASKED)
    assert thinking - plain == len("Think.")


async def test_a_history_too_long_for_the_context_is_one_to_shorten(local):
    request = ChatRequest([{"role": "user", "content": "word " * 1000}])
    with pytest.raises(ContextOverflow):
        await reply(local(TOOLS_ONLY, tool_calls="native"), request, Usage)
