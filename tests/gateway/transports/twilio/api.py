"""A stand-in for the Calls resource of Twilio's REST API."""

import contextlib

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.gateway.server.puppets import AUTH_TOKEN


class TwilioApi:
    """The person's call goes through `statuses` and stays at the last. `posts` has each change."""

    def __init__(self, statuses):
        self.statuses, self.posts = list(statuses), []
        self.refuses = set()
        self.on_place = self.on_redirect = None

    async def handle(self, request):
        sid = request.match_info.get("sid")
        if request.headers["Authorization"] != aiohttp.encode_basic_auth("AC1", AUTH_TOKEN):
            raise web.HTTPUnauthorized
        if sid in self.refuses:
            error = {"code": 21220, "message": "Call is not in-progress.", "status": 400}
            return web.json_response(error, status=400)
        if request.method == "GET":
            status = self.statuses.pop(0) if self.statuses[1:] else self.statuses[0]
            return web.json_response({"sid": sid, "status": status})
        self.posts.append((sid, dict(await request.post())))
        if sid is None and self.on_place:
            await self.on_place()
        if sid not in (None, "CAperson") and self.on_redirect:
            await self.on_redirect()
        return web.json_response({"sid": sid or "CAperson", "status": "queued"})


@contextlib.asynccontextmanager
async def twilio_api(*statuses):
    api, app = TwilioApi(statuses), web.Application()
    app.router.add_post("/2010-04-01/Accounts/AC1/Calls.json", api.handle)
    app.router.add_route("*", "/2010-04-01/Accounts/AC1/Calls/{sid}.json", api.handle)
    async with TestServer(app) as server:
        api.settings = {"account_sid": "AC1", "api_url": str(server.make_url(""))}
        yield api
