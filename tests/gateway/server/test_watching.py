import json
import logging

from aiohttp import web
from aiohttp.test_utils import TestServer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from gateway.server.logs import LineFormatter
from tests.gateway.server.puppets import puppet_gateway

CARD = "4111 1111 1111 1111"


async def eventful_call(stage):
    await stage.realtime("events=1")
    call = await stage.call()
    call.emit("caller", f"Marmalade, {CARD}.")
    call.emit("keys", "4111111111111111")
    call.emit("timing", stage="first_sound", seconds=0.35)
    call.emit("job_started", tool="ask", job="j1", arguments={"request": f"Marmalade {CARD}"})
    call.emit("tool_started", tool="look_up", job="j1", arguments={"card": CARD})
    call.emit("tool_ended", tool="look_up", job="j1", outcome="ok")
    call.emit("intervention", "Marmalade is pending.", what="dropped", reason="pending talk")
    call.emit("usage", model="deep", input_tokens=120, output_tokens=9)
    call.emit("job_ended", tool="ask", job="j1", t=4.0, status="done")
    call.hang_up(f"turned away {CARD}")
    return call


def assert_says_nothing_of_the_caller(text):
    assert "Marmalade" not in text
    assert CARD[:9] not in text
    assert "41111111" not in text


async def test_metrics_count_what_happened():
    async with puppet_gateway() as stage:
        await eventful_call(stage)
        metrics = await stage.text("/metrics")
    assert set(metrics.splitlines()) >= {
        'holdless_calls_total{service="desk",transport="realtime"} 1.0',
        'holdless_latency_seconds_sum{service="desk",stage="first_sound"} 0.35',
        'holdless_jobs_total{service="desk",status="done",tool="ask"} 1.0',
        'holdless_job_seconds_sum{service="desk",tool="ask"} 3.0',
        'holdless_interventions_total{service="desk",what="dropped"} 1.0',
        'holdless_tokens_total{direction="input",model="deep",service="desk"} 120.0',
    }
    assert_says_nothing_of_the_caller(metrics)


async def test_logs_name_the_call_and_the_job_and_hold_no_speech(caplog):
    caplog.set_level(logging.INFO, "gateway")
    caplog.handler.setFormatter(LineFormatter(as_json=True))
    async with puppet_gateway() as stage:
        call = await eventful_call(stage)
        logging.getLogger("a.library").warning("Bad: %s", CARD, extra={"transcript": "Marmalade"})
    lines = {line["message"]: line for line in map(json.loads, caplog.text.splitlines())}
    assert lines["Job ended."].items() >= {"call": call.line.info.id, "job": "j1"}.items()
    assert {"Call started.", "Call ended.", "Bad: [redacted]"} <= lines.keys()
    assert_says_nothing_of_the_caller(caplog.text)


async def test_transcripts_are_logged_on_request_and_still_masked(caplog):
    caplog.set_level(logging.INFO, "gateway.transcript")
    async with puppet_gateway() as stage:
        await eventful_call(stage)
    assert "caller: 'Marmalade, [redacted].'" in caplog.messages


async def test_a_configured_collector_gets_a_tree_of_spans_with_no_speech(monkeypatch):
    exports = []

    async def collect(request):
        exports.append(ExportTraceServiceRequest.FromString(await request.read()))
        return web.Response()

    app = web.Application()
    app.router.add_post("/v1/traces", collect)
    async with TestServer(app) as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", str(collector.make_url("")))
        async with puppet_gateway() as stage:
            await eventful_call(stage)
    scopes = [export.resource_spans[0].scope_spans[0] for export in exports]
    spans = {span.span_id: span for scope in scopes for span in scope.spans}
    parents = {
        span.name: span.parent_span_id and spans[span.parent_span_id].name
        for span in spans.values()
    }
    assert parents == {
        "call": b"",
        "first_sound": "call",
        "job ask": "call",
        "tool look_up": "job ask",
    }
    assert_says_nothing_of_the_caller(str(exports))
