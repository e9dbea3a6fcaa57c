"""Session timers (RFC 4028): one side refreshes the call, and without that it ends."""

import asyncio
import re
from collections.abc import Awaitable, Callable

from aiosipua import SipMessage, SipRequest, SipResponse, parse_params

from gateway.transports.sip.transaction import TRANSACTION_SECONDS
from gateway.transports.sip.uris import lists
from holdless.tasks import TaskSet

LEAST_SECONDS = 90
USUAL_SECONDS = 1800
MARGIN_SECONDS = 32
REFRESH_TRIES = 4
CALL_IS_GONE = (408, 481)


def seconds_in(value: str | None) -> int:
    found = re.match(r"\s*([0-9]{1,9})", value or "")
    return int(found[1]) if found else 0


def is_too_brief(request: SipRequest) -> bool:
    return 0 < _interval(request)[0] < LEAST_SECONDS and lists(request, "Supported", "timer")


def _interval(message: SipMessage) -> tuple[int, str]:
    value = message.get_header("Session-Expires") or message.get_header("x") or ""
    return seconds_in(value), (parse_params(value).get("refresher") or "").lower()


class SessionTimer:
    """Without one, a phone that vanishes on hold keeps its seat until `max_call_seconds`."""

    def __init__(
        self,
        refresh: Callable[[dict[str, str]], Awaitable[SipResponse]],
        expire: Callable[[], None],
        tasks: TaskSet,
    ) -> None:
        self._refresh, self._expire, self._tasks = refresh, expire, tasks
        self._running: asyncio.Task[None] | None = None

    def asked(self, request: SipRequest) -> dict[str, str]:
        """Take up the peer's INVITE or UPDATE, and return the headers of its 200."""
        seconds, refresher = _interval(request)
        understood = lists(request, "Supported", "timer") or lists(request, "Require", "timer")
        ours = refresher == "uas" or not understood
        self._restart(seconds, ours=ours)
        if not seconds:
            return {}
        headers = {"Session-Expires": f"{seconds};refresher={'uas' if ours else 'uac'}"}
        return headers | ({"Require": "timer"} if understood else {})

    def answered(self, response: SipResponse) -> None:
        """Take up the 200 to our INVITE."""
        seconds, refresher = _interval(response)
        self._restart(seconds, ours=refresher != "uas")

    def _restart(self, seconds: int, *, ours: bool) -> None:
        if self._running:
            self._running.cancel()
        self._running = self._tasks.start(self._run(seconds, ours)) if seconds else None

    async def _run(self, seconds: int, ours: bool) -> None:
        while ours:
            seconds = max(seconds, LEAST_SECONDS)
            await asyncio.sleep(seconds / 2)
            if not (response := await self._refreshed(seconds)):
                self._expire()
                return
            stated, refresher = _interval(response)
            seconds, ours = stated or seconds, refresher != "uas"
        await asyncio.sleep(seconds - min(MARGIN_SECONDS, seconds / 3))
        self._expire()

    async def _refreshed(self, seconds: int) -> SipResponse | None:
        headers = {"Supported": "timer", "Session-Expires": f"{seconds};refresher=uac"}
        for _ in range(REFRESH_TRIES):
            try:
                response = await asyncio.wait_for(self._refresh(headers), TRANSACTION_SECONDS)
            except TimeoutError:
                break
            if response.status_code < 300:
                return response
            if response.status_code in CALL_IS_GONE:
                break
            if least := seconds_in(response.get_header("Min-SE")):
                headers |= {"Session-Expires": f"{least};refresher=uac", "Min-SE": str(least)}
            else:
                await asyncio.sleep(seconds / 2 / REFRESH_TRIES)
        return None
