"""All that the state machine knows about a speaking agent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gateway.service.transfer_settings import TransferSettings
from gateway.service.types import GuardMode, GuardName, Manners
from holdless.clock import date_sentence, moment_in
from holdless.language import Words
from holdless.language.phrases import Phrases
from subagents.catalog import Instructions
from subagents.chat.types import ChatRequest, Message, ToolSchema

END_CALL = "end_call"
CANCEL_JOB = "cancel_job"
TRANSFER_CALL = "transfer_call"
TRANSFER_TO_AGENT = "transfer_to_agent"

_NO_TRANSFER = (
    "This caller cannot be put through to a person, so never offer or promise that. If they ask"
    " for one, call this and say nothing: they will be told."
)
_MANNER = (
    "You are speaking on a call: use short, plain sentences and no markup. To use a tool, call it"
    " at once. The caller is told its result for you, so do not announce, guess or repeat one."
)


@dataclass(frozen=True, slots=True)
class FrontTool:
    schema: ToolSchema
    manners: Manners
    plans: bool = True
    """An agent can take a correction and plan again. A function cannot."""

    @property
    def name(self) -> str:
        return self.schema.name

    @property
    def takes_words(self) -> bool:
        """It is an untyped agent tool, for which the caller's own words will do."""
        return self.plans and list(self.schema.parameters.get("properties", ())) == ["request"]


@dataclass(frozen=True, slots=True)
class Role:
    key: str
    instructions: Instructions
    language: str
    phrases: Phrases
    tools: Mapping[str, FrontTool]
    greeting: str | None = None
    greeting_prompt: str | None = None
    """Has the front write the greeting, with `greeting` as its fallback."""
    notice: str | None = None
    replies: str = ""
    """The configured replies, whose figures the front may state."""
    backchannels: Words | None = None
    """Given, these are the only words that never interrupt."""
    guards: Mapping[GuardName, GuardMode] = field(default_factory=dict)
    destinations: Mapping[str, str] = field(default_factory=dict)
    """The people that the call may be transferred to: addresses by name."""
    transfer_settings: Mapping[str, TransferSettings] = field(default_factory=dict)
    can_transfer: bool = True
    """Whether the call's line can reach any of them."""
    colleagues: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The speakers that may take over: key and description by name."""
    speculates: bool = True
    """Whether the front can start on a draft of the turn."""
    gives_head_starts: bool = False
    """Whether a subagent may think while the front does."""
    front_seconds: float = 12.0
    """For the front's first output, its fallbacks included, and for each gap after that."""
    max_tool_calls: int = 12
    model: str | None = ""
    """The name of the front's model. None if it decides by its own match, and reports that."""
    checks_sentences: bool = False
    own_phrases: frozenset[str] = frozenset()
    """Fixed phrases, which must be able to play when `on_sentence` is slow or broken."""
    records_models: bool = False
    """Whether each model's requests and replies are reported."""

    @property
    def tool_names(self) -> list[str]:
        return [*self.tools, END_CALL, CANCEL_JOB, TRANSFER_CALL, TRANSFER_TO_AGENT]

    def system(self, variables: Mapping[str, object]) -> str:
        today = date_sentence(moment_in(variables))
        return f"{self.instructions.render(variables).strip()}\n\n{_MANNER} {today}".strip()

    def request(self, messages: Sequence[Message], live_tools: Sequence[str] = ()) -> ChatRequest:
        built_in = (each for each in self._built_in(live_tools) if each.name not in self.tools)
        return ChatRequest(
            messages=messages,
            tools=[*(tool.schema for tool in self.tools.values()), *built_in],
            first_output_seconds=self.front_seconds,
        )

    def _built_in(self, live_tools: Sequence[str]) -> list[ToolSchema]:
        about = "Hang up, once the caller has said goodbye."
        tools = [ToolSchema(END_CALL, about, {"type": "object", "properties": {}})]
        if self.destinations:
            about = "Put the caller through to a person." if self.can_transfer else _NO_TRANSFER
            tools.append(_choice(TRANSFER_CALL, about, "destination", list(self.destinations)))
        if self.colleagues:
            listed = " ".join(f"{name}: {about}" for name, (_, about) in self.colleagues.items())
            about = f"Hand the conversation to another agent. {listed}"
            tools.append(_choice(TRANSFER_TO_AGENT, about, "agent", list(self.colleagues)))
        if live_tools:  # Last, so that what comes before it stays in a server's prompt cache.
            about = (
                "Stop a tool's work that is under way, when the caller no longer wants it."
                " To change or add a detail instead, call that tool again."
            )
            tools.append(_choice(CANCEL_JOB, about, "tool", list(live_tools)))
        return tools


def _choice(name: str, description: str, argument: str, options: list[str]) -> ToolSchema:
    properties = {argument: {"type": "string", "enum": options}}
    schema = {"type": "object", "properties": properties, "required": [argument]}
    return ToolSchema(name, description, schema)
