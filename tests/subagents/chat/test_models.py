"""The chat client against the ways in which compatible servers really behave."""

import contextlib
import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from subagents.chat.models import create_chat_model
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, TextDelta, ToolCall, ToolNamed, ToolSchema, Usage
from subagents.errors import ModelError, SubagentError
from tests.support.ports import free_port
from tests.support.scripts import Call, Delta, Disconnect, HttpError, Raw, Stall, in_turn
from tests.support.strict import StrictStandIns

KEY = "secret-key-4417"
HELLO = [{"role": "user", "content": "Hello."}]
TOOLS = [ToolSchema(name, name, {"type": "object"}) for name in ("look", "book")]
WHOLE = {"choices": [{"message": {"content": "Hi."}, "finish_reason": "stop"}]}


@pytest.fixture
async def stack():
    async with contextlib.AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def connect(stack):
    def connected(url, *names, **settings):
        server = {"provider": "openai", "base_url": url, "api_key": KEY, **settings}
        first, *others = names or ["main"]
        fallback = [ModelSettings(model=name, **server) for name in others]
        model = create_chat_model(ModelSettings(model=first, fallback=fallback, **server))
        stack.push_async_callback(model.aclose)
        return model

    return connected


@pytest.fixture
async def scripted(stack, connect):
    stand_ins = await stack.enter_async_context(StrictStandIns())

    def model(settings=None, **scripts):
        stand_ins.chat.scripts = scripts
        return connect(stand_ins.url, *scripts, **(settings or {}))

    model.asked = stand_ins.chat.asked
    return model


@pytest.fixture
def served(stack, connect):
    async def model(handler, **settings):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", handler)
        server = await stack.enter_async_context(TestServer(app))
        return connect(str(server.make_url("/v1/")), **settings)

    return model


async def reply(model, messages=HELLO, **fields):
    return [event async for event in model.stream(ChatRequest(messages, TOOLS, **fields))]


def text_of(events):
    return "".join(event.text for event in events if isinstance(event, TextDelta))


def calls_of(events):
    return [(event.name, event.arguments) for event in events if isinstance(event, ToolCall)]


def part(name=None, arguments=None, finish=None, **fields):
    function = {k: v for k, v in {"name": name, "arguments": arguments}.items() if v is not None}
    return Delta({"tool_calls": [{**fields, "function": function}]}, finish)


async def test_reasoning_is_only_a_sign_of_life_and_usage_comes_last(scripted):
    thoughts = Delta({"reasoning_content": "Hm.", "reasoning": "Hm."})
    model = scripted({"options": {"temperature": 0}}, main=in_turn([thoughts, "Hi", " there."]))
    *deltas, usage = await reply(model)
    assert deltas == [TextDelta(""), TextDelta("Hi"), TextDelta(" there.")]
    assert isinstance(usage, Usage)
    assert scripted.asked("main")[0].body["temperature"] == 0


async def test_a_tool_is_named_before_its_arguments_arrive(scripted):
    model = scripted(main=in_turn([part("look", "", id="a", index=0), Stall()]))
    async with contextlib.aclosing(model.stream(ChatRequest(HELLO, TOOLS))) as events:
        assert await anext(events) == ToolNamed("look")


ONE, TWO = '{"n": 1}', '{"n": 2}'


@pytest.mark.parametrize(
    "parts",
    [
        [part("look", ONE, index=0, id="a"), part("look", TWO, index=0, id="b")],
        [part("look", ONE), part("look", TWO)],
        [part("look", ONE, id="a"), part("look", TWO, id="a")],
        [part("look", {"n": 1}, "stop", id=""), part("look", {"n": 2}, "stop", id="")],
        [part("look", id="a"), part(None, ONE), part("look", "", id="b"), part(None, TWO)],
        [
            *(part("look", index=0, id="a"), part("look", index=1, id="b")),
            *(part(None, TWO, index=1), part(None, ONE, index=0)),
        ],
        [
            *(part("lo", index=0, id="a"), part("ok", index=0), part(None, ONE, index=0)),
            *(part("look", '{"n"', index=1, id="b"), part("look", ": 2}", index=1, id="b")),
        ],
        [
            *(part("look", "{}", index=0, id="a"), part(None, ONE, index=0, id="x")),
            part("look", '"{\\"n\\": 2}"', index=1, id="b"),
        ],
    ],
)
async def test_parallel_calls_keep_their_own_arguments_in_every_dialect(scripted, parts):
    events = await reply(scripted(main=in_turn(parts)))
    assert calls_of(events) == [("look", {"n": 1}), ("look", {"n": 2})]
    assert events.count(ToolNamed("look")) == 2
    assert len({event.id for event in events if isinstance(event, ToolCall)}) == 2


