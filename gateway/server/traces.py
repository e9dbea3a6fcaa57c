"""OpenTelemetry traces: a span for each call, job, tool call and timed stage, with no speech."""

import asyncio
import os
import time
from collections import defaultdict
from typing import Self

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter

from gateway.call.events import CallEvent
from gateway.service.hooks import CallInfo
from holdless.language.masking import mask_card_numbers

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")


class Traces:
    """The provider is not made global, because LiveKit would fill it with transcripts."""

    def __init__(self, exporter: SpanExporter) -> None:
        name = os.environ.get("OTEL_SERVICE_NAME") or "holdless"
        self._provider = TracerProvider(resource=Resource.create({"service.name": name}))
        self._provider.add_span_processor(BatchSpanProcessor(exporter))
        self.tracer = self._provider.get_tracer("holdless")

    @classmethod
    def from_environment(cls) -> Self | None:
        if not any(os.environ.get(name) for name in _ENDPOINTS):
            return None
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        return cls(OTLPSpanExporter())

    async def aclose(self) -> None:
        await asyncio.to_thread(self._provider.shutdown)


class CallTrace:
    def __init__(self, tracer: trace.Tracer, service: str, info: CallInfo) -> None:
        self._tracer = tracer
        names = {"holdless.call": info.id, "holdless.service": service}
        self._call = tracer.start_span(
            "call",
            Context(),
            trace.SpanKind.SERVER,
            attributes=names | {"holdless.transport": info.transport},
        )
        self._jobs: dict[str | None, trace.Span] = {}
        self._tools: dict[tuple[str | None, str | None], list[trace.Span]] = defaultdict(list)

    def on_event(self, event: CallEvent) -> None:
        match event.type:
            case "job_started":
                span = self._jobs[event.job] = self._start(f"job {event.tool}", self._call)
                span.set_attribute("holdless.job", event.job or "")
            case "job_ended" if event.job in self._jobs:
                span = self._jobs.pop(event.job)
                span.set_attribute("holdless.status", str(event.data.get("status")))
                span.end()
            case "tool_started":
                span = self._start(f"tool {event.tool}", self._jobs.get(event.job, self._call))
                self._tools[event.job, event.tool].append(span)
            case "tool_ended" if "arguments" not in event.data:  # With them, it never started.
                if spans := self._tools.get((event.job, event.tool)):
                    spans.pop(0).end()
            case "timing":
                self._start(event.data["stage"], self._call, event.data["seconds"]).end()
            case "intervention" if self._call.is_recording():
                self._call.add_event("intervention", {"holdless.what": event.data["what"]})

    def close(self, reason: str, seconds: float) -> None:
        self._call.set_attribute("holdless.reason", mask_card_numbers(reason))
        self._call.end()

    def settled(self) -> None:
        tools = [span for spans in self._tools.values() for span in spans]
        for span in (*tools, *self._jobs.values()):
            span.end()

    def _start(self, name: str, parent: trace.Span, seconds_ago: float = 0) -> trace.Span:
        started = time.time_ns() - int(seconds_ago * 1e9)
        context = trace.set_span_in_context(parent)
        return self._tracer.start_span(mask_card_numbers(name), context, start_time=started)
