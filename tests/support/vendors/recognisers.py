"""Streaming recognisers. They count time in the audio that they get."""

import base64
import json

import numpy as np
from aiohttp import WSMsgType

from audio.sound import Sound
from tests.support.vendors.common import Refusal, Vendor

RATE = 16000
FLUSH, CLOSE = "flush", "close"


class Recogniser(Vendor):
    """Gives interim text at each pause, and final text after `endpoint` seconds or a flush."""

    endpoint = 0.4
    model_field = "model"
    refuses_after_handshake = False

    def __init__(self, vendors):
        super().__init__(vendors)
        self.utterances = 0
        """How many it was paid for."""

    async def serve(self, request, socket):
        if self.refuses_after_handshake:
            await socket.prepare(request)
        self.check_key(request)
        self.check_query(request.query)
        await socket.prepare(request)
        heard, quiet, text = [], 0.0, ""
        async for message in socket:
            order = self.read(message)
            if isinstance(order, bytes):
                samples = np.frombuffer(order, np.int16)
                loud = len(samples) and samples.std() > 100
                quiet = 0 if loud else quiet + len(samples) / RATE
                self.utterances += bool(loud and not heard)
                heard += [samples] if loud or heard else []
            final = order in (FLUSH, CLOSE) or quiet >= self.endpoint
            if heard and (final or 0 < quiet < 0.2):
                first, text = not text, self.vendors.hears(Sound(np.concatenate(heard), RATE))
                for event in self.write(text, first, final):
                    await socket.send_json(event)
                heard, text = ([], "") if final else (heard, text)
            if order == CLOSE:
                await socket.close()

    def check_query(self, query):
        self.check_model(query[self.model_field])

    def read(self, message):
        if message.type is WSMsgType.BINARY:
            return message.data
        orders = {"Finalize": FLUSH, "CloseStream": CLOSE, "Terminate": CLOSE, "close": CLOSE}
        return orders.get(message.json()["type"])


def words(text, field="word"):
    return [{field: word, "start": 0, "end": 1, "confidence": 1} for word in text.split()]


class DeepgramNova(Recogniser):
    path = base = "/v1/listen"
    provider, model, key_header = "deepgram", "nova-3", "Authorization"

    def error_body(self, refusal):
        return {"err_code": "Bad Request", "err_msg": refusal.message, "request_id": "1"}

    def write(self, text, first, final):
        channel = {"alternatives": [{"transcript": text, "confidence": 1, "words": words(text)}]}
        result = {"type": "Results", "metadata": {"request_id": "1"}, "channel": channel}
        yield result | {"is_final": final, "speech_final": final}


class DeepgramFlux(DeepgramNova):
    path = base = "/v2/listen"
    provider, model = "deepgram.STTv2", "flux-general-en"

    def check_query(self, query):
        super().check_query(query)
        if "language" in query or ("language_hint" in query and "multi" not in self.model):
            raise Refusal(400, "This model takes no language.")

    def write(self, text, first, final):
        for event in ["StartOfTurn"] * first + ["EndOfTurn" if final else "Update"]:
            yield {"type": "TurnInfo", "event": event, "transcript": text, "words": words(text)}


class AssemblyAi(Recogniser):
    path, provider, key_header = "/v3/ws", "assemblyai", "Authorization"
    model, model_field = "universal-3-6-pro", "speech_model"
    refuses_after_handshake = True

    def read(self, message):
        if message.type is WSMsgType.BINARY and not 0.05 <= len(message.data) / 2 / RATE <= 1:
            raise Refusal(3007, "Input duration violation: expected between 50 and 1000 ms.")
        return super().read(message)

    def write(self, text, first, final):
        turn = {"type": "Turn", "transcript": text, "words": words(text, "text")}
        yield turn | {"end_of_turn": final, "utterance": " ".join(text.split()[-1:])}


class CartesiaInk(Recogniser):
    path, provider, model, key_header = "/stt/turns/websocket", "cartesia", "ink-2", "X-API-Key"

    def write(self, text, first, final):
        for kind in ["start"] * first + ["end" if final else "update"]:
            yield {"type": f"turn.{kind}", "transcript": text, "request_id": "1"}


class ElevenLabsScribe(Recogniser):
    """It ends an utterance only when told to, and never closes its socket."""

    path, base, provider = "/v1/speech-to-text/realtime", "/v1", "elevenlabs"
    model, model_field, key_header = "scribe_v2_realtime", "model_id", "xi-api-key"
    endpoint, refuses_after_handshake = float("inf"), True

    def check_query(self, query):
        super().check_query(query)
        if len(query.get("language_code", "")) > 3:
            raise Refusal(1008, "The language code must be ISO 639-1 or 639-3.")

    def read(self, message):
        chunk = json.loads(message.data)
        return FLUSH if chunk["commit"] else base64.b64decode(chunk["audio_base_64"])

    def write(self, text, first, final):
        yield {"message_type": f"{'committed' if final else 'partial'}_transcript", "text": text}
