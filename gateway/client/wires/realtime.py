"""A client of the OpenAI Realtime protocol, with server-side turns."""

import base64
import json
import time
from typing import Any
from urllib.parse import urlencode

from audio.codecs import decode_mulaw, encode_mulaw
from audio.sound import Samples
from gateway.client.tones import Kind
from gateway.client.wires.socket import MULAW_SILENCE, SocketWire

KINDS: dict[str, Kind] = {
    "reply": "phrase",
    "acknowledgement": "phrase",
    "reassurance": "phrase",
    "apology": "apology",
    "question": "expected",
    "result": "expected",
}


class RealtimeClient(SocketWire):
    def __init__(self, url: str, service: str | None = None, key: str | None = None) -> None:
        super().__init__()
        self._url, self._service, self._key = url, service, key

    def press(self, key: str) -> None:
        self._emit("holdless.keys", keys=key)

    async def _open(self, **query: str) -> None:
        query |= {"model": self._service} if self._service else {}
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        await self._connect(f"{self._url}/v1/realtime?{urlencode(query)}", headers)

    def _append(self, audio: str) -> None:
        self._write(f'{{"type":"input_audio_buffer.append","audio":"{audio}"}}')

    def _emit(self, kind: str, **fields: object) -> None:
        self._write(json.dumps({"type": kind, **fields}))


class RealtimeWire(RealtimeClient):
    """Speaks PCMU. With a real voice it asks for Holdless's events, which name each sentence."""

    async def dial(self) -> None:
        await (self._open() if self.ear.tones else self._open(events="1", format="pcmu"))
        pcmu = {"format": {"type": "audio/pcmu"}}
        heard = pcmu | {"turn_detection": {"type": "server_vad"}}
        audio = {"input": heard, "output": pcmu}
        self._emit("session.update", session={"type": "realtime", "audio": audio})
        self._emit("response.create")

    def send(self, frame: Samples | None) -> None:
        self._append(
            MULAW_SILENCE if frame is None else base64.b64encode(encode_mulaw(frame)).decode()
        )

    def _receive(self, message: dict[str, Any]) -> None:
        kind, now = message["type"], time.monotonic()
        if kind == "response.output_audio.delta":
            self.ear.play(decode_mulaw(base64.b64decode(message["delta"])), now)
        elif kind in ("input_audio_buffer.speech_started", "output_audio_buffer.cleared"):
            self.ear.clear(now)
        elif kind == "holdless.event" and (event := message["event"])["type"] in KINDS:
            self.ear.label(KINDS[event["type"]], event["text"], now)
