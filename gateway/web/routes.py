"""The page's routes. Its files hold nothing private, so they need no credential."""

from functools import partial
from pathlib import Path

from aiohttp import web

from gateway.admission.switchboard import Switchboard
from gateway.admission.unrecorded import UNRECORDED, UnrecordedCalls
from gateway.web.endings import ending
from gateway.web.welcome import welcome

FOLDER = Path(__file__).parent / "static"
CONTENT_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; media-src blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Permissions-Policy": "microphone=(self), camera=()",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    # Other sites load the call button as a module, which browsers fetch with CORS.
    "Access-Control-Allow-Origin": "*",
}


def install(app: web.Application, switchboard: Switchboard) -> None:
    files = {path.name: path for path in FOLDER.iterdir() if path.suffix in CONTENT_TYPES}
    bodies = {name: path.read_bytes() for name, path in files.items()}

    async def serve(request: web.Request) -> web.Response:
        name = request.match_info.get("name", "index.html")
        if name not in files:
            raise web.HTTPNotFound
        kind = CONTENT_TYPES[files[name].suffix]
        return web.Response(body=bodies[name], content_type=kind, charset="utf-8", headers=HEADERS)

    app[UNRECORDED] = UnrecordedCalls()
    app.router.add_get("/", serve)
    app.router.add_get("/web/{name}", serve)
    app.router.add_get("/v1/page", partial(welcome, access=switchboard.access))
    app.router.add_get("/v1/calls/{id}/ending", partial(ending, switchboard=switchboard))
