"""A developer's backend: a webhook that can be down, and a hook that keeps what it is given."""

import contextlib
import json

from aiohttp import web
from aiohttp.test_utils import TestServer

from gateway.records import store

HOOKS = """
import dataclasses, json, pathlib

HERE = pathlib.Path(__file__).parent

def ended(call):
    if (HERE / "down").exists():
        raise ConnectionError("The database is down.")
    with (HERE / "ended.jsonl").open("a") as file:
        print(json.dumps(dataclasses.asdict(call), default=str), file=file)

async def ended_async(call):
    ended(call)
"""


def hooked(folder):
    path = folder / "ended.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return list(map(json.loads, lines))


def waiting(service, kind="*"):
    return list(store.folder_of(service).glob(f"outbox/{kind}/*.json"))


class Receiver:
    def __init__(self):
        self.status, self.refused = 200, 0
        self.ids, self.bodies = [], []

    @property
    def calls(self):
        return [body["call"] for body in self.bodies if body["type"] == "call.ended"]

    async def take(self, request):
        if self.status == 200:
            self.bodies.append(await request.json())
            self.ids.append(request.headers["webhook-id"])
        else:
            self.refused += 1
        return web.Response(status=self.status)


@contextlib.asynccontextmanager
async def receiver():
    taker, app = Receiver(), web.Application()
    app.router.add_post("/", taker.take)
    async with TestServer(app) as server:
        taker.settings = {"url": str(server.make_url("/")), "secret": "shared"}
        yield taker
