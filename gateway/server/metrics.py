"""Prometheus metrics. Labels come from the configuration and from fixed words, never from speech.

With several workers, `PROMETHEUS_MULTIPROC_DIR` is set before they start, and any of them reports
the sum.
"""

import asyncio
import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

import psutil
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from gateway.admission.occupancy import RESOURCES, Occupancy
from gateway.call.events import INTERNAL_ERROR, CallEvent

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

_WAITS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 30)
_LENGTHS = (0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)
_LAGS = (0.001, 0.005, 0.02, 0.05, 0.1, 0.25, 1)


class Metrics:
    def __init__(self, occupancy: Occupancy, services: Sequence[str]) -> None:
        self._registry = CollectorRegistry()
        shared = SHARED_FOLDER in os.environ
        self._own = CollectorRegistry() if shared else self._registry
        if shared:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        self._registry.register(_Live(occupancy, services))

        self.calls = self._counter("calls", "Calls answered.", "transport")
        self.refused = self._counter("calls_refused", "Calls turned down.", "reason")
        self.placed = self._counter("calls_placed", "Outbound calls ended.", "disposition")
        self.failed = self._counter("calls_failed", "Calls ended by a fault in the gateway.")
        self.jobs = self._counter("jobs", "Jobs ended.", "tool", "status")
        self.interventions = self._counter("interventions", "Corrections of a model.", "what")
        self.apologies = self._counter("apologies", "Apologies that callers heard.")
        self.transfers = self._counter("transfers", "Transfers to a person.", "outcome")
        self.tokens = self._counter("tokens", "Model tokens.", "model", "direction")
        self.cached = self._counter("cached_tokens", "Input tokens read from a cache.", "model")
        self.reasoned = self._counter("reasoning_tokens", "Output tokens of reasoning.", "model")
        self.reloads = self._counter("reloads", "Reloads, counted by each worker.", "outcome")
        speech = ("model", "stage")
        self.speech_seconds = self._counter("speech_seconds", "Audio heard or made.", *speech)
        self.speech_characters = self._counter("speech_characters", "Text voiced.", "model")
        self.record_faults = self._counter("record_faults", "Failed writes and posts of records.")
        self._deliveries = self._counter("outbox", "What became of attempts.", "kind", "result")
        self._outcomes = self._counter("outcomes", "Declared outcomes of calls.", "status")
        self._cost = self._counter("cost", "What ended calls cost.", "name", "currency")
        self._unpriced = self._counter("unpriced", "Usage that has no price.", "name", "unit")
        self._waiting = self._outbox_gauge("waiting", "Deliveries still to be made.")
        self._oldest = self._outbox_gauge("oldest_seconds", "The age of the oldest of them.")
        self.latency = self._histogram("latency_seconds", "Time by stage.", _WAITS, "stage")
        self.job_seconds = self._histogram("job_seconds", "Length of jobs.", _LENGTHS, "tool")
        self.call_seconds = self._histogram("call_seconds", "Length of calls.", _LENGTHS)
        self._lag = Histogram(
            "holdless_loop_lag_seconds", "Event loop delay.", buckets=_LAGS, registry=self._own
        )
        self._tasks = Gauge(
            "holdless_tasks", "Asyncio tasks.", multiprocess_mode="livesum", registry=self._own
        )
        self._count_tasks_at = 0.0

    async def render(self) -> bytes:
        self._tasks.set(len(asyncio.all_tasks()))
        return await asyncio.to_thread(generate_latest, self._registry)

    def note_lag(self, seconds: float) -> None:
        self._lag.observe(seconds)
        if time.monotonic() >= self._count_tasks_at:
            self._count_tasks_at = time.monotonic() + 1
            self._tasks.set(len(asyncio.all_tasks()))

    def record_fault(self, service: str) -> None:
        self.record_faults.labels(service).inc()

    def delivery(self, service: str, kind: str, result: str) -> None:
        self._deliveries.labels(service, kind, result).inc()
        if kind == "webhook" and result == "failed":
            self.record_fault(service)

    def backlog(self, service: str, kind: str, count: int, oldest_seconds: float) -> None:
        self._waiting.labels(service, kind).set(count)
        self._oldest.labels(service, kind).set(round(oldest_seconds, 1))

    def concluded(self, service: str, footer: dict[str, Any]) -> None:
        if outcome := footer.get("outcome"):
            self._outcomes.labels(service, outcome["status"]).inc()
        if cost := footer.get("cost"):
            for item in cost["items"]:
                self._cost.labels(service, item["name"], cost["currency"]).inc(item["cost"])
            for item in cost["unpriced"]:
                self._unpriced.labels(service, item["name"], item["unit"]).inc(item["quantity"])

    def _outbox_gauge(self, name: str, about: str) -> Gauge:
        """Every worker counts the same folder."""
        name, labels = f"holdless_outbox_{name}", ("service", "kind")
        return Gauge(name, about, labels, multiprocess_mode="livemax", registry=self._own)

    def _counter(self, name: str, about: str, *labels: str) -> Counter:
        return Counter(f"holdless_{name}", about, ("service", *labels), registry=self._own)

    def _histogram(
        self, name: str, about: str, buckets: Sequence[float], *labels: str
    ) -> Histogram:
        names = ("service", *labels)
        return Histogram(f"holdless_{name}", about, names, buckets=buckets, registry=self._own)


