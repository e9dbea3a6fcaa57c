"""What a stand-in can be told to do. A script yields these, text, seconds and `asyncio.Event`s."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web


@dataclass(frozen=True, slots=True)
class Call:
    """A tool call. Arguments given as a string are sent as they stand, valid JSON or not."""

    name: str
    arguments: dict[str, Any] | str = field(default_factory=dict)
    id: str | None = None
    pause: float | asyncio.Event = 0.0
    """Between the name and the arguments."""


@dataclass(frozen=True, slots=True)
class Delta:
    """One chunk with this `delta`."""

    delta: dict[str, Any]
    finish_reason: str | None = None


@dataclass(frozen=True, slots=True)
class Raw:
    """A dictionary as one `data:` event, or text as it stands, such as a keep-alive comment."""

    data: dict[str, Any] | str


@dataclass(frozen=True, slots=True)
class HttpError:
    """An error status or, once the stream has begun, an error event inside it."""

    status: int = 500
    retry_after: float | None = None
    message: str = "The stand-in was told to fail."

    def body(self) -> dict[str, Any]:
        kind = "invalid_request_error" if self.status < 500 else "server_error"
        return {"error": {"message": self.message, "type": kind, "param": None, "code": None}}

    def response(self) -> web.Response:
        headers = {} if self.retry_after is None else {"Retry-After": f"{self.retry_after:g}"}
        return web.json_response(self.body(), status=self.status, headers=headers)


@dataclass(frozen=True, slots=True)
class Stall:
    """Send nothing more until the client gives up."""


@dataclass(frozen=True, slots=True)
class Disconnect:
    """Drop the connection."""


Wait = float | asyncio.Event | Stall
Fault = Wait | HttpError | Disconnect
Step = str | Call | Delta | Raw | Fault


async def wait_for(step: Wait) -> None:
    if isinstance(step, int | float):
        await asyncio.sleep(step)
    else:
        await (step if isinstance(step, asyncio.Event) else asyncio.Event()).wait()


async def suffer(fault: Fault | None, request: web.Request) -> web.Response | None:
    """Act out a fault. A response, if one comes back, takes the place of the real one."""
    if isinstance(fault, HttpError):
        return fault.response()
    if isinstance(fault, Disconnect):
        if request.transport:
            request.transport.abort()
        return web.Response(status=500)
    if fault is not None:
        await wait_for(fault)
    return None
