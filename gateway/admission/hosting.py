"""The services of a gateway: warming them, replacing them, and closing them after their calls."""

import asyncio
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from gateway.admission.outages import Outages
from gateway.errors import EXPLAINED, GatewayError
from gateway.service.types import Service
from holdless.tasks import TaskSet

if TYPE_CHECKING:
    from gateway.runtime import ServiceRuntime

logger = logging.getLogger(__name__)

FIRST_RETRY_SECONDS = 0.5
LAST_RETRY_SECONDS = 5.0


RuntimeFactory = Callable[[Service], "ServiceRuntime"]


class HostedService:
    """One version of a service, with the calls that it holds."""

    def __init__(self, service: Service, runtime: "ServiceRuntime") -> None:
        self.service = service
        self.runtime = runtime
        self.outages = Outages(service.name)
        self.warm = False
        self.failure: Exception | None = None
        self.tried = asyncio.Event()
        self.settling = TaskSet()
        """Each follows the jobs of a call that has ended."""
        self._calls = 0
        self._idle = asyncio.Event()
        self._idle.set()

    def problem(self) -> str | None:
        return self.runtime.problem() if self.warm else str(self.failure or "Warming up.")

    async def start(self) -> bool:
        try:
            await self.runtime.start()
        except EXPLAINED as error:
            self.failure = error
        except Exception as error:
            if self.failure is None:
                logger.exception("Start-up failed.", extra={"service": self.service.name})
            self.failure = GatewayError(f"Start-up failed with {type(error).__name__}.")
        else:
            self.warm, self.failure = True, None
        self.tried.set()
        return self.warm

    async def keep_starting(self) -> None:
        pause, said = FIRST_RETRY_SECONDS, ""
        while not await self.start():
            if said != str(self.failure):
                said = str(self.failure)
                logger.warning(
                    "Not ready, retrying: %s", said, extra={"service": self.service.name}
                )
            await asyncio.sleep(pause)
            pause = min(pause * 2, LAST_RETRY_SECONDS)

    def enter(self) -> None:
        self._calls += 1
        self._idle.clear()

    def leave(self) -> None:
        self._calls -= 1
        if not self._calls:
            self._idle.set()

    async def retire(self) -> None:
        await self._idle.wait()
        try:
            await self.runtime.aclose()
        finally:
            await self.settling.aclose()


class HostedServices:
    """The current version of each service, by name."""

    def __init__(self, services: Sequence[Service], create_runtime: RuntimeFactory) -> None:
        check_distinct(services)
        self._create_runtime = create_runtime
        self._hosted = {each.name: HostedService(each, create_runtime(each)) for each in services}
        self._starting: dict[str, asyncio.Task[None]] = {}
        self._retiring = TaskSet()

    def __iter__(self) -> Iterator[HostedService]:
        return iter(self._hosted.values())

    def __getitem__(self, name: str) -> HostedService:
        return self._hosted[name]

    @property
    def services(self) -> list[Service]:
        return [hosted.service for hosted in self]

    def start(self) -> None:
        for name, hosted in self._hosted.items():
            self._starting[name] = asyncio.create_task(hosted.keep_starting())

    async def warm(self) -> None:
        await asyncio.wait(self._starting.values())

    async def replace(self, service: Service) -> None:
        """Send new calls to `service` once it is warm. If it fails, raise and change nothing."""
        check_distinct([service, *(each for each in self.services if each.name != service.name)])
        new = HostedService(service, self._create_runtime(service))
        try:
            if not await new.start():
                raise GatewayError(str(new.failure))
        except BaseException:
            self._retiring.start(new.retire())
            raise
        old, self._hosted[service.name] = self._hosted[service.name], new
        self._starting[service.name].cancel()
        self._retiring.start(old.retire())

    async def aclose(self) -> None:
        for task in self._starting.values():
            task.cancel()
        await asyncio.gather(*self._starting.values(), return_exceptions=True)
        for hosted in self:
            self._retiring.start(hosted.retire())
        await self._retiring.aclose(grace=math.inf)


def check_distinct(services: Sequence[Service]) -> None:
    owners: dict[str, Service] = {}
    for service in services:
        numbers = service.settings.transports.numbers
        for claim in (f"the name {service.name}", *(f"the number {each}" for each in numbers)):
            if (other := owners.setdefault(claim, service)) is not service:
                raise GatewayError(f"{other.folder} and {service.folder} both have {claim}.")
