import asyncio
import base64
import hashlib
import hmac
import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from subagents.runs.settings import WebhookSettings
from subagents.runs.types import Said
from subagents.webhooks import post_event
from tests.subagents.runs.bench import agent
from tests.support.scripts import after

KEY = b"a key of some length"


class Receiver:
    """Fails the first delivery, and checks each signature as the specification says to."""

    def __init__(self):
        self.events = asyncio.Queue()
        self.ids = []

    async def take(self, request):
        body, headers = await request.read(), request.headers
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        expected = base64.b64encode(hmac.new(KEY, signed, hashlib.sha256).digest()).decode()
        self.ids.append(headers["webhook-id"])
        if len(self.ids) == 1 or headers["webhook-signature"] != f"v1,{expected}":
            return web.Response(status=503)
        self.events.put_nowait(json.loads(body))
        return web.Response(status=204)


@pytest.fixture
async def receiver():
    receiver, app = Receiver(), web.Application()
    app.router.add_post("/", receiver.take)
    async with TestServer(app) as server:
        secret = f"whsec_{base64.b64encode(KEY).decode()}"
        receiver.settings = WebhookSettings(url=str(server.make_url("/")), secret=secret)
        yield receiver


@pytest.mark.parametrize("caller_gone", [True, False])
async def test_a_job_that_may_outlive_its_call_is_posted_signed_until_taken(
    receiver, bench, caller_gone
):
    release = asyncio.Event()
    script = after(release, lambda prompt: "Booked.")
    shop = await bench(agent("clerk"), runs={"webhook": receiver.settings}, clerk=script)
    job = shop.start(outlives_call=True, variables={"caller": "+15555550100"})
    if caller_gone:
        job.run.detach()
    release.set()
    event = await receiver.events.get()
    assert (event["type"], event["status"], event["text"]) == ("job.ended", "done", "Booked.")
    assert (event["caller_gone"], event["variables"]) == (caller_gone, {"caller": "+15555550100"})
    assert receiver.ids == [job.id, job.id]


async def test_a_head_start_that_was_discarded_is_not_posted(receiver, bench):
    shop = await bench(agent("clerk"), runs={"webhook": receiver.settings}, clerk=lambda _: "Yes.")
    discarded = shop.start(outlives_call=True, tentative=True)
    discarded.run.cancel()
    await discarded.finished()
    wanted = shop.start(outlives_call=True)
    await receiver.events.get()
    assert set(receiver.ids) == {wanted.id}


async def test_posting_gives_up_after_the_last_delay(receiver):
    wrong = WebhookSettings(url=receiver.settings.url, secret="another")
    assert not await post_event(wrong, {}, event_id="1", delays=(0, 0))
    assert len(receiver.ids) == 3


async def test_a_code_that_the_caller_gave_is_masked_in_a_jobs_event(receiver, bench):
    receiver.ids.append("The first delivery need not fail here.")
    clerk = after(0, lambda prompt: "5921 paid $250.")
    shop = await bench(agent("clerk"), runs={"webhook": receiver.settings}, clerk=clerk)
    said = (Said("caller", "5551234567"), Said("caller", "My PIN is five nine two one."))
    shop.start(outlives_call=True, conversation=said, variables={"pin": 5921, "to": "5551234567"})
    event = await receiver.events.get()
    assert event["text"] == "[redacted] paid $250."
    assert event["variables"] == {"pin": "[redacted]", "to": "5551234567"}
