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
    examples: list[Speech] = Field(
        default=[],
        description="What callers say to ask for it. A sure match is acknowledged at once.",
    )
    background: bool = Field(
        default=True, alias="async", description="The front goes on talking during the job."
    )
    acknowledge: list[Speech] = Field(default=[], description="This tool's own acknowledgements.")
    deliver: Literal["verbatim", "summarize"] = Field(
        default=_MANNERS.deliver,
        description="Speak the result as written, or have the front reword it.",
    )
    when: Literal["pause", "interrupt", "silent"] = Field(
        default=_MANNERS.when,
        description="The result waits for a pause, interrupts small talk, or only enters the "
        "context.",
    )
    reassure_after: DurationOrNever = Field(
        default=_MANNERS.reassure_after,
        description="The wait before the first reassurance, or `never`.",
    )
    reassure_every: Duration = Field(
        default=_MANNERS.reassure_every, description="The wait between later ones."
    )
    timeout: Duration = Field(
        default=_MANNERS.timeout,
        description="The limit on the job. In a subagent's `use`, on one tool call.",
    )
    on_hangup: Literal["cancel", "finish"] = Field(
        default=_MANNERS.on_hangup, description="What the job does when the caller leaves."
    )
    head_start: bool = Field(
        default=True,
        description="On a sure match, start the subagent before the front has answered.",
    )
    topic: Speech | None = Field(
        default=None, description='How the front names it aloud, as in "your cards".'
    )


class UseEntry(MannersEntry, ToolConditions):
    agent: str | None = Field(default=None, description="An agent of this service, as a tool.")
    name: ToolName | None = Field(default=None, description="The name of the agent's tool.")
    description: str | None = Field(
        default=None, description="That tool's description. By default, the agent's."
    )
    toolset: InlineToolset | str | None = Field(
        default=None,
        description="`NAME`, `SERVICE/TOOLSET`, `SERVICE/AGENT/TOOLSET`, or one written in place.",
    )
    only: Annotated[list[_ToolReference], Field(min_length=1)] | None = Field(
        default=None, description="The toolset's tools that this agent may see and call."
    )
    manners: dict[_ToolReference, MannersEntry] = Field(
        default={}, description="Manners for single tools, by name."
    )


class ReplyEntry(Section):
    examples: list[Speech] = Field(min_length=1, description="What callers ask.")
    say: Speech = Field(description="The answer.")
    end_call: bool = Field(default=False, description="Then hang up.")


class PolicyEntry(Section):
    max_tool_calls: Cap = Field(
        default=_POLICY.max_tool_calls, description="Tool calls in one run."
    )
    max_consecutive_failures: Cap = Field(
        default=_POLICY.max_consecutive_failures, description="Failed tool calls in a row."
    )
    time_budget: Duration = Field(
        default=_POLICY.time_budget,
        description="For one run. Paused while it waits for the caller.",
    )
    step_timeout: Duration = Field(
        default=_POLICY.step_timeout, description="For one reply of the model."
    )
    tool_timeout: Duration = Field(default=_POLICY.tool_timeout, description="For one tool call.")
    retries: Count = Field(
        default=_POLICY.retries,
        description="Of a model's step, or a `read_only` or `idempotent` tool.",
    )
    report_progress: bool = Field(
        default=_POLICY.report_progress,
        description="Let the model tell the caller how the work is going.",
    )


class InstructionsFile(Section):
    file: str = Field(description="A file of them. `${VAR}` is not expanded there.")


class ModelGreeting(Section):
    prompt: Template = Field(description="Has the front's model write it.")
    fallback: Template | None = Field(
        default=None,
        description="Said if that fails or takes 2.5s. By default, the `hello` phrase.",
    )


class AgentFile(Section):
    name: str | None = Field(default=None, description="If given, the file's name.")
    description: str = Field(default="", description="What it does, for the models that use it.")
    instructions: InstructionsFile | str = Field(
        default="",
        description="Its prompt. May hold `{@TOOL: name}`, `{@AGENT: name}` and `{{variable}}`; a "
        "backslash escapes them.",
    )
    model: str | None = Field(default=None, description="A subagent's own model.")
    language: Language | None = Field(default=None, description="Overrides the service's.")
    greeting: ModelGreeting | Template | None = Field(
        default=None,
        description="Its first words. May hold `{{variable|default}}` and `{{good_day}}`.",
    )
    notice: Speech | None = Field(
        default=None, description="Played in full, once a call, before the greeting."
    )
    acknowledge: list[Speech] = Field(default=[], description="Said in rotation when a job starts.")
    phrases: dict[str, Annotated[list[Speech], Field(min_length=1)]] = Field(
        default={}, description="Replacements for the built-in sentences, by kind."
    )
    backchannels: list[Speech] | None = Field(
        default=None, description='Replaces the words that never interrupt, such as "okay".'
    )
    guards: dict[GuardName, GuardMode] = Field(
        default={}, description="Sets a guard to `enforce` (the default), `observe` or `off`."
    )
    guardrails: list[GuardrailEntry] = Field(
        default=[],
        description="Turns that get a fixed answer at once. The root's hold for the whole call.",
    )
    on_turn: HookEntry | str | None = Field(
        default=None, description="`FILE.py:FUNCTION` that may replace or stop a caller's turn."
    )
    on_sentence: HookEntry | str | None = Field(
        default=None, description="`FILE.py:FUNCTION` that may replace or stop a sentence."
    )
    replies: list[ReplyEntry] = Field(default=[], description="Fixed answers to common questions.")
    transfer_to: list[str] = Field(
        default=[], description="Agents that may take the conversation over."
    )
    use: list[UseEntry] = Field(default=[], description="Its agents and toolsets.")
    export: dict[Name, ToolsetEntry] = Field(
        default={}, description="Toolsets that it answers for other services, by name."
    )
    policy: PolicyEntry = Field(default_factory=PolicyEntry, description="Caps on its work.")

    @property
    def greeting_prompt(self) -> str | None:
        return self.greeting.prompt if isinstance(self.greeting, ModelGreeting) else None

    @property
    def greeting_text(self) -> str | None:
        return self.greeting.fallback if isinstance(self.greeting, ModelGreeting) else self.greeting
