"""The chat client against each provider's rules."""

import contextlib
import json
from datetime import date, timedelta

import pytest

from subagents.chat.history import assistant_message, size, tool_message
from subagents.chat.models import create_chat_model
from subagents.chat.settings import ModelSettings
from subagents.chat.types import Brief, ChatRequest, TextDelta, ToolCall, ToolSchema, Usage
from subagents.errors import ModelError
from subagents.runs.steps import PlanRequest, Role
from subagents.runs.temporal import wire
from tests.subagents.chat.test_models import HELLO, TOOLS, calls_of, reply, text_of
from tests.support.hosted import KEY, hosted
from tests.support.providers import PROVIDERS, SIGNATURE, THOUGHT, effort_of
from tests.support.scripts import Call, HttpError

SUBAGENT = {"brief": Brief(""), "whole": True}
KEPT = {"openai": "sealed:", "gemini": json.dumps(SIGNATURE), "deepseek": THOUGHT}


def calls_twice(prompt):
    return "Done." if prompt.result or not prompt.tools else [Call("look"), Call("book", {"n": 1})]


@pytest.fixture
async def cloud():
    async with hosted(calls_twice, calls_twice) as cloud, contextlib.AsyncExitStack() as stack:

        def model(*arguments, **settings):
            made = create_chat_model(ModelSettings(**cloud.entry(*arguments, **settings)))
            stack.push_async_callback(made.aclose)
            return made

        cloud.model = model
        yield cloud


async def step_of(model):
    """A history with one step, as another Temporal worker would be given it."""
    calls = [each for each in await reply(model, **SUBAGENT) if isinstance(each, ToolCall)]
    messages = (*HELLO, assistant_message("", calls), *(tool_message(c, "Yes.") for c in calls))
    sent = json.dumps(wire.dump(PlanRequest(Role("clerk"), messages=messages)))
    return wire.load(PlanRequest, json.loads(sent)).messages


@pytest.mark.parametrize("first", KEPT)
async def test_what_a_model_wants_back_goes_to_it_from_any_worker_and_to_no_other(cloud, first):
    history = await step_of(cloud.model(first, 1))
    for second in ("openai", "azure", "gemini", "groq", "deepseek", "ollama", "vllm"):
        assert text_of(await reply(cloud.model(second, 1), history, **SUBAGENT)) == "Done."
        assert json.dumps(cloud.bodies[-1]).count(KEPT[first]) == (second == first)
    assert not cloud.refusals


@pytest.mark.parametrize("name", ["gemini", "deepseek"])
async def test_a_provider_under_another_name_is_known_by_its_first_refusal(cloud, name):
    history = await step_of(cloud.model("groq"))
    cloud.providers[name].base_url = "http://renamed.test/v1"
    cloud.providers[name].models = {"house": "low"}
    model = cloud.model(name)
    assert [text_of(await reply(model, history)) for _ in range(2)] == ["Done.", "Done."]
    assert len(cloud.refusals) == 1


async def test_reasoning_that_cannot_be_decrypted_is_left_out_of_that_request_only(cloud):
    model = cloud.model("openai", 1)
    history = await step_of(model)
    stale = json.loads(json.dumps(history).replace("sealed:", "from another organisation:"))
    for messages, sent_back in ((stale, False), (history, True)):
        assert text_of(await reply(model, messages, **SUBAGENT)) == "Done."
        assert ("encrypted_content" in json.dumps(cloud.bodies[-1]["input"])) == sent_back


def test_encrypted_reasoning_does_not_count_towards_the_context():
    plain, heavy = (ToolCall("a", "look", {}, extra) for extra in ({}, {"kept": "x" * 50_000}))
    assert size([assistant_message("", [heavy])]) == size([assistant_message("", [plain])])


@pytest.mark.parametrize(
    ("name", "lowest", "api", "refusals"),
    [
        ("gpt-6-luna", "none", "input", 0),
        ("gpt-6.3-astra", "low", "input", 0),
        ("gpt-9-nova", "none", "input", 0),
        ("gpt-9-nova", "medium", "input", 1),
        ("nova", None, "input", 1),
        ("ft:gpt-4.1:acme", None, "messages", 0),
    ],
)
async def test_a_front_reasons_as_little_as_it_can_and_a_subagent_as_it_likes(
    cloud, name, lowest, api, refusals
):
    cloud.providers["openai"].models = {name: lowest}
    model = cloud.model("openai")
    for fields in ({}, {}, SUBAGENT):
        assert calls_of(await reply(model, **fields)) == [("look", {}), ("book", {"n": 1})]
    assert [effort_of(body) for body in cloud.bodies] == [lowest, lowest, None]
    assert all(api in body for body in cloud.bodies) and len(cloud.refusals) == refusals


