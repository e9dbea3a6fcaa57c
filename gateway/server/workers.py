"""Several serving processes on one port, and the parent that starts, replaces and stops them.

The kernel spreads connections over the workers. They share a table of calls and their metrics.
"""

import contextlib
import dataclasses
import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from prometheus_client.multiprocess import mark_process_dead

from gateway.admission.occupancy import Occupancy, Worker, table_bytes
from gateway.errors import EXPLAINED, GatewayError
from gateway.server.logs import configure_logging
from gateway.server.metrics import SHARED_FOLDER
from gateway.server.port import bind
from gateway.server.process import ServeOptions, serve
from gateway.server.saves import load_once_mended
from gateway.server.shared import in_use, reserve, reserve_metrics, shared_folder
from gateway.service.inputs import Inputs
from gateway.service.loader import load_service

logger = logging.getLogger(__name__)

RESTART_SECONDS = 1.0


def supervise(options: ServeOptions, services: Sequence[str], count: int) -> None:
    configure_logging(options.logs)
    # A shared socket would quietly join another gateway on this port; an ordinary one fails.
    with bind(options.host, options.port) as probe:
        options = dataclasses.replace(options, port=probe.getsockname()[1])
    with bind(options.host, options.port, shared=True), shared_folder() as folder:
        os.environ[SHARED_FOLDER] = str(folder)
        table = folder / "occupancy"
        reserve(table, table_bytes(len(services), count))
        _Supervisor(options, services, Worker(count=count, table=table)).run()


class _Supervisor:
    def __init__(self, options: ServeOptions, services: Sequence[str], first: Worker) -> None:
        self._options = options
        self._first = first
        self._occupancy = Occupancy(services, first)
        self._context = multiprocessing.get_context("spawn")
        self._complaints, self._complain = self._context.Pipe(duplex=False)
        self._workers: dict[Worker, BaseProcess] = {}
        self._stopping = False
        self._failure: str | None = None

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
            signal.signal(number, self._on_signal)
        for index in range(self._first.count):
            self._occupancy.reset(index, warming=True)
            self._start(dataclasses.replace(self._first, index=index))
        while self._workers:
            wait([process.sentinel for process in self._workers.values()])
            for worker, process in list(self._workers.items()):
                if not process.is_alive():
                    self._bury(worker, process)
        if self._failure:
            raise GatewayError(self._failure)

    def _start(self, worker: Worker) -> None:
        if not self._stopping:
            process = self._context.Process(
                target=_work, args=(self._options, worker, self._complain)
            )
            process.start()
            self._workers[worker] = process

    def _bury(self, worker: Worker, process: BaseProcess) -> None:
        del self._workers[worker]
        self._occupancy.reset(worker.index)
        mark_process_dead(process.pid)  # type: ignore[no-untyped-call]
        complaint = self._complaints.recv() if self._complaints.poll() else None
        if self._stopping:
            return
        if complaint and not worker.replacement:
            self._failure = complaint
            self._on_signal(signal.SIGQUIT)
            return
        cause = complaint or f"It ended with code {process.exitcode}."
        logger.error("Replacing worker %d. %s", worker.index, cause)
        time.sleep(RESTART_SECONDS)
        self._start(dataclasses.replace(worker, replacement=True))

    def _on_signal(self, number: int, frame: object = None) -> None:
        if number == signal.SIGINT:
            number = signal.SIGQUIT if self._stopping else signal.SIGTERM
        self._stopping |= number != signal.SIGHUP
        listening = self._occupancy.pids
        for worker, process in list(self._workers.items()):
            if process.pid in listening:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process.pid, number)
            elif self._stopping or worker.replacement:  # It may have read the old files.
                process.kill()


def _work(options: ServeOptions, worker: Worker, complain: "Connection[str, str]") -> None:
    # A terminal sends Ctrl-C to every process; the parent alone decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    assert worker.table
    try:
        with in_use(worker.table.parent):
            reserve_metrics(worker.table.parent)
            watched = [Inputs(folder) for folder in options.folders if options.watch]
            services = [*map(load_once_mended, watched)] or [*map(load_service, options.folders)]
            serve(options, services, worker, watched)
    except EXPLAINED as error:
        complain.send(str(error)[:4000])
        sys.exit(1)
