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
    say: str = Field(min_length=1, max_length=500)
    file: Path | None = None
    """A recording of those words, relative to the scenario."""


class Remark(Speech):
    after: Seconds


class HangUp(Part):
    after: Seconds = 0
    within: Seconds = 0
    """A further wait, chosen at random up to this."""
    chance: Share = 1
    abruptly: bool = False


class Turn(Speech):
    pause: Seconds = 0.5
    """Silence before the caller speaks."""
    go_on: Remark | None = None
    """The rest of the request, after a pause in mid-sentence."""
    keys: str = Field("", pattern=r"^[0-9*#]*$")
    delegates: bool = True
    tool: str | None = None
    answer: str = "Here is what I found."
    nudge: Remark | None = None
    """Said while the caller waits, counted from the end of the request."""
    barge_in: Remark | None = None
    """Said over the answer, counted from its start."""
    hang_up: HangUp | None = None
    """Counted from the end of the request."""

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
    delay: Seconds | None = None
    faults: Share = 0


class RecogniserBehaviour(Behaviour):
    streaming: bool = False
    """It transcribes during speech. A gateway needs LiveKit's Deepgram plugin to reach it."""


class ModelBehaviour(Behaviour):
    p99: Seconds | None = None
    """Given, delays vary log-normally, and `delay` is their median."""


class StandInSettings(Part):
    stt: RecogniserBehaviour = RecogniserBehaviour()
    front: ModelBehaviour = ModelBehaviour()
    job: ModelBehaviour = ModelBehaviour()
    tts: Behaviour = Behaviour()
    seconds_per_character: float = Field(0.06, gt=0, le=1)

    def delay(self, name: str) -> float:
        given: float | None = getattr(self, name).delay
        return (
            {"stt": 0.15, "front": 0.3, "job": 4.0, "tts": 0.15}[name] if given is None else given
        )


class Neighbour(Part):
    """Text calls that burden the gateway while the others are measured."""

    does: Literal["arithmetic", "rows", "rambling"]
    calls: int = Field(1, ge=1, le=100)


class Scenario(Part):
    turns: list[Turn] = Field(min_length=1, max_length=1000)
    repeat: int = Field(1, ge=1, le=1000)
    calls: int = Field(10, ge=1, le=MOST_CALLS)
    baseline: int | None = Field(None, ge=1, le=MOST_CALLS)
    """The calls of a first run to compare with. With a neighbour, as many as the run itself."""
    neighbour: Neighbour | None = None
    greeting: bool = True
    """Whether the agent speaks first."""
    patience: Seconds = 20
    """How long the caller waits for an answer."""
    voice: TtsSettings | None = None
    stand_ins: StandInSettings = StandInSettings()
    thresholds: dict[str, float] = Field(default_factory=dict)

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
