"""The test desk, on stand-in providers, served by a real gateway on a real socket."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

import yaml

from gateway.client.tones import Tones
from gateway.client.wires.twilio import TwilioWire
from gateway.server.app import Gateway
from gateway.service.loader import load_service
from tests.support.callers import ScriptedCaller
from tests.support.scripts import delegating_front, specialist
from tests.support.strict import StrictStandIns

AUTH_TOKEN = "twilio-test-token"
PUBLIC_URL = "https://desk.example"


@contextlib.asynccontextmanager
async def providers(front=delegating_front, deep=specialist, *, pace=0.01):
    """The stand-ins alone, with `pace` seconds of speech to a character.

    The test fails if a script raised, or if a model was sent a history that it had to refuse.
    """
    async with StrictStandIns(Tones(seconds_per_character=pace)) as stand_ins:
        stand_ins.chat.scripts = {"fast-model": front, "deep-model": deep}
        try:
            yield stand_ins
        finally:
            for error in stand_ins.chat.script_errors:
                raise error
        assert not (stand_ins.chat.strict and stand_ins.chat.refusals), stand_ins.chat.refusals


def environment(stand_ins):
    return {"MODEL_URL": stand_ins.url, "MODEL_KEY": "model-test-key"}


def write_desk(parent, files=None, *, examples=True, signed=False):
    """Write the desk into `parent`, and return its folder.

    In `files`, text is a whole file, and a dictionary is merged into the YAML that is there: None
    removes a key, and a list is changed by a dictionary of its indexes.
    """
    folder = Path(shutil.copytree(Path(__file__).parent / "desk", Path(parent) / "desk"))
    if not examples:
        _edit(folder / "agents/front.yaml", {"use": {0: {"examples": None}, 1: {"examples": None}}})
    if signed:
        twilio = {"auth_token": AUTH_TOKEN, "public_url": PUBLIC_URL}
        _edit(folder / "service.yaml", {"transports": {"twilio": twilio}})
    for name, content in (files or {}).items():
        _edit(folder / name, content)
    return folder


class Desk:
    def __init__(self, gateway, service, stand_ins, signed):
        self.gateway, self.service, self.stand_ins = gateway, service, stand_ins
        self.url = gateway.url
        self.stt, self.chat, self.tts = stand_ins.stt, stand_ins.chat, stand_ins.tts
        self.tones = stand_ins.tones
        self.callers = []
        self._credentials = (AUTH_TOKEN, PUBLIC_URL) if signed else ()

    @property
    def front_prompts(self):
        return self.chat.asked("fast-model")

    @property
    def deep_prompts(self):
        return self.chat.asked("deep-model")

    def twilio(self, **options):
        return TwilioWire(self.url, *self._credentials, **options)

    async def call(self, wire=None, *, greeted=True, echo=None):
        """Dial, over Twilio unless a wire is given, and wait until the greeting has played."""
        caller = ScriptedCaller(wire or self.twilio(), self.stand_ins, echo)
        self.callers.append(caller)
        await caller.dial()
        if greeted:
            await caller.hears()
        return caller


@contextlib.asynccontextmanager
async def desk(
    front=delegating_front,
    deep=specialist,
    files=None,
    *,
    examples=True,
    signed=False,
    pace=0.01,
    speech=None,
    **gateway_options,
):
    """A `speech` provider, which `files` must name, gets the stand-ins' tones and utterances."""
    async with contextlib.AsyncExitStack() as stack:
        parent = stack.enter_context(tempfile.TemporaryDirectory())
        stand_ins = await stack.enter_async_context(providers(front, deep, pace=pace))
        if speech:
            speech.tones, speech.hears = stand_ins.tones, stand_ins.recogniser.transcribe
        folder = write_desk(parent, files, examples=examples, signed=signed)
        service = load_service(folder, environ={**os.environ, **environment(stand_ins)})
        gateway = await stack.enter_async_context(Gateway([service], **gateway_options))
        await gateway.ready()
        line = Desk(gateway, service, stand_ins, signed)
        try:
            yield line
        finally:
            for caller in line.callers:
                await caller.hang_up()


def _edit(path, content):
    if not isinstance(content, str):
        present = yaml.safe_load(path.read_text()) if path.exists() else {}
        content = yaml.safe_dump(_merge(present, content), sort_keys=False, allow_unicode=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")


def _merge(present, change):
    if isinstance(change, dict) and isinstance(present, list):
        return list(_merge(dict(enumerate(present)), change).values())
    if isinstance(change, dict) and isinstance(present, dict):
        merged = present | {key: _merge(present.get(key), value) for key, value in change.items()}
        return {key: value for key, value in merged.items() if value is not None}
    return change
