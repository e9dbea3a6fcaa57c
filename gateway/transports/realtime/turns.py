"""The caller's spoken turns, as events about the input audio buffer."""

from collections import deque

from gateway.transports.realtime.conversation import Conversation, Json, message


class SpokenTurns:
    """Clients stop their playback on `speech_started`. While the agent speaks, that event is
    therefore held back until the call has judged the sound a real interruption."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._item_id: str | None = None
        self._untranscribed: deque[Json] = deque(maxlen=16)
        self._heard_ms = 0.0
        self._committed_ms = 0.0
        self._unannounced_start: int | None = None
        self._speaking = self._announced = False

    @property
    def buffered(self) -> bool:
        return self._heard_ms > self._committed_ms

    def heard(self, seconds: float) -> None:
        self._heard_ms += seconds * 1000

    def started(self, *, over_agent: bool) -> None:
        self._speaking = True
        self._unannounced_start = int(self._heard_ms)
        if not over_agent:
            self.announce()

    def announce(self) -> None:
        start, self._unannounced_start = self._unannounced_start, None
        if start is not None:
            self._announced = True
            self._emit("speech_started", audio_start_ms=start)
            if not self._speaking:
                self.stopped()

    def stopped(self) -> None:
        self._speaking = False
        if self._announced:
            self._announced = False
            self._emit("speech_stopped", audio_end_ms=int(self._heard_ms))

    def forget_sound(self) -> None:
        """What was held back has ended without interrupting."""
        if not self._speaking:
            self._unannounced_start = None

    def commit(self, item_id: str | None = None) -> None:
        self._item_id = item_id or self._item_id
        self.stopped()
        self._emit("committed", previous_item_id=self._conversation.last_item_id)
        assert self._item_id
        item = message(self._item_id, "user", [{"type": "input_audio", "transcript": None}])
        self._conversation.add(item)
        self._untranscribed.append(item | {"seconds": (self._heard_ms - self._committed_ms) / 1000})
        self.discard()

    def discard(self) -> None:
        self._item_id, self._committed_ms = None, self._heard_ms

    def transcribed(self, text: str) -> None:
        if not self._untranscribed:
            self.announce()
            self.commit()
        self._complete(text)

    def nothing_more_said(self) -> None:
        """Committed audio that held no words still gets its transcript, an empty one."""
        while self._untranscribed:
            self._complete("")

    def _complete(self, text: str) -> None:
        item = self._untranscribed.popleft()
        item["content"][0]["transcript"] = text
        self._conversation.emit(
            "conversation.item.input_audio_transcription.completed",
            item_id=item["id"],
            content_index=0,
            transcript=text,
            usage={"type": "duration", "seconds": item.pop("seconds")},
        )
        self._conversation.emit("conversation.item.done", item=item)

    def _emit(self, what: str, **fields: object) -> None:
        self._item_id = self._item_id or self._conversation.new_id("item")
        self._conversation.emit(f"input_audio_buffer.{what}", item_id=self._item_id, **fields)
