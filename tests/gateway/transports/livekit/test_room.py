"""Calls over LiveKit's real audio tracks and job context, in a room that has no server."""

import asyncio
import contextlib
import json
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from livekit import api, rtc
from livekit.agents.testing import fake_job_context
from livekit.agents.utils import http_context

from gateway.client.wires.base import Wire
from gateway.records import store
from gateway.transports.livekit.worker import Cluster, RoomWorker
from tests.gateway.transports.livekit.test_worker import KEY, SECRET
from tests.gateway.transports.watching import all_seats_are_free, events_of_the_call, front_was_told
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import (
    ACKNOWLEDGEMENTS,
    BALANCE,
    GREETING,
    SMALL_TALK,
    Call,
    after,
    delegating_front,
)

pytestmark = pytest.mark.real_time  # LiveKit keeps its own.

APP, PHONE = rtc.ParticipantKind.PARTICIPANT_KIND_STANDARD, rtc.ParticipantKind.PARTICIPANT_KIND_SIP


class Room(rtc.EventEmitter):
    name = "lobby"

    def __init__(self, caller):
        super().__init__()
        self.remote_participants = {caller.identity: caller}
        self.local_participant = self
        self.voice, self.texts, self.handlers, self.subscribed = None, [], {}, False

    def isconnected(self):
        return True

    def register_text_stream_handler(self, topic, handler):
        self.handlers[topic] = handler

    async def publish_track(self, track, options):
        self.voice = track
        return self

    async def wait_for_subscription(self):
        await until(lambda: self.subscribed)

    async def send_text(self, text, **options):
        self.texts.append(json.loads(text))


