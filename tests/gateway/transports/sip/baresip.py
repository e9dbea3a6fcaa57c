"""A softphone that knows nothing of this gateway."""

import asyncio
import contextlib
import json
import time
from pathlib import Path

import numpy as np

from audio.files import write_wav
from audio.resample import StreamResampler, resample
from audio.sound import Sound
from gateway.client.wires.base import Wire
from tests.support.callers import until
from tests.support.ports import free_port
from tests.support.programs import require

MODULE_FOLDERS = ("/usr/lib", "/usr/lib64", "/usr/local/lib", "/opt/homebrew/lib")
WAV_HEADER = 44


class Baresip(Wire):
    """Speaks WAV files, and hears through the dump of what it decoded.

    It calls the desk at `address`, or with none answers whoever calls its `uri`. With `trust`, it
    calls over TLS and insists on SRTP. `wideband` leaves it G.722 alone.
    """

    def __init__(self, folder, address=None, *, user="desk", trust=None, wideband=False):
        super().__init__()
        self._program, self._folder, self._address = require("baresip"), folder, address
        self._user, self._trust, self._rate = user, trust, 16000 if wideband else 8000
        self._narrowed, self._process = StreamResampler(self._rate, 8000), None
        self.port = free_port()
        self.uri = f"sip:ana@127.0.0.1:{self.port}"
        self.log = ""
        self._control, self._read = free_port(), WAV_HEADER

    async def dial(self):
        if self._process:
            return
        codec = "g722" if self._rate == 16000 else "g711"
        modules = [Path(each, "baresip/modules") for each in MODULE_FOLDERS]
        config = [
            f"module_path {next(each for each in modules if each.is_dir())}",
            *(f"module {name}.so" for name in (codec, "srtp", "aufile", "aubridge", "sndfile")),
            *(f"module_app {name}.so" for name in ("account", "menu", "ctrl_tcp")),
            f"sip_listen 127.0.0.1:{self.port}",
            *([f"sip_cafile {self._trust}"] if self._trust else []),
            "net_interface 127.0.0.1",
            "dns_server 127.0.0.1:53",
            f"ctrl_tcp_listen 127.0.0.1:{self._control}",
            f"audio_source aufile,{self._wav(np.zeros(0, np.int16))}",
            "audio_player aubridge,x",
            f"snd_path {self._folder}",
        ]
        (self._folder / "config").write_text("\n".join(config) + "\n")
        transport, media = (";transport=tls", ";mediaenc=srtp-mand") if self._trust else ("", "")
        account = f"<sip:ana@127.0.0.1{transport}>;regint=0;auth_pass=sesame;answermode=auto{media}"
        (self._folder / "accounts").write_text(account + "\n")
        self._process = await asyncio.create_subprocess_exec(
            *(self._program, "-4", "-f", self._folder),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
        )
        self._logging = asyncio.create_task(self._keep_log())
        await self.logs("baresip is ready")
        if self._address:
            await self.command(
                "dial", "sip:{}@{}:{}".format(self._user, *self._address) + transport
            )

    async def logs(self, text):
        await until(lambda: text in self.log, lambda: self.log)

    async def _keep_log(self):
        while data := await self._process.stdout.read(4096):
            self.log += data.decode(errors="replace")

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
                samples = np.frombuffer(fresh, np.int16, len(fresh) // 2)
                self.ear.play(self._narrowed.push(samples), time.monotonic())

    async def hang_up(self, *, abruptly=False):
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()
        await self._logging

    def _wav(self, samples):
        """baresip hangs up at the end of a file, so each has a long silence."""
        path = self._folder / f"{len(samples)}.wav"
        write_wav(path, resample(Sound(np.pad(samples, (2400, 8000 * 60)), 8000), self._rate))
        return path


async def get_across(line, phone, text):
    """baresip drops audio when it is short of CPU, so say it again as a person would."""
    for _ in range(8):
        await phone.say(line.stand_ins.recogniser.speech(text))
        with contextlib.suppress(AssertionError):
            await until(lambda: text in line.stt.texts, patience=5)
            return
