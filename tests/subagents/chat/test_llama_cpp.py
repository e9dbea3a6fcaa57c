from contextlib import aclosing

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from subagents.chat.history import assistant_message, tool_message
from subagents.chat.llama_cpp import fit_to_template
from subagents.chat.models import create_chat_model
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, TextDelta, ToolCall
from subagents.chat.written import RecoveredCall, recover_calls

CALLS = [ToolCall("a", "weather", {"city": "Évora"}), ToolCall("b", "weather", {"city": "Oslo"})]
BODY = {
    "messages": [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Which is warmer?"},
        assistant_message("One second.", CALLS),
        tool_message(CALLS[0], "24"),
        tool_message(CALLS[1], "3"),
    ],
    "tools": [{"type": "function", "function": {"name": "weather", "description": "Degrees."}}],
}


def test_a_template_that_shows_everything_gets_the_request_as_it_is():
    assert fit_to_template(BODY, {"supports_tools": True, "supports_tool_calls": True}) == BODY


def test_calls_that_a_template_would_drop_are_written_out_in_alternating_turns():
    system, _, calls, results = fit_to_template(BODY, {"supports_tool_calls": False})["messages"]
    assert system == BODY["messages"][0]
    assert calls["content"].startswith("One second.")
    written = recover_calls(calls["content"], "", ["weather"], may_be_answer=True)
    assert written == [RecoveredCall(call.name, call.arguments) for call in CALLS]
    assert results == {
        "role": "user",
        "content": "<tool_response>\n24\n</tool_response>\n<tool_response>\n3\n</tool_response>",
    }


def test_tools_that_a_template_would_drop_join_the_system_message():
    system, *rest = fit_to_template(BODY, {"supports_tools": False})["messages"]
    assert system["content"].startswith("Be brief.")
    assert "Degrees." in system["content"]
    assert rest == BODY["messages"][1:]


@pytest.mark.parametrize(
    ("owner", "props", "role"),
    [("llamacpp", "/props", "user"), ("llamacpp", "/hidden", "tool"), ("vllm", "/props", "tool")],
)
async def test_only_a_llama_cpp_server_that_tells_has_its_requests_fitted(owner, props, role):
    async def models(request):
        return web.json_response({"data": [{"id": "main", "owned_by": owner}]})

    async def abilities(request):
        return web.json_response({"chat_template_caps": {"supports_tool_calls": False}})

    async def last_role(request):
        content = (await request.json())["messages"][-1]["role"]
        return web.json_response({"choices": [{"message": {"content": content}}]})

    app = web.Application()
    app.router.add_get("/v1/models", models)
    app.router.add_get(props, abilities)
    app.router.add_post("/v1/chat/completions", last_role)
    async with TestServer(app) as server:
        url = str(server.make_url("/v1"))
        settings = ModelSettings(provider="openai", model="main", base_url=url)
        async with aclosing(create_chat_model(settings)) as model:
            await model.start()
            events = [event async for event in model.stream(ChatRequest(BODY["messages"]))]
    assert events == [TextDelta(role)]
