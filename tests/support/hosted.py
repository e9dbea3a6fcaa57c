"""One server on loopback that plays every chat provider, by the host that a request names.

Requests reach it as their proxy, so no provider's host is ever looked up. All that it sends is
checked against the `openai` package's models.
"""

import contextlib
import copy
import json
import uuid
from unittest import mock
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.test_utils import TestServer
from openai.types import Model
from openai.types.chat import ChatCompletionChunk
from openai.types.responses import ResponseStreamEvent
from pydantic import TypeAdapter

from gateway.loadtest.standins.chat import Prompt
from tests.support.providers import PROVIDERS, THOUGHT, sealed
from tests.support.scripts import Call, HttpError

KEY = "Zq81tT0pLm52Vx9RkWd7"
_EVENT = TypeAdapter(ResponseStreamEvent)


class Hosted:
    """A script gives a text, a `Call`, a list of those, or an `HttpError`."""

    def __init__(self, fast, deep):
        self.providers = copy.deepcopy(PROVIDERS)
        self.scripts = (fast, deep)
        self.bodies = []
        """Of the requests that were taken."""
        self.requests = []
        self.refusals = []
        self.url = None
        """Its own address, at which it is the gateway."""

    def entry(self, provider, which=0, **more):
        """An entry of `models` for a provider's fast model, or with 1 its deep one."""
        own = self.providers[provider]
        named = {"provider": "openai", "model": list(own.models)[which], "api_key": KEY}
        return named | ({} if provider == "openai" else {"base_url": own.base_url}) | more

    async def handle(self, request):
        self.requests.append(request)
        provider, route = self._route(request)
        key = request.headers.get(provider.key_header, "").removeprefix("Bearer ")
        if key != KEY:
            return self._refuse(provider, *provider.wrong_key(key))
        if route == "models":
            return web.json_response({"object": "list", "data": list(_listing(provider))})
        if route != "chat/completions" and not (route == "responses" and provider.has_responses):
            return self._refuse(provider, 404, "Resource not found")
        body = await request.json()
        if (model := body["model"]) not in provider.models:
            return self._refuse(provider, 404, f"The model `{model}` does not exist.")
        prompt = Prompt(body if route != "responses" else _as_chat(body))
        if fault := provider.fault(body, prompt.messages):
            return self._refuse(provider, 400, fault)
        self.bodies.append(body)
        reply = self.scripts[min(1, list(provider.models).index(model))](prompt)
        if isinstance(reply, HttpError):
            return self._refuse(provider, reply.status, reply.message)
        steps = reply if isinstance(reply, list) else [reply]
        if route != "responses":
            return _stream([*_chunks(provider, body, steps), "[DONE]"])
        events = list(_events(provider, body, steps))
        return _stream(events) if body["stream"] else web.json_response(events[-1]["response"])

    def _route(self, request):
        for provider in self.providers.values():
            base = urlsplit(provider.base_url)
            path = base.path.rstrip("/") + "/"
            at_home = base.hostname == request.url.host and request.path.startswith(path)
            if at_home and base.query in request.query_string:
                return provider, request.path.removeprefix(path)
        return self.providers["gateway"], request.path.removeprefix("/v1/")

    def _refuse(self, provider, status, message):
        self.refusals.append(message)
        return web.json_response(provider.error(message), status=status)


@contextlib.asynccontextmanager
async def hosted(fast=lambda prompt: "Hi.", deep=lambda prompt: "Hi."):
    providers = Hosted(fast, deep)
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", providers.handle)
    async with TestServer(app) as server:
        proxy = f"http://127.0.0.1:{server.port}"
        providers.url = f"{proxy}/v1"
        with mock.patch.multiple(
            "subagents.chat.server",
            proxy_for=lambda url: None if url.startswith("http://127.0.0.1") else proxy,
            OPENAI_URL=PROVIDERS["openai"].base_url,
        ):
            yield providers


def _listing(provider):
    for name in provider.listed():
        fields = {"created": 0, "owned_by": "system", "shutdown_date": provider.shutdowns.get(name)}
        yield Model(id=name, object="model", **fields).model_dump()