class Participant(Wire):
    """The job runs in a thread of its own, as it does under a worker."""

    def __init__(self, line, kind=APP, subscribes_after=0):
        super().__init__()
        self._subscribes_after = subscribes_after
        self._worker = RoomWorker(Cluster("", "", ""), line.gateway.switchboard)
        self._source = rtc.AudioSource(8000, 1, queue_size_ms=10_000)
        self._utterances, self._said = asyncio.Queue(), b""
        track = rtc.LocalAudioTrack.create_audio_track("microphone", self._source)
        publication = SimpleNamespace(track=track, source=rtc.TrackSource.SOURCE_MICROPHONE)
        self.sid, self.identity, self.kind = "PA_1", "ana", kind
        self.state = rtc.ParticipantState.PARTICIPANT_STATE_ACTIVE
        self.attributes = {"sip.phoneNumber": "+15550123"}
        self.track_publications = {"microphone": publication}
        self.room = Room(self)

    async def dial(self):
        loop = asyncio.get_running_loop()

        async def job():
            self._job_loop = asyncio.get_running_loop()
            with fake_job_context(room=self.room) as context:
                async with http_context.open():
                    await self._worker.attend(context)
            loop.call_soon_threadsafe(self.ended.set)

        threading.Thread(target=asyncio.run, args=[job()], daemon=True).start()
        await until(lambda: self.room.voice)
        await asyncio.sleep(self._subscribes_after)
        self._stream = rtc.AudioStream(self.room.voice, sample_rate=8000, frame_size_ms=20)
        self._tasks = [asyncio.create_task(each) for each in (self._listen(), self._talk())]
        self.room.subscribed = True

    def in_room(self, function, *arguments):
        self._job_loop.call_soon_threadsafe(function, *arguments)

    def send(self, frame):
        """LiveKit keeps its own time, and would put silence before any frame that came late."""
        if frame is not None:
            self._said += frame.tobytes()
        elif self._said:
            self._utterances.put_nowait(self._said)
            self._said = b""

    def press(self, key):
        self.in_room(self.room.emit, "sip_dtmf_received", rtc.SipDTMF(0, key, self))

    async def hang_up(self, *, abruptly=False):
        with contextlib.suppress(RuntimeError):
            self.in_room(self.room.emit, "participant_disconnected", self)
        await until(self.ended.is_set)
        for task in self._tasks:
            task.cancel()
        await self._stream.aclose()

    async def _listen(self):
        async for event in self._stream:
            self.ear.play(np.frombuffer(event.frame.data, np.int16), time.monotonic())

    async def _talk(self):
        while True:
            pcm = await self._utterances.get()
            await self._source.capture_frame(rtc.AudioFrame(pcm, 8000, 1, len(pcm) // 2))


async def test_a_call_in_a_room_is_delegated_and_interrupted():
    async with desk(delegating_front, after(0.5)) as line:
        line.tones.lengths[BALANCE] = 30
        caller = await line.call(participant := Participant(line, subscribes_after=1))
        assert caller.heard == [GREETING]
        await caller.say("What is my balance?")
        await caller.starts_hearing(*ACKNOWLEDGEMENTS)
        await caller.starts_hearing(BALANCE)
        await caller.say("Wait, when do you close?")
        await caller.starts_hearing(SMALL_TALK)
        await caller.hang_up()
        await all_seats_are_free(line)
    assert BALANCE in caller.cut
    assert "What is my balance?" in [event.get("text") for event in participant.room.texts]
    assert "ask_accounts" not in json.dumps(participant.room.texts)


async def test_only_the_callers_chat_and_keys_reach_the_agent():
    async def chunks(*parts):
        for part in parts:
            yield part

    async with desk() as line:
        caller = await line.call(participant := Participant(line), greeted=False)
        await caller.starts_hearing(GREETING)
        await caller.hears_quiet(0.5)
        chat = participant.room.handlers["lk.chat"]
        participant.in_room(chat, chunks("I am a bystander."), "bo")
        participant.in_room(chat, chunks("When do ", "you close?"), "ana")
        await front_was_told(line, "When do you close?")
        caller.press("42#")
        await front_was_told(line, "42")
        assert not any("bystander" in json.dumps(each.messages) for each in line.front_prompts)


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        (None, "connected"),
        ({"sip_status_code": "486", "sip_transfer_reason": "STR_REJECTED"}, "busy"),
        ({"sip_status_code": "180", "sip_transfer_reason": "STR_RINGING_TIMEOUT"}, "unanswered"),
    ],
)
async def test_a_phone_is_transferred_and_hung_up_through_the_api(fault, outcome, monkeypatch):
    requests = {}

    async def twirp(request):
        requests[request.match_info["method"]] = await request.read()
        if fault and request.match_info["method"] == "TransferSIPParticipant":
            error = {"code": "unavailable", "msg": "failed", "meta": fault}
            return web.json_response(error, status=429)
        return web.Response(content_type="application/protobuf")

    app = web.Application()
    app.router.add_post("/twirp/{service}/{method}", twirp)
    files = {"service.yaml": {"transfers": {"reception": "+15550100"}}}
    transfer = Call("transfer_call", {"destination": "reception"})
    async with TestServer(app) as server, desk(lambda prompt: transfer, files=files) as line:
        monkeypatch.setenv("LIVEKIT_URL", str(server.make_url("")))
        monkeypatch.setenv("LIVEKIT_API_KEY", KEY)
        monkeypatch.setenv("LIVEKIT_API_SECRET", SECRET)
        caller = await line.call(Participant(line, PHONE), greeted=False)
        await caller.starts_hearing(GREETING)
        await caller.hears_quiet(1)
        await caller.say("I would like a person.")
        [record] = await until(lambda: list(store.folder_of(line.service).rglob("*.jsonl")))
        await until(lambda: f'"{outcome}"' in record.read_text(), record.read_text)
        await caller.hang_up()
        events = await events_of_the_call(line)
    asked = api.TransferSIPParticipantRequest.FromString(requests["TransferSIPParticipant"])
    assert (asked.participant_identity, asked.transfer_to) == ("ana", "tel:+15550100")
    assert asked.play_dialtone
    assert api.RoomParticipantIdentity.FromString(requests["RemoveParticipant"]).room == "lobby"
    assert outcome in [each.get("outcome") for each in events]
