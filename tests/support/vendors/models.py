"""Anthropic's Messages API and Gemini's, checked against their SDKs' types."""

import base64
import json
import uuid
from collections.abc import Iterator

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from gateway.loadtest.standins.chat import Prompt
from tests.support.scripts import SMALL_TALK, Call, HttpError
from tests.support.vendors.common import KEY, Refusal, Vendor


class Model(Vendor):
    """Answers as `script` says, which sees the history in the shape of chat completions."""

    def __init__(self, vendors):
        super().__init__(vendors)
        self.script = lambda prompt: SMALL_TALK
        self.prompts = []

    async def serve(self, request, socket):
        self.check_key(request)
        body = await request.json()
        self.check_model(request.match_info.get("model") or body["model"])
        try:
            messages = [{"role": role, "content": text} for role, text in self.read(body)]
        except ValidationError as error:
            raise Refusal(400, str(error)) from None
        self.prompts.append(Prompt({"messages": messages}))
        steps = self.script(self.prompts[-1])
        if isinstance(steps, HttpError):
            raise Refusal(steps.status, steps.message)
        events = self.write(steps if isinstance(steps, list) else [steps])
        return web.Response(text="".join(events), content_type="text/event-stream")


def drain(value):
    """pydantic checks a field that is typed as an iterable only as it is read."""
    if isinstance(value, dict | list | Iterator):
        for each in value.values() if isinstance(value, dict) else value:
            drain(each)


class Anthropic(Model):
    path, provider, model, key_header = "/v1/messages", "anthropic", "claude-haiku-5-5", "x-api-key"
    _request = None

    def error_body(self, refusal):
        return {"type": "error", "error": {"type": "api_error", "message": refusal.message}}

    def read(self, body):
        from anthropic.types.message_create_params import MessageCreateParamsStreaming

        Anthropic._request = self._request or TypeAdapter(MessageCreateParamsStreaming)
        drain(self._request.validate_python(body))
        if body["messages"][-1]["role"] != "user":
            raise Refusal(400, "This model does not support assistant message prefill.")
        yield from (("system", block["text"]) for block in body.get("system", ()))
        awaited = set()
        for message in body["messages"]:
            answered = {block.get("tool_use_id") for block in message["content"]} - {None}
            if answered != awaited:
                raise Refusal(400, "Each tool_use needs its tool_result in the next message.")
            awaited = {block["id"] for block in message["content"] if block["type"] == "tool_use"}
            for block in message["content"]:
                if block["type"] == "tool_result":
                    yield "tool", block["content"]
                elif block["type"] == "text" and not block["text"].strip():
                    raise Refusal(400, "Text content blocks must contain non-whitespace text.")
                else:
                    yield message["role"], block.get("text", "")

    def write(self, steps):
        def event(kind, **fields):
            return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

        usage = {"input_tokens": 20, "cache_read_input_tokens": 80, "output_tokens": 0}
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": self.model}
        yield event("message_start", message=head | {"content": [], "usage": usage})
        blocks = [({"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", "Hm.")]
        for step in steps:
            if isinstance(step, Call):
                use = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": step.name}
                arguments = json.dumps(step.arguments) if step.arguments else ""
                blocks.append((use | {"input": {}}, "input_json_delta", "partial_json", arguments))
            else:
                blocks.append(({"type": "text", "text": ""}, "text_delta", "text", step))
        for index, (block, kind, field, text) in enumerate(blocks):
            yield event("content_block_start", index=index, content_block=block)
            yield event("content_block_delta", index=index, delta={"type": kind, field: text})
            yield event("content_block_stop", index=index)
        yield event("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 12})
        yield event("message_stop")


class Gemini(Model):
    path = "/{version:v1|v1beta}/models/{model}:streamGenerateContent"
    provider, model, key_header = "google", "gemini-3.8-flash", "x-goog-api-key"
    wrong_key_status = 400
    signature = b"signed by the model"

    def settings(self, **changes):
        options = {"vertexai": False, "http_options": {"base_url": self.vendors.url}}
        named = {"provider": self.provider, "model": self.model, "api_key": KEY}
        return named | {"options": options} | changes

    def error_body(self, refusal):
        return {"error": {"code": refusal.status, "message": refusal.message, "status": "REFUSED"}}

    def read(self, body):
        from google.genai import types

        def parsed(kind, value):
            return kind.model_validate_json(json.dumps(value))

        for tool in body.get("tools", ()):
            parsed(types.Tool, tool)
        parsed(types.ToolConfig, body.get("toolConfig", {}))
        system = parsed(types.Content, body.get("systemInstruction", {}))
        yield from (("system", part.text) for part in system.parts or ())
        unsigned, last_role = False, None
        for turn in (parsed(types.Content, each) for each in body["contents"]):
            if calls := [part for part in turn.parts if part.function_call]:
                if last_role != "user":
                    raise Refusal(400, "A function call must follow a user turn or a response.")
                unsigned |= calls[0].thought_signature != self.signature
            last_role = turn.role
            for part in turn.parts:
                if part.function_response:
                    yield "tool", part.function_response.response["output"]
                else:
                    unsigned &= turn.role != "user"  # Only the current turn is checked.
                    yield "user" if turn.role == "user" else "assistant", part.text
        if unsigned:
            raise Refusal(400, "Function call is missing a thought_signature.")

    def write(self, steps):
        signed = {"thoughtSignature": base64.b64encode(self.signature).decode()}
        parts = [{"text": "Hm.", "thought": True}]
        for step in steps:
            if isinstance(step, Call):
                call = {"name": step.name} | ({"args": step.arguments} if step.arguments else {})
                parts.append({"functionCall": call} | signed)
            else:
                parts.append({"text": step})
        usage = {"promptTokenCount": 100, "cachedContentTokenCount": 80, "thoughtsTokenCount": 7}
        usage |= {"candidatesTokenCount": 5, "totalTokenCount": 112}
        for part in parts:
            ending = {"finishReason": "STOP"} if part is parts[-1] else {}
            candidate = {"content": {"role": "model", "parts": [part]}} | ending
            yield f"data: {json.dumps({'candidates': [candidate], 'usageMetadata': usage})}\n\n"


class OpenAiResponses(Model):
    """Only as much as shows that `openai.responses.LLM` is reached."""

    path, base, key_header = "/v1/responses", "/v1", "Authorization"
    provider, model = "openai.responses.LLM", "a-reasoning-model"

    def read(self, body):
        return ((item["role"], item["content"]) for item in body["input"])

    def write(self, steps):
        for step in steps:
            yield f"data: {json.dumps({'type': 'response.output_text.delta', 'delta': step})}\n\n"
