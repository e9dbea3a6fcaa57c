"""Calls from programs that know nothing of this gateway."""

import asyncio
import contextlib
import json
import socket
import time
from pathlib import Path

import numpy as np

from audio.files import write_wav
from audio.sound import Sound
from gateway.client.wires.base import Wire
from gateway.loadtest.launch import free_port
from tests.gateway.transports.sip.phone import sip_desk
from tests.gateway.transports.watching import events_of_the_call, front_was_told
from tests.support.callers import until
from tests.support.programs import require
from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE, SMALL_TALK, after, delegating_front

MODULE_FOLDERS = ("/usr/lib", "/usr/lib64", "/usr/local/lib", "/opt/homebrew/lib")
WAV_HEADER = 44


class Baresip(Wire):
    """Speaks WAV files, and hears through the dump of what it decoded."""

    def __init__(self, folder, address):
        super().__init__()
        self._program, self._folder, self._address = require("baresip"), folder, address
        self._control, self._read = free_port(socket.SOCK_STREAM), WAV_HEADER

    async def dial(self):
        modules = [Path(each, "baresip/modules") for each in MODULE_FOLDERS]
        config = [
            f"module_path {next(each for each in modules if each.is_dir())}",
            *(f"module {name}.so" for name in ("g711", "aufile", "aubridge", "sndfile")),
            *(f"module_app {name}.so" for name in ("account", "menu", "ctrl_tcp")),
            "sip_listen 127.0.0.1:0",
            "net_interface 127.0.0.1",
            "dns_server 127.0.0.1:53",
            f"ctrl_tcp_listen 127.0.0.1:{self._control}",
            f"audio_source aufile,{self._wav(np.zeros(0, np.int16))}",
            "audio_player aubridge,x",
            f"snd_path {self._folder}",
        ]
        (self._folder / "config").write_text("\n".join(config) + "\n")
        (self._folder / "accounts").write_text("<sip:ana@127.0.0.1>;regint=0;auth_pass=sesame\n")
        dial = "/dial sip:desk@{}:{}".format(*self._address)
        self._process = await asyncio.create_subprocess_exec(
            self._program, "-4", "-f", self._folder, "-e", dial, stdin=asyncio.subprocess.DEVNULL
        )

    async def say(self, sound):
        await self.command("ausrc", f"aufile,{self._wav(sound.samples)}")

    async def command(self, name, parameters=""):
        reader, writer = await asyncio.open_connection("127.0.0.1", self._control)
        text = json.dumps({"command": name, "params": parameters})
        writer.write(f"{len(text)}:{text},".encode())
        await reader.readuntil(b'"response"')
        writer.close()

    def send(self, frame):
        for dump in self._folder.glob("dump-*-dec.wav"):
            fresh = dump.read_bytes()[self._read :]
            self._read += len(fresh) - len(fresh) % 2
            if len(fresh) > 1:
                self.ear.play(np.frombuffer(fresh, np.int16, len(fresh) // 2), time.monotonic())

    async def hang_up(self, *, abruptly=False):
        self._process.kill()
        await self._process.wait()

    def _wav(self, samples):
        """baresip hangs up at the end of a file, so each has a long silence."""
        path = self._folder / f"{len(samples)}.wav"
        write_wav(path, Sound(np.pad(samples, (2400, 8000 * 60)), 8000))
        return path


async def get_across(line, phone, text):
    """baresip drops audio when it is short of CPU, so say it again as a person would."""
    for _ in range(4):
        await phone.say(line.stand_ins.recogniser.speech(text))
        with contextlib.suppress(AssertionError):
            await until(lambda: text in line.stt.texts, patience=5)
            return


async def test_baresip_answers_a_challenge_delegates_barges_in_and_keys(tmp_path):
    require("baresip")
    async with sip_desk(delegating_front, after(0.5), sip={"accounts": {"ana": "sesame"}}) as line:
        line.tones.lengths[BALANCE] = 30
        caller = await line.call(phone := Baresip(tmp_path, line.sip))
        await get_across(line, phone, "What is my balance?")
        await caller.hears(*ACKNOWLEDGEMENTS)
        await caller.starts_hearing(BALANCE)
        await get_across(line, phone, "Wait, when do you close?")
        await caller.hears(SMALL_TALK)
        await phone.command("sndcode", "19#")
        await front_was_told(line, "19")
        await phone.command("hangup")
        assert BALANCE in caller.cut
        assert (await events_of_the_call(line))[-1]["reason"] == "caller hung up"


async def test_sipp_holds_resumes_and_keys_digits(tmp_path):
    sipp = require("sipp")
    async with sip_desk() as line:
        scenario = Path(__file__).with_name("hold_and_keys.xml")
        ports = [f"{free_port(socket.SOCK_DGRAM)}" for _ in range(3)]
        process = await asyncio.create_subprocess_exec(
            *(sipp, "{}:{}".format(*line.sip), "-sf", scenario, "-m", "1", "-nostdin"),
            *("-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-bind_local"),
            *("-p", ports[0], "-mp", ports[1], "-cp", ports[2], "-timeout", "60s"),
            cwd=tmp_path,
        )
        assert await process.wait() == 0
        await front_was_told(line, "42")
        events = await events_of_the_call(line)
    assert [each["held"] for each in events if each["type"] == "hold"] == [True, False]
