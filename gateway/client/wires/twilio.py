"""Twilio's side of Media Streams: the signed webhook, the socket and the playout buffer."""

import base64
import hashlib
import hmac
import json
import time
import uuid
from collections import deque
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit
from xml.etree import ElementTree

from websockets.asyncio.client import ClientConnection

from audio.codecs import decode_mulaw, encode_mulaw
from audio.sound import Samples
from gateway.client.wires.base import CallRefused
from gateway.client.wires.http import post
from gateway.client.wires.socket import MULAW_SILENCE, SocketWire

ACCOUNT = "AC" + "0" * 32


def sign(auth_token: str, url: str, form: Mapping[str, str]) -> str:
    signed = url + "".join(name + form[name] for name in sorted(form))
    digest = hmac.digest(auth_token.encode(), signed.encode(), hashlib.sha1)
    return base64.b64encode(digest).decode()


class TwilioWire(SocketWire):
    """Signs for `public_url`, but connects only to `url` (and `socket_url`), as a proxy would."""

    def __init__(
        self,
        url: str,
        auth_token: str = "",
        public_url: str | None = None,
        *,
        caller: str = "+15555550123",
        dialled: str | None = None,
        socket_url: str | None = None,
        returns_marks: bool = True,
    ) -> None:
        super().__init__()
        self.call_sid, self.stream_sid = f"CA{uuid.uuid4().hex}", f"MZ{uuid.uuid4().hex}"
        self.twiml = ""
        """The answer to the latest webhook."""
        self.clears: list[float] = []
        self._url, self._auth_token = url.rstrip("/"), auth_token
        self._public_url = (public_url or url).rstrip("/")
        self._socket_url = (socket_url or url).rstrip("/")
        self._form = {"AccountSid": ACCOUNT, "CallSid": self.call_sid, "Direction": "inbound"}
        self._form |= {"From": caller, "To": dialled or "+15555550100", "CallStatus": "ringing"}
        self._returns_marks = returns_marks
        self._marks: deque[tuple[float, str]] = deque()
        self._sequence = self._chunk = 0

    async def dial(self) -> None:
        await self.connect_stream(await self.post(f"{self._public_url}/twilio/voice"))

    async def post(self, public_url: str, **fields: str) -> str:
        """Send a signed webhook with this call's fields, and return the TwiML."""
        form = self._form | fields
        headers = {"X-Twilio-Signature": sign(self._auth_token, public_url, form)}
        self.twiml = await post(self._url + self._route(public_url), form, headers)
        return self.twiml

    async def connect_stream(self, twiml: str) -> None:
        try:
            stream = ElementTree.fromstring(twiml).find("Connect/Stream")
        except ElementTree.ParseError:
            raise CallRefused("The webhook was not answered with TwiML.") from None
        if stream is None:
            raise CallRefused("The TwiML connects no stream.")
        public = stream.get("url", "")
        signature = {"X-Twilio-Signature": sign(self._auth_token, public, {})}
        self.ended.clear()
        await self._connect(self._socket_url + self._route(public), signature)
        self._write(json.dumps({"event": "connected", "protocol": "Call", "version": "1.0.0"}))
        self._event(
            "start",
            accountSid=ACCOUNT,
            callSid=self.call_sid,
            streamSid=self.stream_sid,
            tracks=["inbound"],
            mediaFormat={"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
            customParameters={p.get("name"): p.get("value") for p in stream.iter("Parameter")},
        )

    def send(self, frame: Samples | None) -> None:
        if self._marks:
            self._return_marks(time.monotonic())
        payload = MULAW_SILENCE if frame is None else base64.b64encode(encode_mulaw(frame)).decode()
        self._sequence += 1
        self._chunk += 1
        self._write(
            f'{{"event":"media","sequenceNumber":"{self._sequence}","media":{{"track":"inbound",'
            f'"chunk":"{self._chunk}","timestamp":"{(self._chunk - 1) * 20}",'
            f'"payload":"{payload}"}},"streamSid":"{self.stream_sid}"}}'
        )

    def press(self, key: str) -> None:
        self._event("dtmf", track="inbound_track", digit=key)

    async def hang_up(self, *, abruptly: bool = False) -> None:
        if not abruptly:
            self._event("stop", accountSid=ACCOUNT, callSid=self.call_sid)
        await super().hang_up(abruptly=abruptly)

    async def _read(self, socket: ClientConnection) -> None:
        await super()._read(socket)
        self.ear.clear(time.monotonic())  # What was still in the buffer is never heard.

    def _receive(self, message: dict[str, Any]) -> None:
        now, event = time.monotonic(), message["event"]
        if message["streamSid"] != self.stream_sid:
            raise ValueError("it names another stream")
        if event == "media":
            self.ear.play(decode_mulaw(base64.b64decode(message["media"]["payload"])), now)
        elif event == "mark":
            self._marks.append((self.ear.until, message["mark"]["name"]))
            self._return_marks(now)
        elif event == "clear":
            self.clears.append(now)
            self.ear.clear(now)
            self._return_marks(float("inf"))
        else:
            raise ValueError(f"Twilio takes no {event!r} event")

    def _return_marks(self, played_until: float) -> None:
        while self._marks and self._marks[0][0] <= played_until:
            _, name = self._marks.popleft()
            if self._returns_marks:
                self._event("mark", name=name)

    def _event(self, event: str, **fields: object) -> None:
        self._sequence += 1
        head = {"event": event, "sequenceNumber": str(self._sequence), "streamSid": self.stream_sid}
        self._write(json.dumps(head | {event: fields}))

    def _route(self, public_url: str) -> str:
        parts = urlsplit(public_url)
        path = "/" + parts.path.removeprefix(urlsplit(self._public_url).path).lstrip("/")
        return f"{path}?{parts.query}" if parts.query else path
