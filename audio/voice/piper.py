"""The embedded voice: Piper, on ONNX Runtime."""

import asyncio
import functools
import importlib.util
import json
import math
import re
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from audio.errors import AudioError
from audio.settings import TtsSettings
from audio.sound import Sound
from holdless.cores import usable_cores
from holdless.hub import fetch
from holdless.language.conventions import conventions_for
from holdless.language.speakable import speakable
from holdless.queues import VOICE

if TYPE_CHECKING:
    from piper import PiperVoice
HUB_REPOSITORY = "rhasspy/piper-voices"
OPTIONS = ("speaker_id", "length_scale", "noise_scale", "noise_w_scale", "volume")
HUB_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<speaker>\w+)-(?P<quality>\w+)")
CLAUSE_END = re.compile(r"(?<=[.!?])\s+|(?<=[,;:])\s+(?=\S.{24})")
SHORTEST_PIECE = 40

CORES = math.ceil(usable_cores())
RENDERERS = max(1, CORES // 2)
_loader = ThreadPoolExecutor(1, "piper-load")
_workers = ThreadPoolExecutor(RENDERERS, "piper")


class PiperSynthesiser:
    embedded = True

    def __init__(self, settings: TtsSettings, language: str) -> None:
        self._language = language
        self._options = settings.options
        default = conventions_for(language).speech.get("voice", "")
        self._wanted = settings.voice or settings.model or default
        self._voice: PiperVoice | None = None
        self.name = f"The Piper voice {self._wanted}"
        self.identity = ""

    async def start(self) -> None:
        self._check()
        loop = asyncio.get_running_loop()
        self._voice, stamp = await loop.run_in_executor(_loader, _load, self._wanted)
        self.identity = json.dumps(["local", stamp, self._language, self._options], sort_keys=True)

    async def synthesise(self, text: str) -> AsyncGenerator[Sound, None]:
        loop = asyncio.get_running_loop()
        for piece in _pieces(speakable(text, self._language)):
            with VOICE.request(RENDERERS):
                sound = await loop.run_in_executor(_workers, self._render, piece)
            yield sound

    async def aclose(self) -> None:
        """The model stays loaded for the process's other services."""

    def _check(self) -> None:
        if importlib.util.find_spec("piper") is None:
            raise AudioError(
                "The embedded voice needs Holdless's `local` extra: install it, or set "
                "speech.tts to a hosted provider."
            )
        if not self._wanted:
            raise AudioError(
                f"No Piper voice is built in for the language {self._language}: "
                "name one in speech.tts.voice."
            )
        for option, value in self._options.items():
            if option not in OPTIONS or not isinstance(value, int | float):
                raise AudioError(
                    f"Piper cannot use the option {option}: it takes numbers for "
                    f"{', '.join(OPTIONS)}."
                )

    def _render(self, text: str) -> Sound:
        from piper import SynthesisConfig

        if self._voice is None:
            raise AudioError(f"{self.name} is not loaded.")
        try:
            chunks = self._voice.synthesize(text, SynthesisConfig(**self._options))
            pieces = [chunk.audio_int16_array for chunk in chunks] or [np.zeros(0, np.int16)]
        except Exception as error:
            raise AudioError(f"{self.name} failed ({type(error).__name__}).") from error
        return Sound(np.concatenate(pieces), self._voice.config.sample_rate)


def _pieces(text: str) -> list[str]:
    """Cut a long sentence at its clauses: Piper makes no sound until it has rendered a piece."""
    pieces = [""]
    # Piper would read what stands in double brackets as phonemes.
    for clause in CLAUSE_END.split(text.replace("[[", " ")):
        if len(pieces[-1]) >= SHORTEST_PIECE:
            pieces.append("")
        pieces[-1] = f"{pieces[-1]} {clause}".strip()
    return pieces


def _load(wanted: str) -> tuple["PiperVoice", str]:
    """The voice, and a stamp that changes when its file does."""
    path = _locate(wanted)
    status = path.stat()
    stamp = f"{wanted} {status.st_size} {status.st_mtime_ns}"
    return _open(path, stamp), stamp


def _locate(wanted: str) -> Path:
    if name := HUB_NAME.fullmatch(wanted):
        file = "{language}/{locale}/{speaker}/{quality}/".format(**name.groupdict())
        file += f"{wanted}.onnx"
        path = fetch(HUB_REPOSITORY, [file], [f"{file}.json"], fault=AudioError) / file
    else:
        path = Path(wanted).expanduser()
    if not path.is_file():
        raise AudioError(
            f"There is no Piper voice {wanted}: give an .onnx file or a name from "
            f"{HUB_REPOSITORY}, such as {conventions_for('en').speech['voice']}."
        )
    return path


@functools.cache
def _open(path: Path, stamp: str) -> "PiperVoice":
    import onnxruntime
    from piper import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(CORES, 4)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers: list[object] = ["CPUExecutionProvider"]
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        providers.insert(0, ("CUDAExecutionProvider", {"cudnn_conv_algo_search": "HEURISTIC"}))
    try:
        config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
        voice = PiperVoice(onnxruntime.InferenceSession(path, options, providers), config)
        list(voice.synthesize("1"))
    except Exception as error:
        raise AudioError(
            f"{path} cannot be loaded as a Piper voice: it needs a whole ONNX model, with "
            f"{path.name}.json beside it."
        ) from error
    return voice
