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
    ]
)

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

    | type | carries |
    |---|---|
    | a `SpeechKind` | `text`, as it starts to sound; `data.wait` on the first sound after a turn |
    | `speech_ended` | `text` that was heard; `data.kind`, `data.cut`, `data.seconds` |
    | `caller`, `keys` | `text`; `data.spoke_until`, the time of the last speech sample |
    | `answered` | nothing: the agent has finished speaking and no job is working |
    | `job_started`, `job_progress` | `tool`, `job`, and `data.arguments` or `text` |
    | `job_ended` | `tool`, `job`, `reason`, `data.status` |
    | `tool_started`, `tool_ended` | `tool`, `job`, `data.agent`, `.arguments` or `.outcome` |
    | `intervention` | `data.what`, `reason`, the `text` concerned; `data.guard`, `.observed` |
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

    def as_json(self) -> dict[str, Any]:
        named = {"text": self.text, "tool": self.tool, "job": self.job, "reason": self.reason}
        present = {name: value for name, value in named.items() if value is not None}
        return {**self.data, "t": round(self.t, 3), "type": self.type, **present}
