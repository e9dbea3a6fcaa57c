"""A real gateway whose calls do only what a test makes them do, and bare clients for it."""

import asyncio
import contextlib
import json
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

import aiohttp
import yaml
from twilio.request_validator import RequestValidator

from gateway.call.events import CallEvent
from gateway.server.app import Gateway
from gateway.service.loader import load_service
from tests.support.callers import PATIENCE, until

AUTH_TOKEN = "twilio-test-token"
PUBLIC_URL = "https://desk.example"
TWILIO = {"twilio": {"auth_token": AUTH_TOKEN, "public_url": PUBLIC_URL}}
API_KEY, OPERATOR_KEY = "api-test-key", "operator-test-key"
KEYS = {"api_keys": [API_KEY], "operator_key": OPERATOR_KEY}


class PuppetCall:
    """Notes what the transport asks of it in `told`."""

    def __init__(self, service, line):
        self.service, self.line = service, line
        self.told, self.heard, self.taps = [], [], []
        self._subscribers = []
        self.variables, self.awaits_secret = {}, False
        self.jobs_ended = asyncio.Event()
        self.jobs_ended.set()
        self.end = asyncio.get_running_loop().create_future()

    async def run(self):
        return await self.end

    async def settled(self):
        await self.jobs_ended.wait()

    def subscribe(self, on_event):
        self._subscribers.append(on_event)

    def tap(self, on_audio):
        self.taps.append(on_audio)

    def emit(self, kind, text=None, /, *, t=1.0, tool=None, job=None, reason=None, **data):
        for subscriber in self._subscribers:
            subscriber(CallEvent(t, kind, text, tool, job, reason, data))

    def hear(self, samples):
        self.heard.append(samples)

    def hang_up(self, reason="caller hung up"):
        if not self.end.done():
            self.end.set_result(reason)

    def __getattr__(self, method):
        return lambda *arguments: self.told.append((method, *arguments))


class PuppetRuntime:
    def __init__(self, stage, service):
        self._stage, self.service, self.closed = stage, service, False

    async def start(self):
        if self._stage.start_fault:
            raise self._stage.start_fault

    def problem(self):
        return self._stage.outage

    def call(self, line):
        self._stage.calls.append(PuppetCall(self.service, line))
        return self._stage.calls[-1]

    async def aclose(self):
        self.closed = True


class Stage:
    def __init__(self, start_fault=None):
        self.calls, self.runtimes = [], []
        self.sockets = []  # One that nothing refers to is collected, and so hangs up.
        self.start_fault, self.outage = start_fault, None

    def create_runtime(self, service):
        self.runtimes.append(PuppetRuntime(self, service))
        return self.runtimes[-1]

    async def call(self, number=1):
        await until(lambda: len(self.calls) >= number)
        return self.calls[number - 1]

    async def get(self, path, key=None, **headers):
        async with self.http.get(path, headers=bearer(key) | headers) as response:
            await response.read()
            return response

    async def text(self, path, key=None):
        return await (await self.get(path, key)).text()

    async def json(self, path, key=None):
        return json.loads(await self.text(path, key))

    async def realtime(self, query="", key=None, protocols=(), **headers):
        socket = await self.http.ws_connect(
            f"/v1/realtime?{query}", headers=bearer(key) | headers, protocols=protocols
        )
        self.sockets.append(socket)
        assert (await receive(socket))["type"] == "session.created"
        return socket

    async def refusal(self, query="", key=None, **headers):
        """The status with which a Realtime connection is refused."""
        try:
            await self.realtime(query, key, **headers)
        except aiohttp.WSServerHandshakeError as error:
            return error.status
        return None

    async def webhook(self, path="/twilio/voice", *, signed_url=None, token=AUTH_TOKEN, **fields):
        form = {"CallSid": "CA1", "From": "+15550123", "To": "+15550100", "CallerName": ""} | fields
        headers = twilio_signature(token, signed_url or PUBLIC_URL + path, form)
        async with self.http.post(path, data=form, headers=headers) as response:
            return response.status, await response.text()

    async def stream(self, twiml, *, call_sid="CA1", suffix="", token=AUTH_TOKEN, start=True):
        """Follow the TwiML as Twilio does."""
        element = ElementTree.fromstring(twiml).find("Connect/Stream")
        url = element.get("url")
        headers = twilio_signature(token, url + suffix, {})
        socket = await self.http.ws_connect(urlsplit(url).path, headers=headers)
        self.sockets.append(socket)
        await socket.send_json({"event": "connected", "protocol": "Call", "version": "1.0.0"})
        if start:
            details = {
                "streamSid": "MZ1",
                "callSid": call_sid,
                "tracks": ["inbound"],
                "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
                "customParameters": {each.get("name"): each.get("value") for each in element},
            }
            head = {"event": "start", "sequenceNumber": "1", "streamSid": "MZ1"}
            await socket.send_json(head | {"start": details})
        return socket

    async def phone(self, **fields):
        """A connected Twilio call: its socket and its puppet."""
        number = len(self.calls) + 1
        _, twiml = await self.webhook(**fields)
        return await self.stream(twiml), await self.call(number)


def bearer(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


def twilio_signature(token, url, form):
    """By Twilio's own SDK."""
    signature = token and RequestValidator(token).compute_signature(url, form)
    return {"X-Twilio-Signature": signature} if token else {}


async def receive(socket):
    return await socket.receive_json(timeout=PATIENCE)


async def close_code(socket):
    async with asyncio.timeout(PATIENCE):
        async for _ in socket:
            pass
    return socket.close_code


def write_service(parent, name="desk", **settings):
    folder = Path(parent) / name
    (folder / "agents").mkdir(parents=True, exist_ok=True)
    (folder / "agents/front.yaml").write_text("description: Answers.\ninstructions: Be brief.\n")
    remote = {"provider": "openai", "model": "m", "base_url": "http://127.0.0.1:9", "api_key": "k"}
    base = {"root": "front", "models": {"m": remote}, "model": "m"}
    speech = {"speech": {"stt": dict(remote), "tts": remote | {"voice": "v"}}}
    (folder / "service.yaml").write_text(yaml.safe_dump(base | speech | settings))
    return folder


@contextlib.asynccontextmanager
async def puppet_gateway(services=None, *, start_fault=None, options=None, **settings):
    """One service, `desk`, with `settings`; or `services`, a dictionary of settings by name."""
    stage = Stage(start_fault)
    with tempfile.TemporaryDirectory() as stage.folder:
        loaded = [
            load_service(write_service(stage.folder, name, **each))
            for name, each in (services or {"desk": settings}).items()
        ]
        gateway = Gateway(loaded, create_runtime=stage.create_runtime, **(options or {}))
        async with gateway as stage.gateway, aiohttp.ClientSession(gateway.url) as stage.http:
            if not start_fault:
                await gateway.ready()
            try:
                yield stage
            finally:
                await asyncio.gather(*(socket.close() for socket in stage.sockets))
