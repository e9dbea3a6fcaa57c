"""Strict stand-ins for Telnyx and Plivo: the webhook, the XML, the stream and the REST API."""

import asyncio
import base64
import contextlib
import json
import time
import uuid
from collections import deque
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer
from nacl.signing import SigningKey
from plivo.utils.signature_v3 import construct_post_url, get_signature_v3

from audio.codecs import decode_mulaw, encode_mulaw
from gateway.client.wires.base import CallRefused
from gateway.client.wires.http import post
from gateway.client.wires.socket import MULAW_SILENCE, SocketWire
from tests.gateway.server.puppets import PUBLIC_URL

SECRET = "carrier-test-secret"
TELNYX_KEY = SigningKey(bytes(range(32)))
TELNYX_PUBLIC_KEY = base64.b64encode(bytes(TELNYX_KEY.verify_key)).decode()
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class CarrierWire(SocketWire):
    """`verbs` is what the carrier has yet to do for the call."""

    def __init__(self, url):
        super().__init__()
        self.url, self.call_id, self.stream_id = url, str(uuid.uuid4()), str(uuid.uuid4())
        self.verbs, self.clears, self.played = [], [], []
        self.form = self.fields()
        self._marks = deque()

    async def dial(self, query=""):
        await self.fetch(f"{PUBLIC_URL}/{self.name}/voice{query}")
        await self.open(self.stream_url())

    async def fetch(self, url, headers=None, **fields):
        form = self.form | fields
        headers = self.sign(url, form) if headers is None else headers
        answer = await post(
            self.url + url.removeprefix(PUBLIC_URL), urlencode(form), headers | FORM
        )
        self.obey(answer)
        return self.verbs

    def obey(self, document):
        response = ElementTree.fromstring(document)
        assert response.tag == "Response"
        assert {each.tag for each in response.iter()} <= self.vocabulary
        self.verbs = list(response)

    def stream_url(self):
        if not self.verbs or self.verbs[0].tag not in ("Connect", "Stream"):
            raise CallRefused("The answer connects no stream.")
        url = self.check_stream(self.verbs.pop(0))
        assert url.startswith("wss://desk.example/")
        return url

    async def open(self, url):
        await self._connect(self.url + urlsplit(url).path, {})
        self.start()

    def stop(self):
        if self.name == "telnyx":
            self.event("stop")
        self._closing = asyncio.create_task(self.socket.close())

    def send(self, frame):
        self._return_marks(time.monotonic())
        payload = MULAW_SILENCE if frame is None else base64.b64encode(encode_mulaw(frame)).decode()
        self.event("media", media={"track": "inbound", "chunk": "1", "payload": payload})

    def press(self, key):
        self.event("dtmf", dtmf={"digit": key})

    def event(self, event, **fields):
        self._write(json.dumps({"event": event, self.id_field: self.stream_id, **fields}))

    def _play(self, payload):
        self.played.append(base64.b64decode(payload, validate=True))
        self.ear.play(decode_mulaw(self.played[-1]), time.monotonic())

    def _clear(self):
        self.clears.append(time.monotonic())
        self.ear.clear(time.monotonic())

    def _return_marks(self, played_until):
        while self._marks and self._marks[0][0] <= played_until:
            self.confirm(self._marks.popleft()[1])


class TelnyxWire(CarrierWire):
    name, id_field, saying, sip = "telnyx", "stream_id", "Say", "Sip"
    vocabulary = frozenset(
        ["Response", "Connect", "Stream", "Say", "Dial", "Number", "Sip", "Reject"]
    )
    settings = (("public_key", TELNYX_PUBLIC_KEY), ("api_key", SECRET))
    encoding = "PCMU"

    def fields(self):
        numbers = {"From": "+15555550123", "To": "+15555550100"}
        return {"AccountSid": "account-1", "CallSid": self.call_id, **numbers}

    def sign(self, url, form, *, key=TELNYX_KEY, age=0):
        sent = str(int(time.time()) - age)
        signature = key.sign(f"{sent}|{urlencode(form)}".encode()).signature
        encoded = base64.b64encode(signature).decode()
        return {"telnyx-signature-ed25519": encoded, "telnyx-timestamp": sent}

    def forge(self, url, form):
        return self.sign(url, form, key=SigningKey(bytes(32)))

    def check_stream(self, verb):
        [stream] = verb
        assert stream.get("bidirectionalMode") == "rtp", "By default, Telnyx takes MP3."
        assert stream.get("codec") == stream.get("bidirectionalCodec") == "PCMU"
        return stream.get("url")

    def start(self):
        self._write(json.dumps({"event": "connected", "version": "1.0.0"}))
        media = {"encoding": self.encoding, "sample_rate": 8000, "channels": 1}
        control_id = f"v3:{uuid.uuid4().hex}_-Q"
        self.event("start", start={"call_control_id": control_id, "media_format": media})

    def confirm(self, name):
        self.event("mark", mark={"name": name})

    def _receive(self, message):
        match message:
            case {"event": "media", "media": {"payload": str(payload)}, **rest} if not rest:
                self._play(payload)
                if not 160 <= len(self.played[-1]) <= 240_000:
                    raise ValueError("a chunk lasts from 20 ms to 30 s")
            case {"event": "mark", "mark": {"name": str(name)}, **rest} if not rest:
                self._marks.append((self.ear.until, name))
            case {"event": "clear", **rest} if not rest:
                self._clear()
                self._return_marks(float("inf"))
            case _:
                raise ValueError(f"Telnyx does not take {message}")


