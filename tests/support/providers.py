"""What each provider's chat API refuses, and what it adds to a reply."""

import re
from dataclasses import dataclass, field

from openai.types.chat import completion_create_params
from openai.types.responses import response_create_params

from tests.support.conforms import fault_in
from tests.support.strict import history_fault

SIGNATURE = {"google": {"thought_signature": "signed-by-gemini"}}
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
THOUGHT = "The caller wants this looked up."
EFFORTS = ("none", "low", "medium", "high")


@dataclass
class Provider:
    """With no rules of its own, it takes just what the `openai` package's types describe."""

    base_url: str
    models: dict
    """The fast model and then the deep one, each with its lowest reasoning effort, if any."""
    shutdowns: dict = field(default_factory=dict)
    key_header = "Authorization"
    has_responses = False
    reasoning_field = None
    tolerated = ()

    def listed(self):
        return list(self.models)

    def wrong_key(self, key):
        return 401, f"Incorrect API key provided: {key[:6]}{'*' * 12}{key[-4:]}."

    def error(self, message):
        return {"error": {"message": message, "type": "invalid_request_error", "code": None}}

    def call_fields(self, position):
        return {}

    def fault(self, body, messages):
        """Why the request is refused. `messages` is its history as chat completions spell it."""
        params = response_create_params if "input" in body else completion_create_params
        api = "Response" if "input" in body else "Completion"
        kind = getattr(params, f"{api}CreateParams{'' if body.get('stream') else 'Non'}Streaming")
        names = [tool.get("function", tool)["name"] for tool in body.get("tools", ())]
        if not all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in names):
            return "Invalid 'tools[0].name': string does not match pattern '^[a-zA-Z0-9_-]+$'."
        if "tool_choice" in body and not names:
            return "'tool_choice' is only allowed when 'tools' are specified."
        typed = fault_in(_without(body, self.tolerated), kind)
        return typed or history_fault(messages) or self.own_fault(body)

    def own_fault(self, body):
        return None

    def reasons(self, body):
        return self.models[body["model"]] is not None and effort_of(body) != "none"


class OpenAI(Provider):
    has_responses = True

    def own_fault(self, body):
        model, effort, lowest = body["model"], effort_of(body), self.models[body["model"]]
        name = "reasoning.effort" if "input" in body else "reasoning_effort"
        if effort and lowest is None:
            return f"Unsupported parameter: '{name}' is not supported with this model."
        if effort and effort not in (taken := EFFORTS[EFFORTS.index(lowest) :]):
            supported = f"Supported values are: {', '.join(map(repr, taken))}."
            return f"Unsupported value: '{name}' does not support '{effort}'. {supported}"
        if self.reasons(body) and "temperature" in body:
            return "Unsupported parameter: 'temperature' is not supported with this model."
        if self.reasons(body) and "messages" in body and "tools" in body:
            return (
                f"Function tools with reasoning_effort are not supported for {model} in "
                "/v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'."
            )
        return _fault_in_items(body) if "input" in body else None


class Azure(OpenAI):
    def listed(self):
        return ["gpt-6-luna"]  # Models, not the deployments that requests name.


class VersionedAzure(Azure):
    key_header = "api-key"
    has_responses = False


class Gemini(Provider):
    tolerated = ("extra_content",)

    def listed(self):
        return [f"models/{name}" for name in self.models]

    def wrong_key(self, key):
        return 400, "API key not valid. Please pass a valid API key."

    def error(self, message):
        return [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}]

    def call_fields(self, position):
        return {} if position else {"extra_content": SIGNATURE}

    def own_fault(self, body):
        steps = [each["tool_calls"] for each in body["messages"] if "tool_calls" in each]
        if any(calls[0].get("extra_content") not in (SIGNATURE, UNSIGNED) for calls in steps):
            return "Function call is missing a thought_signature in functionCall parts."
        return None


class DeepSeek(Provider):
    reasoning_field = "reasoning_content"
    tolerated = ("reasoning_content",)

    def wrong_key(self, key):
        return 401, f"Authentication Fails, Your api key: ****{key[-4:]} is invalid"

    def own_fault(self, body):
        own = [each for each in body["messages"] if each["role"] == "assistant"]
        if any("tool_calls" in each for each in own) and not all(
            each.get("reasoning_content") for each in own
        ):
            return "The `reasoning_content` in the thinking mode must be passed back to the API."
        if body.get("tool_choice") == "required":
            return "Thinking mode does not support this tool_choice."
        return None


class Groq(Provider):
    reasoning_field = "reasoning"


class Ollama(Groq):
    def listed(self):
        return [name if ":" in name else f"{name}:latest" for name in self.models]


class Vllm(Provider):
    reasoning_field = "reasoning_content"
    tolerated = ("reasoning_content",)


_OPENAI = {"gpt-6-luna": "none", "gpt-6.2-sol": "low"}
_DEPLOYED = {"quick": "none", "careful": "low"}
_AZURE = "http://desk.openai.azure.com/openai"
PROVIDERS = {
    "openai": OpenAI("http://api.openai.com/v1", _OPENAI),
    "azure": Azure(f"{_AZURE}/v1", _DEPLOYED),
    "versioned azure": VersionedAzure(
        f"{_AZURE}/deployments/d?api-version=2025-04-01-preview", dict.fromkeys(_DEPLOYED, "none")
    ),
    "gateway": OpenAI("http://gateway.test/v1", _OPENAI),
    "gemini": Gemini(
        "http://generativelanguage.googleapis.com/v1beta/openai/",
        {"gemini-3.8-flash": "low", "gemini-4-argon": "low"},
    ),
    "groq": Groq(
        "http://api.groq.com/openai/v1", {"openai/gpt-oss-20b": "low", "openai/gpt-oss-120b": "low"}
    ),
    "deepseek": DeepSeek(
        "http://api.deepseek.com", {"deepseek-v4-flash": "low", "deepseek-v4-pro": "low"}
    ),
    "ollama": Ollama("http://ollama.test:11434/v1", {"qwen3": "low", "qwen3:32b": "low"}),
    "vllm": Vllm("http://vllm.test:8000/v1", {"Qwen/Qwen3-8B": "low", "Qwen/Qwen3-32B": "low"}),
}


def effort_of(body):
    return body.get("reasoning_effort") or body.get("reasoning", {}).get("effort")


def sealed(item_id, model):
    return f"sealed:{item_id}:{model}"


def _fault_in_items(body):
    if body.get("store") is not False:
        return "This organization has zero data retention: set store to false."
    for before, item in zip([{}, *body["input"]], body["input"], strict=False):
        if item.get("type") == "reasoning":
            if item.get("encrypted_content") != sealed(item["id"], body["model"]):
                return f"The encrypted content for item {item['id']} could not be verified."
        elif item.get("id") and before.get("type") != "reasoning":
            return f"Item '{item['id']}' was provided without its required 'reasoning' item."
        elif before.get("type") == "reasoning" and not item.get("id"):
            return f"Item '{before['id']}' was provided without its required following item."
    return None


def _without(value, names):
    if isinstance(value, dict):
        return {key: _without(each, names) for key, each in value.items() if key not in names}
    return [_without(each, names) for each in value] if isinstance(value, list) else value
