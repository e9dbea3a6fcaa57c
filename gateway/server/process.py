"""One serving process, from loading its services to its last call: signals, reload and drain."""

import asyncio
import logging
import resource
import signal
import sys
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing import parent_process
from pathlib import Path
from typing import Any, TextIO

import uvloop

from gateway.admission.occupancy import Worker
from gateway.admission.switchboard import Switchboard
from gateway.errors import EXPLAINED, GatewayError
from gateway.server.app import Gateway, Install
from gateway.server.collector import Collector
from gateway.server.logs import LogSettings, configure_logging
from gateway.server.saves import next_save
from gateway.service.inputs import Inputs
from gateway.service.loader import load_service
from gateway.service.types import Service

logger = logging.getLogger(__name__)

OPEN_FILES = 65536


@dataclass(frozen=True, slots=True)
class ServeOptions:
    """What `holdless serve` was asked to do."""

    folders: Sequence[Path]
    host: str
    port: int
    sip_port: int | None
    max_calls: int | None
    drain_seconds: float
    logs: LogSettings
    transports: Sequence[Install] = ()
    watch: bool = False


def serve(
    options: ServeOptions,
    services: Sequence[Service],
    worker: Worker,
    watched: Sequence[Inputs] = (),
) -> None:
    """`watched` are what loaded the services, if a save is to reload them."""
    configure_logging(options.logs)
    _allow_many_sockets()
    uvloop.run(_Process(options, services, worker, watched).run())


class _Process:
    def __init__(
        self,
        options: ServeOptions,
        services: Sequence[Service],
        worker: Worker,
        watched: Sequence[Inputs],
    ) -> None:
        self._options = options
        self._watched = {
            each: service.name for each, service in zip(watched, services, strict=False)
        }
        self._reloading = asyncio.Lock()
        self._worker = worker
        self._gateway = Gateway(
            services,
            options.host,
            options.port,
            sip_port=options.sip_port,
            max_calls=options.max_calls,
            worker=worker,
            transports=options.transports,
        )
        self._stop, self._hurry, self._reload = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._orphaned = asyncio.Event()
        self._collector = Collector(lambda: self._gateway.switchboard.emptied())

    async def run(self) -> None:
        self._listen_for_signals()
        await _until(self._hurry, self._serve)

    async def _serve(self) -> None:
        async with self._gateway as gateway:
            self._introduce(gateway.switchboard)
            making_way = asyncio.create_task(self._make_way_for_a_restart())
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(_until(self._stop, self._settle_in))
                    group.create_task(_until(self._stop, self._reload_on_request))
                    if self._watched:
                        group.create_task(_until(self._stop, self._reload_on_save))
                    group.create_task(_until(self._stop, self._collector.refreeze_after_reloads))
                await gateway.switchboard.drain(self._options.drain_seconds)
            finally:
                making_way.cancel()

    async def _make_way_for_a_restart(self) -> None:
        """Whoever sees the parent gone will start another gateway on the same ports."""
        await self._orphaned.wait()
        await self._gateway.close_ports()

    def _introduce(self, switchboard: Switchboard) -> None:
        site = switchboard.site
        self._say(f"Listening on {site.url}")
        if site.sip_port:
            last = f" to {site.sip_port + site.workers - 1}" if site.workers > 1 else ""
            self._say(f"SIP on {site.host}, UDP port {site.sip_port}{last}")
        for service in switchboard.services:
            self._say(*service.warnings)
        self._say(*switchboard.notices)
        if self._watched:
            self._say("Watching: a save reloads its service.")

    def _listen_for_signals(self) -> None:
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTERM, self._stop.set)
        loop.add_signal_handler(signal.SIGHUP, self._reload.set)
        loop.add_signal_handler(signal.SIGQUIT, self._hurry.set)
        if self._worker.count == 1:
            loop.add_signal_handler(signal.SIGINT, self._on_interrupt)
        elif parent := parent_process():
            loop.add_reader(parent.sentinel, self._on_orphaned, parent.sentinel)

    def _on_interrupt(self) -> None:
        (self._hurry if self._stop.is_set() else self._stop).set()

    def _on_orphaned(self, sentinel: int) -> None:
        asyncio.get_running_loop().remove_reader(sentinel)
        self._orphaned.set()
        self._stop.set()

    async def _settle_in(self) -> None:
        await self._gateway.warm()
        self._collector.freeze()
        self._say("Ready.")

    async def _reload_on_request(self) -> None:
        while await self._reload.wait():
            self._reload.clear()
            for service in self._gateway.switchboard.services:
                about = {"service": service.name}
                try:
                    await self._replace(service.name, partial(load_service, service.folder))
                except Exception as error:
                    unforeseen = not isinstance(error, EXPLAINED)
                    logger.error(
                        "Kept the old version: %s", error, exc_info=unforeseen, extra=about
                    )
                else:
                    logger.info("Reloaded.", extra=about)

    async def _reload_on_save(self) -> None:
        while True:
            for inputs in await next_save(list(self._watched)):
                name = self._watched[inputs]
                kept = f"Kept the last good version of {name}."
                try:
                    service = await self._replace(name, inputs.load)
                except EXPLAINED as error:
                    await self._tell(str(error), kept, to=sys.stderr)
                except Exception:
                    logger.exception(kept)
                else:
                    await self._tell(*service.warnings, f"Reloaded {name}.", to=sys.stdout)

    async def _replace(self, name: str, load: Callable[[], Service]) -> Service:
        try:
            async with self._reloading:
                service = await asyncio.to_thread(load)
                (old,) = (each for each in self._gateway.switchboard.services if each.name == name)
                _check_languages(old, service)
                await self._gateway.replace(service)
        except Exception:
            self._gateway.metrics.reloads.labels(name, "failed").inc()
            raise
        finally:
            self._collector.note_reload()
        self._gateway.metrics.reloads.labels(name, "done").inc()
        return service

    async def _tell(self, *lines: str, to: TextIO) -> None:
        """Every worker reloads, and one says so. A terminal that is paused stalls no call."""
        if self._worker.index == 0:
            await asyncio.to_thread(print, *lines, sep="\n", file=to, flush=True)

    def _say(self, *lines: str) -> None:
        if lines and self._worker.index == 0 and not self._worker.replacement:
            print(*lines, sep="\n", flush=True)


async def _until(event: asyncio.Event, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Do the work, or cancel it when the event is set and wait for it to clean up."""
    working = asyncio.create_task(work())
    waiting = asyncio.create_task(event.wait())
    waiting.add_done_callback(lambda _: working.cancel())
    try:
        await asyncio.wait([working])
    finally:
        waiting.cancel()
    if not working.cancelled():
        working.result()


def _check_languages(old: Service, new: Service) -> None:
    """A process holds one version of each language, which the calls under way are using."""
    for code in old.languages.keys() & new.languages.keys():
        if old.languages[code].additions != new.languages[code].additions:
            raise GatewayError(f"The change in {new.folder / 'languages' / code} needs a restart.")


def _allow_many_sockets() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
