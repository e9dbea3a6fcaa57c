"""What each caller does, and how the stand-ins behave meanwhile."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from audio.settings import TtsSettings
from gateway.client.tones import BANDS
from gateway.service.document import read_file
from subagents.durations import parse_duration

STANDARD = Path(__file__).with_name("standard.yaml")
BUILT_IN = Path(__file__).with_name("scenarios")
MOST_CALLS = 100_000

Seconds = Annotated[
    float,
    BeforeValidator(lambda value: 0 if value in (0, "0", "0s") else parse_duration(value)),
    Field(le=600),
]
Share = Annotated[float, Field(ge=0, le=1)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Speech(Part):
    say: str = Field(min_length=1, max_length=500, description="The caller's words.")
    file: Path | None = Field(
        default=None, description="A recording of them, relative to the scenario."
    )


class Remark(Speech):
    after: Seconds = Field(description="The wait before them.")


class HangUp(Part):
    after: Seconds = Field(default=0, description="The wait after the request.")
    within: Seconds = Field(default=0, description="A further, random wait, up to this.")
    chance: Share = Field(default=1, description="The share of calls that do.")
    abruptly: bool = Field(default=False, description="Send no goodbye.")


class Turn(Speech):
    pause: Seconds = Field(default=0.5, description="Silence before the turn.")
    go_on: Remark | None = Field(
        default=None, description="The rest of the request, after a pause in mid-sentence."
    )
    keys: str = Field("", pattern=r"^[0-9*#]*$", description="Keys pressed after the request.")
    delegates: bool = Field(default=True, description="Whether the stand-in front calls a tool.")
    tool: str | None = Field(default=None, description="Which. By default, the first.")
    answer: str = Field(
        default="Here is what I found.",
        description="The stand-in's answer: one sentence, without digits.",
    )
    nudge: Remark | None = Field(
        default=None, description="Said after the request, if no answer has begun."
    )
    barge_in: Remark | None = Field(default=None, description="Said after the answer begins.")
    hang_up: HangUp | None = Field(default=None, description="Ends the call.")

    @field_validator("answer")
    @classmethod
    def _is_spoken_as_written(cls, text: str) -> str:
        """A gateway would split or reword anything else, and the caller would not know its tone."""
        if not re.fullmatch(r"[A-Za-z][A-Za-z ,']*[.?!]", text):
            raise ValueError("must be one sentence of plain words, with no digits, and a full stop")
        return text

    @property
    def speeches(self) -> list[Speech]:
        return [each for each in (self, self.go_on, self.nudge, self.barge_in) if each]


class Behaviour(Part):
    delay: Seconds | None = Field(default=None, description="How long it takes.")
    faults: Share = Field(default=0, description="The share of requests that fail.")


class RecogniserBehaviour(Behaviour):
    streaming: bool = Field(
        default=False, description="Transcribe during speech. Needs `livekit-plugins-deepgram`."
    )


class ModelBehaviour(Behaviour):
    p99: Seconds | None = Field(
        default=None, description="Makes delays log-normal, with `delay` as their median."
    )


class StandInSettings(Part):
    stt: RecogniserBehaviour = Field(
        default=RecogniserBehaviour(), description="The recogniser, which takes 150ms by default."
    )
    front: ModelBehaviour = Field(default=ModelBehaviour(), description="The front's model: 300ms.")
    job: ModelBehaviour = Field(default=ModelBehaviour(), description="The subagent: 4s.")
    tts: Behaviour = Field(default=Behaviour(), description="The voice: 150ms.")
    seconds_per_character: float = Field(
        0.06, gt=0, le=1, description="The length of the agent's speech."
    )

    def delay(self, name: str) -> float:
        given: float | None = getattr(self, name).delay
        return (
            {"stt": 0.15, "front": 0.3, "job": 4.0, "tts": 0.15}[name] if given is None else given
        )


class Neighbour(Part):
    """Text calls that burden the gateway while the others are measured."""

    does: Literal["arithmetic", "rows", "rambling"] = Field(
        description="Busy tools, huge results or endless answers."
    )
    calls: int = Field(1, ge=1, le=100, description="How many.")


class Scenario(Part):
    turns: list[Turn] = Field(min_length=1, max_length=1000, description="What each caller does.")
    repeat: int = Field(1, ge=1, le=1000, description="Times through the turns.")
    calls: int = Field(10, ge=1, le=MOST_CALLS, description="The default for `--calls`.")
    baseline: int | None = Field(
        None, ge=1, le=MOST_CALLS, description="The default for `--baseline`."
    )
    neighbour: Neighbour | None = Field(
        default=None, description="Text calls that burden the gateway meanwhile."
    )
    greeting: bool = Field(default=True, description="Wait for the agent to speak first.")
    patience: Seconds = Field(default=20, description="The longest wait for an answer.")
    voice: TtsSettings | None = Field(
        default=None, description="The caller's voice, written like `speech.tts`."
    )
    stand_ins: StandInSettings = Field(
        default=StandInSettings(), description="How the stand-in providers behave."
    )
    thresholds: dict[str, float] = Field(
        default_factory=dict, description="Limits by figure, as in `{answer.p95: 5}`."
    )

    @property
    def answers(self) -> list[str]:
        return list(dict.fromkeys(turn.answer for turn in self.turns))

    @field_validator("patience")
    @classmethod
    def _is_patient(cls, seconds: float) -> float:
        if seconds <= 0:
            raise ValueError("must be longer than zero")
        return seconds

    @model_validator(mode="after")
    def _has_a_tone_for_each_answer(self) -> Self:
        if len(self.answers) > len(BANDS["expected"]):
            raise ValueError(f"a scenario may have {len(BANDS['expected'])} different answers")
        return self


def read_scenario(file: Path) -> Scenario:
    """A file, or the name of a scenario that comes with Holdless."""
    built_in = BUILT_IN / f"{file}.yaml"
    named = len(file.parts) == 1 and built_in.is_file() and not file.exists()
    return read_file(built_in if named else file, Scenario)
