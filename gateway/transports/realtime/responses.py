"""The agent's speech, grouped into responses.

A response lasts until the agent has finished speaking, or falls silent while a job works. What a
job then asks or reports is a response of its own.
"""

import asyncio
from dataclasses import dataclass, field
from typing import Literal

from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.transports.realtime.conversation import Conversation, Json, message

PAUSE_SECONDS = 0.15
"""A silence this long ends a response while a job works."""
PATIENCE_SECONDS = 15.0
"""A silence this long ends any response."""

_NO_TOKENS = {"text_tokens": 0, "audio_tokens": 0}
NO_USAGE = {
    "input_tokens": 0,
    "output_tokens": 0,
    "total_tokens": 0,
    "input_token_details": _NO_TOKENS | {"cached_tokens": 0},
    "output_token_details": _NO_TOKENS,
}
"""Clients expect every field. What the service's models cost is the operator's business."""

CancelReason = Literal["turn_detected", "client_cancelled"]


@dataclass(slots=True)
class _Response:
    id: str
    as_text: bool
    metadata: dict[str, str] | None
    job: str | None = None
    item: Json | None = None
    sentences: list[str] = field(default_factory=list)
    playing: int = 0
    more_to_come: bool = False
    sounding: bool = False

    @property
    def place(self) -> Json:
        assert self.item
        ids = {"response_id": self.id, "item_id": self.item["id"]}
        return ids | {"output_index": 0, "content_index": 0}

    @property
    def words(self) -> Json:
        return {"text" if self.as_text else "transcript": " ".join(self.sentences)}

    @property
    def modality(self) -> str:
        return "text" if self.as_text else "audio"

    @property
    def words_event(self) -> str:
        return "response.output_text" if self.as_text else "response.output_audio_transcript"


class Responses:
    def __init__(self, conversation: Conversation, *, on_track: bool) -> None:
        self._conversation = conversation
        self._on_track = on_track
        self._open: _Response | None = None
        self._jobs: set[str | None] = set()
        self._sentence: CallEvent | None = None
        self._timer: asyncio.TimerHandle | None = None
        self.last_spoken_id = ""

    @property
    def active_id(self) -> str | None:
        return self._open.id if self._open else None

    @property
    def active_item_id(self) -> str | None:
        return self._open.item["id"] if self._open and self._open.item else None

    @property
    def speaking(self) -> bool:
        return self.active_item_id is not None

    def begin(self, *, as_text: bool, metadata: dict[str, str] | None = None) -> _Response:
        self._open = response = _Response(self._conversation.new_id("resp"), as_text, metadata)
        self._conversation.emit("response.created", response=self._view(response, "in_progress"))
        self._finish_in(PATIENCE_SECONDS)
        return response

    def on_event(self, event: CallEvent, *, as_text: bool) -> None:
        if event.type in AGENT_SPEECH:
            self._sentence = event
            self._say(event, as_text=as_text)
        elif event.type == "job_started":
            self._jobs.add(event.job)
            self._settle()
        elif event.type == "job_ended":
            self._jobs.discard(event.job)
        elif event.type == "speech_ended" and self._open and self._open.playing:
            self._open.playing -= 1
            self._settle()
        elif event.type == "answered":
            self.finish()

    def play(self, chunks: list[bytes]) -> None:
        if not self.speaking and self._sentence:
            # The rest of a sentence, after a sound that proved to be no interruption.
            self._say(self._sentence, as_text=False)
        if (response := self._open) and response.item and not response.as_text:
            if self._on_track and not response.sounding:
                response.sounding = True
                self._conversation.emit("output_audio_buffer.started", response_id=response.id)
            for chunk in chunks:
                self._conversation.emit_audio(chunk, response.place)

    def finish(self, cancelled: CancelReason | None = None) -> None:
        response, self._open = self._open, None
        self._finish_in(None)
        if response is None:
            return
        if response.item:
            self._close_item(response, response.item, "incomplete" if cancelled else "completed")
        view = self._view(response, "cancelled" if cancelled else "completed")
        view["usage"] = NO_USAGE
        if cancelled:
            view["status_details"] = {"type": "cancelled", "reason": cancelled}
        self._conversation.emit("response.done", response=view)
        if response.sounding and not cancelled:
            self._conversation.emit("output_audio_buffer.stopped", response_id=response.id)

    def _say(self, event: CallEvent, *, as_text: bool) -> None:
        job = event.job if event.type in ("question", "result") else None
        previous = self._open
        if previous and (previous.as_text != as_text or (previous.item and previous.job != job)):
            self.finish()
        response = self._open or self.begin(as_text=as_text)
        self._add_item(response)
        self._finish_in(None)
        delta = f" {event.text}" if response.sentences else event.text
        self._conversation.emit(f"{response.words_event}.delta", delta=delta, **response.place)
        response.job = job
        response.sentences.append(event.text or "")
        response.playing += 1
        response.more_to_come = event.data.get("sentence", 0) + 1 < event.data.get("sentences", 0)

    def _settle(self) -> None:
        response = self._open
        if response and response.item and not response.playing:
            over = (self._jobs or response.job) and not response.more_to_come
            self._finish_in(PAUSE_SECONDS if over else PATIENCE_SECONDS)

    def _finish_in(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        loop = asyncio.get_running_loop()
        self._timer = None if seconds is None else loop.call_later(seconds, self.finish)

    def _add_item(self, response: _Response) -> None:
        if response.item:
            return
        emit = self._conversation.emit
        item = message(self._conversation.new_id("item"), "assistant", [], "in_progress")
        response.item, self.last_spoken_id = item, response.id
        emit("response.output_item.added", response_id=response.id, output_index=0, item=item)
        self._conversation.add(item)
        part = {"type": response.modality, **response.words}
        emit("response.content_part.added", part=part, **response.place)

    def _close_item(self, response: _Response, item: Json, status: str) -> None:
        emit, place, words = self._conversation.emit, response.place, response.words
        if not response.as_text:
            emit("response.output_audio.done", **place)
        emit(f"{response.words_event}.done", **words, **place)
        emit("response.content_part.done", part={"type": response.modality, **words}, **place)
        item.update(status=status, content=[{"type": f"output_{response.modality}", **words}])
        emit("response.output_item.done", response_id=response.id, output_index=0, item=item)
        emit("conversation.item.done", item=item)

    def _view(self, response: _Response, status: str) -> Json:
        return {
            "id": response.id,
            "object": "realtime.response",
            "status": status,
            "status_details": None,
            "conversation_id": self._conversation.id,
            "output_modalities": [response.modality],
            "output": [response.item] if response.item else [],
            "metadata": response.metadata,
        }
