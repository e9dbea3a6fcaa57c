"""How `agents/NAME.yaml` is written."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from gateway.service.guardrail_schema import GuardrailEntry, HookEntry
from gateway.service.templates import Template
from gateway.service.toolset_schema import InlineToolset, ToolConditions, ToolsetEntry
from gateway.service.types import GuardMode, GuardName, Manners
from gateway.service.values import Cap, Count, Language, Name, Section, Speech, ToolName
from subagents.catalog import Policy, plain_name
from subagents.durations import Duration

_MANNERS = Manners()
_POLICY = Policy()

DurationOrNever = Annotated[
    Duration | None,
    BeforeValidator(lambda value: None if value is False or value in ("never", "off") else value),
]
_ToolReference = Annotated[str, AfterValidator(plain_name)]


class MannersEntry(Section):
    examples: list[Speech] = Field(default=[], description="What callers say to ask for it.")
    background: bool = Field(
        default=True, alias="async", description="The front goes on talking during the job."
    )
    acknowledge: list[Speech] = Field(default=[], description="Said when a job starts.")
    deliver: Literal["verbatim", "summarize"] = _MANNERS.deliver
    when: Literal["pause", "interrupt", "silent"] = _MANNERS.when
    reassure_after: DurationOrNever = _MANNERS.reassure_after
    reassure_every: Duration = _MANNERS.reassure_every
    timeout: Duration = _MANNERS.timeout
    on_hangup: Literal["cancel", "finish"] = _MANNERS.on_hangup
    head_start: bool = Field(
        default=True, description="On a sure match, the subagent starts beside the front."
    )
    topic: Speech | None = Field(default=None, description="How the front names it aloud.")


class UseEntry(MannersEntry, ToolConditions):
    agent: str | None = Field(default=None, description="An agent of this service, as a tool.")
    name: ToolName | None = Field(default=None, description="The name of the agent's tool.")
    description: str | None = Field(default=None, description="Left out, the agent's own.")
    toolset: InlineToolset | str | None = Field(
        default=None, description="NAME, SERVICE/TOOLSET, SERVICE/AGENT/TOOLSET or a toolset."
    )
    only: Annotated[list[_ToolReference], Field(min_length=1)] | None = Field(
        default=None, description="The rest of the toolset is neither shown nor callable."
    )
    manners: dict[_ToolReference, MannersEntry] = Field(default={}, description="For single tools.")


class ReplyEntry(Section):
    examples: list[Speech] = Field(min_length=1)
    say: Speech
    end_call: bool = False


class PolicyEntry(Section):
    max_tool_calls: Cap = _POLICY.max_tool_calls
    max_consecutive_failures: Cap = _POLICY.max_consecutive_failures
    time_budget: Duration = Field(
        default=_POLICY.time_budget, description="Paused while the run waits for the caller."
    )
    step_timeout: Duration = _POLICY.step_timeout
    tool_timeout: Duration = _POLICY.tool_timeout
    retries: Count = _POLICY.retries
    report_progress: bool = _POLICY.report_progress


class InstructionsFile(Section):
    file: str = Field(description="Relative to the service's folder.")


class ModelGreeting(Section):
    prompt: Template = Field(description="What the front's model is told. May hold variables.")
    fallback: Template | None = Field(
        default=None,
        description="Said if the model has no sentence within 2.5s. Left out, the `hello` phrase.",
    )


class AgentFile(Section):
    name: str | None = Field(default=None, description="If given, it must be the file's name.")
    description: str = ""
    instructions: InstructionsFile | str = Field(
        default="", description="May hold {@TOOL: name}, {@AGENT: name} and {{variable}}."
    )
    model: str | None = Field(default=None, description="Only for an agent used as a tool.")
    language: Language | None = None
    greeting: ModelGreeting | Template | None = Field(
        default=None,
        description="A text, which may hold {{variable|default}} and {{good_day}}, or a prompt.",
    )
    notice: Speech | None = Field(default=None, description="Played in full before the greeting.")
    acknowledge: list[Speech] = Field(default=[], description="Said when a job starts.")
    phrases: dict[str, Annotated[list[Speech], Field(min_length=1)]] = Field(
        default={}, description="Replace the built-in sentences, by kind."
    )
    backchannels: list[Speech] | None = Field(default=None, description="Never interruptions.")
    guards: dict[GuardName, GuardMode] = Field(
        default={}, description="Each is enforced unless it is set to observe or off."
    )
    guardrails: list[GuardrailEntry] = Field(
        default=[], description="Turns that get a fixed answer at once. The root's hold all call."
    )
    on_turn: HookEntry | str | None = Field(
        default=None, description="FILE.py:FUNCTION that may replace or stop a caller's turn."
    )
    on_sentence: HookEntry | str | None = Field(
        default=None, description="FILE.py:FUNCTION that may replace or stop a sentence."
    )
    replies: list[ReplyEntry] = Field(default=[], description="Answers to common questions.")
    transfer_to: list[str] = Field(default=[], description="Agents that may take the call over.")
    use: list[UseEntry] = Field(default=[], description="Its agents and toolsets.")
    export: dict[Name, ToolsetEntry] = Field(default={}, description="Toolsets that it answers.")
    policy: PolicyEntry = Field(default_factory=PolicyEntry)

    @property
    def greeting_prompt(self) -> str | None:
        return self.greeting.prompt if isinstance(self.greeting, ModelGreeting) else None

    @property
    def greeting_text(self) -> str | None:
        return self.greeting.fallback if isinstance(self.greeting, ModelGreeting) else self.greeting
