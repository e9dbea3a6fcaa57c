"""The parts of clients' events that we act on.

Everything else is dropped unread. That is how instructions, tools and voices stay the service's.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator
from pydantic_core import from_json

from gateway.call.events import KEYS

MAX_TEXT_CHARACTERS = 4000
MAX_COMMAS = 20_000
"""Megabytes of audio parse at once; megabytes of tiny values would hold up other calls."""

Id = Annotated[str, Field(min_length=1, max_length=128)]
Modalities = Annotated[list[Literal["audio", "text"]], Field(min_length=1, max_length=2)]
ShortText = Annotated[str, Field(max_length=512)]

BetaFormat = Literal["pcm16", "g711_ulaw", "g711_alaw"]
FormatName = Literal["audio/pcm", "audio/pcmu", "audio/pcma"]
_FORMAT_NAMES: dict[BetaFormat, FormatName] = {
    "pcm16": "audio/pcm",
    "g711_ulaw": "audio/pcmu",
    "g711_alaw": "audio/pcma",
}


class RequestError(Exception):
    """One event is refused with an `error` event, and the call goes on."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def parse(data: bytes) -> dict[str, Any]:
    if data.count(b",") > MAX_COMMAS:
        raise RequestError("invalid_event", "The event has too many values.")
    try:
        event = from_json(data)
    except ValueError:
        raise RequestError("invalid_json", "The message is not valid JSON.") from None
    if not isinstance(event, dict):
        raise RequestError("invalid_event", "An event is a JSON object.")
    return event


def id_of(event: dict[str, Any]) -> str | None:
    event_id = event.get("event_id")
    return event_id[:512] if isinstance(event_id, str) else None


class Format(BaseModel):
    type: FormatName = "audio/pcm"
    rate: int | None = None


class TurnDetection(BaseModel):
    type: Literal["server_vad", "semantic_vad"] = "server_vad"


class Output(BaseModel):
    format: Format | None = None


class Input(Output):
    turn_detection: TurnDetection | None = None


class Audio(BaseModel):
    input: Input = Input()
    output: Output = Output()


class SessionSettings(BaseModel):
    type: Literal["realtime"] = "realtime"
    model: ShortText | None = None
    output_modalities: Modalities | None = None
    audio: Audio = Audio()
    # The beta version's names for the same.
    input_audio_format: BetaFormat | None = None
    output_audio_format: BetaFormat | None = None
    modalities: Modalities | None = None
    turn_detection: TurnDetection | None = None

    @model_validator(mode="after")
    def _from_beta(self) -> Self:
        heard, spoken = self.audio.input, self.audio.output
        for side, name in ((heard, self.input_audio_format), (spoken, self.output_audio_format)):
            if name and not side.format:
                side.format = Format(type=_FORMAT_NAMES[name])
        if "turn_detection" in self.model_fields_set - heard.model_fields_set:
            heard.turn_detection = self.turn_detection
        self.output_modalities = self.output_modalities or self.modalities
        return self


class SessionUpdate(BaseModel):
    session: SessionSettings


class Content(BaseModel):
    type: Literal["input_text", "input_audio"]
    text: str = Field("", max_length=MAX_TEXT_CHARACTERS)
    audio: str = ""


class Item(BaseModel):
    """Only the caller's messages: a client may not write the agent's part or a system message."""

    type: Literal["message"] = "message"
    role: Literal["user"]
    id: Id | None = None
    content: list[Content] = Field(min_length=1, max_length=16)


class ItemCreate(BaseModel):
    item: Item


class Identified(BaseModel):
    id: Id | None = None


class ItemHead(BaseModel):
    item: Identified


class PastContent(BaseModel):
    text: str = ""


class PastItem(BaseModel):
    role: Literal["user", "assistant"]
    content: list[PastContent] = Field(max_length=16)


class ItemRestore(BaseModel):
    item: PastItem


class ItemReference(BaseModel):
    item_id: Id


class ItemTruncate(ItemReference):
    content_index: int = 0
    audio_end_ms: int = Field(ge=0, le=10**9)


class ResponseOptions(BaseModel):
    output_modalities: Modalities | None = None
    metadata: dict[ShortText, ShortText] | None = Field(None, max_length=16)
    conversation: Literal["auto"] | None = None
    input: list[Any] | None = Field(None, max_length=0)


class ResponseCreate(BaseModel):
    response: ResponseOptions | None = None


class ResponseCancel(BaseModel):
    response_id: Id | None = None


class Keys(BaseModel):
    keys: str = Field(pattern=f"^[{KEYS}]{{1,64}}$")


class Expiry(BaseModel):
    seconds: int = Field(60, ge=1, le=7200)


class ClientSecretCreate(BaseModel):
    session: SessionSettings = SessionSettings()
    expires_after: Expiry = Expiry()
    caller: str = Field("", max_length=128)
    parameters: dict[ShortText, ShortText] = Field(default_factory=dict, max_length=32)
