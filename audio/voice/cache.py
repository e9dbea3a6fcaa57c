"""Rendered phrases on disk. The cache only saves time, so none of its faults is an error.

Processes may share the folder. A damaged file is rendered again.
"""

import hashlib
import json
import logging
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from audio.files import from_wav, wav_bytes
from audio.sound import Sound

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1


class PhraseCache:
    def __init__(self) -> None:
        user_cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
        folder = os.environ.get("HOLDLESS_PHRASE_CACHE") or f"{user_cache}/holdless/phrases"
        self._folder = Path(os.path.expanduser(folder))  # noqa: PTH111 - works without a home
        self._warned = False

    def read(self, identity: str, text: str) -> Sound | None:
        try:
            data = self._path(identity, text).read_bytes()
        except OSError:
            return None
        sound = from_wav(data)
        # A file that was cut short does not come out the same when it is written again.
        return sound if sound and len(sound.samples) and wav_bytes(sound) == data else None

    def write(self, identity: str, text: str, sound: Sound) -> None:
        try:
            self._replace(self._path(identity, text), sound)
        except OSError as error:
            if not self._warned:
                self._warned = True
                logger.warning("Phrases are not cached in %s: %s.", self._folder, error.strerror)

    def _replace(self, path: Path, sound: Sound) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        descriptor, partial = tempfile.mkstemp(dir=self._folder, suffix=".partial")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(wav_bytes(sound))
            Path(partial).replace(path)
        finally:
            with suppress(FileNotFoundError):
                Path(partial).unlink()

    def _path(self, identity: str, text: str) -> Path:
        key = json.dumps([FORMAT_VERSION, identity, text]).encode()
        return self._folder / f"{hashlib.sha256(key).hexdigest()[:40]}.wav"
