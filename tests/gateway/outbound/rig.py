"""A desk that may dial, and Twilio's side of its calls."""

import asyncio
import contextlib
import inspect
import re
import uuid
from xml.etree import ElementTree

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer
from twilio.request_validator import RequestValidator
from twilio.rest.api.v2010.account.call import CallContext, CallList

from gateway.client.wires.twilio import TwilioWire
from tests.support.callers import PATIENCE
from tests.support.line import AUTH_TOKEN, PUBLIC_URL, desk

KEY, OPERATOR = "dial-test-key", "operator-test-key"
ACCOUNT = "AC" + "1" * 32
OURS, ANA = "+14155550100", "+14155550123"
GREETING = "Hello {{name}}, this is a reminder."
MESSAGE = "Please ring us back, {{name|whoever you are}}."
MAILBOX = "Please leave a message after the tone."


def fields_of(method):
    """The form's fields, by the SDK's own method for the request."""
    names = list(inspect.signature(method).parameters)[1:]
    return {name.title().replace("_", "") for name in names}


class Twilio:
    """Takes only what the SDK could send, and refuses in Twilio's words."""

    def __init__(self):
        self.placed, self.statuses, self.ended = {}, {}, []
        self.refusal = None
        self.drops_answers = False

    @property
    def sid(self):
        return list(self.placed)[-1]

    async def create(self, request):
        form = await self._form(request, CallList.create)
        assert re.fullmatch(r"\+\d+", form["From"]) and 0 < int(form["Timeout"]) <= 600
        assert len(form["Twiml"]) <= 4000 and "Url" not in form
        stream = ElementTree.fromstring(form["Twiml"]).find("Connect/Stream")
        assert stream.get("url").startswith("wss://") and "?" not in stream.get("url")
        if self.refusal:
            return web.json_response(self.refusal, status=self.refusal["status"])
        self.placed[f"CA{uuid.uuid4().hex}"] = form
        if self.drops_answers:
            request.transport.abort()
        return web.json_response({"sid": self.sid, "status": "queued"}, status=201)

    async def update(self, request):
        assert await self._form(request, CallContext.update) == {"Status": "completed"}
        self.ended.append(request.match_info["sid"])
        return await self.fetch(request)

    async def fetch(self, request):
        sid = request.match_info["sid"]
        return web.json_response({"sid": sid, "status": self.statuses.get(sid, "ringing")})

    def wire(self, url):
        """The latest call, picked up, with its stream going to the gateway at `url`."""
        wire = TwilioWire(url, AUTH_TOKEN, PUBLIC_URL)
        wire.call_sid, twiml = self.sid, self.placed[self.sid]["Twiml"]
        wire.dial = lambda: wire.connect_stream(twiml)
        return wire

    async def report(self, url, status, token=AUTH_TOKEN, **more):
        form = {"AccountSid": ACCOUNT, "CallSid": self.sid, "CallStatus": status, **more}
        public = self.placed[self.sid]["StatusCallback"]
        signed = {"X-Twilio-Signature": RequestValidator(token).compute_signature(public, form)}
        address = public.replace(PUBLIC_URL, url)
        async with aiohttp.request("POST", address, data=form, headers=signed) as response:
            return response.status

    async def _form(self, request, method):
        assert request.headers["Authorization"] == aiohttp.encode_basic_auth(ACCOUNT, AUTH_TOKEN)
        assert request.content_type == "application/x-www-form-urlencoded"
        form = dict(await request.post())
        assert form.keys() <= fields_of(method)
        return form


@contextlib.asynccontextmanager
async def dialling_desk(service=None, front=None, *, sip_port=None, **outbound):
    """The desk has `twilio`, and `posted` for what its webhook gets."""
    twilio, posted, app = Twilio(), [], web.Application()

    async def webhook(request):
        posted.append((await request.json())["call"])
        return web.Response()

    calls = f"/2010-04-01/Accounts/{ACCOUNT}/Calls"
    app.router.add_post(f"{calls}.json", twilio.create)
    app.router.add_post(f"{calls}/{{sid}}.json", twilio.update)
    app.router.add_get(f"{calls}/{{sid}}.json", twilio.fetch)
    app.router.add_post("/ended", webhook)
    async with TestServer(app) as server:
        url = str(server.make_url(""))
        usual = {"allow": ["+1 415 555*"], "greeting": GREETING, "voicemail": MESSAGE}
        settings = {
            "outbound": usual | {"caller_id": OURS, "hello_seconds": 15} | outbound,
            "access": {"api_keys": [KEY], "operator_key": OPERATOR},
            "transports": {"twilio": {"account_sid": ACCOUNT, "api_url": url}},
            "records": {"webhook": {"url": f"{url}/ended", "secret": "webhook-test-secret"}},
        }
        files = {"service.yaml": settings | (service or {}), "agents/front.yaml": front or {}}
        async with desk(files=files, signed=True, sip_port=sip_port) as line:
            line.twilio_api, line.posted = twilio, posted
            yield line


async def ask(url, method, path, key=KEY, headers=None, **body):
    headers = ({"Authorization": f"Bearer {key}"} if key else {}) | (headers or {})
    async with aiohttp.request(method, url + path, headers=headers, **body) as response:
        return response.status, await response.json()


async def dial(url, key=KEY, once=None, **fields):
    body = {"to": ANA, "variables": {"name": "Ana"}} | fields
    return await ask(url, "POST", "/v1/calls", key, once and {"Idempotency-Key": once}, json=body)


async def disposition_of(url, call):
    async with asyncio.timeout(PATIENCE):
        while (now := (await ask(url, "GET", f"/v1/calls/{call['id']}"))[1])["state"] != "ended":  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return now["disposition"], now["reason"]
