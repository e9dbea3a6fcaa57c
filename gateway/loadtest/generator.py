"""Places a run's calls, in this process or in several."""

import asyncio
import itertools
import math
import multiprocessing
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection

from audio.metronome import Metronome
from gateway.client.caller import Caller
from gateway.client.ear import Ear
from gateway.client.target import Target
from gateway.client.wires.base import CallRefused, Unreachable
from gateway.errors import GatewayError
from gateway.loadtest.conversation import ScenarioPlayer
from gateway.loadtest.judge import CallResult, Exchange, TurnResult, judge, judge_turn
from gateway.loadtest.loop import run_loop
from gateway.loadtest.scenario import Scenario, Turn
from gateway.loadtest.speech import Sounds
from gateway.loadtest.standins.workload import tones_for

CLOCK_PHASES = 5
LONGEST_DEFAULT_RAMP = 8.0


@dataclass(frozen=True, slots=True)
class Load:
    calls: int
    ramp: float | None = None
    """Seconds over which the calls start, evenly."""
    rate: float | None = None
    """Calls a second, arriving at random, in place of a ramp."""
    duration: float | None = None
    """Seconds for which each call goes on taking turns, in place of the scenario's `repeat`."""
    processes: int = 1

    def arrivals(self) -> list[float]:
        if self.rate:
            draw = random.Random(0).expovariate
            return list(itertools.accumulate(draw(self.rate) for _ in range(self.calls)))
        ramp = min(LONGEST_DEFAULT_RAMP, self.calls * 0.8) if self.ramp is None else self.ramp
        return [ramp * number / self.calls for number in range(self.calls)]


@dataclass(frozen=True, slots=True)
class LoadPlan:
    target: Target
    scenario: Scenario
    sounds: Sounds
    by_tones: bool
    """Whether the gateway speaks through the stand-ins."""
    load: Load
    share: int = 0
    """Which of `load.processes` this is."""


@dataclass(frozen=True, slots=True)
class Dialled:
    """A call is being placed."""


@dataclass(frozen=True, slots=True)
class GeneratorLag:
    """How one generating process kept up."""

    lateness: Counter[int]
    cpu_share: float


Progress = Dialled | TurnResult | CallResult | GeneratorLag


async def generate(plan: LoadPlan, tell: Callable[[Progress], None]) -> None:
    """Place the calls, and tell of each turn and each call as it ends."""
    plan.target.wire()  # Loads the protocol's libraries before any time counts.
    clock, began, cpu = Metronome(CLOCK_PHASES, math.inf), time.monotonic(), time.process_time()

    def idle() -> None:
        """Keeps the clock running, since the stand-ins in this process may be late too."""

    clock.add(idle)
    try:
        if plan.load.processes > 1 and plan.share == 0:
            await _generate_in_processes(plan, tell)
        else:
            await _place_calls(plan, clock, tell)
    finally:
        clock.remove(idle)
    tell(GeneratorLag(clock.lateness, (time.process_time() - cpu) / (time.monotonic() - began)))


async def _place_calls(plan: LoadPlan, clock: Metronome, tell: Callable[[Progress], None]) -> None:
    arrivals = list(enumerate(plan.load.arrivals()))
    began = time.monotonic()
    async with asyncio.TaskGroup() as calls:
        for number, arrival in arrivals[max(0, plan.share - 1) :: plan.load.processes]:
            await asyncio.sleep(began + arrival - time.monotonic())
            calls.create_task(_place_call(plan, number, clock, tell))


async def _place_call(
    plan: LoadPlan, number: int, clock: Metronome, tell: Callable[[Progress], None]
) -> None:
    ear = Ear(tones_for(plan.scenario) if plan.by_tones else None)
    caller = Caller(plan.target.wire(), ear, clock)
    conversation = ScenarioPlayer(caller, plan.scenario, plan.sounds, seed=number)

    def on_turn(exchange: Exchange) -> None:
        tell(judge_turn(exchange, caller.played[exchange.first_heard :]))

    tell(Dialled())
    start = time.monotonic()
    try:
        await caller.dial()
        await conversation.hold(_turns(plan, start), on_turn)
        turns, now = judge(conversation.exchanges, caller.played), time.monotonic()
        result = CallResult(start, now, "completed", turns=turns)
        if caller.ended:
            result = replace(result, state="dropped", reason=caller.wire.fault or "It hung up.")
    except CallRefused as error:
        result = CallResult(start, start, "refused", str(error))
    except Unreachable as error:
        result = CallResult(start, start, "unreachable", str(error))
    finally:
        await caller.hang_up(abruptly=conversation.abrupt)
    tell(result)


def _turns(plan: LoadPlan, start: float) -> Iterator[Turn]:
    if plan.load.duration is None:
        return iter(plan.scenario.turns * plan.scenario.repeat)
    end = start + plan.load.duration
    later = itertools.islice(itertools.cycle(plan.scenario.turns), 1, None)
    return itertools.chain(
        plan.scenario.turns[:1], itertools.takewhile(lambda _: time.monotonic() < end, later)
    )


async def _generate_in_processes(plan: LoadPlan, tell: Callable[[Progress], None]) -> None:
    context, loop = multiprocessing.get_context("spawn"), asyncio.get_running_loop()

    async def follow(share: int, threads: ThreadPoolExecutor) -> None:
        ours, theirs = context.Pipe(duplex=False)
        worker = context.Process(target=_work, args=(replace(plan, share=share), theirs))
        try:
            await loop.run_in_executor(threads, worker.start)
            theirs.close()
            while not isinstance(
                news := await loop.run_in_executor(threads, ours.recv), GeneratorLag
            ):
                tell(news)
            tell(news)
        except EOFError:
            raise GatewayError("A generating process died, so the run is void.") from None
        finally:
            if worker.pid:
                worker.kill()
                worker.join()

    with ThreadPoolExecutor(plan.load.processes) as threads:
        try:
            async with asyncio.TaskGroup() as workers:
                for share in range(1, plan.load.processes + 1):
                    workers.create_task(follow(share, threads))
        except* GatewayError as errors:
            raise errors.exceptions[0] from None


def _work(plan: LoadPlan, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    run_loop(generate(plan, pipe.send))
