"""What every transport asks of the gateway: which service, who may call, and is there room."""

import asyncio
import contextlib
import logging
import sys
import time
from collections.abc import Callable

from gateway.admission.access import Access
from gateway.admission.headroom import Headroom, weights_of
from gateway.admission.hosting import HostedService, HostedServices
from gateway.admission.occupancy import Occupancy, Weights
from gateway.admission.refusals import Reason, Refused
from gateway.admission.seat import SHUT_DOWN, Seat, Watch
from gateway.admission.site import Site
from gateway.service.types import Service

logger = logging.getLogger(__name__)

ARRIVAL_SECONDS = 3.0
"""How long room is kept for a call that was promised, and how long a drain waits for it."""
HANG_UP_SECONDS = 10.0


class Switchboard:
    def __init__(
        self,
        site: Site,
        hosted: HostedServices,
        occupancy: Occupancy,
        headroom: Headroom,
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
        self.port_closers: list[Callable[[], object]] = []
        """Each gives up a port that a transport listens on, and leaves its calls up."""
        self._hosted = hosted
        self._occupancy = occupancy
        self._headroom = headroom
        self._watch = watch
        self._max_calls = max_calls
        self._seats: dict[Seat, Weights] = {}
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
        found = found or [f"Worker {index} is warming up." for index in self._occupancy.warming]
        if all(
            each.settings.limits.adaptive and self._headroom.refuses(weights_of(each, ""))
            for each in self.services
        ):
            found.append("No headroom for more calls.")
        return found

    async def ring(self, service: Service, transport: str = "") -> None:
        """Before `promise` or `admit`: spread a burst over a few seconds, or raise `Refused`."""
        limits = service.settings.limits
        room = self._occupancy.has_room(service.name, limits.max_calls, self._max_calls)
        rings = limits.adaptive and room and not self.draining
        if rings and not await self._headroom.ring(weights_of(service, transport)):
            raise self._overloaded(service)

    def promise(self, service: Service, transport: str = "") -> None:
        """Agree to a call whose audio comes on a later connection, perhaps to another replica."""
        self._check_available(service, promised=False)
        limit = service.settings.limits.max_calls
        if not self._occupancy.has_room(service.name, limit, self._max_calls):
            raise self._full(service)
        weights = weights_of(service, transport)
        self._check_headroom(service, weights, here=False)
        self._promised_until = time.monotonic() + ARRIVAL_SECONDS
        self._occupancy.expect(weights, self._promised_until)

    def expect_request(self) -> None:
        """Have a drain wait for a request that a carrier is about to make."""
        self._promised_until = time.monotonic() + ARRIVAL_SECONDS

    def admit(self, service: Service, transport: str = "", *, promised: bool = False) -> Seat:
        """Take a seat, or raise `Refused`. Only `max_calls` refuses a call that was promised."""
        self._check_available(service, promised=promised)
        hosted = self._hosted[service.name]
        limit = hosted.service.settings.limits.max_calls
        weights = weights_of(hosted.service, transport)
        if promised:
            self._occupancy.arrived(time.monotonic())
        elif self._occupancy.has_room(service.name, limit, self._max_calls):
            self._check_headroom(hosted.service, weights, here=True)
        if not self._occupancy.take(service.name, limit, self._max_calls, weights):
            raise self._full(service)
        return self._seat(hosted, weights)

    def take_over(self, service: Service, call_id: str) -> Seat:
        """Seat a call that some worker has admitted, and whose seat there is about to be freed."""
        self._check_available(service, promised=True)
        hosted = self._hosted[service.name]
        weights = weights_of(hosted.service, "")
        self._occupancy.take(service.name, sys.maxsize, None, weights)
        seat = self._seat(hosted, weights)
        seat.id = call_id
        return seat

    async def drain(self, seconds: float) -> None:
        """Take no new calls, and wait for the others to end or for the deadline."""
        self.draining = True
        logger.info("Draining.", extra={"calls": len(self._seats)})
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._seats or time.monotonic() < self._promised_until:
                    await asyncio.sleep(max(0, self._promised_until - time.monotonic()))
                    await self.emptied()

    async def hang_up_all(self) -> None:
        self.draining = True
        for seat in list(self._seats):
            seat.hang_up(SHUT_DOWN)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.emptied(), HANG_UP_SECONDS)
        for seat in list(self._seats):
            seat.release()

    async def emptied(self) -> None:
        while self._seats:
            await self._empty.wait()

    def _seat(self, hosted: HostedService, weights: Weights) -> Seat:
        seat = Seat(hosted, self._watch, self._release)
        self._seats[seat] = weights
        self._empty.clear()
        return seat

    def _check_available(self, service: Service, *, promised: bool) -> None:
        hosted = self._hosted[service.name]
        if self.draining and not promised:
            raise self._refuse(service, "draining", "The gateway is shutting down.")
        # With nobody to overflow to, a call that can apologise is better than no call.
        may_overflow = service.settings.limits.overflow and not promised
        if not hosted.warm or (may_overflow and (hosted.problem() or hosted.outages.ongoing)):
            raise self._refuse(service, "unavailable", "The service is not ready.")

    def _check_headroom(self, service: Service, weights: Weights, *, here: bool) -> None:
        if service.settings.limits.adaptive and not self._headroom.admits(weights, here=here):
            raise self._overloaded(service)

    def _overloaded(self, service: Service) -> Refused:
        return self._refuse(service, "overloaded", "The gateway is busy; try again shortly.")

    def _full(self, service: Service) -> Refused:
        return self._refuse(service, "full", "All lines are busy; try again shortly.")

    def _refuse(self, service: Service, reason: Reason, message: str) -> Refused:
        self._on_refusal(service.name, reason)
        logger.info("Call refused.", extra={"service": service.name, "reason": reason})
        return Refused(reason, message)

    def _release(self, seat: Seat) -> None:
        self._occupancy.give_back(seat.service.name, self._seats.pop(seat))
        if not self._seats:
            self._empty.set()
