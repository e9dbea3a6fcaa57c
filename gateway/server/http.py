"""What all routes share: bounded bodies, one shape of error, and cross-origin rules."""

import asyncio
from collections.abc import Awaitable, Callable

from aiohttp import web

from gateway.admission.refusals import Refused

MAX_BODY_BYTES = 256 * 1024
BODY_SECONDS = 10.0
IDLE_CONNECTION_SECONDS = 75.0
"""Above the 60 s after which common load balancers drop an idle connection themselves."""

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def create_application() -> web.Application:
    app = web.Application(middlewares=[_guard], client_max_size=MAX_BODY_BYTES)
    app.on_response_prepare.append(_add_headers)
    return app


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.method == "OPTIONS" and request.path.startswith("/v1/"):
        # SDKs add headers of their own. The wildcard never covers Authorization.
        allowed = {
            "Access-Control-Allow-Headers": "Authorization, Content-Type, X-OpenAI-Agents-SDK, *",
            "Access-Control-Allow-Methods": "GET, POST, DELETE",
        }
        return web.Response(status=204, headers=allowed)
    try:
        if request.can_read_body:
            await _read_body(request)
        return await handler(request)
    except Refused as refused:
        return _error_response(refused)


async def _read_body(request: web.Request) -> None:
    try:
        await asyncio.wait_for(request.read(), BODY_SECONDS)
    except TimeoutError:
        raise web.HTTPRequestTimeout from None
    except (web.RequestPayloadError, ConnectionError):
        raise Refused("bad_request", "The request's body is broken.") from None


def _error_response(refused: Refused) -> web.Response:
    kind = "server_error" if refused.status >= 500 else "invalid_request_error"
    error = {"type": kind, "code": refused.reason, "message": str(refused)}
    response = web.json_response({"error": error}, status=refused.status)
    if refused.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if refused.status in (429, 503):
        response.headers["Retry-After"] = str(refused.retry_after)
    return response


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers["Server"] = "Holdless"
    response.headers["X-Content-Type-Options"] = "nosniff"
    if request.path.startswith("/v1/"):
        # Safe for any site: there are no cookies, and a foreign page is never trusted as local.
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["Access-Control-Expose-Headers"] = "Location"
        response.headers["Cache-Control"] = "no-store"
