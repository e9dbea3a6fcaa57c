import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from subagents.catalog import HttpTarget, Tool
from tests.support.ports import free_port

TOKEN = "token-4417"


@pytest.fixture
async def url():
    async def mirror(request):
        if status := request.query.get("status"):
            headers = {"Location": "/elsewhere"}
            return web.Response(status=int(status), text=f"Not for {TOKEN}", headers=headers)
        if "flood" in request.query:
            return web.Response(text="x" * 5_000_000)
        seen = [request.raw_path, await request.text(), request.headers["Idempotency-Key"]]
        return web.json_response(seen)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", mirror)
    async with TestServer(app) as server:
        yield str(server.make_url(""))


def endpoint(url, method="GET", returns=None):
    target = HttpTarget(url, method, {"Authorization": f"Bearer {TOKEN}"})
    return Tool("orders", "Orders.", {"type": "object"}, target, returns)


async def test_an_argument_stays_one_value_in_the_path_or_the_query(workbench, url):
    shop = await workbench(endpoint(url + "/my orders/{id}?v=1"))
    arguments = {"id": "../a b?c#{q}", "q": "x&y=é", "tag": [1, True], "none": None}
    path, body, key = json.loads((await shop.call("orders", arguments)).text)
    assert path == "/my%20orders/..%2Fa%20b%3Fc%23%7Bq%7D?v=1&q=x%26y%3D%C3%A9&tag=1&tag=true"
    assert (body, key) == ("", "key-1")
    assert (await shop.call("orders", {"id": ".."})).kind == "rejected"
    assert shop.tools["orders"].rules.read_only


async def test_a_post_sends_json_and_counts_as_a_write(workbench, url):
    shop = await workbench(endpoint(url + "/orders/{id}", "POST"))
    path, body, _ = json.loads((await shop.call("orders", {"id": 7, "note": 'a"b'})).text)
    assert (path, json.loads(body)) == ("/orders/7", {"note": 'a"b'})
    assert shop.tools["orders"].rules.writes


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ({"status": 404}, "rejected"),
        ({"status": 307}, "rejected"),
        ({"status": 429}, "not_reached"),
        ({"status": 502}, "unknown"),
        ({"flood": 1}, "unusable"),
    ],
)
async def test_the_status_tells_whether_the_endpoint_acted(workbench, url, query, kind):
    outcome = await (await workbench(endpoint(url))).call("orders", query)
    assert outcome.kind == kind
    assert TOKEN not in outcome.text


async def test_an_endpoint_that_is_down_has_not_acted(workbench):
    shop = await workbench(endpoint(f"http://127.0.0.1:{free_port()}/", "POST"))
    assert (await shop.call("orders")).kind == "not_reached"


async def test_a_result_is_checked_against_returns(workbench, url):
    shop = await workbench(endpoint(url, returns={"type": "object"}))
    assert (await shop.call("orders")).kind == "unusable"


async def test_any_argument_name_can_stand_in_the_url(workbench, url):
    shop = await workbench(endpoint(url + "/{order-id}/{número}"))
    path, _, _ = json.loads((await shop.call("orders", {"order-id": "a", "número": 2})).text)
    assert path == "/a/2"