async def test_options_written_for_chat_completions_work_on_the_responses_api(cloud, caplog):
    options = {"max_completion_tokens": 200, "reasoning_effort": "high", "verbosity": "low"}
    await reply(cloud.model("openai", options=options | {"temperature": 0.3, "seed": 1}))
    body = cloud.bodies[-1]
    assert (body["max_output_tokens"], body["reasoning"]) == (200, {"effort": "high"})
    assert body["text"] == {"verbosity": "low"}
    assert "refuses the option temperature" in caplog.text


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"api": "chat"}, "400: Function tools with reasoning_effort are not supported"),
        ({"options": {"reasoning_effort": "none"}}, "400: Unsupported value: 'reasoning.effort'"),
        ({"options": {"max_tokens": 16}}, "stopped at max_output_tokens"),
    ],
)
async def test_a_setting_that_the_model_cannot_work_with_is_not_overruled(cloud, settings, said):
    with pytest.raises(ModelError, match=said):
        await reply(cloud.model("openai", 1, **settings))


@pytest.mark.parametrize("stream", [True, False])
async def test_a_response_gives_its_text_calls_and_usage(cloud, stream):
    cloud.scripts = [lambda prompt: ["Let me see.", Call("look", {"n": 1})]] * 2
    events = await reply(cloud.model("openai", 1, options={"stream": stream}))
    assert (text_of(events), calls_of(events)) == ("Let me see.", [("look", {"n": 1})])
    assert (events[0] == TextDelta("")) == stream
    assert events[-1] == Usage("gpt-6.2-sol", 90, 30, cached_tokens=64, reasoning_tokens=20)


async def test_a_refused_tool_choice_changes_only_that_request(cloud):
    model = cloud.model("deepseek")
    for choice in ("required", "none"):
        await reply(model, tool_choice=choice)
    assert [body.get("tool_choice") for body in cloud.bodies] == [None, "none"]


async def test_tools_are_withheld_from_a_server_that_cannot_be_told_not_to_call_them(cloud):
    refusal = HttpError(400, message="tool_choice is not supported.")
    cloud.scripts = [lambda p: refusal if "tool_choice" in p.body else calls_twice(p)] * 2
    assert text_of(await reply(cloud.model("vllm"), tool_choice="none")) == "Done."


async def test_headers_and_query_go_with_every_request_and_stay_secret(cloud):
    cloud.scripts = [lambda prompt: HttpError(400, message="Not for team-77-secret.")] * 2
    headers = {"X-Team": "team-77-secret", "Api-Key": KEY}
    model = cloud.model("versioned azure", api_key=None, headers=headers, query={"zone": "a b"})
    with pytest.raises(ModelError, match=r"400: Not for \*\*\*\.$"):
        await model.start()
    for request in cloud.requests:
        assert dict(request.query) == {"api-version": "2025-04-01-preview", "zone": "a b"}
        assert request.headers["x-team"] == "team-77-secret"


@pytest.mark.parametrize("name", PROVIDERS)
async def test_start_up_finds_a_wrong_key_and_an_unknown_model(cloud, name):
    wrong = "Ab12Cd34Ef56Gh78Jk90"
    with pytest.raises(ModelError, match=r"refused its api_key: \w") as refused:
        await cloud.model(name, api_key=wrong).start()
    assert wrong[:4] not in str(refused.value) and wrong[-4:] not in str(refused.value)
    with pytest.raises(ModelError, match="404: The model `gone` does not exist"):
        await cloud.model(name, model="gone").start()
    await cloud.model(name).start()
    assert len(cloud.bodies) == ("azure" in name)


async def test_start_up_goes_by_the_shutdown_date_that_the_server_lists(cloud, caplog):
    model, shutdowns = cloud.model("openai"), cloud.providers["openai"].shutdowns
    shutdowns["gpt-6-luna"] = str(soon := date.today() + timedelta(days=9))
    await model.start()
    assert f"gpt-6-luna will be shut down on {soon}" in caplog.text
    shutdowns["gpt-6-luna"] = "2020-01-02"
    with pytest.raises(ModelError, match="gpt-6-luna was shut down on 2020-01-02"):
        await model.start()


async def test_start_up_finds_tools_that_openai_refuses_unless_a_fallback_is_left(cloud, caplog):
    request = ChatRequest([], [*TOOLS, ToolSchema("a.b", "", {})])
    with pytest.raises(ModelError, match="does not match pattern"):
        await cloud.model("openai").warm(request)
    await cloud.model("openai", fallback=[cloud.entry("vllm")]).warm(request)
    assert "does not match pattern" in caplog.text and len(cloud.requests) == 2


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("groq", {"tool_calls": [{"extra_content": SIGNATURE}]}, "extra_content"),
        ("groq", {"reasoning_content": "Hm."}, "reasoning_content"),
        ("gemini", {}, "missing a thought_signature"),
        ("deepseek", {}, "must be passed back"),
        ("openai", {"tool_calls": [{"type": "method"}]}, "Invalid"),
    ],
)
def test_the_stand_ins_refuse_what_the_services_refuse(name, change, said):
    call = ToolCall("a", "look", {})
    step = assistant_message("", [call])
    step["tool_calls"][0] |= change.pop("tool_calls", [{}])[0]
    messages = [*HELLO, step | change, tool_message(call, "Yes.")]
    body = {"model": next(iter(PROVIDERS[name].models)), "messages": messages, "stream": True}
    assert said in PROVIDERS[name].fault(body, messages)