class _Live(Collector):
    """What is read at the moment of the scrape, over all workers."""

    def __init__(self, occupancy: Occupancy, services: Sequence[str]) -> None:
        self._occupancy = occupancy
        self._services = services

    def collect(self) -> Iterator[Metric]:
        active = GaugeMetricFamily("holdless_calls_active", "Calls now.", labels=["service"])
        for service in self._services:
            active.add_metric([service], self._occupancy.calls(service))
        yield active
        total = self._occupancy.total
        for name, about, values in (
            ("load", "Calls now, each by its weight.", total.load),
            ("capacity", "The load at which new calls are refused.", total.limit),
        ):
            gauge = GaugeMetricFamily(f"holdless_{name}", about, labels=["resource"])
            for resource, value in zip(RESOURCES, values.tolist(), strict=True):
                gauge.add_metric([resource], round(value, 2))
            yield gauge
        pids = self._occupancy.pids
        cpu, memory, descriptors = 0.0, 0, 0
        for pid in pids:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                cpu += sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
                descriptors += process.num_fds()
        yield GaugeMetricFamily("holdless_workers", "Worker processes.", len(pids))
        yield CounterMetricFamily("process_cpu_seconds", "CPU time of the workers.", cpu)
        yield GaugeMetricFamily("process_resident_memory_bytes", "Their memory.", memory)
        yield GaugeMetricFamily("process_open_fds", "Their files and sockets.", descriptors)


class CallMetrics:
    def __init__(self, metrics: Metrics, service: str, transport: str) -> None:
        self._metrics = metrics
        self._service = service
        self._job_starts: dict[str | None, float] = {}
        metrics.calls.labels(service, transport).inc()

    def on_event(self, event: CallEvent) -> None:
        metrics, service, data = self._metrics, self._service, event.data
        match event.type:
            case "timing":
                metrics.latency.labels(service, data["stage"]).observe(data["seconds"])
            case "job_started":
                self._job_starts[event.job] = event.t
            case "job_ended":
                metrics.jobs.labels(service, event.tool, data["status"]).inc()
                seconds = event.t - self._job_starts.pop(event.job, event.t)
                metrics.job_seconds.labels(service, event.tool).observe(seconds)
            case "intervention":
                what = data["what"] + ("_observed" if data.get("observed") else "")
                metrics.interventions.labels(service, what).inc()
            case "apology":
                metrics.apologies.labels(service).inc()
            case "transfer" if "outcome" in data:
                metrics.transfers.labels(service, data["outcome"]).inc()
            case "usage":
                if stage := data.get("stage"):
                    model = data["model"]
                    metrics.speech_seconds.labels(service, model, stage).inc(data["seconds"])
                    if stage == "tts":
                        metrics.speech_characters.labels(service, model).inc(data["characters"])
                for direction in ("input", "output"):
                    count = data.get(f"{direction}_tokens") or 0
                    metrics.tokens.labels(service, data["model"], direction).inc(count)
                for counter, kind in ((metrics.cached, "cached"), (metrics.reasoned, "reasoning")):
                    counter.labels(service, data["model"]).inc(data.get(f"{kind}_tokens") or 0)

    def close(self, reason: str, seconds: float) -> None:
        self._metrics.call_seconds.labels(self._service).observe(seconds)
        if reason == INTERNAL_ERROR:
            self._metrics.failed.labels(self._service).inc()

    def settled(self) -> None:
        pass