def _stream(events):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in events)
    text = "".join(f"data: {line}\n\n" for line in lines)
    return web.Response(text=text, content_type="text/event-stream")


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def _as_chat(body):
    messages = []
    for item in body["input"]:
        kind = item.get("type", "message")
        if kind == "message":
            messages.append(dict(item))
        elif kind == "function_call_output":
            result = {"tool_call_id": item["call_id"], "content": item["output"]}
            messages.append({"role": "tool", **result})
        elif kind == "function_call":
            if messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant"})
            call = {"id": item["call_id"], "function": item}
            messages[-1].setdefault("tool_calls", []).append(call)
    tools = [{"function": tool} for tool in body.get("tools", ())]
    return body | {"messages": messages, "tools": tools}


def _chunks(provider, body, steps):
    def chunk(delta=None, finish_reason=None, **fields):
        choices = [{"index": 0, "delta": delta, "finish_reason": finish_reason}]
        head = {"id": "c", "created": 0, "model": body["model"], "object": "chat.completion.chunk"}
        whole = head | {"choices": [] if delta is None else choices} | fields
        ChatCompletionChunk.model_validate(whole)
        return whole

    yield chunk({"role": "assistant", "content": ""})
    if provider.reasoning_field:
        yield from (chunk({provider.reasoning_field: part}) for part in (THOUGHT[:9], THOUGHT[9:]))
    yield from (chunk({"content": step}) for step in steps if isinstance(step, str))
    calls = [step for step in steps if isinstance(step, Call)]
    for index, call in enumerate(calls):
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        part = {"index": index, "id": _new_id("call"), "type": "function", "function": function}
        yield chunk({"tool_calls": [part | provider.call_fields(index)]})
    yield chunk({}, "tool_calls" if calls else "stop")
    usage = {"prompt_tokens": 90, "completion_tokens": 30, "total_tokens": 120}
    usage["prompt_tokens_details"] = {"cached_tokens": 64}
    yield chunk(usage=usage | {"completion_tokens_details": {"reasoning_tokens": 20}})


def _events(provider, body, steps):
    events, output = [], []

    def add(kind, **fields):
        events.append({"type": f"response.{kind}", "sequence_number": len(events), **fields})

    def item(begun, done, growing=None, **fields):
        add("output_item.added", item=done | begun, output_index=len(output))
        if growing:
            add(f"{growing}.delta", item_id=done["id"], output_index=len(output), **fields)
        add("output_item.done", item=done, output_index=len(output))
        output.append(done)

    response = {"id": _new_id("resp"), "object": "response", "created_at": 0, "output": []}
    response |= {"model": body["model"], "tools": [], "tool_choice": "auto"}
    response |= {"parallel_tool_calls": True, "error": None}
    add("created", response=response)
    if provider.reasons(body):
        thought = {"type": "reasoning", "id": _new_id("rs"), "summary": []}
        thought["encrypted_content"] = sealed(thought["id"], body["model"])
        item({"encrypted_content": "unfinished"}, thought)
    cut_off = provider.reasons(body) and body.get("max_output_tokens", 99) <= 20
    for step in () if cut_off else steps:
        if isinstance(step, str):
            part = {"type": "output_text", "text": step, "annotations": []}
            said = {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": [part]}
            said["status"] = "completed"
            item({"content": []}, said, "output_text", content_index=0, logprobs=[], delta=step)
        else:
            call = {"type": "function_call", "id": _new_id("fc"), "call_id": _new_id("call")}
            call |= {"name": step.name, "arguments": json.dumps(step.arguments)}
            item({"arguments": ""}, call, "function_call_arguments", delta=call["arguments"])
    usage = {"input_tokens": 90, "output_tokens": 30, "total_tokens": 120}
    usage["input_tokens_details"] = {"cached_tokens": 64, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 20}
    ending = {"incomplete_details": {"reason": "max_output_tokens"}} if cut_off else {}
    response = response | {"output": output, "usage": usage} | ending
    add("incomplete" if cut_off else "completed", response=response)
    for event in events:
        _EVENT.validate_python(event)
    return events
