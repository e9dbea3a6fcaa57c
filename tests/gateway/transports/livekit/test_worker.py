"""`holdless livekit` against a stand-in for a LiveKit server's worker socket."""

import asyncio
import os
import signal
import sys

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from click.testing import CliRunner
from livekit import api
from livekit.protocol import agent, models

from gateway.cli.livekit import command
from gateway.errors import GatewayError
from tests.support.callers import PATIENCE, until
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import HttpError

KEY, SECRET = "the-key", "a-secret-that-is-long-enough-for-hs256"


class LiveKit:
    """Registers a worker and hands it jobs. It has no media, so it lets nobody into a room."""

    def __init__(self):
        self.messages, self.room_tokens = [], []
        self.app = web.Application()
        self.app.add_routes([web.get("/agent", self._worker), web.get("/rtc{rest:.*}", self._room)])

    def sent(self, kind):
        return [getattr(each, kind) for each in self.messages if each.HasField(kind)]

    async def offer(self, job_id):
        job = agent.Job(id=job_id, type=agent.JT_ROOM, room=models.Room(name="lobby"))
        await self._send(availability=agent.AvailabilityRequest(job=job))
        [answer] = await until(lambda: [a for a in self.sent("availability") if a.job_id == job_id])
        if answer.available:
            grants = api.VideoGrants(room_join=True, room="lobby")
            self.token = (
                api.AccessToken(KEY, SECRET).with_identity("a").with_grants(grants).to_jwt()
            )
            await self._send(assignment=agent.JobAssignment(job=job, token=self.token))
        return answer

    async def _send(self, **message):
        await self._socket.send_bytes(agent.ServerMessage(**message).SerializeToString())

    async def _worker(self, request):
        claims = api.TokenVerifier(KEY, SECRET).verify(request.headers["Authorization"].split()[1])
        assert claims.video.agent
        self._socket = web.WebSocketResponse()
        await self._socket.prepare(request)
        async for frame in self._socket:
            message = agent.WorkerMessage.FromString(frame.data)
            if message.HasField("register"):
                await self._send(register=agent.RegisterWorkerResponse(worker_id="w1"))
            self.messages.append(message)
        return self._socket

    async def _room(self, request):
        self.room_tokens.append(request.headers.get("Authorization", "").removeprefix("Bearer "))
        raise web.HTTPUnauthorized


async def test_the_worker_registers_takes_jobs_once_warm_and_outlives_a_failed_room(tmp_path):
    livekit, warm = LiveKit(), asyncio.Event()
    async with providers() as stand_ins, TestServer(livekit.app) as server:
        stand_ins.tts.fault = lambda request: None if warm.is_set() else HttpError(503)
        url = str(server.make_url("").with_scheme("ws"))
        folder = write_desk(
            tmp_path, {".env": f"LIVEKIT_API_KEY={KEY}\nLIVEKIT_API_SECRET={SECRET}"}
        )
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "gateway", "livekit", folder, "--port", "0"),
            env={**os.environ, **environment(stand_ins), "LIVEKIT_URL": url},
            stdout=asyncio.subprocess.PIPE,
        )
        try:
            [registration] = await until(lambda: livekit.sent("register"))
            assert registration.agent_name == "desk"
            refusal = await livekit.offer("too-early")
            assert not refusal.available
            assert not refusal.terminate

            warm.set()
            await process.stdout.readuntil(b"Ready.")
            for job in ("first", "second"):
                assert (await livekit.offer(job)).available
                await until(lambda: livekit.token in livekit.room_tokens)
                await until(lambda job=job: ended(livekit, job))
            process.send_signal(signal.SIGTERM)
            assert await asyncio.wait_for(process.wait(), PATIENCE) == 0
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()


def ended(livekit, job):
    updates = livekit.sent("update_job")
    return any(each.job_id == job and each.status != agent.JS_RUNNING for each in updates)


def test_missing_credentials_are_named(tmp_path):
    unset = dict.fromkeys(["LIVEKIT_API_KEY", "LIVEKIT_API_SECRET"])
    env = {"MODEL_URL": "http://127.0.0.1", "MODEL_KEY": "k", "LIVEKIT_URL": "ws://127.0.0.1"}
    with pytest.raises(GatewayError, match="set LIVEKIT_API_KEY, LIVEKIT_API_SECRET"):
        CliRunner().invoke(
            command, [str(write_desk(tmp_path))], env=env | unset, catch_exceptions=False
        )