@pytest.mark.parametrize("arguments", [None, "", "null", {}])
async def test_absent_arguments_are_empty(scripted, arguments):
    model = scripted(main=in_turn([part("look", arguments, "stop")]))
    assert calls_of(await reply(model)) == [("look", {})]


async def test_an_id_that_the_history_has_used_is_replaced(scripted):
    call = {"id": "call_0", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    history = [
        *HELLO,
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_0", "content": "Seen."},
    ]
    events = await reply(scripted(main=in_turn(Call("look", id="call_0"))), history)
    assert [event.id != "call_0" for event in events if isinstance(event, ToolCall)] == [True]


async def test_broken_arguments_get_one_retry_with_a_clean_history(scripted):
    broken = [Call("book", {"n": 1}), Call("look", '{"n": ')]
    events = await reply(scripted(main=in_turn(broken, [Call("book", {"n": 1}), Call("look")])))
    assert calls_of(events) == [("book", {"n": 1}), ("look", {})]
    assert events.count(ToolNamed("look")) == 1
    assert [prompt.messages for prompt in scripted.asked("main")] == [HELLO, HELLO]
    with pytest.raises(ModelError, match="not valid JSON"):
        await reply(scripted(other=in_turn(broken)))
    assert len(scripted.asked("other")) == 2


@pytest.mark.parametrize("fault", [HttpError(503), HttpError(429, 0.05), Disconnect()])
async def test_a_passing_fault_is_retried_a_bounded_number_of_times(scripted, fault):
    assert text_of(await reply(scripted(main=in_turn(fault, "Hi.")))) == "Hi."
    with pytest.raises(ModelError):
        await reply(scripted(other=in_turn(fault)))
    assert len(scripted.asked("other")) == 3


async def test_a_retry_after_beyond_the_deadline_is_not_waited_for(scripted):
    with pytest.raises(ModelError, match="429"):
        await reply(scripted(main=in_turn(HttpError(429, 600), "Hi.")), first_output_seconds=30)


async def test_an_error_in_mid_stream_repeats_no_speech(scripted):
    script = in_turn(["Sure. We close", HttpError()], ["Sure. We ", "close at five."])
    assert text_of(await reply(scripted(main=script))) == "Sure. We close at five."


async def test_a_retry_in_other_words_restarts_only_the_unfinished_sentence(scripted):
    script = in_turn(["Sure. We close", HttpError()], ["Sure. We shut at five."])
    events = await reply(scripted(main=script))
    assert events[:2] == [TextDelta("Sure. We close"), TextDelta(" We shut at five.", restart=True)]


async def test_a_whole_reply_holds_nothing_of_a_failed_attempt(scripted):
    script = in_turn(["It is ten. And", HttpError()], "It is 10.")
    assert text_of(await reply(scripted(main=script), whole=True)) == "It is 10."


async def test_keep_alives_do_not_hold_off_the_fallback_and_three_stalls_rest_a_model(scripted):
    def idles(prompt):
        while True:
            yield from (Raw(": keep-alive\n\n"), Delta({"content": ""}), " ", 0.05)

    model = scripted(main=idles, spare=in_turn("Hi."))
    for _ in range(4):
        assert text_of(await reply(model, first_output_seconds=2)) == "Hi."
    assert (len(scripted.asked("main")), len(scripted.asked("spare"))) == (3, 4)


async def test_a_model_that_stalls_in_mid_reply_fails(scripted):
    with pytest.raises(ModelError, match="did not answer in time"):
        await reply(scripted(main=in_turn(["We", Stall()])), first_output_seconds=0.3)


async def test_an_empty_reply_goes_to_the_fallback_or_else_stands(scripted):
    assert text_of(await reply(scripted(main=in_turn(""), spare=in_turn("Hi.")))) == "Hi."
    assert text_of(await reply(scripted(main=in_turn("")))) == ""


async def test_a_history_is_trimmed_further_when_the_server_finds_it_too_long(scripted):
    overflow = HttpError(400, message="This model's maximum context length is 512 tokens.")
    model = scripted(main=lambda prompt: overflow if len(prompt.messages) > 30 else "Hi.")
    turn = [*HELLO, {"role": "assistant", "content": "Hi."}]
    assert text_of(await reply(model, [*turn * 20, *HELLO])) == "Hi."


async def test_a_field_that_the_server_refuses_is_left_out_from_then_on(scripted):
    refusal = HttpError(422, message="Extra inputs are not permitted: stream_options")
    model = scripted(main=lambda prompt: refusal if "stream_options" in prompt.body else "Hi.")
    assert [text_of(await reply(model)), text_of(await reply(model))] == ["Hi.", "Hi."]
    assert len(scripted.asked("main")) == 3


async def test_a_plain_json_answer_is_read_and_the_connection_is_used_again(served):
    peers = []

    async def handler(request):
        peers.append((request.method, request.path, request.transport.get_extra_info("peername")))
        return web.json_response(WHOLE, status=200 if request.method == "POST" else 404)

    model = await served(handler)
    await model.start()
    assert [text_of(await reply(model)), text_of(await reply(model))] == ["Hi.", "Hi."]
    assert [peer[:2] for peer in peers[:2]] == [
        ("GET", "/v1/models"),
        ("POST", "/v1/chat/completions"),
    ]
    assert len({peer[2] for peer in peers}) == 1


async def test_a_stream_that_ends_before_its_reply_does_is_retried(served):
    bodies = [json.dumps(WHOLE), 'data: {"choices": [{"delta": {"content": "H"}}]}\n\n']

    async def handler(request):
        return web.Response(text=bodies.pop())

    assert text_of(await reply(await served(handler))) == "Hi."


def test_openai_without_a_key_is_refused_before_any_request(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(SubagentError, match="needs a key: set its api_key"):
        create_chat_model(ModelSettings(provider="openai", model="any"))


async def test_a_web_page_is_no_reply(served):
    async def handler(request):
        return web.Response(text="<html>Welcome</html>")

    with pytest.raises(ModelError, match="did not answer with a chat completion"):
        await reply(await served(handler))


@pytest.mark.parametrize(("key", "said"), [(KEY, "refused its api_key"), ("", "needs a key")])
async def test_a_refused_key_is_told_in_the_servers_words(served, key, said):
    async def handler(request):
        return web.json_response({"error": {"message": f"Bad key {KEY}"}}, status=401)

    with pytest.raises(SubagentError, match=rf"^The model main at [\d.:]+ {said}.*: Bad key"):
        await (await served(handler, api_key=key)).start()


async def test_a_key_that_the_server_echoes_is_hidden(scripted):
    with pytest.raises(ModelError, match=r"404: No model for \*\*\*\.$"):
        await reply(scripted(main=in_turn(HttpError(404, message=f"No model for {KEY}."))))


async def test_start_fails_when_nothing_listens(connect):
    with pytest.raises(SubagentError, match="cannot be reached"):
        await connect(f"http://127.0.0.1:{free_port()}/v1").start()


async def test_a_plugins_exception_becomes_a_model_error_without_its_text():
    class Broken:
        async def stream(self, request):
            raise RuntimeError(KEY)
            yield

        async def aclose(self):
            pass

    model = create_chat_model(ModelSettings(provider="acme"), plugin=lambda settings: Broken())
    with pytest.raises(ModelError, match=r"^The model acme failed: RuntimeError\.$"):
        await reply(model)
