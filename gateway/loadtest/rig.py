"""A gateway, a scenario and perhaps the stand-ins, ready for one run after another."""

import asyncio
import contextlib
import socket
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gateway.client.target import Protocol, Target
from gateway.errors import GatewayError
from gateway.loadtest import neighbour
from gateway.loadtest.figures import Figures, Observations, summarise
from gateway.loadtest.generator import Dialled, GeneratorLag, Load, LoadPlan, Progress, generate
from gateway.loadtest.judge import TurnResult
from gateway.loadtest.launch import Launched, free_port, holdless, launch, running
from gateway.loadtest.scenario import Scenario
from gateway.loadtest.speech import Sounds
from gateway.loadtest.staging import stage, stand_in_sections
from gateway.loadtest.standins.workload import Workload

RECORDS_FLUSH_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Rig:
    target: Target
    scenario: Scenario
    sounds: Sounds
    workload: Workload | None = None
    gateway: Launched | None = None

    async def warm_up(self) -> None:
        """One short call, so that what a gateway loads on first use counts in no figure."""
        await self.alone(turns=self.scenario.turns[:1], repeat=1).run(Load(1), faults=False)

    def alone(self, **changes: object) -> "Rig":
        """With no neighbour."""
        return replace(
            self, scenario=self.scenario.model_copy(update={"neighbour": None} | changes)
        )

    async def run(
        self,
        load: Load,
        on_progress: Callable[[Observations], None] = lambda seen: None,
        *,
        faults: bool = True,
    ) -> Figures:
        seen = Observations(time.monotonic())

        def tell(news: Progress) -> None:
            if isinstance(news, Dialled):
                seen.dialled += 1
            elif isinstance(news, TurnResult):
                seen.turns.append(news)
            elif isinstance(news, GeneratorLag):
                seen.efforts.append(news)
            else:
                seen.calls.append(news)
            on_progress(seen)

        beside = None
        async with contextlib.AsyncExitStack() as stack:
            if self.gateway and (bad := self.scenario.neighbour):
                disturbance = neighbour.Disturbance(bad, self.gateway.url)
                beside = await stack.enter_async_context(disturbance)
            if self.workload:
                self.workload.faulty, self.workload.faults_dealt = faults, 0
            if self.gateway:
                watch = self.gateway.meter.watch(lambda: seen.live)
                seen.samples = await stack.enter_async_context(watch)
            plan = LoadPlan(self.target, self.scenario, self.sounds, bool(self.workload), load)
            await generate(plan, tell)
        seen.end = time.monotonic()
        if self.gateway:
            await asyncio.sleep(RECORDS_FLUSH_SECONDS)
            seen.stages = await asyncio.to_thread(
                self.gateway.take_stage_times, neighbour.SERVICE.name
            )
        elif all(call.state == "unreachable" for call in seen.calls):
            raise GatewayError(seen.calls[0].reason)
        about = {"protocol": self.target.protocol, "stand_ins": self._stand_ins()}
        return summarise(seen) | about | {"neighbour": beside}

    def _stand_ins(self) -> Figures | None:
        if not self.workload:
            return None
        names = ("stt", "front", "job", "tts")
        delays = {name: self.scenario.stand_ins.delay(name) for name in names}
        return {"delays": delays, "faults_dealt": self.workload.faults_dealt}


@dataclass(frozen=True, slots=True)
class ServiceUnderTest:
    """A service to start a gateway for."""

    folders: Sequence[Path]
    """Its own folder, then those of the services that it uses."""
    model_names: Sequence[str]
    protocol: Protocol = "twilio"
    own_models: bool = False
    workers: int = 1
    turn_taking: Mapping[str, float] | None = None
    sections: Mapping[str, Any] | None = None
    """Put into the copy's `service.yaml`. With `runs`, a worker is started too."""


@contextlib.asynccontextmanager
async def serve(
    subject: ServiceUnderTest, scenario: Scenario, sounds: Sounds
) -> AsyncIterator[Rig]:
    """Serve a copy of a service with `holdless serve`, on the stand-ins or on its own models."""
    async with contextlib.AsyncExitStack() as stack:
        copies = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="holdless-load-")))
        workload, sections = None, dict(subject.sections or {})
        if subject.protocol == "webrtc":
            sections["transports"] = {"webrtc": {"addresses": ["127.0.0.1"]}}
        if not subject.own_models:
            workload = Workload(scenario, sounds)
            await stack.enter_async_context(workload.stand_ins)
            url = workload.stand_ins.url
            streaming = scenario.stand_ins.stt.streaming
            sections |= stand_in_sections(
                url, subject.model_names, subject.turn_taking, streaming=streaming
            )
        await asyncio.to_thread(stage, subject.folders, copies, sections)
        name, sip_port = subject.folders[0].name, free_port(socket.SOCK_DGRAM)
        command = holdless("serve", copies / name, "--workers", subject.workers)
        if scenario.neighbour:
            command.append(str(await stack.enter_async_context(neighbour.staged(copies))))
        if subject.protocol == "sip":
            command += ["--sip-port", str(sip_port)]
        if "runs" in sections:
            worker = holdless("worker", copies / name)
            await stack.enter_async_context(running(worker, copies / ".worker.log", {}))
        gateway = await stack.enter_async_context(launch(command))
        url = f"sip://127.0.0.1:{sip_port}" if subject.protocol == "sip" else gateway.url
        # Twilio's caller dials a number, and gets the first service that lists none.
        chosen = name if scenario.neighbour and subject.protocol != "twilio" else None
        yield Rig(Target(url, subject.protocol, chosen), scenario, sounds, workload, gateway)
