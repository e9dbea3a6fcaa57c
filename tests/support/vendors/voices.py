"""Voices over sockets. Each sentence is its own tone."""

import base64
import io
from collections import defaultdict

import av

from tests.support.vendors.common import Refusal, Vendor

VOICE = "a-living-voice"


class Voice(Vendor):
    def __init__(self, vendors):
        super().__init__(vendors)
        self.voice = VOICE
        self.languages = set()

    def check_voice(self, voice):
        if voice != self.voice:
            raise Refusal(404, f"The voice {voice} was not found.")

    def samples(self, text, rate):
        return self.vendors.tones.of(text.strip()).sound(int(rate)).samples


class DeepgramAura(Voice):
    path = base = "/v1/speak"
    provider, model, key_header = "deepgram", "aura-2-andromeda-en", "Authorization"

    async def serve(self, request, socket):
        self.check_key(request)
        self.check_model(request.query["model"])
        await socket.prepare(request)
        text = ""
        async for message in socket:
            event = message.json()
            text += event.get("text", "")
            if event["type"] == "Close":
                await socket.close()
            elif event["type"] == "Flush" and text:
                await socket.send_bytes(self.samples(text, request.query["sample_rate"]).tobytes())
                await socket.send_json({"type": "Flushed"})
                text = ""


class CartesiaSonic(Voice):
    path, provider, model, key_header = "/tts/websocket", "cartesia", "sonic-3", "X-API-Key"

    def settings(self, **changes):
        return super().settings(**{"voice": VOICE} | changes)

    async def serve(self, request, socket):
        self.check_key(request)
        await socket.prepare(request)
        texts = defaultdict(str)
        async for message in socket:
            event = message.json()
            context = {"context_id": event["context_id"]}
            texts[event["context_id"]] += event["transcript"]
            if event["continue"]:
                continue
            try:
                self.check_model(event["model_id"])
                self.check_voice(event["voice"]["id"])
            except Refusal as refusal:
                await socket.send_json(context | {"type": "error", "error": refusal.message})
                continue
            self.languages.add(event["language"])
            rate = event["output_format"]["sample_rate"]
            audio = base64.b64encode(self.samples(texts.pop(event["context_id"]), rate)).decode()
            await socket.send_json(context | {"type": "chunk", "data": audio, "done": False})
            await socket.send_json(context | {"type": "done", "done": True})


class ElevenLabsVoice(Voice):
    path, base = "/v1/text-to-speech/{voice}/multi-stream-input", "/v1"
    provider, model, key_header = "elevenlabs", "eleven_flash_v2_5", "xi-api-key"

    def settings(self, **changes):
        return super().settings(**{"voice": VOICE} | changes)

    async def serve(self, request, socket):
        await socket.prepare(request)
        texts = defaultdict(str)
        async for message in socket:
            self.check_key(request)
            self.check_model(request.query["model_id"])
            self.check_voice(request.match_info["voice"])
            self.languages.add(request.query.get("language_code"))
            event = message.json()
            context = event["context_id"]
            texts[context] += event.get("text", "")
            if event.get("close_context"):
                codec, rate, *_ = request.query["output_format"].split("_")
                samples = self.samples(texts.pop(context), rate)
                audio = base64.b64encode(mp3(samples, int(rate)) if codec == "mp3" else samples)
                await socket.send_json({"contextId": context, "audio": audio.decode()})
                await socket.send_json({"contextId": context, "isFinal": True})


def mp3(samples, rate):
    frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
    frame.sample_rate, encoded = rate, io.BytesIO()
    with av.open(encoded, "w", format="mp3") as container:
        stream = container.add_stream("mp3", rate, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return encoded.getvalue()
