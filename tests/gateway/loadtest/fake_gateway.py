"""A Twilio gateway with known delays, whose nth call shows the nth of some known faults."""

import asyncio
import base64
import contextlib
import json
import time

import numpy as np
from aiohttp import web
from twilio.request_validator import RequestValidator

from audio.codecs import decode_mulaw, encode_mulaw

TOKEN, PUBLIC_URL = "fake-token", "https://fake.example/line"
END_OF_TURN_FRAMES = 5
ACKNOWLEDGE_AFTER, ANSWER_AFTER, STOP_AFTER = 0.4, 1.8, 0.3
GAP = 0.2


class FakeGateway:
    def __init__(self, tones, answer, faults):
        self.tones, self.answer, self.faults = tones, answer, list(faults)
        self.truth = {"first_sound": [], "answer": [], "barge_in_stop": []}
        self.events, self.hears_speech = [], False

    @contextlib.asynccontextmanager
    async def listening(self):
        app = web.Application()
        app.add_routes([web.post("/twilio/voice", self._voice), web.get("/media", self._media)])
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()

    async def _voice(self, request):
        _check(request, f"{PUBLIC_URL}/twilio/voice", dict(await request.post()))
        if (fault := self.faults.pop(0) if self.faults else "") == "refuses":
            return web.Response(text="<Response><Reject/></Response>")
        parameter = f'<Parameter name="fault" value="{fault}"/>'
        stream = f'<Stream url="wss://fake.example/line/media">{parameter}</Stream>'
        return web.Response(text=f"<Response><Connect>{stream}</Connect></Response>")

    async def _media(self, request):
        _check(request, "wss://fake.example/line/media", {})
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.receive()
        start = (await socket.receive_json())["start"]
        self.call = _Call(self, socket, start["streamSid"], start["customParameters"]["fault"])
        await self.call.listen()
        return socket


class _Call:
    def __init__(self, gateway, socket, stream_sid, fault):
        self.gateway, self.socket, self.stream_sid, self.fault = gateway, socket, stream_sid, fault
        self.answering = False

    async def listen(self):
        quiet, last_speech, tasks = END_OF_TURN_FRAMES, 0, []
        async for message in self.socket:
            if (event := json.loads(message.data))["event"] != "media":
                self.gateway.events.append(event)
            elif np.ptp(decode_mulaw(base64.b64decode(event["media"]["payload"]))) > 0:
                if quiet >= END_OF_TURN_FRAMES:
                    tasks.append(asyncio.create_task(self._caller_began(time.monotonic())))
                quiet, last_speech = 0, time.monotonic()
            elif (quiet := quiet + 1) == END_OF_TURN_FRAMES and not self.answering:
                tasks.append(asyncio.create_task(self._respond(last_speech)))
        for task in tasks:
            task.cancel()

    async def send(self, event, **fields):
        await self.socket.send_json({"event": event, "streamSid": self.stream_sid, **fields})

    async def say(self, text, part=slice(None)):
        audio = encode_mulaw(self.gateway.tones.of(text).sound(8000).samples[part])
        await self.send("media", media={"payload": base64.b64encode(audio).decode()})

    async def _caller_began(self, began):
        self.gateway.hears_speech = True
        if self.answering:
            await self._wait(began, STOP_AFTER, "barge_in_stop")
            await self.send("clear")
        elif self.fault == "talks over":
            await asyncio.sleep(0.5)
            await self.say("Well.")

    async def _respond(self, asked):
        if self.fault == "drops":
            await self.socket.close()
            return
        if self.fault != "does not acknowledge":
            await self._wait(asked, ACKNOWLEDGE_AFTER, "first_sound")
            await self.say("It is pending." if self.fault == "says pending" else "One second.")
        if self.fault == "loses":
            return
        await self._wait(asked, ANSWER_AFTER, "answer")
        self.answering = True
        if self.fault == "apologises":
            await self.say("Sorry.")
        elif self.fault == "stutters":
            await self.say(self.gateway.answer, slice(800))
            await asyncio.sleep(0.1 + GAP)
            await self.say(self.gateway.answer, slice(800, None))
        else:
            for _ in range(2 if self.fault == "doubles" else 1):
                await self.say(self.gateway.answer)

    async def _wait(self, since, seconds, name):
        await asyncio.sleep(since + seconds - time.monotonic())
        self.gateway.truth[name].append(time.monotonic() - since)


def _check(request, url, form):
    if not RequestValidator(TOKEN).validate(url, form, request.headers["X-Twilio-Signature"]):
        raise web.HTTPForbidden
