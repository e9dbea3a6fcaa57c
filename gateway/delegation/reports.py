"""What happened on a call, for the page, the CLI, records and metrics."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

SpeechKind = Literal["reply", "acknowledgement", "reassurance", "apology", "question", "result"]

TransferOutcome = Literal[
    "connected",
    "busy",
    "refused",
    "unanswered",
    "unsupported",
    "declined",
    "voicemail",
    "abandoned",
]
"""Only a warm transfer ends in one of the last three."""

EventType = (
    SpeechKind
    | Literal[
        "call_started",
        "call_ended",
        "caller_started",
        "caller_stopped",
        "caller",
        "keys",
        "speech_ended",
        "answered",
        "job_started",
        "job_progress",
        "job_ended",
        "tool_started",
        "tool_ended",
        "intervention",
        "transfer",
        "hold",
        "picked_up",
        "timing",
        "usage",
        "match",
        "model_exchange",
    ]
)

HUNG_UP = "caller hung up"
"""The reason of a `call_ended` that the caller brought about."""

AGENT_SPEECH: frozenset[str] = frozenset(get_args(SpeechKind))

PUBLIC_EVENTS = AGENT_SPEECH | {
    "call_started",
    "call_ended",
    "caller_started",
    "caller_stopped",
    "caller",
    "speech_ended",
    "answered",
}
"""The conversation alone. A public caller gets these, without `tool`, `job` or `data`."""


@dataclass(frozen=True, slots=True)
class CallEvent:
    """One event, `t` seconds into the call.

    `id` counts within the call. `because` holds the ids of the events that directly led to this
    one: a turn, its `match` or `model_exchange`, a job, its tools, and the interventions that a
    sentence is said in place of. The front's `model_exchange` comes when its reply is complete,
    which may be after events that name it. A job that was running at the end of the call goes on
    reporting after `call_ended`.

    | type | carries |
    |---|---|
    | a `SpeechKind` | `text`, as it starts to sound; `data.wait` on the first sound after a turn |
    | | `reason` if no turn or job led to it, as for the greeting |
    | | a question may have `data.confirmation`, `data.argument` and `data.detail` |
    | `speech_ended` | `text` that was heard; `data.kind`, `data.cut`, `data.seconds` |
    | `caller`, `keys` | `text`; `data.spoke_until`, the time of the last speech sample |
    | | `data.withheld` if a guardrail kept these words from the models |
    | `answered` | nothing: the agent has finished speaking and no job is working |
    | `job_started`, `job_progress` | `tool`, `job`, and `data.arguments` or `text` |
    | `job_ended` | `tool`, `job`, `reason`, its result as `text`; `data.status`, `data.writes` |
    | | a write has `tool`, `summary` and `certain`; `detached` means that the ending is not known |
    | `tool_started` | `tool`, `job`, `data.agent`, `data.arguments`, `data.writes` (a bool) |
    | `tool_ended` | `tool`, `job`, `data.agent`, `data.outcome`, and `data.result` or `reason` |
    | | `data.sets`, the call variables that it set |
    | | a call that never ran has `data.arguments` and no `tool_started`; the front's has no `job` |
    | `match` | the words as `text`; `data.kind` (tool, reply, talk, guardrail, none), `data.name` |
    | | `data.score`, `data.sure`, the nearest `data.example`; `tool` if it is one; `reason` |
    | `model_exchange` | `job`, unless it is the front's; `data.agent`, `.model`, `.seconds` |
    | | `data.request` (messages, tools, tool_choice), `data.reply` (text, tool_calls, fault) |
    | `intervention` | `data.what`, `reason`, the `text` concerned; `data.guard`, `.observed` |
    | | what was said in its place is `data.instead`, or names it in `because` |
    | | a guardrail's has its name as `data.guardrail`, and `data.action` |
    | `transfer` | `text`, the destination; `data.outcome`, `.warm`, `.briefing`; `reason` |
    | `picked_up` | `data.outcome` (answered, voicemail), `reason`, the first words as `text` |
    | `hold` | `data.held` |
    | `timing` | `data.stage` (stt, front, tts, first_sound, answer), `data.seconds` |
    | `usage` | `data.model`, `data.input_tokens`, `data.output_tokens`, cached and reasoning too |
    | `call_ended` | `reason` |
    """

    t: float
    type: EventType
    text: str | None = None
    tool: str | None = None
    job: str | None = None
    reason: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    id: int | None = field(default=None, compare=False)
    because: tuple[int, ...] = field(default=(), compare=False)

    def as_json(self) -> dict[str, Any]:
        named = {"text": self.text, "tool": self.tool, "job": self.job, "reason": self.reason}
        links = {"id": self.id, "because": list(self.because) or None}
        present = {name: value for name, value in (named | links).items() if value is not None}
        return {**self.data, "t": round(self.t, 3), "type": self.type, **present}
