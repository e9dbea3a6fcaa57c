"""What every transport asks of the gateway: which service, who may call, and is there room."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

from gateway.admission.access import Access
from gateway.admission.hosting import HostedServices
from gateway.admission.occupancy import Occupancy
from gateway.admission.refusals import Reason, Refused
from gateway.admission.seat import Seat, Watch
from gateway.admission.site import Site
from gateway.service.types import Service

logger = logging.getLogger(__name__)

ARRIVAL_SECONDS = 3.0
"""How long a draining gateway waits for a call that it has just promised to take."""
HANG_UP_SECONDS = 10.0


class Switchboard:
    def __init__(
        self,
        site: Site,
        hosted: HostedServices,
        occupancy: Occupancy,
        on_refusal: Callable[[str, Reason], None],
        watch: Watch,
        *,
        operator_key: str | None,
        max_calls: int | None,
    ) -> None:
        self.site = site
        self.access = Access(hosted, site.host, operator_key)
        self._on_refusal = on_refusal
        self.notices: list[str] = []
        self.draining = False
        self._hosted = hosted
        self._occupancy = occupancy
        self._watch = watch
        self._max_calls = max_calls
        self._seats: set[Seat] = set()
        self._empty = asyncio.Event()
        self._empty.set()
        self._promised_until = 0.0

    @property
    def services(self) -> list[Service]:
        return self._hosted.services

    def choose(self, name: str | None) -> Service:
        """The service of that name, or with no name the only one."""
        services = self.services
        for service in services:
            if service.name == name or (not name and len(services) == 1):
                return service
        raise Refused("unknown_service", "There is no such service.")

    def dialled(self, number: str) -> Service | None:
        """The service that lists this number, written with or without its plus sign."""
        for service in self.services:
            listed = service.settings.transports.numbers
            if any(each.lstrip("+") == number.lstrip("+") for each in listed):
                return service
        return None

    def notice(self, sentence: str) -> None:
        """Something that the operator should read at start-up."""
        self.notices.append(sentence)

    def problems(self) -> list[str]:
        """Why the gateway is not ready. Empty when it is."""
        if self.draining:
            return ["Draining."]
        found = [f"{each.service.name}: {why}" for each in self._hosted if (why := each.problem())]
        return found or [f"Worker {index} is warming up." for index in self._occupancy.warming]

    def promise(self, service: Service) -> None:
        """Agree to a call whose audio comes on a later connection, perhaps to another replica."""
        self._check_available(service, promised=False)
        limit = service.settings.limits.max_calls
        if not self._occupancy.has_room(service.name, limit, self._max_calls):
            raise self._full(service)
        self._promised_until = time.monotonic() + ARRIVAL_SECONDS

    def admit(self, service: Service, *, promised: bool = False) -> Seat:
        """Take a seat, or raise `Refused`. A call that was promised gets one even in a drain."""
        self._check_available(service, promised=promised)
        hosted = self._hosted[service.name]
        limit = hosted.service.settings.limits.max_calls
        if not self._occupancy.take(service.name, limit, self._max_calls):
            raise self._full(service)
        seat = Seat(hosted, self._watch, self._release)
        self._seats.add(seat)
        self._empty.clear()
        return seat

    async def drain(self, seconds: float) -> None:
        """Take no new calls, and wait for the others to end or for the deadline."""
        self.draining = True
        logger.info("Draining.", extra={"calls": len(self._seats)})
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.sleep(max(0, self._promised_until - time.monotonic()))
                await self._emptied()

    async def hang_up_all(self) -> None:
        self.draining = True
        for seat in list(self._seats):
            seat.hang_up("gateway shut down")
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._emptied(), HANG_UP_SECONDS)
        for seat in list(self._seats):
            seat.release()

    async def _emptied(self) -> None:
        while self._seats:
            await self._empty.wait()

    def _check_available(self, service: Service, *, promised: bool) -> None:
        hosted = self._hosted[service.name]
        if self.draining and not promised:
            raise self._refuse(service, "draining", "The gateway is shutting down.")
        # With nobody to overflow to, a call that can apologise is better than no call.
        may_overflow = service.settings.limits.overflow and not promised
        if not hosted.warm or (may_overflow and (hosted.problem() or hosted.outages.ongoing)):
            raise self._refuse(service, "unavailable", "The service is not ready.")

    def _full(self, service: Service) -> Refused:
        return self._refuse(service, "full", "All lines are busy; try again shortly.")

    def _refuse(self, service: Service, reason: Reason, message: str) -> Refused:
        self._on_refusal(service.name, reason)
        logger.info("Call refused.", extra={"service": service.name, "reason": reason})
        return Refused(reason, message)

    def _release(self, seat: Seat) -> None:
        self._seats.discard(seat)
        self._occupancy.give_back(seat.service.name)
        if not self._seats:
            self._empty.set()
