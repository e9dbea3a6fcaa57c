"""Stand-ins for the services behind LiveKit's plugins, on one loopback port.

Each speaks its vendor's wire, refuses what the vendor refuses, and echoes a wrong key in its
refusal, as some services do.
"""

from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

from gateway.client.tones import Tones
from tests.support.vendors.common import KEY
from tests.support.vendors.models import Anthropic, Gemini, OpenAiResponses
from tests.support.vendors.recognisers import (
    AssemblyAi,
    CartesiaInk,
    DeepgramFlux,
    DeepgramNova,
    ElevenLabsScribe,
)
from tests.support.vendors.voices import CartesiaSonic, DeepgramAura, ElevenLabsVoice

KINDS = {
    "anthropic": Anthropic,
    "gemini": Gemini,
    "responses": OpenAiResponses,
    "nova": DeepgramNova,
    "flux": DeepgramFlux,
    "assemblyai": AssemblyAi,
    "ink": CartesiaInk,
    "scribe": ElevenLabsScribe,
    "aura": DeepgramAura,
    "sonic": CartesiaSonic,
    "eleven": ElevenLabsVoice,
}
__all__ = ["KEY", "serving_vendors"]


class Vendors(dict):
    """The stand-ins by name. Those for speech use `hears` and `tones`."""

    url = ""
    tones = Tones()

    def hears(self, sound):
        return "What is my balance?" if sound.samples.any() else ""


@asynccontextmanager
async def serving_vendors():
    vendors, app = Vendors(), web.Application()
    for name, kind in KINDS.items():
        vendors[name] = kind(vendors)
        app.router.add_route("*", kind.path, vendors[name].handle)
    async with TestServer(app) as server:
        vendors.url = str(server.make_url(""))
        yield vendors