class PlivoWire(CarrierWire):
    name, id_field, saying, sip = "plivo", "streamId", "Speak", "User"
    vocabulary = frozenset(["Response", "Stream", "Speak", "Dial", "Number", "User", "Hangup"])
    settings = (("auth_id", "MA1"), ("auth_token", SECRET))
    encoding = "audio/x-mulaw"

    def fields(self):
        numbers = {"From": "15555550123", "To": "15555550100"}
        return {"CallUUID": self.call_id, "Event": "StartApp", "CallerName": "", **numbers}

    def sign(self, url, form, *, key=SECRET):
        """By Plivo's own SDK."""
        signature = get_signature_v3(key.encode(), construct_post_url(url, form).decode(), "42")
        return {"X-Plivo-Signature-V3": signature.decode(), "X-Plivo-Signature-V3-Nonce": "42"}

    def forge(self, url, form):
        return self.sign(url, form, key="another-account")

    def check_stream(self, verb):
        assert verb.get("bidirectional") == verb.get("keepCallAlive") == "true"
        assert verb.get("contentType") == "audio/x-mulaw;rate=8000", "By default, it is linear."
        return verb.text

    def start(self):
        media = {"encoding": self.encoding, "sampleRate": 8000}
        start = {"callId": self.call_id, "streamId": self.stream_id, "mediaFormat": media}
        self._write(json.dumps({"event": "start", "start": start, "extra_headers": "{}"}))

    def confirm(self, name):
        self.event("playedStream", name=name)

    def _receive(self, message):
        if message["streamId"] != self.stream_id:
            raise ValueError("it names another stream")
        match message:
            case {
                "event": "playAudio",
                "media": {"contentType": "audio/x-mulaw", "sampleRate": 8000, "payload": payload},
            }:
                self._play(payload)
            case {"event": "checkpoint", "name": str(name)}:
                self._marks.append((self.ear.until, name))
            case {"event": "clearAudio"}:
                self._clear()
                self._marks.clear()  # Unlike the others, Plivo confirms none of them.
                self.event("clearedAudio")
            case _:
                raise ValueError(f"Plivo does not take {message}")


class Network:
    """Places calls, and changes them when its REST API is asked to, unless it has a `refusal`."""

    def __init__(self, kind):
        self.kind, self.wires, self.refusal, self.requests = kind, [], None, 0

    def wire(self, url):
        self.wires.append(self.kind(url))
        return self.wires[-1]

    def _find(self, request, authorization):
        self.requests += 1
        if request.headers["Authorization"] != authorization:
            raise web.HTTPUnauthorized
        if self.refusal:
            raise web.HTTPUnprocessableEntity(text=json.dumps(self.refusal))
        return next(each for each in self.wires if each.call_id == request.match_info["call"])

    async def texml(self, request):
        wire, form = self._find(request, f"Bearer {SECRET}"), await request.post()
        wire.obey("<Response/>" if form.get("Status") == "completed" else form["Texml"])
        wire.stop()
        return web.json_response({"sid": wire.call_id})

    async def plivo(self, request):
        wire = self._find(request, aiohttp.encode_basic_auth("MA1", SECRET))
        if request.method == "DELETE":
            wire.verbs = []
            wire.stop()
            return web.Response(status=204)
        move = await request.json()
        assert (move["legs"], move["aleg_method"]) == ("aleg", "POST")
        self.fetched = move["aleg_url"]
        await wire.fetch(self.fetched, Event="Redirect")
        wire.stop()
        return web.json_response({"message": "transfer executed"}, status=202)


@contextlib.asynccontextmanager
async def network_of(kind):
    network, app = Network(kind), web.Application()
    app.router.add_post("/v2/texml/Accounts/account-1/Calls/{call}", network.texml)
    app.router.add_route("*", "/v1/Account/MA1/Call/{call}/", network.plivo)
    async with TestServer(app) as server:
        addresses = {"public_url": PUBLIC_URL, "api_url": str(server.make_url(""))}
        network.transports = {kind.name: dict(kind.settings) | addresses}
        yield network
        await asyncio.gather(*(wire.hang_up() for wire in network.wires))
        assert not any(wire.fault for wire in network.wires), [w.fault for w in network.wires]
