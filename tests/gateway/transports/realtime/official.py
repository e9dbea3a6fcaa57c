"""OpenAI's own client. It checks nothing itself, so every event is checked against its models."""

import asyncio
import base64
import contextlib
import json

import openai
from openai.types.realtime import RealtimeServerEvent
from pydantic import TypeAdapter
from websockets.exceptions import ConnectionClosedOK

from tests.support.callers import until

EVENTS = TypeAdapter(RealtimeServerEvent)


class OfficialClient:
    def __init__(self, connection):
        self.connection = connection
        self.events = []
        self._next = 0
        self.reader = asyncio.create_task(self._read())

    @property
    def types(self):
        return [event.type for event in self.events]

    def audio(self, response):
        deltas = (each for each in self.events if each.type == "response.output_audio.delta")
        return b"".join(
            base64.b64decode(each.delta) for each in deltas if each.response_id == response.id
        )

    async def next(self, kind):
        """The first event of that type after the one that was last waited for."""
        await until(
            lambda: kind in self.types[self._next :] or self.reader.done(), lambda: self.types
        )
        if self.reader.done():
            self.reader.result()
        self._next = self.types.index(kind, self._next) + 1
        return self.events[self._next - 1]

    async def response(self):
        return (await self.next("response.done")).response

    async def update(self, **session):
        await self.connection.session.update(session={"type": "realtime", **session})
        return (await self.next("session.updated")).session

    async def append(self, data):
        await self.connection.input_audio_buffer.append(audio=base64.b64encode(data).decode())

    async def write(self, text, **response):
        content = [{"type": "input_text", "text": text}]
        item = {"type": "message", "role": "user", "content": content}
        await self.connection.conversation.item.create(item=item)
        await self.connection.response.create(response=response)

    async def _read(self):
        with contextlib.suppress(ConnectionClosedOK):
            while True:
                event = json.loads(await self.connection.recv_bytes())
                self.events.append(EVENTS.validate_python(event, strict=True))


def words_of(response):
    content = response.output[0].content[0]
    return content.text or content.transcript


@contextlib.asynccontextmanager
async def official_client(url, model="desk", api_key="unchecked on loopback"):
    async with (
        openai.AsyncOpenAI(base_url=f"{url}/v1", api_key=api_key) as sdk,
        sdk.realtime.connect(model=model) as connection,
    ):
        client = OfficialClient(connection)
        await client.next("session.created")
        yield client
    await client.reader
    assert len({event.event_id for event in client.events}) == len(client.events)
