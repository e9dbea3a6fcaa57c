"""Whether another call would stay on time: measures this worker, and decides for the gateway."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from statistics import median_low

import numpy as np

from gateway.admission.capacity import Capacity, Latch, Sample, Spacing
from gateway.admission.occupancy import RESOURCES, Occupancy, Weights
from gateway.service.types import Service
from holdless.queues import QUEUES
from subagents.tools.pacing import computed_seconds

logger = logging.getLogger(__name__)

LOOP, MODELS = range(len(RESOURCES))

TYPED = "typed"
"""In the place of a transport: a call that is text in both directions."""
TRANSPORT_WEIGHTS = {TYPED: 0.25, "sip": 1.4, "webrtc": 4.5, "livekit": 4.5}
"""What a call costs the event loop, beside one on a WebSocket."""
LOOP_TARGET, MODEL_TARGET = 0.75, 0.5
"""How busy each may be. A model's requests are long, so callers queue for it much sooner."""
LOOP_CALLS_A_CORE, FEWEST_LOOP_CALLS = 150.0, 20.0
MODEL_CALLS_A_CORE, FEWEST_MODEL_CALLS, MOST_MODEL_CORES = 1.5, 3.0, 8
"""What is expected until something has been measured, and what is taken whatever is measured."""
RECOGNISER_WEIGHT, VOICE_WEIGHT, LANGUAGE_MODEL_WEIGHT = 0.33, 0.12, 0.55

TICK_SECONDS = 0.05
LOOP_SAMPLE_SECONDS, LOOP_SETTLING_SECONDS = 0.3, 4.0
MODEL_SAMPLE_SECONDS, MODEL_SETTLING_SECONDS = 4.0, 20.0


def weights_of(service: Service, transport: str) -> Weights:
    speech, catalog = service.settings.speech, service.catalog
    models = [catalog.models[each.model] for each in catalog.subagents()]
    if service.settings.runs.engine == "temporal":
        models = []
    fronts = (catalog.models[catalog.agents[key].model] for key in service.speakers)
    models += [each for each in fronts if each.model]
    spoken = transport != TYPED
    embedded = (
        RECOGNISER_WEIGHT * (spoken and speech.stt.provider == "local")
        + VOICE_WEIGHT * (spoken and speech.tts.provider == "local")
        + LANGUAGE_MODEL_WEIGHT * any(each.provider == "local" for each in models)
    )
    return TRANSPORT_WEIGHTS.get(transport, 1.0), embedded


class Headroom:
    """`cores` is this worker's share. The other workers' figures come from `occupancy`."""

    def __init__(self, occupancy: Occupancy, cores: float) -> None:
        self._occupancy = occupancy
        self._cores = cores
        core = min(1.0, cores)
        fewest = max(FEWEST_LOOP_CALLS * core, *TRANSPORT_WEIGHTS.values())
        models = max(2.0, MODEL_CALLS_A_CORE * min(cores, MOST_MODEL_CORES))
        self.capacities = (
            Capacity(LOOP_TARGET, LOOP_CALLS_A_CORE * core, fewest, LOOP_SETTLING_SECONDS),
            Capacity(MODEL_TARGET, models, min(models, FEWEST_MODEL_CALLS), MODEL_SETTLING_SECONDS),
        )
        self._latches = [Latch() for _ in RESOURCES]
        self._spacing = Spacing()
        self._ringing = 0.0
        self._publish()

    def admits(self, weights: Weights, *, here: bool) -> bool:
        """A call that is not `here` yet may come to any worker."""
        self._judge(weights)
        own = self._occupancy.own
        fits = np.all((own.load + weights <= own.limit + 1e-6) | np.equal(weights, 0))
        return not self.refuses(weights) and (bool(fits) or not here)

    async def ring(self, weights: Weights) -> bool:
        """Wait for a call's turn to be decided on, or return False at once if it has no chance."""
        own, now, weight = self._occupancy.own, time.monotonic(), weights[LOOP]
        if self.refuses(weights):
            return True
        if self._ringing and own.load[LOOP] + self._ringing + weight > own.limit[LOOP]:
            return False
        wait = self._spacing.wait(weight, self.capacities[LOOP].limit, now)
        if wait:
            self._publish()
            self._ringing += weight
            try:
                await asyncio.sleep(wait)
            finally:
                self._ringing = round(self._ringing - weight, 6)
        return wait is not None

    def refuses(self, weights: Weights) -> bool:
        return bool(np.any(self._occupancy.total.refusing * weights))

    async def watch(self, on_lag: Callable[[float], None]) -> None:
        """Measure for ever. `on_lag` is told the event loop's worst delay in each sample."""
        loop_meter, model_meter = _Meter(_cpu_seconds), _Meter(_model_seconds)
        lags: list[float] = []
        while True:
            due = time.monotonic() + TICK_SECONDS
            await asyncio.sleep(TICK_SECONDS)
            now, load = time.monotonic(), self._occupancy.own.load.tolist()
            lags.append(max(0.0, now - due))
            if not (shares := loop_meter.read(now, LOOP_SAMPLE_SECONDS)):
                continue
            thread, process = shares
            # Embedded models keep the other threads busy, and are judged by their queues.
            use = (thread if load[MODELS] else process) / min(1.0, self._cores)
            self.capacities[LOOP].observe(Sample(load[LOOP], use, median_low(lags)), now)
            if shares := model_meter.read(now, MODEL_SAMPLE_SECONDS):
                # A model uses two cores or more, so on a small machine they wait for each other.
                use = max(*shares, sum(shares) / max(1.0, self._cores / 2))
                self.capacities[MODELS].observe(Sample(load[MODELS], use), now)
            on_lag(max(lags))
            lags.clear()
            self._judge((0.0, 0.0))

    def _judge(self, weights: Weights) -> None:
        self._publish()
        now, total = time.monotonic(), self._occupancy.total
        loads = total.load + self._occupancy.expected(now)
        for index, latch in enumerate(self._latches):
            was_closed, limit = latch.closed, float(total.limit[index])
            latch.admits(weights[index], float(loads[index]), limit, now)
            if latch.closed != was_closed:
                about = {"reason": RESOURCES[index], "calls": self._occupancy.calls()}
                if latch.closed:
                    logger.warning("No headroom: refusing new calls.", extra=about)
                else:
                    logger.info("Taking new calls again.", extra=about)
        self._publish()

    def _publish(self) -> None:
        own = self._occupancy.own
        own.limit[:] = [each.limit for each in self.capacities]
        own.limit[LOOP] *= self._spacing.share(time.monotonic())
        own.refusing[:] = [each.closed for each in self._latches]


class _Meter:
    """Turns running totals of busy seconds into shares of the time."""

    def __init__(self, totals: Callable[[], Sequence[float]]) -> None:
        self._totals = totals
        self._at, self._last = time.monotonic(), totals()

    def read(self, now: float, every: float) -> list[float]:
        if (elapsed := now - self._at) < every:
            return []
        last, self._last, self._at = self._last, self._totals(), now
        return [(new - old) / elapsed for new, old in zip(self._last, last, strict=True)]


def _cpu_seconds() -> tuple[float, float]:
    """Tools that compute give way to calls, so their time is room."""
    return time.thread_time(), time.process_time() - computed_seconds()


def _model_seconds() -> list[float]:
    return [queue.busy_seconds() for queue in QUEUES]
