"""The gateway's place among a LiveKit server's agent workers."""

import asyncio
import contextvars
import logging
import math
import os
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from aiohttp import web
from livekit import rtc
from livekit.agents import AgentServer, AutoSubscribe, JobContext, JobExecutorType, JobRequest

from audio.metronome import Metronome
from gateway.admission.refusals import Refused
from gateway.admission.switchboard import Switchboard
from gateway.transports.livekit.line import RoomLine
from gateway.transports.livekit.room import Room
from holdless.tasks import TaskSet

logger = logging.getLogger(__name__)

JOIN_SECONDS = 30.0


@dataclass(frozen=True, slots=True)
class Cluster:
    url: str
    api_key: str
    api_secret: str = field(repr=False)
    agent_name: str = ""
    """With none, LiveKit sends the agent to every new room."""

    def install(self, app: web.Application, switchboard: Switchboard) -> None:
        app.cleanup_ctx.append(RoomWorker(self, switchboard).serving)


class RoomWorker:
    def __init__(self, cluster: Cluster, switchboard: Switchboard) -> None:
        self._cluster = cluster
        self._switchboard = switchboard
        self._loop = asyncio.get_running_loop()
        self._metronome = Metronome()

    async def serving(self, app: web.Application) -> AsyncIterator[None]:
        cluster = self._cluster
        # LiveKit would load 250 MB of turn detection that no call uses.
        os.environ.setdefault("LIVEKIT_AGENTS_PRELOAD_LOCAL_INFERENCE", "0")
        server = AgentServer(
            ws_url=cluster.url,
            api_key=cluster.api_key,
            api_secret=cluster.api_secret,
            job_executor_type=JobExecutorType.THREAD,
            multiprocessing_context="spawn",
            num_idle_processes=1,
            initialize_process_timeout=60,
            load_fnc=self._measure_load,
            load_threshold=math.inf,  # The gateway's own limits decide, in `_consider`.
            max_retry=sys.maxsize,
            host="127.0.0.1",
            port=0,
        )
        server.rtc_session(self.attend, agent_name=cluster.agent_name, on_request=self._consider)
        server.on("worker_registered", lambda *_: logger.info("Registered with LiveKit."))
        owner = TaskSet()
        owner.start(server.run())
        yield
        await server.aclose()
        await owner.aclose(grace=0)

    async def attend(self, job: JobContext) -> None:
        """Runs in the job's own thread."""
        # LiveKit Cloud would otherwise be sent the whole process's logs.
        job.init_recording({"audio": False, "transcript": False, "traces": False, "logs": False})
        try:
            async with asyncio.timeout(JOIN_SECONDS):
                await job.connect(auto_subscribe=AutoSubscribe.AUDIO_ONLY)
                room = Room(job, await job.wait_for_participant(), self._loop)
        except (rtc.ConnectError, TimeoutError, RuntimeError) as error:
            logger.warning("No caller was reached in a LiveKit room (%s).", type(error).__name__)
        else:
            # In the job's context, a plugin would take the HTTP session of the job's loop.
            outside = contextvars.Context()
            call = outside.run(asyncio.run_coroutine_threadsafe, self._hold(room), self._loop)
            await asyncio.wrap_future(call)
        finally:
            job.shutdown("call ended")

    async def _consider(self, request: JobRequest) -> None:
        try:
            self._switchboard.promise(self._switchboard.choose(None), "livekit")
        except Refused:
            await request.reject(terminate=False)  # Another worker may take it.
        else:
            await request.accept(attributes={"lk.agent.state": "listening"})

    async def _hold(self, room: Room) -> None:
        service = self._switchboard.choose(None)
        try:
            with self._switchboard.admit(service, "livekit", promised=True) as seat:
                await RoomLine(room, seat).run(self._metronome)
        except Refused:
            if not (overflow := service.settings.limits.overflow) or (
                await room.transfer(overflow) != "connected"
            ):
                await room.hang_up()

    def _measure_load(self, server: AgentServer) -> float:
        if self._switchboard.draining:
            return 1.0
        limit = self._switchboard.choose(None).settings.limits.max_calls
        return min(1.0, len(server.active_jobs) / limit)
