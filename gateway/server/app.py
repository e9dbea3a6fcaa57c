"""The gateway: one port, its services, and every way in."""

import asyncio
import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from typing import Self

from aiohttp import web
from aiohttp.http import HttpProcessingError

from gateway import runtime
from gateway.admission.headroom import Headroom
from gateway.admission.hosting import HostedServices, RuntimeFactory
from gateway.admission.occupancy import Occupancy, Worker
from gateway.admission.seat import Watcher
from gateway.admission.site import Site
from gateway.admission.switchboard import Switchboard
from gateway.call.line import CallControl, Line
from gateway.outbound import routes as outbound
from gateway.outbound.dispositions import Dispositions
from gateway.records.keeper import RecordKeeper
from gateway.runtime.models import create_model
from gateway.server import operator, probes
from gateway.server.http import IDLE_CONNECTION_SECONDS, create_application
from gateway.server.logs import CallLog
from gateway.server.metrics import CallMetrics, Metrics
from gateway.server.port import bind, cannot_listen
from gateway.server.traces import CallTrace, Traces
from gateway.service.types import Service
from gateway.transports import plivo, telnyx
from gateway.transports.realtime import routes as realtime
from gateway.transports.sip import server as sip
from gateway.transports.twilio import carrier as twilio
from gateway.transports.webrtc import routes as webrtc
from gateway.web import routes as page
from holdless.cores import usable_cores
from holdless.tasks import TaskSet

TRANSPORTS = (
    twilio.install,
    telnyx.install,
    plivo.install,
    realtime.install,
    webrtc.install,
    sip.install,
    page.install,
)

Install = Callable[[web.Application, Switchboard], None]

BACKLOG = 1024

http_logger = logging.getLogger(f"{__name__}.http")
# aiohttp answers malformed HTTP with 400, then logs a traceback that quotes the request.
http_logger.addFilter(
    lambda record: (
        not (
            record.exc_info
            and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError)
        )
    )
)


class Gateway:
    """Entering listens at once and warms the services in the background. Leaving hangs up.

    `operator_key` opens every service, in addition to their own credentials. `max_calls` limits
    the calls of all services together. `transports` are further ways in.
    """

    switchboard: Switchboard
    headroom: Headroom
    metrics: Metrics

    def __init__(
        self,
        services: Sequence[Service],
        host: str = "127.0.0.1",
        port: int = 0,
        *,
        sip_port: int | None = None,
        operator_key: str | None = None,
        max_calls: int | None = None,
        worker: Worker | None = None,
        transports: Sequence[Install] = (),
        create_runtime: RuntimeFactory | None = None,
    ) -> None:
        self._services = services
        self._address = (host, port)
        self._sip_port = sip_port
        self._operator_key = operator_key
        self._max_calls = max_calls
        self._worker = worker or Worker()
        self._transports = (*TRANSPORTS, *transports)
        self._create_runtime = create_runtime or self._runtime_of
        self._warm = asyncio.Event()
        self._background = TaskSet()

    @property
    def url(self) -> str:
        return self.switchboard.site.url

    async def __aenter__(self) -> Self:
        self._stack = AsyncExitStack()
        async with self._stack:
            listener = self._stack.enter_context(
                bind(*self._address, shared=self._worker.count > 1)
            )
            self._assemble(listener.getsockname()[1])
            self._hosted.start()
            self._background.start(self._note_warm())
            if self._worker.replacement:
                await self.warm()
            await self._listen(listener)
            self._occupancy.mark_listening()
            self._stack.push_async_callback(self.switchboard.hang_up_all)
            self._stack = self._stack.pop_all()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self._stack.aclose()

    async def ready(self) -> None:
        """Wait for each service's first attempt to start, and raise the first failure."""
        for hosted in self._hosted:
            await hosted.tried.wait()
            if hosted.failure:
                raise hosted.failure

    async def warm(self) -> None:
        """Wait until every service has started, however many attempts that takes."""
        await self._warm.wait()

    async def replace(self, service: Service) -> None:
        """Give new calls this version of a service. If it cannot start, raise and keep the old."""
        await self._hosted.replace(service)
        self._records.renew(service)

    async def close_ports(self) -> None:
        """Let another process listen in this one's place. Calls that are up go on."""
        for close in self.switchboard.port_closers:
            close()
        await self._listening.stop()

    def _assemble(self, port: int) -> None:
        stack, worker = self._stack, self._worker
        names = [service.name for service in self._services]
        self._occupancy = Occupancy(names, worker)
        stack.callback(self._occupancy.close)
        self.metrics = Metrics(self._occupancy, names)
        self._traces = Traces.from_environment()
        if self._traces:
            stack.push_async_callback(self._traces.aclose)
        self._records = RecordKeeper(self._services, self.metrics, create_model)
        stack.push_async_callback(self._records.aclose)
        self._hosted = HostedServices(self._services, self._create_runtime)
        stack.push_async_callback(self._hosted.aclose)
        stack.push_async_callback(self._background.aclose, grace=0)
        self.headroom = Headroom(self._occupancy, usable_cores() / worker.count)
        self._background.start(self.headroom.watch(self.metrics.note_lag))
        if worker.index == 0:
            self._background.start(self._records.expire_forever(lambda: self._hosted.services))
        sip_port = self._sip_port and self._sip_port + worker.index
        self.switchboard = Switchboard(
            Site(self._address[0], port, sip_port, worker.index, worker.count),
            self._hosted,
            self._occupancy,
            self.headroom,
            lambda name, reason: self.metrics.refused.labels(name, reason).inc(),
            self._watch,
            operator_key=self._operator_key,
            max_calls=self._max_calls,
        )

    async def _listen(self, listener: socket.socket) -> None:
        self.app = app = create_application()
        probes.install(app, self.switchboard, self.metrics)
        for install in (operator.install, *self._transports):
            install(app, self.switchboard)
        placed = self.metrics.placed
        dispositions = Dispositions(self._records, lambda *labels: placed.labels(*labels).inc())
        outbound.install(app, self.switchboard, dispositions)
        for sentence in self.switchboard.access.closed_ways():
            self.switchboard.notice(sentence)
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=http_logger,
            keepalive_timeout=IDLE_CONNECTION_SECONDS,
            shutdown_timeout=1,
        )
        self._stack.push_async_callback(runner.cleanup)
        await runner.setup()
        self._listening = web.SockSite(runner, listener, backlog=BACKLOG)
        try:
            await self._listening.start()
        except OSError as error:
            raise cannot_listen(*self._address, error) from None

    def _runtime_of(self, service: Service) -> "runtime.ServiceRuntime":
        return runtime.ServiceRuntime(service, report_job=self._records.job_reporter(service))

    async def _note_warm(self) -> None:
        await self._hosted.warm()
        self._occupancy.mark_warm()
        self._warm.set()

    def _watch(self, service: Service, line: Line, call: CallControl) -> list[Watcher]:
        watchers: list[Watcher] = [
            CallLog(service.name, line.info, service.speakers[service.root].language),
            CallMetrics(self.metrics, service.name, line.info.transport),
        ]
        if record := self._records.open(service, line, call):
            watchers.append(record)
        if self._traces:
            watchers.append(CallTrace(self._traces.tracer, service.name, line.info))
        return watchers
