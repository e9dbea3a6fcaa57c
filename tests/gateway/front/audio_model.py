"""A stand-in Realtime server. Every event, either way, is checked against the openai models."""

import base64
import contextlib
import itertools
import json

import numpy as np
from openai.types.realtime import RealtimeClientEvent, RealtimeServerEvent
from pydantic import TypeAdapter
from websockets.asyncio.server import serve

from tests.support.scripts import Call

RATE = 24_000
CLIENT_EVENT, SERVER_EVENT = TypeAdapter(RealtimeClientEvent), TypeAdapter(RealtimeServerEvent)
PAUSE = np.zeros(RATE // 5, np.int16)


class AudioModel:
    """`script(response)` gives sentences and calls, or None to drop the connection."""

    def __init__(self, script):
        self.script, self.tones = script, None
        self.responses, self.faults = [], []
        self._numbers = itertools.count()

    @contextlib.asynccontextmanager
    async def serving(self):
        async with serve(self._session, "127.0.0.1", 0, max_size=None) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
            yield self
        assert not self.faults

    async def _session(self, socket):
        async for message in socket:
            try:
                event = json.loads(message)
                CLIENT_EVENT.validate_python(event)
                if event["type"] == "response.create":
                    self.responses.append(event["response"])
                    if (steps := self.script(event["response"])) is None:
                        return
                    for each in self._respond(event["response"], steps):
                        each["event_id"] = f"event_{next(self._numbers)}"
                        SERVER_EVENT.validate_python(each)
                        await socket.send(json.dumps(each))
            except ValueError as fault:
                self.faults.append(fault)

    def _respond(self, request, steps):
        response = {"id": f"resp_{next(self._numbers)}", "metadata": request["metadata"]}
        place = {"response_id": response["id"], "output_index": 0}
        yield {"type": "response.created", "response": response | {"status": "in_progress"}}
        if sentences := [step for step in steps if isinstance(step, str)]:
            yield from self._speak(sentences, place | {"item_id": "item_0", "content_index": 0})
        for call in (step for step in steps if isinstance(step, Call)):
            item = {"type": "function_call", "name": call.name, "call_id": response["id"]}
            yield {"type": "response.output_item.added", "item": item | {"arguments": ""}, **place}
            item["arguments"] = json.dumps(call.arguments)
            yield {"type": "response.output_item.done", "item": item, **place}
        yield {"type": "response.done", "response": response | {"status": "completed"}}

    def _speak(self, sentences, place):
        """As with the real service, the transcript runs ahead and the audio has no marks."""
        transcript = " ".join(sentences)
        pieces = [part for s in sentences for part in (self.tones.of(s).sound(RATE).samples, PAUSE)]
        chunks = np.array_split(np.concatenate(pieces), 4 * len(sentences))
        for start, chunk in itertools.zip_longest(range(0, len(transcript), 16), chunks):
            if start is not None:
                words = transcript[start : start + 16]
                yield {"type": "response.output_audio_transcript.delta", "delta": words, **place}
            if chunk is not None:
                audio = base64.b64encode(chunk.tobytes()).decode()
                yield {"type": "response.output_audio.delta", "delta": audio, **place}
        yield {"type": "response.output_audio_transcript.done", "transcript": transcript, **place}
        yield {"type": "response.output_audio.done", **place}
